"""Hypotheses for a user who brings none: the rule lists that the search finds on resamples of the rows."""

import math
from collections.abc import Hashable, Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np

from rulelearn.learners.bayes_optimal.voters import Voter, ballot
from rulelearn.learners.decision_list import Decision, as_statements, first_passed
from rulelearn.learners.rules.rule_list import learn_list
from rulelearn.learners.rules.settings import RuleSettings
from rulelearn.progress import trace
from rulelearn.search.budget import Run
from rulelearn.tasks.attributes import Nominal, RowNumbers
from rulelearn.tasks.tabular import TabularTask

RuleList = list[Decision]

_PRUNINGS = (1.0, 0.5, 2.0)
"""Taken in turn, so that the pool has both bolder and plainer lists than the search would choose."""


def rule_pool(task: TabularTask, size: int, run: Run) -> list[Voter]:
    """At most `size` lists, no two alike. The first is the one that the `rules` learner finds."""
    pool: dict[Hashable, RuleList] = {}
    for number, (rows, pruning) in enumerate(_trials(len(task.view), size, run.seed), 1):
        trace.info("search %d of %d for a hypothesis", number, size)
        found = _search(task, rows, pruning, run)
        pool.setdefault(_unordered(found), found)
        if run.is_overdue:
            break
    return [_voter(task, f"h{number}", rules) for number, rules in enumerate(pool.values(), 1)]


def _trials(rows: int, size: int, seed: int) -> Iterator[tuple[RowNumbers, float]]:
    """All rows once with each pruning, and then bootstrap samples."""
    random = np.random.default_rng(seed)
    for trial in range(size):
        sample = np.arange(rows) if trial < len(_PRUNINGS) else np.sort(random.integers(rows, size=rows))
        yield sample, _PRUNINGS[trial % len(_PRUNINGS)]


def _search(task: TabularTask, rows: RowNumbers, pruning: float, run: Run) -> RuleList:
    """A list learned from some rows, with its conditions turned to all of them."""
    sample = task.take(rows)
    whole = dict(zip(sample.view.attributes, task.view.attributes, strict=True))
    return [
        Decision(label, tuple(each._replace(attribute=whole[each.attribute]) for each in conditions))
        for label, conditions in learn_list(sample, RuleSettings(pruning=pruning, ranking=False), run)
    ]


def _unordered(rules: RuleList) -> Hashable:
    """The same for lists that differ only in the order of conditions, or of neighbouring rules of one class."""
    runs = groupby(rules, key=itemgetter(0))
    return tuple((label, frozenset(frozenset(conditions) for _, conditions in run)) for label, run in runs)


def _voter(task: TabularTask, name: str, rules: RuleList) -> Voter:
    predicate = ballot(task.defines, name)
    labels = np.array([each.label for each in rules], np.int32)[first_passed(rules, len(task.view))]
    votes = Nominal(predicate.name, task.classes.values, labels)
    return Voter(name, as_statements(task, predicate, rules), _log_prior(task, rules), votes)


def _log_prior(task: TabularTask, rules: RuleList) -> float:
    """Occam's razor: a condition is one choice of an attribute, and one of two ways to test it."""
    return -sum(len(conditions) for _, conditions in rules) * math.log(2 * max(len(task.view.attributes), 1))
