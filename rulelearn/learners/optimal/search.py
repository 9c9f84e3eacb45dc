"""The complete search: longer and longer rules, and after each length the best set of them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import NamedTuple

from rulelearn import progress
from rulelearn.learners.optimal.enumeration import Enumeration
from rulelearn.learners.optimal.recursive_search import RecursiveSearch
from rulelearn.learners.optimal.selection import STEP, Candidate, Selection
from rulelearn.search.budget import Budget, OutOfWorkError, Run
from rulelearn.search.filters import FilterMaker
from rulelearn.search.mdl import Costs
from rulelearn.search.skeletons import Skeletons
from rulelearn.tasks.relational import RelationalTask

_FOR_CHOOSING = 0.3
"""The share of the work that is kept for choosing sets, so that the last rules found can still be used."""

_FOR_RECURSION = 0.5
"""Further work, as a share of that."""


class Ending(Enum):
    COMPLETE = "complete"
    OUT_OF_WORK = "out of work"
    SKIPPED = "a join was too large"


class Outcome(NamedTuple):
    ending: Ending
    """Of the search without recursion."""
    recursive_size: int | None
    """Up to which every recursive program was tried. None if none was left untried that could be better."""


@dataclass(frozen=True)
class Search:
    task: RelationalTask
    """Its bias sets all three limits."""
    negation: bool
    seed: Sequence[Candidate]
    """Rules in the space that make a good program."""
    steps: float
    run: Run

    def improve(self, selection: Selection) -> Outcome:
        """Leave in `selection` the best program that the work allows."""
        ending = self._without_recursion(selection)
        if not self.task.bias.recursion:
            return Outcome(ending, None)
        budget = Budget(self.steps * STEP * _FOR_RECURSION, self.run)
        return Outcome(ending, RecursiveSearch(self.task, selection, budget).improve())

    def _without_recursion(self, selection: Selection) -> Ending:
        bias, work = self.task.bias, self.steps * STEP
        listing, choosing = (Budget(work * share, self.run) for share in (1 - _FOR_CHOOSING, _FOR_CHOOSING))
        skeletons = Skeletons(FilterMaker(self.task, Costs(bias), self.negation, is_complete=True), listing)
        selection.consider(tuple(self.seed[: bias.most_rules]))
        is_listed = _finishes(partial(_pool, self.seed, selection, listing))
        is_chosen = True
        for length in range(1, (bias.most_literals or 0) + 1):
            if not (is_listed and is_chosen and selection.could_use(length + 1, self.task.examples.positives)):
                break
            progress.trace.info("trying every rule with %d body literals", length)
            progress.status.info("%s: every rule with %d body literals", self.task.target, length)
            rules = Enumeration(skeletons, selection, listing, length).rules()
            is_listed = _finishes(partial(_pool, rules, selection, listing))
            is_chosen = _finishes(partial(selection.choose, choosing))
        if not is_listed or not is_chosen:
            return Ending.OUT_OF_WORK
        return Ending.SKIPPED if skeletons.has_skipped else Ending.COMPLETE


def _pool(rules: Iterable[Candidate], selection: Selection, budget: Budget) -> None:
    for rule in rules:
        selection.add(rule, budget)


def _finishes(job: Callable[[], None]) -> bool:
    try:
        job()
    except OutOfWorkError:
        return False
    return True
