"""LearnOneRule for a table: grow rules in a beam, prune what chance could explain, and return the best."""

import logging
import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rulelearn.core.bitset import unpack
from rulelearn.language.printer import show
from rulelearn.progress import status, trace
from rulelearn.search.budget import Run
from rulelearn.search.settings import SearchSettings
from rulelearn.search.table.candidates import Candidate, ClassExamples, Step
from rulelearn.search.table.refinement import Refinements
from rulelearn.tasks.attributes import Condition, literals
from rulelearn.tasks.view import AttributeView

_REMEMBERED_CONDITIONS = 256

_PATIENCE = 3
"""Conditions in a row that may be no better than chance. Some pay off only together, as in exclusive or."""

_SHARE_OF_FULL_PRICE = 0.3
"""Conditions overlap, so the best of many is less lucky than their number suggests."""


class _Growing(NamedTuple):
    rule: Candidate
    gain: float = 0.0
    doubtful_steps: int = 0


class RuleSearch:
    def __init__(self, view: AttributeView, settings: SearchSettings, run: Run) -> None:
        self._size, self._settings, self._run = len(view), settings, run
        self._refinements = Refinements(view.attributes, len(view), settings.negation, settings.min_coverage)
        self._rows_of = lru_cache(_REMEMBERED_CONDITIONS)(Condition.rows)

    def learn_one_rule(self, examples: ClassExamples) -> Candidate | None:
        """Of the rules that are good enough to keep, the one that gains most over the empty body."""
        empty = examples.candidate()
        status.info("searching for a rule, with %d rows of its class to go", empty.positives)
        pruned = (self._prune(rule, examples) for rule in self._grow(empty, examples, self._settings.beam))
        worthy = [rule for rule in pruned if self._is_worthy(rule, empty)]
        if not worthy:
            trace.info("  no rule is better than chance and above the threshold")
            return None
        best = max(worthy, key=lambda rule: (rule.gain_over(empty), -len(rule.steps)))
        best = self._prune(self._revise(best, examples), examples)
        trace_rule("  keep", best, examples)
        return best

    def variants(self, rule: Candidate, examples: ClassExamples) -> Iterator[Candidate]:
        """A replacement grown from the empty body, a revision grown from the rule, and each less one condition."""
        empty, rule = examples.candidate(), examples.candidate(rule.steps)
        if not rule.positives or self._run.is_overdue:
            return
        for start in (empty, rule):
            grown = next(self._grow(start, examples, 1)) if start.wrong else start
            pruned = self._prune(grown, examples)
            if self._is_worthy(pruned, empty):
                yield self._prune(self._revise(pruned, examples), examples)
                shorter = (examples.candidate(pruned.steps_but(step)) for step in pruned.steps)
                yield from (each for each in shorter if self._is_worthy(each, empty))

    def price(self, rule: Candidate) -> float:
        """What it takes to state the rule, in bits."""
        return sum(map(self._price, rule.steps))

    def _grow(self, start: Candidate, examples: ClassExamples, width: int) -> Iterator[Candidate]:
        """Specialise in a beam. A rule that is finished takes its place in the beam with it."""
        beam = [_Growing(start)]
        while beam and not self._run.is_overdue:
            by_coverage: dict[bytes, _Growing] = {}
            for parent in beam:
                children = list(self._specialise(parent, examples, width))
                if not children:
                    yield parent.rule
                for child in children:
                    by_coverage.setdefault(child.rule.rows.tobytes(), child)
            beam = []
            for child in sorted(by_coverage.values(), key=lambda each: -each.rule.gain_over(start))[:width]:
                _trace("    try", child.rule, child.gain)
                if child.rule.wrong and child.doubtful_steps < _PATIENCE:
                    beam.append(child)
                else:
                    width -= 1
                    yield child.rule
        yield from (unfinished.rule for unfinished in beam)

    def _specialise(self, parent: _Growing, examples: ClassExamples, count: int) -> Iterator[_Growing]:
        """The rule with each of its `count` best next conditions."""
        rows = np.flatnonzero(unpack(parent.rule.rows, self._size))
        for condition in self._refinements.best(rows, examples.is_positive, count):
            step = Step(condition, self._rows_of(condition))
            rule = examples.tally(parent.rule.rows & step.rows, (*parent.rule.steps, step))
            is_doubtful = rule.evidence_over(parent.rule) <= self._price(step)
            yield _Growing(rule, rule.gain_over(parent.rule), parent.doubtful_steps + 1 if is_doubtful else 0)

    def _prune(self, rule: Candidate, examples: ClassExamples) -> Candidate:
        """Drop the weakest condition until each, given the others, has evidence above its price.

        A bound that a later one tightens goes last, so that the later one has to prove itself against it.
        """
        while True:
            weak = []
            for step in reversed(rule.steps):
                general = examples.candidate(rule.steps_but(step))
                if (margin := rule.evidence_over(general) - self._price(step)) <= 0:
                    weak.append((_is_tightened(step, rule), margin, general))
            if not weak:
                return rule
            rule = min(weak, key=lambda each: each[:2])[2]

    def _revise(self, rule: Candidate, examples: ClassExamples) -> Candidate:
        """Choose each condition again, given the others. Early thresholds were set among many more rows."""
        for step in rule.steps[:-1]:
            rest = _Growing(examples.candidate(rule.steps_but(step)))
            for rival, *_ in self._specialise(rest, examples, 1):
                if rival.positives > rule.positives and rival.performance >= rule.performance:
                    rule = rival
        return rule

    def _is_worthy(self, rule: Candidate, empty: Candidate) -> bool:
        return rule.performance > self._settings.threshold and rule.evidence_over(empty) > self.price(rule)

    def _price(self, step: Step) -> float:
        """The evidence, in bits, that a condition needs. More choice and more rows both make luck likelier."""
        choices = self._refinements.choices[step.condition.attribute]
        return self._settings.pruning * _SHARE_OF_FULL_PRICE * math.log2(choices * self._size)


def _is_tightened(step: Step, rule: Candidate) -> bool:
    attribute, operator, _ = step.condition
    alike = [each for each in rule.steps if each.condition[:2] == (attribute, operator)]
    return operator in ("<=", ">") and alike[-1] is not step


def trace_rule(action: str, rule: Candidate, examples: ClassExamples) -> None:
    if trace.isEnabledFor(logging.INFO):
        _trace(action, rule, rule.gain_over(examples.candidate()))


def _trace(action: str, rule: Candidate, gain: float) -> None:
    if trace.isEnabledFor(logging.INFO):
        body = ", ".join(map(show, literals(rule.conditions)))
        trace.info("%s %s: gain %.2f, %d right, %d wrong", action, body, gain, rule.positives, rule.wrong)
