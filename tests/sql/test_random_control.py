"""Random programs with control constructs: exported SQL gives the engine's answers, and `why` explains them."""

import random
import sqlite3
from contextlib import closing

import pytest

from rulelearn.api import open_knowledge
from rulelearn.explanation import explain
from rulelearn.export.sql import goal_sql
from rulelearn.language.parser import parse_goal
from rulelearn.sources.options import TableOptions

LEVELS = 3


def program(seed):
    chance, names = random.Random(seed), (f"V{each}" for each in range(10_000))
    pick = chance.choice

    def call(level, first, second):
        return f"p{chance.randrange(level)}({first}, {second})"

    def condition(level, known, depth):
        some, new = pick(known), next(names)
        match chance.randrange(8 if depth else 3):
            case 0:
                return f"{some} {pick(['<', '>=', '!='])} {pick([*known, 2])}"
            case 1 | 2:
                return pick(["", "not "]) + call(level, some, pick([*known, "_", 1]))
            case 3:
                return f"({condition(level, known, depth - 1)} ; {condition(level, known, depth - 1)})"
            case 4:
                return f"\\+ ({call(level, some, new)}, {condition(level, [new, *known], depth - 1)})"
            case 5:
                return f"forall({call(level, some, new)}, {condition(level, [new, *known], depth - 1)})"
            case 6:
                return f"1 < count {{ {new} : p0({new}, _), {condition(level, [new, *known], 0)} }}"
        return "({} -> {} ; {})".format(*(condition(level, known, depth - 1) for _ in range(3)))

    def result(level, depth):
        match chance.randrange(4 if depth else 2):
            case 0:
                return f"Y = {pick(['X + 1', 'X', 3])}"
            case 1:
                return call(level, "X", "Y")
            case 2:
                return f"({result(level, depth - 1)} ; {result(level, depth - 1)})"
        return f"({condition(level, ['X'], depth - 1)} -> {result(level, depth - 1)} ; {result(level, depth - 1)})"

    lines = [f"p0({chance.randrange(5)}, {chance.randrange(5)})." for _ in range(9)]
    for level in range(1, LEVELS + 1):
        if chance.random() < 0.3:
            lines += [f"p{level}(X, Y) :- {condition(level, ['X'], 1)}, !, {result(level, 1)}.", f"p{level}(_, 0)."]
        else:
            lines += [f"p{level}(X, Y) :- {result(level, 2)}, {condition(level, ['X', 'Y'], 2)}." for _ in range(2)]
    return "\n".join(lines)


def check(seed):
    knowledge = open_knowledge([], TableOptions())
    knowledge.add_text(program(seed))
    goal = parse_goal(f"p0(X, _), p{LEVELS}(X, Y)")
    expected = list(knowledge.query(goal))
    with closing(sqlite3.connect(":memory:")) as connection:
        assert sorted(connection.execute(goal_sql(knowledge, goal, "sqlite"))) == expected
    for row in [*expected[:1], (1, 2)]:
        explanation = explain(knowledge, "p0({0}, _), p{2}({0}, {1})".format(*row, LEVELS), 4)
        assert explanation.holds == (row in expected)
        assert not any(each in str(explanation) for each in ("control", "sole", "Input", "once"))


@pytest.mark.parametrize("seed", range(4))
def test_sql_and_why_agree_with_the_engine(seed):
    check(seed)
