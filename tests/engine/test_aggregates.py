import pytest

import rulelearn as rl
from rulelearn.language.parser import parse_goal
from rulelearn.language.printer import show
from rulelearn.language.syntax import Predicate, outer_variables
from tests.engine import naive, repeats


@pytest.mark.parametrize(
    ("aggregate", "result"),
    [
        ("sum { V : pay(_, V) }", 115),
        ("sum { V, W : pay(W, V) }", 115),
        ("sum { V : amount(_, V) }", 115),
        ("mean { V : pay(W, V) }", 115 / 8),
        ("sum { V, V : pay(_, V) }", 43),
        ("sum { V, V : pay(bob, V) }", 36),
        ("sum { V, W : who(R, W), amount(R, V) }", 73),
        ("count { pay(_, _) }", 8),
        ("count { W, V : pay(W, V) }", 5),
        ("count { V : pay(_, V) }", 4),
    ],
)
def test_what_an_aggregate_ranges_over(tmp_path, aggregate, result):
    goal = f"T = {aggregate}"
    assert list(rl.load(repeats.save(tmp_path)).query(goal)) == [(result,)]
    assert show(parse_goal(goal).body[0]) == goal


@pytest.mark.parametrize("program", repeats.PROGRAMS)
def test_repeated_rows_count_as_in_nested_loops(tmp_path, program):
    kb = rl.load(repeats.save(tmp_path))
    kb.add(program)
    facts, pay = naive.evaluate(program), Predicate("pay", 2)
    facts[pay] = [*repeats.ROWS, *facts[pay].difference(repeats.ROWS)]
    for goal in repeats.GOALS:
        body = parse_goal(goal).body
        shown = list(dict.fromkeys(outer_variables(*body)))
        found = naive.solve(body, {}, facts, {each.name for each in shown})
        assert list(kb.query(goal)) == sorted({naive.values_of(shown, each) for each in found}), goal


def test_a_count_follows_a_change_to_the_table_s_predicate(tmp_path):
    kb = rl.load(repeats.save(tmp_path))
    assert list(kb.query("N = count { pay(_, _) }")) == [(8,)]
    kb.add("pay(dee, 1).")
    assert list(kb.query("N = count { pay(_, _) }")) == [(9,)]


def test_why_shows_each_solution_and_how_often_it_counts(tmp_path):
    lines = str(rl.load(repeats.save(tmp_path)).why("T = sum { V : pay(_, V), V > 5 }")).splitlines()
    said = [" ".join(line.lstrip("│├└─ ").split()) for line in lines]
    assert any(line.endswith("% over 6 solutions") for line in said)
    assert [line for line in said if line.split()[0] in ("6", "30") and ">" not in line] == [
        "30 % 2 times",
        "30",
        "6 % 3 times",
    ]


@pytest.mark.parametrize("keys", [(3, 4, 6), (0, 5, 2**31 - 1), ("a", 2, "b")])
def test_sums_of_natural_numbers_are_exact_past_32_bits(keys):
    first, second, third = keys
    kb = rl.load()
    kb.add("".join(f"pay({first}, {2**31 - n}). pay({third}, {n}). " for n in range(1, 9)))
    kb.add("".join(f"who({each}). " for each in keys))
    found = kb.query("who(W), S = sum { V : pay(W, V) }")
    assert set(found) == {(first, 2**34 - 36), (second, 0), (third, 36)}
