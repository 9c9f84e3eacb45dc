import math
import random
import warnings
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

import rulelearn as rl
from rulelearn.engine import bodies
from rulelearn.errors import EvaluationError, ParseError
from rulelearn.language.printer import show
from rulelearn.language.syntax import Predicate
from tests.engine import naive

MOMENTS = [
    "2024-05-01",
    "2024-05-01T00:00:00Z",
    "2024-05-01 12:00",
    "2024-05-01T21:00+09:00",
    "2024-05-03",
    "2023-12-31",
]
POSITIONS = [
    range(6),
    [-1.5, 0, 0.25, 2, 3],
    [1, 2, 3, "soon"],
    [2**53, 2**53 + 1, 2**63 - 1, 1],
    MOMENTS,
    [*MOMENTS, 2],
]
VALUES = [
    range(4),
    [0.1, 0.2, -0.3, 1e15, 1e-30, 7],
    [1, 2.5, "n/a", "x"],
    [2**53 + 1, -(2**53), 3, 0.5, 2**62],
    MOMENTS,
]
HEADS = [
    *("count {", "count { V :", "count { I :", "sum { V :", "sum { V, V :", "mean { V :", "mean { V, I :"),
    *("min { V :", "max { V :", "latest(1) { P :", "latest(3) { P :", "latest(2) { V :", "latest(2) { T :"),
]
BOUNDS = ["P < Now", "P <= Now", "Now < P", "P >= Now", "P >= Now - 2", "P > Since", "P < Now + 1", "P <= 4 / Since"]


def random_program(seed, is_clean=False):
    chance = random.Random(seed)
    positions, values = (chance.choice(each[:2] if is_clean else each) for each in (POSITIONS, VALUES))

    def facts(name, count, *pools):
        return [f"{name}({', '.join(show(chance.choice(each)) for each in pools)})." for _ in range(count)]

    position = "P = days(T)" if MOMENTS[0] in positions and chance.random() < 0.4 else "P = T"
    limits = positions if position == "P = T" else [19844, 19844.5, 19846, "never"]
    lines = [*facts("row", 16, "ab", range(9), positions, values), *facts("ask", 8, "abc", limits, limits)]
    for number in range(4):
        extra = chance.choice([[], [], [], ["V != 1"], ["not ask(K, T, _)"], ["Q = 6 / I"]])
        body = [
            f"row({chance.choice('KKK_')}, I, T, V)",
            position,
            *chance.sample(BOUNDS, chance.randint(1, 2)),
            *extra,
        ]
        lines.append(
            f"w{number}(K, Now, Since, N) :- ask(K, Now, Since), N = {chance.choice(HEADS)} {', '.join(body)} }}."
        )
    return "\n".join(lines)


def outcomes(program):
    """For each rule its answers and whether it warned, or that it overflowed."""
    kb, found = rl.load(), []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        kb.add(program)
        for number in range(4):
            caught.clear()
            try:
                found.append((set(kb.query(f"w{number}(K, Now, Since, N)")), bool(caught)))
            except EvaluationError:
                found.append("overflow")
    return found


@pytest.mark.parametrize("seed", range(24))
def test_a_window_means_what_a_plain_aggregate_does(seed, monkeypatch):
    program = random_program(seed)
    found = outcomes(program)
    monkeypatch.setattr(bodies, "window_of", lambda *_: None)
    assert found == outcomes(program), program


@pytest.mark.parametrize("seed", range(8))
def test_a_window_means_what_nested_loops_do(seed):
    program = random_program(seed, is_clean=True)
    facts = naive.evaluate(program)
    assert [found for found, _ in outcomes(program)] == [facts[Predicate(f"w{each}", 4)] for each in range(4)]


def test_windows_agree_with_pandas_when_groups_come_in_several_batches(monkeypatch):
    chance = np.random.default_rng(0)
    days = pd.to_datetime("2024-01-01") + pd.to_timedelta(np.sort(chance.choice(900, 300, replace=False)), "D")
    sales = pd.DataFrame({"shop": chance.integers(0, 20, 300), "day": days, "amount": chance.normal(size=300).round(2)})
    kb = rl.load()
    kb.add("".join(f'sale({i}, {s}, "{d.date()}", {a}).' for i, s, d, a in sales.itertuples()))
    monkeypatch.setattr("rulelearn.core.index.BATCH", 16)
    rolling = sales.groupby("shop").rolling("200D", on="day", closed="left")["amount"]
    for function in ("mean", "min", "max"):
        inside = "sale(_, S, E, A), Day = days(E), Day < days(D), Day >= days(D) - 200"
        kb.add(f"{function}_of(S, D, N) :- sale(I, S, _, _), sale(I, _, D, _), N = {function} {{ A : {inside} }}.")
        expected = {(shop, str(day.date())): each for (shop, day), each in rolling.agg(function).dropna().items()}
        assert {(s, d): n for s, d, n in kb.query(f"{function}_of(S, D, N)")} == pytest.approx(expected)


def test_no_row_outside_a_window_changes_a_digit_of_its_sum():
    chance = random.Random(0)
    amounts = [chance.uniform(-1, 1) * 10.0 ** chance.randint(-20, 15) for _ in range(200)]
    kb = rl.load()
    kb.add("".join(f"pay({day}, {show(amount)})." for day, amount in enumerate(amounts)))
    found = dict(kb.query("pay(Now, _), S = sum { A : pay(Day, A), Day < Now, Day >= Now - 9 }"))
    assert found == {now: math.fsum(amounts[max(0, now - 9) : now]) for now in range(200)}


def test_the_functions_of_a_date_agree_with_the_calendar():
    days = [date(1999, 12, 25) + timedelta(37 * step) for step in range(30)]
    kb = rl.load()
    kb.add("".join(f'on("{each}T23:30:00").' for each in days))
    found = kb.query("on(D), Y = year(D), M = month(D), W = weekday(D), H = hour(D), N = days(Y, M, 1)")
    firsts = [(each.replace(day=1) - date(1970, 1, 1)).days for each in days]
    assert [row[1:] for row in found] == [
        (d.year, d.month, d.isoweekday(), 23, n) for d, n in zip(days, firsts, strict=True)
    ]


@pytest.mark.parametrize("parts", ["2023, 2, 29", "2024, 13, 1", "2024, 1, 1.5", "0, 1, 1", "1e300, 1, 1"])
def test_a_day_that_the_calendar_lacks_has_no_number(parts):
    with pytest.warns(match="is no day of the calendar"):
        assert not list(rl.load().query(f"N = days({parts})"))


def test_why_gives_a_few_members_of_a_window_and_the_latest_first():
    kb = rl.load()
    kb.add(
        "".join(f"on({day})." for day in range(30)) + "since(Now, S) :- on(Now), S = latest(3) { D : on(D), D < Now }."
    )
    said = [" ".join(line.lstrip("│├└─ ").split()) for line in str(kb.why("since(20, 17)")).splitlines()]
    assert "17 = latest(3) { D : on(D), D < 20 } % over 20 tuples" in said
    assert [line for line in said if line.isdigit()] == ["19", "18"]
    assert "but the latest(3) is 17" in str(kb.why("since(20, 16)"))


@pytest.mark.parametrize("name", ["latest", "latest(0)", "latest(K)", "latest(1.5)", "latest(1, 2)", "max(2)"])
def test_only_latest_takes_a_rank_and_it_is_a_whole_number(name):
    with pytest.raises(ParseError, match="in brackets"):
        rl.load().query(f"N = {name} {{ X : p(X) }}")
