"""LearnOneRule for relations: a beam of filters on each skeleton, with skeletons by length and then along paths."""

import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from rulelearn import progress
from rulelearn.core.bitset import unpack
from rulelearn.language.printer import show
from rulelearn.language.syntax import Rule
from rulelearn.search.beam import refine
from rulelearn.search.bindings import Mask, Tally, weigh
from rulelearn.search.budget import Budget, Run
from rulelearn.search.coverage import Coverage
from rulelearn.search.filters import FilterMaker
from rulelearn.search.mdl import Floats, Goal, Labels
from rulelearn.search.objective import foil_gain
from rulelearn.search.paths import Pathfinder
from rulelearn.search.rewriting import is_within, readable
from rulelearn.search.settings import SearchSettings
from rulelearn.search.simplification import simplified
from rulelearn.search.skeletons import Skeleton, Skeletons

_MOST_JOINS = 4
"""That are tried level by level. Longer bodies are reached along paths."""

_WORK = 250_000_000
"""For all the rules of a task, and each unit of the beam. A unit of work is about one word of a bitset."""
_SHARE = 1 / 16
"""Of the work that is left, for the skeletons with two joins. Each further join halves it."""
_VISIT_WORK, _CHECK_WORK = 100_000, 2_000_000
_MOST_TWINS = 16


class Found(NamedTuple):
    rule: Rule
    saving: float


@dataclass
class _Best:
    """The best rule of one search so far, and where it was found."""

    goal: Goal
    saving: float
    rule: Rule | None = None
    skeleton: Skeleton | None = None
    filters: tuple[int, ...] = ()
    promises: dict[Skeleton, float] = field(default_factory=dict)
    """The highest gain on each skeleton that one more join could make the best."""


