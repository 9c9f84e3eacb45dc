import pytest

import rulelearn as rl
from tests.engine.recursions import BOUNDED, RING, RUNAWAY
from tests.engine.test_faults import kb_of


@pytest.mark.parametrize("case", RUNAWAY)
def test_a_recursion_that_nothing_bounds_is_stopped_at_its_rule(case):
    with pytest.raises(rl.RulelearnError, match=r"nothing bounds them\n  <text>:2"):
        kb_of(RUNAWAY[case], max_work=500).query("n(X)")


def test_it_is_stopped_by_default():
    with pytest.raises(rl.RulelearnError, match=r"(?s)a rule for n/1 .* nothing bounds them.*--max-work"):
        kb_of(RUNAWAY["adding"]).query("n(X)")


def test_it_is_stopped_when_asked_for_one_key():
    with pytest.raises(rl.RulelearnError, match="nothing bounds them"):
        kb_of(RING + "d(X, X, 0) :- e(X, _). d(X, Z, N) :- e(X, Y), d(Y, Z, M), N = M + 1.", max_work=500).query(
            "d(0, Z, N)"
        )


@pytest.mark.parametrize("case", BOUNDED)
def test_one_that_ends_may_take_any_amount_of_work(case):
    text, numbers = BOUNDED[case]
    assert list(kb_of(text, max_work=1).query("n(X)")) == [(each,) for each in numbers]
