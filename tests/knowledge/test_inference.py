import math
import random
from itertools import product

import pytest
from problog import get_evaluatable
from problog.errors import InconsistentEvidenceError
from problog.program import PrologString

import rulelearn as rl
from rulelearn.knowledge.inference import likeliest_proof
from rulelearn.language.syntax import Atom
from rulelearn.probability import compilation
from tests.effort import quick_then_slow

THINGS = "abc"
REACH = "reach(X, Y) :- road(X, Y). reach(X, Y) :- road(X, Z), reach(Z, Y)."


def knowing(text):
    kb = rl.load()
    kb.add(text)
    return kb


def random_program(seed):
    """Three strata, each of which may be cyclic, and may negate those below it."""
    choose = random.Random(seed)
    lines = [f"thing({each})." for each in THINGS]
    lines += [f"0.{choose.randint(1, 9)}::e({x}, {y})." for x, y in choose.choices(list(product(THINGS, THINGS)), k=5)]
    lines += ["0.2::p0(X); 0.5::q0(X) :- thing(X).", "p0(a)." * (seed % 2)]
    for level in (1, 2):
        for head in "pqpq":
            name, below = (choose.choice("pq") + str(choose.randint(0, top)) for top in (level, level - 1))
            body = choose.choice([f"{name}(X)", f"e(X, Y), {name}(Y)", "e(_, X)", f"thing(X), {name}(b)"])
            body += choose.choice(["", "", f", \\+ {below}(X)", ", \\+ e(X, _)"])
            heads = [f"{head}{level}(X)", f"0.6::{head}{level}(X)", f"1/4::p{level}(X); 0.5::q{level}(X)"]
            lines.append(f"{choose.choice(heads)} :- {body}.")
    lines.append(choose.choice(["", "evidence(q0(b)).", "evidence(p1(c), false).", "evidence(q1(a))."]))
    return "\n".join(lines)


@pytest.mark.parametrize("seed", quick_then_slow(range(25), 6))
def test_random_programs_agree_with_problog(seed):
    text = random_program(seed)
    try:
        theirs = get_evaluatable().create_from(PrologString(f"{text}\nquery(p2(_)).")).evaluate()
    except InconsistentEvidenceError:
        with pytest.raises(rl.RulelearnError, match="evidence"):
            knowing(text).probability("p2(X)")
        return
    expected = {(str(atom.args[0]),): p for atom, p in theirs.items() if p > 1e-12}
    assert knowing(text).probability("p2(X)") == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(8))
def test_the_likeliest_proof_is_the_likeliest_set_of_roads_that_suffices(seed):
    choose = random.Random(seed)
    roads = {pair: choose.randint(1, 9) / 10 for pair in [(0, 3), *choose.sample(list(product(range(4), range(4))), 6)]}
    roads[0, 3] = 0.05
    best = 0
    for kept in product([False, True], repeat=len(roads)):
        open_roads, reached = [road for road, keep in zip(roads, kept, strict=True) if keep], {0}
        for _ in range(3):
            reached |= {y for x, y in open_roads if x in reached}
        best = max(best, math.prod(map(roads.get, open_roads)) * (3 in reached))
    kb = knowing(" ".join(f"{p}::road{road}." for road, p in roads.items()) + REACH)
    proof = likeliest_proof(kb._knowledge, [Atom("reach", (0, 3))])
    assert proof.probability == pytest.approx(best)
    assert len(proof.world.query("reach(0, 3)")) == 1


def test_a_proof_does_not_contradict_the_evidence():
    kb = knowing("0.9::a. 0.1::b. c :- a. c :- b. evidence(a, false).")
    assert [draw.atom.name for draw in likeliest_proof(kb._knowledge, [Atom("c", ())]).draws] == ["b"]