class RuleSearch:
    def __init__(self, coverage: Coverage, settings: SearchSettings, run: Run) -> None:
        self._coverage, self._settings = coverage, settings
        self.budget = Budget(_WORK * settings.beam, run)
        self.skeletons = Skeletons(FilterMaker(coverage.task, coverage.costs, settings.negation), self.budget)
        self._pathfinder = Pathfinder(self.skeletons)
        self._paths: dict[bytes, list[Skeleton]] = {}

    def learn_one_rule(self, goal: Goal, least_saving: float = 0.0, most_joins: int | None = None) -> Found | None:
        """The rule that saves most bits, if any saves more than the least. With no limit on joins it follows paths."""
        best, work = _Best(goal, least_saving), _SHARE * self.budget.left
        self.skeletons.trim()
        self._search_by_length(best, _MOST_JOINS if most_joins is None else most_joins, work)
        if most_joins is None and not self._is_flawless(best):
            for skeleton in self._along_paths(goal, work):
                self._search_skeleton(skeleton, best)
        if best.rule is None:
            return None
        rule = simplified(best.rule, goal, self._coverage)
        if progress.trace.isEnabledFor(logging.INFO):
            self._trace(readable(rule), goal)
        return Found(rule, self._coverage.saving(rule, goal))

    def best_on(self, skeleton: Skeleton, goal: Goal) -> Rule | None:
        """The rule with these joins that saves most by the search's own counts, however little that is."""
        tally = Tally(skeleton.bindings, goal.positives, goal.weights)
        filters, _ = refine(skeleton, tally, goal, -math.inf, self._width(skeleton, goal), self.budget)
        return self.skeletons.rule(skeleton, filters) if filters else None

    def goal(
        self, positives: Mask, tolerance: float = math.inf, most_bits: float = math.inf, weights: Floats | None = None
    ) -> Goal:
        """To explain these positives, against all the negatives."""
        negatives = ~self._coverage.task.examples.is_positive
        labels = Labels(weigh(positives, weights), weigh(negatives, weights), self._coverage.labels.are_presumed)
        most_literals = self._coverage.task.bias.most_literals or math.inf
        limits = (tolerance, self._settings.min_coverage, most_bits, most_literals)
        return Goal(positives, labels, self.skeletons.guard_bits, *limits, weights)

    def _search_by_length(self, best: _Best, most_joins: int, work: float) -> None:
        """Two joins need no gain. Each further one is tried only if the last brought some."""
        level, highest = iter([self.skeletons.root]), -math.inf
        for joins in range(most_joins + 1):
            target, left = self._coverage.task.target, best.goal.labels.positives
            progress.status.info("%s: %d positives left, %d joins", target, left, joins)
            before, best.promises = (best.saving, highest), {}
            self._search_level(level, best, work * 2.0 ** (2 - joins))
            highest = max([highest, *best.promises.values()])
            if joins > 1 and (best.saving, highest) == before:
                return
            level = self._children(best.promises)

    def _search_level(self, skeletons: Iterator[Skeleton], best: _Best, work: float) -> None:
        """Work that a cache saves still counts here, so that each rule's search has the same reach."""
        for skeleton in skeletons:
            left, was_cached = self.budget.left, skeleton.has_filters
            self._search_skeleton(skeleton, best)
            work -= left - self.budget.left + (skeleton.filters.work if was_cached else 0)
            if work < 0 or self.budget.is_spent:
                return

    def _search_skeleton(self, skeleton: Skeleton, best: _Best) -> None:
        goal, costs = best.goal, self._coverage.costs
        self.budget.charge(_VISIT_WORK + 2 * len(skeleton.bindings))
        tally = Tally(skeleton.bindings, goal.positives, goal.weights)
        bits = costs.rule + len(skeleton.joins) * costs.literal
        if self.budget.is_spent or goal.bound(tally.most_right, bits) <= best.saving:
            return
        filters, promise = refine(skeleton, tally, goal, best.saving, self._width(skeleton, goal), self.budget)
        if filters and is_within(rule := self.skeletons.rule(skeleton, filters), self._coverage.task.bias):
            self.budget.charge(_CHECK_WORK)
            if (saving := self._coverage.saving(rule, goal)) > best.saving:
                best.rule, best.saving, best.skeleton, best.filters = rule, saving, skeleton, filters
        if (
            len(skeleton.joins) < goal.most_literals
            and goal.bound(tally.most_right, bits + costs.literal) > best.saving
        ):
            best.promises[skeleton] = promise + 1e-3 * tally.most_right

    def _children(self, promises: dict[Skeleton, float]) -> Iterator[Skeleton]:
        """Twins come first. Parents without gain have their turn too, after the others."""
        parents, children = sorted(promises, key=promises.__getitem__, reverse=True), self.skeletons.children
        twins = (child for parent in parents[:_MOST_TWINS] for child in islice(self.skeletons.twins(parent), 1))
        seen = set()
        for child in chain(twins, chain.from_iterable(map(children, parents))):
            if child not in seen:
                seen.add(child)
                yield child

    def _along_paths(self, goal: Goal, work: float) -> list[Skeleton]:
        """Hill climbing by whole paths. It allows mistakes, so that searches of any tolerance can share it."""
        left = goal.positives if goal.weights is None else goal.positives * goal.weights
        if (key := left.tobytes()) not in self._paths:
            tolerant = self.goal(goal.positives, weights=goal.weights)
            best, found = _Best(tolerant, 0.0, skeleton=self.skeletons.root, filters=(0,)), []
            start = None
            while best.skeleton and best.skeleton is not start and not self._is_flawless(best):
                start, work = best.skeleton, work / 2
                passes = unpack(np.bitwise_and.reduce(start.filters.passes[list(best.filters)]), len(start.bindings))
                for skeleton in self._pathfinder.paths(start, passes, goal.positives, self._settings.beam + 1, work):
                    self._search_skeleton(skeleton, best)
                    found.append(skeleton)
            self._paths[key] = found
        return self._paths[key]

    def _is_flawless(self, best: _Best) -> bool:
        return best.rule is not None and self._coverage.counts(best.rule, best.goal) == (best.goal.labels.positives, 0)

    def _width(self, skeleton: Skeleton, goal: Goal) -> int:
        """Constants may help only together, so an exact rule with no join gets a wide beam where that is cheap."""
        is_cheap = not skeleton.joins and skeleton.filters.passes.size < 20_000
        return self._settings.beam * (32 if not goal.tolerance and is_cheap else 2)

    def _trace(self, rule: Rule, goal: Goal) -> None:
        """The steps from the empty body to the rule, each with FOIL's gain over the step before."""
        before = (goal.labels.positives, goal.labels.negatives)
        progress.trace.info("  %s: %d positive, %d negative", show(rule.head), *before)
        for length, literal in enumerate(rule.body, 1):
            counts = self._coverage.counts(replace(rule, body=rule.body[:length]), goal)
            gain, before = max(0.0, foil_gain(*counts, *before)), counts
            progress.trace.info("    add %s: gain %.2f, %d positive, %d negative", show(literal), gain, *counts)
