import warnings
from pathlib import Path

import pytest

import rulelearn as rl
from rulelearn.errors import ParseError, RulelearnError, RulelearnWarning, TaskError
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate
from rulelearn.tasks.declarations import declarations_for, declared_target
from rulelearn.tasks.relational import relational_task

BACKGROUND = "red(red). blue(blue).\n" + "".join(
    f"has(s{n}, i{n}). colour(i{n}, {'blue' if n % 2 else 'red'}). price(i{n}, {n}.5). sign(s{n}).\n" for n in range(24)
)
POSITIVES, NEGATIVES = ([f"busy(s{n})" for n in range(first, 24, 2)] for first in (0, 1))
EXAMPLES = "".join(f"pos({each}).\nneg({other}).\n" for each, other in zip(POSITIVES, NEGATIVES, strict=True))
POPPER = "head_pred(busy,1).\nbody_pred(has,2).\n"
ALEPH = ":- modeh(1,busy(+shop)).\n:- modeb(*,has(+shop,-item)).\n"
COLOUR = ":- modeb(1,colour(+item,#colour)).\n"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8", newline="")


def task_of(*sources, bias=None, target=None, **options):
    knowledge = Knowledge()
    knowledge.load(*sources)
    declared = declarations_for(knowledge, bias)
    return relational_task(knowledge, declared_target(knowledge, target, declared), declared=declared, **options)


def bias_of(text, **options):
    write({"data.pl": BACKGROUND + EXAMPLES, "declared": text})
    return task_of("data.pl", bias=Path("declared"), **options).bias


def slots(bias):
    return {mode.predicate.name: mode.slots for mode in (bias.head, *bias.body)}


def types(bias):
    return {name: [slot.type for slot in each] for name, each in slots(bias).items()}


def aleph_task(background):
    write({"t.b": background, "t.f": ".\n".join(POSITIVES) + ".", "t.n": ".\n".join(NEGATIVES) + "."})


def test_popper_declarations_made_by_rules():
    bias = bias_of(f"""\ufeff{POPPER}%* body_pred(sign,1).
        body_pred(price,2). *% max_vars(4).max_body(3). max_clauses(2). enable_recursion. allow_singletons.\r
        constant(red,hue). constant(blue,hue). constant(green,hue). banned(green).
        wanted(C,T) :- constant(C,T), not banned(C).
        body_pred(C,1) :- wanted(C,_).
        type(C,(T,)) :- wanted(C,T).
        signature(has,(shop,item,)). type(P,Types) :- signature(P,Types).
        direction(P,(in,out)) :- body_pred(P,2).
        type(busy,(shop,))""")
    assert types(bias) == {"busy": ["shop"], "has": ["shop", "item"], "red": ["hue"], "blue": ["hue"]}
    assert [slot.takes_new_variable for slot in slots(bias)["has"]] == [False, True]
    assert (bias.most_variables, bias.most_literals, bias.most_rules, bias.recursion) == (4, 3, 2, True)


def test_the_data_fill_in_what_popper_leaves_out():
    bias = bias_of(POPPER + "body_pred(colour,2). body_pred(price,2). type(has,(shop,item)).")
    assert (types(bias)["busy"], types(bias)["colour"][0]) == (["shop"], "item")
    assert slots(bias)["colour"][1].takes_constant
    assert slots(bias)["price"][1].is_quantity
    assert (bias.most_variables, bias.recursion) == (None, False)


def test_declared_types_stay_apart_though_they_share_values():
    assert types(bias_of(POPPER + "type(busy,shop). type(has,(store,item))."))["has"] == ["store", "item"]


def test_aleph_modes():
    bias = bias_of(""":- use_module(library(aleph)). :- aleph. /* :- modeb(1,sign(+shop)). */
        :- modeh(busy(+shop)). :- modeb(*,has(+shop,-item)). :- modeb(*,has(-shop,+item)).
        :- modeb(1,not(colour(+item,#colour))). :- modeb(1,'price'(+item,-euros)).
        :- modeb(1,gteq(+euros,#euros)). :- aleph_set(clauselength,4).""")
    found = slots(bias)
    assert set(found) == {"busy", "has", "colour", "price"}
    assert [slot.takes_new_variable for slot in (*found["has"], *found["price"])] == [True, True, False, True]
    assert [slot.takes_constant for slot in (*found["colour"], *found["price"])] == [False, True, False, False]
    assert [slot.is_quantity for slot in found["price"]] == [False, True]
    assert (bias.most_literals, bias.recursion) == (3, False)


@pytest.mark.parametrize(
    ("mode", "is_quantity", "takes_constant"),
    [("has(+shop,-item)", False, False), ("(+n) >= (#n)", True, False), ("(+n) = (#n)", False, True)],
)
def test_aleph_gets_thresholds_and_constants_only_by_asking(mode, is_quantity, takes_constant):
    slot = slots(bias_of(f"{ALEPH}:- modeb(1,price(+item,-n)). :- modeb(1,{mode})."))["price"][1]
    assert (slot.is_quantity, slot.takes_constant) == (is_quantity, takes_constant)


def test_determinations_choose_among_modes():
    bias = bias_of(
        ALEPH + COLOUR + "".join(f":- determination(busy/1,{each})." for each in ("has/2", "busy/1", "'='/2"))
    )
    assert (set(slots(bias)), bias.recursion) == ({"busy", "has"}, True)


def test_ignore_narrows_a_bias():
    assert set(slots(bias_of(ALEPH + COLOUR, ignore=["colour"]))) == {"busy", "has"}


