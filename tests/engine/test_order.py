import operator
import warnings
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulelearn as rl
from tests.engine.orders import MOMENTS, TIMES
from tests.engine.test_faults import kb_of

TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
large = st.builds(operator.add, st.sampled_from([-(2**59), -(2**53), 0, 2**53, 2**59]), st.integers(-3, 3))


def time_of(text):
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


@pytest.mark.parametrize("test", TESTS)
def test_moments_are_ordered_by_time(test):
    expected = {(x, y) for x in MOMENTS for y in MOMENTS if TESTS[test](time_of(x), time_of(y))}
    assert set(kb_of(TIMES).query(f"at(X), at(Y), X {test} Y")) == expected


def test_of_equal_moments_min_and_max_go_by_text():
    in_order = sorted(MOMENTS, key=lambda each: (time_of(each), each))
    goal = "A = min { T : at(T) }, B = max { T : at(T) }"
    assert list(kb_of(TIMES).query(goal)) == [(in_order[0], in_order[-1])]


def test_days_takes_zones():
    expected = {each: time_of(each).timestamp() / 86400 for each in MOMENTS}
    assert dict(kb_of(TIMES).query("at(T), D = days(T)")) == pytest.approx(expected, rel=1e-15)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sets(large, min_size=1, max_size=8))
def test_large_whole_numbers_behave_as_python_s(numbers):
    kb, pairs = kb_of("".join(f"n({each}). " for each in numbers)), [(x, y) for x in numbers for y in numbers]
    assert list(kb.query("n(X)")) == [(each,) for each in sorted(numbers)]
    for spelt, test in TESTS.items():
        assert set(kb.query(f"n(X), n(Y), X {spelt} Y")) == {(x, y) for x, y in pairs if test(x, y)}
        assert set(kb.query(f"n(X), n(Y), X - 1 {spelt} Y")) == {(x, y) for x, y in pairs if test(x - 1, y)}
    assert set(kb.query("n(X), n(Y), Z = max(X, Y) - min(X, Y)")) == {(x, y, abs(x - y)) for x, y in pairs}
    goal = "A = min { X : n(X) }, B = max { X : n(X) }, C = sum { X : n(X) }"
    assert list(kb.query(goal)) == [(min(numbers), max(numbers), sum(numbers))]


def test_many_selections_tell_large_whole_numbers_apart():
    numbers = range(2**53, 2**53 + 40)
    kb = kb_of("".join(f"has(r{each}, {each}). got(R, {each + 1}) :- has(R, {each}). " for each in numbers))
    assert list(kb.query("got(R, N)")) == [(f"r{each}", each + 1) for each in numbers]


def test_only_a_user_s_rule_warns_of_a_stray_word(tmp_path):
    rows = "".join(f"{row},{row * 100},{'yes' if row > 20 else 'no'}\n" for row in range(40))
    (table := tmp_path / "t.csv").write_text("id,amount,large\n" + rows)
    rl.learn(rl.load(table), target="large", learner="rules").save(tmp_path / "model.dl")
    kb = rl.load(table, tmp_path / "model.dl")
    kb.add("row(late). amount(late, pending). mine(R) :- amount(R, A), A > 2000.")
    with warnings.catch_warnings(action="error"):
        assert len(kb.query("predicted_large(R, _)")) == 41
    with pytest.warns(rl.RulelearnWarning, match="orders a symbol against a number"):
        kb.query("mine(R)")
