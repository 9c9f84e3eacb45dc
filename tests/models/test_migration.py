import pytest

import rulelearn as rl
from rulelearn.language.parser import parse_program
from rulelearn.models.migration import migrated
from tests.engine import repeats

AMOUNTS = {amount for _, amount in repeats.ROWS}


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("T = sum { V : pay(_, V) }", sum(AMOUNTS)),
        ("T = mean { V : amount(R, V) }", sum(AMOUNTS) / len(AMOUNTS)),
        ("W = bob, T = sum { V : pay(W, V) }", 30 + 6),
        ("V = 6, T = sum { V : pay(bob, V) }", 6),
        ("T = sum { 1 : pay(ann, 30) }", 1),
    ],
)
def test_a_migrated_sum_takes_equal_values_once(tmp_path, body, result):
    kb = rl.load(repeats.save(tmp_path))
    kb.add(f":- model(version=1, defines=total/1). total(T) :- {body}.")
    assert list(kb.query("total(T)")) == [(result,)]


def test_all_else_stays():
    text = ":- dynamic q/1. p(1, 2). r(S, N) :- S = sum { V, K : p(K, V) }, N = count { V : p(_, V) }."
    statements = parse_program(f":- model(version=1, defines=r/2). {text}")
    assert migrated(statements)[1:] == statements[1:]
