import signal
from pathlib import Path

import pytest

import rulelearn as rl
from rulelearn.learners.optimal.search import Ending, Search
from tests.cli.running import output_of, rulelearn

KB = Path(__file__).parents[2] / "kb"
FAMILY = KB / "family.dl", KB / "ancestor_examples.dl"

THINGS = "".join(
    f"thing(t{n}). {'red' if n % 2 else 'blue'}(t{n}). size(t{n}, {n * 7 % 40 + 100}). " for n in range(40)
)


def labelled(is_positive):
    return "".join(f"{'pos' if is_positive(n) else 'neg'}(good(t{n})). " for n in range(40))


def rules_of(model):
    return [" ".join(line.split()) for line in str(model).splitlines() if " :- " in line]


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def test_a_pinned_rule_stays_and_the_rest_is_learned(write):
    task = write("task.dl", THINGS + labelled(lambda n: n % 2 or n * 7 % 40 % 10 == 0))
    pin = write("mine.dl", "good(T) :- round(T). round(T) :- size(T, S), S mod 10 = 0.")
    assert rules_of(rl.learn(rl.load(task), pin=pin)) == [
        "good(T) :- round(T). % pinned; 4 positive, 0 wrong",
        "good(X) :- red(X). % 20 positive, 0 wrong",
        "round(T) :- size(T, S), S mod 10 = 0.",
    ]


def test_a_pinned_rule_stays_even_if_it_is_wrong(write):
    task, pin = write("task.dl", THINGS + labelled(lambda n: n % 2)), write("mine.dl", "good(T) :- thing(T).")
    assert rules_of(rl.learn(rl.load(task), pin=pin)) == ["good(T) :- thing(T). % pinned; 20 positive, 20 wrong"]


@pytest.mark.parametrize("half", ["parent(A, B)", "parent(A, C), ancestor(C, B)"])
def test_the_other_half_of_a_recursion_is_learned(write, half):
    model = rl.learn(rl.load(*FAMILY), pin=write("mine.dl", f"ancestor(A, B) :- {half}."))
    assert len(rules_of(model)) == 2
    assert model.predict(rl.load(FAMILY[0])) == rl.learn(rl.load(*FAMILY)).predict(rl.load(FAMILY[0]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ancester(X, Y) :- parent(X, Y).", "no rule for ancestor/2 to pin"),
        ("ancestor(a, b).", "only rules can be pinned"),
        ("ancestor(X, Y) :- parnet(X, Y).", "did you mean parent/2"),
        ("ancestor(X, Y) :- parent(X, Y), Z > Z.", "nothing binds the variable Z"),
    ],
)
def test_a_bad_pin_is_refused(write, text, message):
    with pytest.raises(rl.RulelearnError, match=message):
        rl.learn(rl.load(*FAMILY), pin=write("mine.dl", text))


def test_uncovered_examples_are_named_but_not_in_the_model(write):
    task = write("task.dl", THINGS + labelled(lambda n: n % 2) + "pos(good(stranger)).")
    code, model, said = rulelearn("learn", task)
    assert (code, "not covered: good(stranger)" in said, "stranger" in model) == (0, True, False)


def test_finding_nothing_comes_with_advice(write):
    code, _, said = rulelearn("learn", write("task.dl", "thing(a). thing(b). pos(good(a)). neg(good(b))."))
    assert (code, "no rule was found" in said, "--types" in said) == (0, True, True)


def test_mistakes_under_a_bias_say_what_it_ruled_out(write):
    flat = "head_pred(ancestor, 2). body_pred(parent, 2). max_clauses(1)."
    said = rulelearn("learn", *FAMILY, "--bias", write("flat.pl", flat))[2]
    assert all(each in said for each in ("searched: rules over parent/2", "rules: 1", "enable_recursion", "enable_pi"))
    enough = write("enough.pl", "head_pred(ancestor, 2). enable_recursion.")
    assert "searched" not in rulelearn("learn", *FAMILY, "--bias", enough)[2]


def test_the_trace_shows_the_best_program_so_far():
    said = rulelearn("learn", *FAMILY, "--trace")[2]
    assert "best so far: size 5, 18 of 18 positive, 0 wrong\n  ancestor(X, Y) :- parent(X, Y).\n" in said


def test_ctrl_c_prints_the_best_program_and_replaces_no_file(write, monkeypatch, request):
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    monkeypatch.setattr(
        Search, "_without_recursion", lambda *_: signal.raise_signal(signal.SIGINT) or Ending.OUT_OF_WORK
    )
    old = write("model.dl", earlier := output_of("learn", *FAMILY))
    code, model, _ = rulelearn("learn", *FAMILY, "--learner", "optimal", "-o", old)
    assert (code, len(rules_of(model)), old.read_text()) == (130, 2, earlier)
    assert "Ctrl-C ended the search" in model


def test_types_are_shown_on_request(write):
    shown = output_of("learn", write("task.dl", THINGS + labelled(lambda n: n % 2)), "--types").splitlines()
    assert {"good(+t1)   % the target", "size(-t1, -~t2)"} <= set(shown)
    assert shown[-1].startswith("t2: 100, 107, 114")
