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

LEVELS = 2


class Writer:
    def __init__(self, seed):
        self.chance, self.names = random.Random(seed), (f"V{each}" for each in range(10_000))
        self.pick = self.chance.choice

    def call(self, level, first, second):
        return f"p{self.chance.randrange(level)}({first}, {second})"

    def condition(self, level, known, depth):
        some, new = self.pick(known), next(self.names)
        match self.chance.randrange(8 if depth else 3):
            case 0:
                return f"{some} {self.pick(['<', '>=', '!='])} {self.pick([*known, 2])}"
            case 1 | 2:
                return self.pick(["", "not "]) + self.call(level, some, self.pick([*known, "_", 1]))
            case 3:
                return f"({self.condition(level, known, depth - 1)} ; {self.condition(level, known, depth - 1)})"
            case 4:
                return f"\\+ ({self.call(level, some, new)}, {self.condition(level, [new, *known], depth - 1)})"
            case 5:
                return f"forall({self.call(level, some, new)}, {self.condition(level, [new, *known], depth - 1)})"
            case 6:
                return f"1 < count {{ {new} : p0({new}, _), {self.condition(level, [new, *known], 0)} }}"
        return "({} -> {} ; {})".format(*(self.condition(level, known, depth - 1) for _ in range(3)))

    def result(self, level, depth):
        match self.chance.randrange(4 if depth else 2):
            case 0:
                return f"Y = {self.pick(['X + 1', 'X', 3])}"
            case 1:
                return self.call(level, "X", "Y")
            case 2:
                return f"({self.result(level, depth - 1)} ; {self.result(level, depth - 1)})"
        test = self.condition(level, ["X"], depth - 1)
        return f"({test} -> {self.result(level, depth - 1)} ; {self.result(level, depth - 1)})"

    def program(self):
        lines = [f"p0({self.chance.randrange(5)}, {self.chance.randrange(5)})." for _ in range(9)]
        for level in range(1, LEVELS + 1):
            if self.chance.random() < 0.3:
                lines += [
                    f"p{level}(X, Y) :- {self.condition(level, ['X'], 1)}, !, {self.result(level, 1)}.",
                    f"p{level}(_, 0).",
                ]
            else:
                bodies = [f"{self.result(level, 2)}, {self.condition(level, ['X', 'Y'], 2)}" for _ in range(2)]
                lines += [f"p{level}(X, Y) :- {each}." for each in bodies]
        return "\n".join(lines)


def check(seed):
    knowledge = open_knowledge([], TableOptions())
    knowledge.add_text(Writer(seed).program())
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
