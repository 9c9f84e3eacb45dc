import json

import pytest

import rulelearn as rl
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Predicate
from tests.cli.running import output_of
from tests.effort import quick_then_slow
from tests.engine.programs import RandomProgram
from tests.explanation.checker import Checker


def why(program, goal, **options):
    kb = rl.load()
    kb.add(program)
    return kb.why(goal, **options)


def lines(explanation):
    return [" ".join(line.lstrip("│├└─ ").split()) for line in str(explanation).splitlines()]


@pytest.mark.parametrize("seed", quick_then_slow(range(40), 8))
def test_proofs_of_random_programs_are_valid_and_shortest(seed):
    program, kb = RandomProgram(seed), rl.load()
    kb.add(program.text)
    checker = Checker(program.text)
    least = None if "ordered" in program.text else checker.least_heights()
    for name, arity in list(program.arities.items())[4:]:
        facts = checker.facts[Predicate(name, arity)]
        for row in program.chance.sample(sorted(facts), min(2, len(facts))):
            proof = json.loads(kb.why(show(Atom(name, row))).to_json())
            height = checker.height(proof["steps"])
            assert proof["holds"]
            assert least is None or height == least[Atom(name, row)]
        row = tuple(program.chance.choices(program.constants, k=arity))
        explanation = kb.why(show(Atom(name, row)), depth=3)
        assert explanation.holds == (row in facts) == (not lines(explanation)[0].split(" %")[0].endswith("not hold"))


def test_the_nearest_miss_comes_first_with_the_nearest_value():
    program = """fee(c7, 12). fee(c7, 38.5). plan(c7, basic).
    churn(C) :- plan(C, gold), fee(C, F), F < 5.
    churn(C) :- plan(C, basic), fee(C, F), F > 39.9."""
    assert lines(why(program, "churn(c7)")) == [
        "churn(c7) does not hold",
        "churn(C) :- plan(C, basic), fee(C, F), F > 39.9. % rule at <text>:3",
        "plan(c7, basic) % fact at <text>:1",
        "fee(c7, 38.5) % fact at <text>:1",
        "needs F > 39.9 % but F = 38.5",
        "churn(C) :- plan(C, gold), fee(C, F), F < 5. % rule at <text>:2",
        "fee(c7, 12) % fact at <text>:1",
        "needs plan(c7, gold) % instead: plan(c7, basic)",
        "needs F < 5 % but F = 12",
    ]


@pytest.mark.parametrize(
    ("rule", "line"),
    [
        ("p(X) :- n(X), not e(X, _).", "e(1, 0) % fact at <text>:1"),
        ("p(X) :- n(X), count { Y : e(X, Y) } > 1.", "but the count is 1"),
        ("p(X) :- e(X, Y), Z = X / Y, Z > 0.", "1 / 0 is a division by zero"),
        ("p(X) :- e(X, Y), q(Y). q(Y) :- n(Y).", "needs n(0) % there is no such fact"),
        (":- ordered(p/1). p(0) :- n(1). p(1) :- n(1).", "needs to be the first rule that fires"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*division by zero")
def test_each_kind_of_literal_says_why_it_fails(rule, line):
    assert any(line in each for each in lines(why("n(1). e(1, 0). " + rule, "p(1)")))


def test_one_literal_alone_is_blamed_where_it_can_be():
    program = "a(1). b(2). c(2). p :- a(X), b(X), c(X)."
    assert [line for line in lines(why(program, "p")) if "needs" in line] == ["needs a(2) % there is no such fact"]


def test_a_constant_is_unknown_only_if_it_is_nowhere():
    program = "person(zoe). parent(ann, bob). kin(X) :- parent(X, _)."
    assert "anne is an unknown constant: no fact, rule or table has it % did you mean ann?" in lines(
        why(program, "kin(anne)")
    )
    assert "needs parent(zoe, _) % there is no such fact" in lines(why(program, "kin(zoe)"))


@pytest.mark.slow
def test_a_deep_proof_folds_and_opens_without_recursion():
    program = "".join(f"next({n}, {n + 1}). " for n in range(1200)) + "at(0). at(Y) :- at(X), next(X, Y)."
    assert "... 2 more % a larger depth opens this" in lines(why(program, "at(1200)"))
    assert "at(0) % fact at <text>:1" in lines(why(program, "at(1200)", depth=2000))


def test_a_wide_proof_folds():
    program = "".join(f"n({n}). " for n in range(50))
    assert lines(why(program, "50 = count { X : n(X) }"))[-1].startswith("... 42 more")
    assert len(lines(why(program, "50 = count { X : n(X) }", depth=50))) == 101


def test_a_shared_step_is_opened_once():
    program = "p0. " + "".join(f"p{n + 1} :- p{n}, p{n}. " for n in range(40))
    assert len(lines(why(program, "p40", depth=50))) == 81


def test_an_explanation_outlives_a_change():
    kb = rl.load()
    kb.add("a. b :- a. c :- b.")
    explanation = kb.why("c")
    kb.retract("a.")
    assert lines(explanation)[-1] == "a % fact at <text>:1"


def test_users_text_stays_text(tmp_path):
    (tmp_path / "odd.csv").write_text('id,note\nr1,"<b>""&\\N"\n')
    explanation = rl.load(tmp_path / "odd.csv").why("note(r1, N)")
    assert lines(explanation)[0].endswith("odd.csv:2")
    assert "<b>" not in explanation._repr_html_()
    assert "&amp;" in output_of("why", tmp_path / "odd.csv", "-q", "note(r1, N)", "--format", "dot")


def test_a_class_that_a_computed_model_did_not_predict_gets_the_reasons_for_the_one_that_it_did():
    kb = rl.load()
    kb.add("hot(a). hot(b). cold(c). cold(d). pos(swim(a)). pos(swim(b)). neg(swim(c)). neg(swim(d)).")
    kb.add(rl.learn(kb, learner="naive_bayes"))
    for goal in ("predicted_swim(c, yes)", "swim(c)"):
        explanation = kb.why(goal)
        assert not explanation.holds
        assert "no has probability" in str(explanation)
