"""Cyclic joins against clingo, with a choice made for every binding."""

import random

import clingo
import pytest

import rulelearn as rl
from rulelearn.engine import intersection


@pytest.mark.parametrize(
    "rules",
    [
        "r(X, Y, Z) :- e(X, Y), e(Y, Z), e(Z, X).",
        "r(X, Y, Z) :- e(X, Y), e(Y, Z), e(X, Z), X != Y, Y < Z, not w(Z, X, 0).",
        "r(X, Y, 0) :- e(X, Y), e(Y, Z), e(Z, X).",
        "r(X, Y, Z) :- e(X, Y), e(Y, Z), w(Z, X, _).",
        "r(X, Y, Z) :- e(X, Y), e(Y, Z), w(Z, X, Unused).",
        "r(X, Y, Z) :- e(X, Y), w(Y, Z, Z), w(Z, X, 1).",
        "r(X, Y, S) :- w(X, Y, A), w(Y, Z, B), w(Z, X, C), S = A + B + C.",
        "r(X, Y, W) :- e(X, Y), e(X, Z), e(X, W), e(Y, Z), e(Y, W), e(Z, W).",
        "r(X, Y, Z) :- e(X, Y), e(Y, Z), e(Z, W), e(W, X).",
        "r(X, Y, Z) :- w(X, Y, Z), w(X, Y, W), w(X, Z, W), w(Y, Z, W).",
        "r(X, Y, 0) :- e(X, Y). r(X, Z, 0) :- r(X, Y, 0), r(Y, Z, 0), w(Z, X, _).",
    ],
)
def test_cyclic_joins_agree_with_clingo(rules, monkeypatch):
    monkeypatch.setattr(intersection, "_FEW_MATCHES", 0)
    chance = random.Random(rules)
    nodes = [*range(9), 0, 0, 0, 1]
    facts = [f"e({chance.choice(nodes)}, {chance.choice(nodes)})." for _ in range(40)]
    facts += [f"w({chance.choice(nodes)}, {chance.choice(nodes)}, {chance.randrange(3)})." for _ in range(90)]
    text = "\n".join([*facts, rules])
    control = clingo.Control(["--warn=none"])
    control.add(text)
    control.ground()
    atoms = control.symbolic_atoms.by_signature("r", 3)
    expected = sorted(tuple(each.number for each in atom.symbol.arguments) for atom in atoms)
    kb = rl.load()
    kb.add(text)
    assert expected
    assert sorted(kb.query("r(X, Y, Z)")) == expected