def test_a_network_answers_as_its_grounding_does():
    text = """0.3::sky(sun); 0.5::sky(fog); 0.2::sky(rain).
    0.9::wet :- sky(rain). 0.2::wet :- not sky(sun). 0.5::slip :- wet."""
    network, grounded = knowing(text), knowing(text + " two(1, 1).")
    for goal, given in product(["sky(S)", "wet", "wet, not sky(fog)"], ["slip", "not sky(rain), not slip"]):
        assert network.probability(goal, given) == pytest.approx(grounded.probability(f"{goal}, two(1, 1)", given))


def test_a_network_has_the_proof_of_its_grounding():
    text = """0.3::a(x); 0.7::a(y). 0.9::b(x); 0.1::b(y) :- a(x). 0.35::b(x); 0.65::b(y) :- a(y).
    0.5::c(x); 0.5::c(y) :- b(x). 1::c(x); 0::c(y) :- b(y). two(1, 1). """
    for evidence, value in product(["", "evidence(a(x), false).", "evidence(c(x))."], "xy"):
        knowledge, goal = knowing(text + evidence)._knowledge, Atom("b", (value,))
        network, grounded = (likeliest_proof(knowledge, each) for each in ([goal], [goal, Atom("two", (1, 1))]))
        assert set(network.draws) == set(grounded.draws)


@pytest.mark.slow
def test_a_long_chain_neither_recurses_nor_underflows():
    roads = " ".join(f"link({n}, {n + 1})." for n in range(1200))
    kb = knowing(f"{roads} 0.5::at(Y) :- at(X), link(X, Y). at(0).")
    assert kb.probability("at(1200)", given="at(1199)") == {(): 0.5}


def test_only_what_the_goal_needs_is_grounded():
    kb = knowing("risk(a, 0.5). risk(b, 7). P::late(T) :- risk(T, P).")
    assert kb.probability("late(a)") == {(): 0.5}
    with pytest.raises(rl.RulelearnError, match="from 0 to 1, not 7"):
        kb.probability("late(b)")


def test_a_choice_stated_twice_has_two_chances_and_is_retracted_once():
    kb = knowing("0.5::a. 0.5::a.")
    assert kb.probability("a") == {(): 0.75}
    kb.retract("0.5::a.")
    assert kb.probability("a") == {(): 0.5}


def test_a_file_loaded_again_adds_no_chance(tmp_path):
    (tmp_path / "coin.dl").write_text("0.5::a. 0.5::a.")
    kb = rl.load(tmp_path / "coin.dl")
    kb._knowledge.load(tmp_path / "coin.dl")
    assert kb.probability("a") == {(): 0.75}


@pytest.mark.slow
def test_entangled_draws_are_refused(monkeypatch):
    monkeypatch.setattr(compilation, "MOST_STEPS", 1)
    roads = " ".join(f"0.5::road({x}, {y})." for x in range(9) for y in range(9) if x != y)
    with pytest.raises(rl.RulelearnError, match="too entangled"):
        knowing(roads + REACH).probability("reach(0, 1)")


@pytest.mark.parametrize(
    ("text", "goal", "given", "message"),
    [
        ("1.5::a.", "a", None, "from 0 to 1, not 1.5"),
        ("0.6::a; 0.6::b.", "a", None, "add up to 1.2"),
        ("0.5::a. 0.5::b. c :- b.", "a", "c, not b", "evidence"),
        ("0.5::a(1, 1). evidence(a(2, 2)).", "a(1, 1)", None, "evidence"),
        ("0.5::a(1). n(N) :- N = count { X : a(X) }.", "n(N)", None, "aggregate cannot range over a/1"),
        (":- ordered(p/1). 0.5::a. p(1) :- a. p(2).", "p(X)", None, "p/1 is ordered"),
        ("0.5::a(1).", "a(1)", "a(X)", "variable X cannot stand"),
        ("0.5::a :- not a.", "a", None, "not"),
    ],
)
def test_faults_are_named(text, goal, given, message):
    with pytest.raises(rl.RulelearnError, match=message):
        knowing(text).probability(goal, given)


def test_a_plain_query_does_not_take_a_choice_for_certain():
    with pytest.raises(rl.RulelearnError, match="only have probabilities"):
        knowing("0.5::a. b :- a.").query("b")
