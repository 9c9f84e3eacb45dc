import random
from pathlib import Path

import pytest

import rulelearn as rl
from rulelearn.checking.review import review
from rulelearn.sources.options import TableOptions
from tests.cli.running import ROOT, rulelearn

PLANS = "id,plan,fee\nc1,Basic,20\nc2,Pro,45\nc3,Basic,\n"


@pytest.fixture(autouse=True)
def _beside_a_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("customers.csv").write_text(PLANS)


def checked(program, *others):
    Path("p.dl").write_text(program)
    return review([Path("p.dl"), *map(Path, ["customers.csv", *others])], TableOptions())


def test_every_kind_of_error_is_found_in_one_run():
    found = checked(
        "a(1 2).\nb(X) :- plan(X, _)\nc(X, Fee) :- plan(X, _).\nd(X) :- paln(X, _), nope(X).\n"
        "e :- not e.\nf :- not g.\ng :- f.\nH(1).\n:- ordred(c/2).\n"
    )
    assert [error.origin.line for error in found.errors] == [1, 2, 3, 4, 4, 5, 6, 8, 9]
    assert found.warnings == []


@pytest.mark.parametrize(
    "broken",
    ["p(a b).", "P(a).", "p(X) :- row(X) row(X).", "p(Ann).", 'p("a).', ":- dynamic p/1 q.", ':- load("p.csv").'],
)
def test_what_a_broken_statement_defines_is_not_missed(broken):
    found = checked(f"{broken}\nq(X) :- p(X), p(a).\n")
    assert ([error.origin.line for error in found.errors], found.warnings) == ([1], [])


def test_each_unreadable_file_is_listed():
    Path("db").mkdir()
    for name in ("db/a.csv", "db/b.csv"):
        Path(name).write_text("x,y\n1,2\n1,2,3\n")
    found = checked("q(X) :- a_x(X, _).", "db", "gone.dl")
    assert [str(error.origin) for error in found.errors] == ["None", "db/a.csv:3", "db/b.csv:3"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("plan(C, Basic)", 'write "Basic"'),
        ("plan(C, P), P = Basic", 'write "Basic"'),
        ("plan(C, Other)", "used only once"),
        ("plan(C, basic)", 'did you mean "Basic"'),
        ("row(C), not plan(C, gold)", "is never gold"),
        ('fee(C, "20")', "did you mean 20"),
        ("plan(C, P), P > 3", "compares a number with text"),
        ('fee(C, F), F > "30"', "compares a number with text"),
        ("plan(C, P), P + 1 > 3", "arithmetic on text"),
        ("plan(C, P), P != basic", "always holds"),
        ("plan(C, P), fee(P, _)", "no value of P"),
        ("fee(C, F), F > 40, 30 >= F", "cannot both hold"),
        ("row(C), not row(C)", "cannot both hold"),
        ("level(C, hihg)", "did you mean high"),
        ("row(C), 1 < count { D : plan(D, gold) }", "is never gold"),
    ],
)
def test_a_slip_draws_one_warning(body, words):
    found = checked(f"level(C, high) :- fee(C, F), F > 30.\nlevel(C, low) :- row(C).\np(C) :- {body}.")
    [warning] = found.warnings
    assert (words in str(warning), warning.origin.line, found.errors) == (True, 3, [])


@pytest.mark.parametrize(
    "program",
    [
        "p(C) :- plan(C, _Any), fee(C, F), F >= 20, F <= 20, F < 1000.",
        ":- dynamic seen/1. seen(a). p(C) :- row(C), seen(C).",
        "n(0). n(Y) :- n(X), Y = X + 1. p :- n(1000000000).",
        "?- plan(C, P).",
    ],
)
def test_sound_programs_draw_nothing(program):
    found = checked(program)
    assert (found.errors, found.warnings) == ([], [])


@pytest.mark.parametrize("path", sorted((ROOT / "kb").iterdir()), ids=lambda path: path.name)
def test_the_examples_are_clean(path):
    found = review([path], TableOptions.parse({"nominal": "word"} if path.name == "tagger" else {}))
    assert (found.errors, found.warnings) == ([], [])


@pytest.mark.parametrize(
    ("sources", "choice"),
    [
        *((["tennis.csv"], {"target": "play", "learner": learner}) for learner in ("rules", "id3", "tree")),
        (["family.dl", "ancestor_examples.dl"], {}),
        (["trains.dl"], {}),
    ],
)
def test_learned_models_are_clean_with_and_without_their_data(sources, choice):
    paths = [ROOT / "kb" / each for each in sources]
    rl.learn(rl.load(*paths), **choice).save("model.dl")
    for data in (paths, []):
        found = review([Path("model.dl"), *data], TableOptions())
        assert (found.errors, found.warnings) == ([], [])


@pytest.mark.filterwarnings("ignore::rulelearn.RulelearnWarning")
def test_a_rule_that_is_said_never_to_match_has_no_answers():
    choose, condemned = random.Random(0).choice, 0
    for _ in range(150):
        facts = " ".join(f"{name}({choose('1234')}, {choose('1234')})." for name in "eeff")
        tests = [f"{choose('XY')} {choose(['<', '<=', '=', '!=', '>'])} {choose('X123')}" for _ in range(2)]
        body = ", ".join(["r(X, Y)", f"{choose('efr')}({choose('XY1')}, {choose('XY2')})", *tests])
        found = checked(f"{facts} r(X, Y) :- e(X, Y). r(X, Z) :- r(X, Y), f(Y, Z).\np(X, Y) :- {body}.")
        if any(each.origin.line == 2 and "always" not in each.message for each in found.warnings):
            condemned += 1
            assert not len(rl.load("p.dl").query("p(X, Y)")), body
    assert condemned > 30


def test_the_command_caps_its_list_and_fails():
    Path("p.dl").write_text("p(a b).\n" * 60)
    code, out, err = rulelearn("check", "p.dl")
    assert (code, out, err.count("error:")) == (1, "60 errors, 0 warnings\n", 50)


def test_the_command_shows_how_a_table_was_read():
    code, out, _ = rulelearn("check", "customers.csv")
    assert code == 0
    assert "separator: comma, skipped lines: 0, key: id" in out
    assert ["fee", "fee/2", "numeric", "1", "20", "to", "45"] in [line.split() for line in out.splitlines()]


@pytest.mark.parametrize("goal", ["p(C)", "plan(C, Basic)", "q(C)"])
def test_an_ordinary_query_warns_of_an_unquoted_value(goal):
    kb = rl.load("customers.csv")
    kb.add("p(C) :- plan(C, Basic). tier(c1, gold). q(C) :- tier(C, Gold).")
    with pytest.warns(rl.RulelearnWarning, match="is a variable") as caught:
        kb.query(goal)
    assert len(caught) == 1


def test_a_value_that_lost_its_quotes_in_an_edited_model_draws_the_warning():
    kb = rl.load("customers.csv")
    kb.add(":- model(version=1, learner=rules, defines=cheap/1).\ncheap(C) :- plan(C, Basic).")
    with pytest.warns(rl.RulelearnWarning, match="Basic is a variable"):
        kb.query("cheap(C)")
