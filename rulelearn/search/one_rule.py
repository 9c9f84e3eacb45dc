"""LearnOneRule for relations: a beam of skeletons, one join longer at each step, and a beam of filters on each."""

import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from rulelearn import progress
from rulelearn.core.bitset import pack
from rulelearn.language.printer import show
from rulelearn.language.renaming import substituted
from rulelearn.language.syntax import Atom, Rule, Variable
from rulelearn.search.beam import Aim, Conjunction, refine
from rulelearn.search.bindings import Mask, Tally
from rulelearn.search.budget import Run
from rulelearn.search.coverage import Judge
from rulelearn.search.filters import LOCAL, Filter, FilterMaker
from rulelearn.search.refinement import variable
from rulelearn.search.rewriting import is_within, readable, without_equalities
from rulelearn.search.settings import SearchSettings
from rulelearn.search.simplification import polish, worth
from rulelearn.search.skeletons import Skeleton, Skeletons

_LEVEL_WORK = 16_000_000
"""For the skeletons of one length, and each unit of the beam. A unit of work is about one word of a bitset."""

_HALVING_WORK = 4 * _LEVEL_WORK
"""Once so much is spent a level gets half as much, after twice that a third, and so on."""

_TOTAL_WORK = 40 * _LEVEL_WORK
_VISIT_WORK = 100_000
_CHECK_WORK = 2_000_000
_MOST_TWINS = 16
_STALLED_SHARE = 0.25
"""Of the budget, for longer skeletons when the last join brought nothing."""


@dataclass(frozen=True)
class Wanted:
    tolerance: float
    least_worth: float
    most_bits: float
    most_joins: int


@dataclass(frozen=True)
class Found:
    rule: Rule
    worth: float


