"""Predicates that need an argument bound, listed over the values of a task, so that its joins can use them."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from rulelearn.core.relation import Relation
from rulelearn.core.rows import Rows
from rulelearn.errors import quietly
from rulelearn.language.scheduling import Call
from rulelearn.language.syntax import Predicate
from rulelearn.tasks.procedures import Runner, least_inputs

_MOST_CALLS = 50_000


class Tabulated(NamedTuple):
    inputs: tuple[int, ...]
    rows: Relation


def tabulate(runner: Runner, predicates: Iterable[Predicate], known: Sequence[Rows]) -> dict[Predicate, Tabulated]:
    """Those with few enough calls. One that other rules use is passed over, as they may ask it of other values."""
    knowledge, found = runner.knowledge, {}
    values = np.unique(np.concatenate([each.ravel() for each in known]))
    if not any(len(each) > 1 for each in known[1:]):  # there is nothing to join
        return {}
    numbers = values[~np.isnan(knowledge.dictionary.numbers(values))]
    for predicate in predicates:
        if knowledge.is_listable(predicate) or len(knowledge.dependencies.dependents([predicate])) > 1:
            continue
        for inputs in least_inputs(knowledge, predicate)[:1]:
            pool: list[int] = next(
                (each.tolist() for each in (values, numbers) if len(each) ** len(inputs) <= _MOST_CALLS), []
            )
            with quietly():
                keys = product(pool, repeat=len(inputs))
                if rows := [row for key in keys for row in runner.rows(Call(predicate, inputs), key)]:
                    found[predicate] = Tabulated(inputs, Relation(np.array(rows, np.int32).T))
    return found
