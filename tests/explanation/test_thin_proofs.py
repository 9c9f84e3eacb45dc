"""The search that goes one binding at a time, against the two fixpoints in batches."""

import random

import pytest

import rulelearn as rl
from rulelearn.engine import best_first
from rulelearn.errors import ProgramError
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate
from tests.effort import quick_then_slow

STEPS = [
    "r(X, Z) :- edge(X, Y), r(Y, Z).",
    "r(X, Z) :- r(X, Y), edge(Y, Z).",
    "r(X, Z) :- r(X, Y), r(Y, Z).",
    "r(X, Z) :- edge(A, X), r(A, B), edge(B, Z).",
    "r(X, Z) :- s(X, Y), edge(Y, Z), not shut(Y, _).",
    "r(X, Z) :- s(Z, X), X != Z.",
    "r(X, X) :- r(X, _), s(_, X).",
    "r(X, Z) :- r(X, Y), (edge(Y, Z) ; shut(Z, Y)).",
    "r(1, Z) :- s(Y, Y), edge(Y, W), Z = W.",
    "s(X, Z) :- r(X, Y), s(Y, Z).",
    "s(X, Z) :- r(X, Z), r(A, A).",
    "r(0, 3). s(2, 2).",
]
SEARCHES = Knowledge.thin_proof_depths, Knowledge.proof_depths


def loaded(program):
    kb = rl.load()
    kb.add(program)
    return kb


def chain(length, step):
    return "".join(f"edge({n}, {n + 1})." for n in range(length)) + f"r(X, Y) :- edge(X, Y). {step}"


def depths_in(relations):
    return {(each, *row[:-1]): row[-1] for each, rows in relations.items() for row in rows.columns.T.tolist()}


@pytest.mark.parametrize("seed", quick_then_slow(range(40), 4))
def test_both_searches_give_the_same_depths_and_the_same_proof(seed, monkeypatch):
    chance = random.Random(seed)
    facts = [f"{name}({chance.randrange(7)}, {chance.randrange(7)})." for name in ["edge"] * 9 + ["shut"] * 2]
    rules = ["r(X, Y) :- edge(X, Y).", "s(X, Y) :- shut(X, Y).", chance.choice(STEPS[:4]), *chance.sample(STEPS, 3)]
    kb, r = loaded("\n".join(facts + rules)), Predicate("r", 2)
    monkeypatch.setattr(best_first, "_FIRST_STEPS", 10**9)
    true = sorted(map(tuple, kb.query("r(X, Y)")))
    pairs = [(x, y) for x in range(7) for y in range(7)]
    for pair in chance.sample(pairs, 6):
        assert (kb._knowledge.thin_proof_depths(r, pair) is not None) == (pair in true)
    for pair in chance.sample(true, 2):
        thin, full = (depths_in(find(kb._knowledge, r, pair)) for find in SEARCHES)
        assert (r, *pair) in thin
        assert all(thin[fact] == full[fact] for fact in thin.keys() & full.keys())
        proof = kb.why(f"r{pair}", depth=20).to_json()
        with monkeypatch.context() as patch:
            patch.setattr(Knowledge, "thin_proof_depths", lambda *_: None)
            assert kb.why(f"r{pair}", depth=20).to_json() == proof


@pytest.mark.parametrize("step", STEPS[:2])
def test_a_chain_is_thin_however_long_and_a_short_cut_is_taken(step):
    kb, r = loaded(chain(3000, step) + "edge(10, 1010)."), Predicate("r", 2)
    assert depths_in(kb._knowledge.thin_proof_depths(r, (0, 3000)))[r, 0, 3000] == 2001


def test_a_wide_search_is_left_to_batches():
    kb = loaded(chain(3, STEPS[0]) + "".join(f"edge(0, {n}). edge({-n}, 3)." for n in range(10, 2500)))
    assert kb._knowledge.thin_proof_depths(Predicate("r", 2), (0, 3)) is None
    assert "r(2, 3)" in str(kb.why("r(0, 3)"))


def test_a_misspelt_name_is_refused_though_the_proof_does_without_it():
    with pytest.raises(ProgramError, match="nothing defines egde/2"):
        loaded(chain(3, STEPS[0]) + "r(X, Y) :- egde(Y, X).").why("r(0, 3)")