class RuleSearch:
    def __init__(self, judge: Judge, settings: SearchSettings, run: Run) -> None:
        self._judge, self._settings, self._run = judge, settings, run
        self.skeletons = Skeletons(FilterMaker(judge.task, judge.costs, settings.negation))
        self._guards = [self._guard(number) for number in range(judge.task.target.arity)]
        self._work = 0
        self._reused = 0
        """Work that a cache saved. A level still counts it, so that each rule's search has the same reach."""

    @property
    def _spent(self) -> float:
        return (self._work - self._reused + self.skeletons.work) / self._settings.beam

    @property
    def is_spent(self) -> bool:
        return self._spent > _TOTAL_WORK

    def learn_one_rule(self, positives: Mask, wanted: Wanted) -> Found | None:
        """The rule that is worth most on these positives and all the negatives, if any is as wanted."""
        aim = self._aim(positives, wanted)
        best, to_beat, most_promise, share = None, wanted.least_worth, -math.inf, 1.0
        effort = 1 / (1 + self._spent / _HALVING_WORK)
        self.skeletons.trim()
        candidates = iter([self.skeletons.root])
        for joins in range(wanted.most_joins + 1):
            if joins > aim.most_literals or aim.hope(aim.labels.positives, self._bits(joins)) <= to_beat:
                break
            progress.status.info("%s: %d positives left, %d joins", self._judge.task.target, positives.sum(), joins)
            promises: dict[Skeleton, float] = {}
            before = (to_beat, most_promise)
            for skeleton in self._within_budget(candidates, 3 if joins == 1 else share * effort):
                tally = Tally(skeleton.bindings, positives)
                if aim.hope(tally.most_right, self._bits(joins)) <= to_beat:
                    continue
                self._reused += skeleton.filters.work if skeleton.has_filters else 0
                body, promise, work = refine(skeleton, tally, aim, to_beat, self._width(skeleton, aim))
                self._work += work + skeleton.filters.work
                most_promise = max(most_promise, promise)
                if aim.hope(tally.most_right, self._bits(joins + 1)) > to_beat:
                    promises[skeleton] = promise + 1e-3 * tally.most_right
                if body and (found := self._checked(skeleton, body, positives, aim)).worth > to_beat:
                    best, to_beat = found, found.worth
            share = share * _STALLED_SHARE if joins > 1 and (to_beat, most_promise) == before else 1.0
            candidates = self._children(sorted(promises, key=promises.__getitem__, reverse=True))
        if best is None:
            return None
        rule = polish(best.rule, positives, aim, self._judge)
        if progress.trace.isEnabledFor(logging.INFO):
            self._trace(readable(rule), positives, aim)
        return Found(rule, worth(rule, positives, aim, self._judge))

    def _aim(self, positives: Mask, wanted: Wanted) -> Aim:
        labels = replace(self._judge.labels, positives=int(positives.sum()))
        guard_bits = np.array([guard.bits if guard else math.inf for guard in self._guards])
        most_literals = self._judge.task.bias.most_literals or math.inf
        return Aim(labels, wanted.tolerance, self._settings.min_coverage, wanted.most_bits, guard_bits, most_literals)

    def _children(self, parents: list[Skeleton]) -> Iterator[Skeleton]:
        """Twins come first. Parents without gain have their turn too, after the others: that is the lookahead."""
        children = self.skeletons.children
        twins = (child for parent in parents[:_MOST_TWINS] for child in islice(children(parent, only_twins=True), 1))
        seen = set()
        for child in chain(twins, chain.from_iterable(map(children, parents))):
            if child not in seen:
                seen.add(child)
                yield child

    def _within_budget(self, candidates: Iterator[Skeleton], share: float) -> Iterator[Skeleton]:
        limit = self._work + share * _LEVEL_WORK * self._settings.beam
        for skeleton in candidates:
            if self._work > limit or self.is_spent or self._run.is_overdue:
                return
            self._work += _VISIT_WORK + 2 * len(skeleton.bindings)
            yield skeleton

    def _width(self, skeleton: Skeleton, aim: Aim) -> int:
        """Constants may help only together, so an exact rule with no join gets a wide beam where that is cheap."""
        is_cheap = not skeleton.joins and skeleton.filters.passes.size < 20_000
        return self._settings.beam * (32 if not aim.tolerance and is_cheap else 2)

    def _bits(self, joins: int) -> float:
        return self._judge.costs.rule + joins * self._judge.costs.literal

    def _checked(self, skeleton: Skeleton, body: Conjunction, positives: Mask, aim: Aim) -> Found:
        rule = self._rule(skeleton, body)
        if not is_within(rule, self._judge.task.bias):
            return Found(rule, -math.inf)
        self._work += _CHECK_WORK
        return Found(rule, worth(rule, positives, aim, self._judge))

    def _rule(self, skeleton: Skeleton, body: Conjunction) -> Rule:
        filters = [skeleton.filters.filters[each] for each in body.filters]
        binds = body.binds
        for number, guard in enumerate(self._guards):
            if guard and not binds >> number & 1:
                filters.append(guard)
                binds |= guard.binds
        tests = (
            substituted(literal, {LOCAL.name: Variable(f"Q{number}")})
            for number, each in enumerate(filters)
            for literal in each.literals
        )
        head = Atom(self._judge.task.target.name, tuple(map(variable, range(len(self._guards)))))
        return without_equalities(Rule(head, (*skeleton.joins, *tests)))

    def _guard(self, number: int) -> Filter | None:
        """A literal that binds a head variable and holds for every positive, such as `person(X)`."""
        options, positives = self.skeletons.root.filters, pack(self.skeletons.root.bindings.of_positives)
        always = ((options.passes & positives) == positives).all(axis=1) & (options.binds >> number & 1 == 1)
        guards = [options.filters[row] for row in np.flatnonzero(always)]
        return min(guards, key=lambda each: (each.bits, each.binds.bit_count()), default=None)

    def _trace(self, rule: Rule, positives: Mask, aim: Aim) -> None:
        """The steps from the empty body to the rule, each with FOIL's gain over the step before."""
        progress.trace.info("  %s: %d positive, %d negative", show(rule.head), positives.sum(), aim.labels.negatives)
        before = aim.labels
        for length, literal in enumerate(rule.body, 1):
            covered = self._judge.covered(replace(rule, body=rule.body[:length]))
            right, wrong = int((covered & positives).sum()), self._judge.count(covered)[1]
            gain = max(0.0, float(before.gain(right, wrong)))
            progress.trace.info("    add %s: gain %.2f, %d positive, %d negative", show(literal), gain, right, wrong)
            before = replace(before, positives=right, negatives=wrong)
