"""LearnOneRule for a table: grow rules in a beam, prune what chance could explain, and return the best."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rulelearn.language.printer import show
from rulelearn.progress import status, trace
from rulelearn.search.budget import Run
from rulelearn.search.settings import SearchSettings
from rulelearn.search.table.candidates import Candidate, ClassExamples
from rulelearn.search.table.pruning import Pruner
from rulelearn.search.table.refinement import Refinements
from rulelearn.tasks.attributes import literals

_PATIENCE = 3
"""Conditions in a row that may be no better than chance. Some pay off only together, as in exclusive or."""


class _Growing(NamedTuple):
    rule: Candidate
    gain: float = 0.0
    insignificant_steps: int = 0


@dataclass(frozen=True)
class RuleSearch:
    refinements: Refinements
    pruner: Pruner
    settings: SearchSettings
    run: Run

    def learn_one_rule(self, examples: ClassExamples) -> Candidate | None:
        """Of the rules that are good enough to keep, the one that gains most over the empty body."""
        empty = examples.candidate()
        status.info("searching for a rule, with %d rows of its class to go", empty.right)
        pruned = (self.pruner.prune(rule, examples) for rule in self._grow(empty, examples, self.settings.beam))
        worthy = [rule for rule in pruned if self._is_worthy(rule, empty)]
        if not worthy:
            trace.info("  no rule is better than chance and above the threshold")
            return None
        best = self._revise(max(worthy, key=lambda rule: (rule.gain_over(empty), -len(rule.steps))), examples)
        trace_rule("  keep", best, examples)
        return best

    def _grow(self, start: Candidate, examples: ClassExamples, width: int) -> Iterator[Candidate]:
        """Specialise in a beam. A rule that is finished takes its place in the beam with it."""
        beam = [_Growing(start)]
        while beam and not self.run.is_overdue:
            by_coverage: dict[bytes, _Growing] = {}
            for parent in beam:
                children = list(self._children(parent, examples, width))
                if not children:
                    yield parent.rule
                for child in children:
                    by_coverage.setdefault(child.rule.rows.tobytes(), child)
            beam = []
            for child in sorted(by_coverage.values(), key=lambda each: -each.rule.gain_over(start))[:width]:
                _trace("    try", child.rule, child.gain)
                if child.rule.wrong and child.insignificant_steps < _PATIENCE:
                    beam.append(child)
                else:
                    width -= 1
                    yield child.rule
        yield from (unfinished.rule for unfinished in beam)

    def _children(self, parent: _Growing, examples: ClassExamples, count: int) -> Iterator[_Growing]:
        for rule in self.refinements.specialise(parent.rule, examples, count):
            is_significant = rule.evidence_over(parent.rule) > self.pruner.price(rule.steps[-1:])
            yield _Growing(rule, rule.gain_over(parent.rule), 0 if is_significant else parent.insignificant_steps + 1)

    def _revise(self, rule: Candidate, examples: ClassExamples) -> Candidate:
        """Choose each condition of a pruned rule again, given the others. Early ones were set among more rows."""
        best = rule
        for step in rule.steps[:-1]:
            for rival in self.refinements.specialise(examples.candidate(best.steps_but(step)), examples, 1):
                if rival.right > best.right and rival.performance >= best.performance:
                    best = rival
        return rule if best is rule else self.pruner.prune(best, examples)

    def _is_worthy(self, rule: Candidate, empty: Candidate) -> bool:
        return rule.performance > self.settings.threshold and rule.evidence_over(empty) > self.pruner.price(rule.steps)

    def variants(self, rule: Candidate, examples: ClassExamples) -> Iterator[Candidate]:
        """A replacement grown from the empty body, a revision grown from the rule, and each less one condition."""
        empty, rule = examples.candidate(), examples.candidate(rule.steps)
        if not rule.right or self.run.is_overdue:
            return
        for start in (empty, rule):
            grown = next(self._grow(start, examples, 1)) if start.wrong else start
            pruned = self.pruner.prune(grown, examples)
            if self._is_worthy(pruned, empty):
                yield self._revise(pruned, examples)
                shorter = (examples.candidate(pruned.steps_but(step)) for step in pruned.steps)
                yield from (each for each in shorter if self._is_worthy(each, empty))


def trace_rule(action: str, rule: Candidate, examples: ClassExamples) -> None:
    if trace.isEnabledFor(logging.INFO):
        _trace(action, rule, rule.gain_over(examples.candidate()))


def _trace(action: str, rule: Candidate, gain: float) -> None:
    if trace.isEnabledFor(logging.INFO):
        body = ", ".join(map(show, literals(rule.conditions)))
        trace.info("%s %s: gain %.2f, %.0f right, %.0f wrong", action, body, gain, rule.right, rule.wrong)