@pytest.mark.parametrize(
    "text",
    [
        POPPER
        + "non_magic(4).\n:- clause(C),\n #count{V : var_type(C,V,shop)} != 1.\nbody_pred(P,1) :- head_literal(P).",
        POPPER + "#show a/1.\nbody_pred(red;blue,1).\n\nbody_pred(red,N+1) :- head_pred(_,N).",
        ALEPH + ":- set(noise,5).\n:- modeb(1,mem(+n,[+n|+list])).\n\nfalse :- hypothesis(_,_,_), !.",
    ],
)
def test_one_warning_lists_what_is_skipped(text):
    with pytest.warns(RulelearnWarning, match=r"(?s)3 clauses.*declared:3.*declared:4.*declared:6") as caught:
        assert set(slots(bias_of(text))) == {"busy", "has"}
    assert len(caught) == 1


def test_what_popper_allows_draws_no_warning():
    bias = bias_of(POPPER + "non_datalog. allow_singletons. enable_pi. max_rules(3).")
    assert (bias.invention, bias.recursion, bias.most_rules) == (True, False, 3)


def test_a_function_has_no_other_output():
    write({"data.pl": "p(a). pos(f(a,x)). pos(f(b,y)). pos(f(c,x)).", "declared": "functional."})
    task = task_of("data.pl", bias=Path("declared"))
    rows = task.examples.columns.T[task.examples.positives :]
    assert ({"".join(task.dictionary.decode_all(row)) for row in rows}, task.examples.source.value) == (
        {"ay", "bx", "cy"},
        "given",
    )


def test_a_head_among_the_body_predicates_enables_recursion():
    assert bias_of(POPPER + "body_pred(busy,1).").recursion


def test_a_fact_that_only_shares_a_name_with_a_declaration_is_skipped():
    with pytest.warns(RulelearnWarning, match="2 clauses"):
        bias_of(POPPER + "type(shop). functional(has,2).")


@pytest.mark.parametrize("text", [POPPER + "body_pred(color,2).", ALEPH + ":- modeb(1,color(+item,#c))."])
def test_a_misspelt_predicate(text):
    with pytest.warns(RulelearnWarning, match=r"(?s)color/2 is declared.*declared:3.*did you mean colour/2"):
        bias_of(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (POPPER + "body_pred(red).", "declared:3"),
        (POPPER + "max_vars(5)\nbody_pred(red,1).", "full stop"),
        (POPPER + "max_vars(0).", "1 or more"),
        (POPPER + "direction(has,(in,up)).", "declared:3"),
        (POPPER + "type(has," + "(" * 5000 + ")" * 5001 + ".", "declared:3"),
        (ALEPH + ":- modeb(1,red(+colour).", "declared:3"),
        (ALEPH + ":- [absent].", "absent"),
        (":- modeh(1,busy([+shop])).", "name a type"),
        ("head_pred(bussy,1).", "did you mean busy/1"),
        ("Dear reader.", "declares nothing"),
    ],
    ids=range(10),
)
def test_faults(text, message):
    with pytest.raises(RulelearnError, match=message):
        bias_of(text)


def test_the_target_must_be_a_declared_head():
    with pytest.raises(TaskError, match="the bias is for busy/1, not for sign/1"):
        bias_of(POPPER, target="sign")


def test_a_popper_folder_is_three_files():
    write({"t/bk.pl": BACKGROUND, "t/exs.pl": EXAMPLES, "t/bias.pl": POPPER, "t/test.pl": "pos(busy(s1)). ("})
    for task in (task_of("t"), task_of("t/bias.pl", "t/bk.pl", "t/exs.pl")):
        assert (list(task.relations), task.examples.positives) == ([Predicate("has", 2)], 12)


@pytest.mark.parametrize("sources", [["t.b"], ["t.n", "t.f", "t.b"]])
def test_an_aleph_task(sources):
    aleph_task(":- [modes, 'more/facts'].\ngteq(X,Y) :- number(X), !, X >= Y.\n")
    write({"modes.pl": ALEPH + ":- ['t.b'].", "more/facts.pl": ":- discontiguous has/2.\n" + BACKGROUND})
    task = task_of(*sources)
    assert (list(task.relations), task.examples.positives, task.examples.negatives) == ([Predicate("has", 2)], 12, 12)


def test_an_aleph_task_in_one_file():
    blocks = {"bg": BACKGROUND, "in_pos": "busy(s0). busy(s2).", "in_neg": "busy(s1)."}
    write({"t.pl": ALEPH + "".join(f":-begin_{name}.\n{text}\n:-end_{name}.\n" for name, text in blocks.items())})
    examples = task_of("t.pl").examples
    assert (examples.positives, examples.negatives) == (2, 1)


def test_an_aleph_task_without_modes():
    aleph_task(BACKGROUND)
    assert len(task_of("t.b").relations) == 6


def test_a_fault_in_the_background_is_refused_with_its_line():
    aleph_task(f"{ALEPH}:- set(i,2). /* open\n")
    with pytest.raises(ParseError, match=r"(?s)comment.*t\.b:3:"):
        rl.load("t.b")


def test_learning_and_evaluating_follow_the_bias():
    aleph_task(ALEPH + COLOUR + BACKGROUND + "".join(f"tip(s{n}).\n" for n in range(0, 24, 2)))
    write({"tips.pl": "head_pred(busy,1). body_pred(tip,1)."})
    kb = rl.load("t.b")
    assert ", red)" in str(rl.learn(kb))
    assert ":- tip(" in str(rl.learn(kb, bias="tips.pl"))
    with warnings.catch_warnings(action="error"):
        assert rl.evaluate(kb, bias="tips.pl", folds=2).scores["rules"].error == 0
