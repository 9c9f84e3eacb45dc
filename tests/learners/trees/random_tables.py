"""Random tasks with every kind of attribute, and the plainest way to apply a tree to a row."""

import random

from rulelearn.tasks.attributes import MISSING, Flag, Nominal
from rulelearn.tasks.tabular import tabular_task
from rulelearn.tasks.targets import resolve_target
from tests.tasks.tables import csv_text, knowledge_of

BACKGROUND = """
warm(R) :- colour(R, red).
warm(R) :- size(R, S), S > 7.
reading(R, V) :- size(R, V).
reading(R, V) :- weight(R, V).
"""


def random_columns(seed, rows, unseen=False):
    """With `unseen` there are new values, more gaps, and numbers on every threshold that training can give."""
    generator = random.Random(seed)
    gaps = [""] * (2 if unseen else seed % 3)
    choices = {
        "colour": ["red", "green", "blue", *gaps, *["mauve"] * unseen],
        "shape": ["round", "square", *gaps[1:], *["flat"] * unseen],
        "size": [*range(-1, 12), *gaps] if unseen else [*range(0, 11, 2), *gaps],
        "weight": [*(each / 10 for each in range(0, 30, 1 if unseen else 5)), *gaps],
    }
    columns = {name: generator.choices(values, k=rows) for name, values in choices.items()}
    ranks = [
        (colour == "red") + (size == "" or size > 4)
        for colour, size in zip(columns["colour"], columns["size"], strict=True)
    ]
    return {**columns, "kind": [generator.choice("abc") if generator.random() < 0.4 else "abc"[rank] for rank in ranks]}


def task_of(folder, columns, program=""):
    knowledge = knowledge_of(folder, program, things=csv_text(**columns))
    return knowledge, tabular_task(knowledge, resolve_target(knowledge, "kind"))


def cell(attribute, row):
    if isinstance(attribute, Flag):
        return bool(attribute.truths[row])
    if isinstance(attribute, Nominal):
        return None if attribute.codes[row] == MISSING else attribute.values[attribute.codes[row]]
    number = attribute.numbers.item(row)
    return number if number == number else None


def holds(operator, found, value):
    if operator in ("holds", "fails"):
        return found == (operator == "holds")
    if found is None:
        return operator == "missing"
    if operator in ("<=", ">"):
        return (found <= value) == (operator == "<=")
    return operator == "known" or (operator == "=" and found == value)


def walk(node, task, row):
    """The leaf for a row of the task, which need not be the one that the tree was grown on."""
    own = {(each.name, getattr(each, "summary", "")): each for each in task.view.attributes}
    while node.branches:
        passed = [
            child
            for (attribute, operator, value), child in node.branches
            if holds(operator, cell(own[attribute.name, getattr(attribute, "summary", "")], row), value)
        ]
        (node,) = passed or [node.otherwise]
    return node
