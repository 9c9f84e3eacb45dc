"""From a relational task to a program: cover the positives in several ways, and keep the shortest description."""

import math
from dataclasses import dataclass, replace
from operator import attrgetter

from rulelearn import progress
from rulelearn.language.printer import show
from rulelearn.language.syntax import Rule
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.rules.covering import cover
from rulelearn.learners.rules.invention import rules_of, with_invention
from rulelearn.learners.rules.programs import synthesise
from rulelearn.learners.rules.settings import RuleSettings
from rulelearn.search.best_so_far import announce_best
from rulelearn.search.bindings import Mask
from rulelearn.search.budget import Run
from rulelearn.search.coverage import Coverage, Program
from rulelearn.search.mdl import CONSISTENCY_BITS, error_bits
from rulelearn.search.one_rule import RuleSearch
from rulelearn.search.recursion import RecursionSearch
from rulelearn.search.rewriting import readable
from rulelearn.tasks.relational import RelationalTask

_CONSISTENCY_SHARE = 0.3
"""Of the bits that the noisy program leaves unexplained: noise can seldom be explained away to the last example."""

_SLOPPY = 0.25
"""Negatives for each positive. A rule with more may have taken the positives of more precise rules."""

_MOST_RETRIES = 3
"""Each is a whole search, and a closed world may never run out of counterexamples."""


@dataclass(frozen=True)
class ScoredRule:
    rule: Rule
    covered: Mask
    performance: float
    saving: float


@dataclass(frozen=True)
class Uncovered:
    positives: Mask
    rules: tuple[Rule, ...] = ()
    allowance: float = 0.0
    """By how many bits the next rule may fail to pay for itself."""

    def has_positives(self) -> bool:
        return bool(self.positives.any())

    def without(self, kept: ScoredRule) -> "Uncovered":
        return Uncovered(
            self.positives & ~kept.covered, (*self.rules, kept.rule), self.allowance + min(0.0, kept.saving)
        )


def fit_relation(task: RelationalTask, settings: RuleSettings, run: Run, folds: bool = True) -> Hypothesis:
    """Learn a program, with invented predicates where they pay."""
    if task.runnable and not any(each.arity > 1 for each in task.relations):
        return synthesise(task, None, settings, run)
    joined = with_invention(task, lambda each: _induce(each, settings, run), settings.of_search, run, folds)
    return synthesise(task, joined, settings, run) if task.runnable else joined


def _induce(task: RelationalTask, settings: RuleSettings, run: Run) -> Hypothesis:
    """Learn a program. In a closed world, what it wrongly derives joins the negatives, and it is learned again."""
    induction = Induction(task, settings, run)
    program = induction.best_program()
    for _ in range(_MOST_RETRIES):
        harder = None if run.is_overdue else task.with_counterexamples(program.rules, run.seed)
        if harder is None:
            break
        task, induction = harder, Induction(harder, settings, run)
        program = induction.best_program()
    return induction.hypothesis(program)


def learn_program(task: RelationalTask, run: Run) -> list[Rule]:
    """With the default settings, and not folded: each clause is to stand alone."""
    return rules_of(fit_relation(task, RuleSettings(), run, folds=False))


class Induction:
    def __init__(self, task: RelationalTask, settings: RuleSettings, run: Run) -> None:
        self._task, self._settings, self._run = task, settings, run
        self._coverage = Coverage(task)
        self._search = RuleSearch(self._coverage, settings.of_search, run)
        self._bonus = CONSISTENCY_BITS
        self._best: Program | None = None

    def best_program(self) -> Program:
        """Nobody says whether the data are noisy or the target recursive, so each is tried."""
        recursion = RecursionSearch(self._coverage, self._search, self._length)
        best = self._shortest(recursion.learn(), self._coverage.program(()))
        noisy = self._cover(best, tolerance=math.inf)
        best = self._shortest(best, noisy)
        if noisy.wrong > _SLOPPY * noisy.right and not self._coverage.labels.are_presumed:
            best = self._shortest(best, self._cover(best, tolerance=_SLOPPY))
        self._bonus += _CONSISTENCY_SHARE * error_bits(self._coverage.labels, best.right, best.wrong)
        exact = self._cover(best, tolerance=0) if not self._coverage.is_consistent(noisy) else noisy
        best = self._shortest(best, exact)
        is_settled = self._coverage.is_consistent(best) and len(best.rules) == 1
        if not is_settled and not any(map(self._coverage.is_recursive, best.rules)):
            # A base may need several literals. The shortest rules are the likeliest, and the rest its unrolled forms.
            bases = sorted(exact.rules or noisy.rules, key=self._coverage.costs.of_rule)[:2]
            best = self._shortest(recursion.learn(bases, best), best)
        return best

    def _cover(self, rival: Program, tolerance: float) -> Program:
        """Sequential covering, given up as soon as its rules alone are longer than the rival program."""
        coverage = self._coverage
        allowed = {0: "no negative", _SLOPPY: "very few negatives"}.get(tolerance, "few negatives")
        progress.trace.info("covering, with rules that cover %s", allowed)
        # Against a recursive program that covers every positive, long chains would only be its unrolled forms.
        is_complete = rival.right == coverage.labels.positives and any(map(coverage.is_recursive, rival.rules))
        joins = 1 if is_complete and (coverage.labels.are_presumed or not rival.wrong) else None

        def learn_one_rule(left: Uncovered) -> ScoredRule | None:
            room = self._length(rival) + self._bonus - sum(map(coverage.costs.of_rule, left.rules))
            if len(left.rules) == coverage.task.bias.most_rules:
                return None
            goal = self._search.goal(left.positives, tolerance, room)
            found = self._search.learn_one_rule(goal, -left.allowance, joins)
            if not found:
                return None
            performance = coverage.labels.performance(*coverage.counts(found.rule, goal))
            progress.trace.info("  performance %.3f: %s", performance, show(readable(found.rule)))
            self._shortest(coverage.program([*left.rules, found.rule]))  # to show it, if it is the best so far
            return ScoredRule(found.rule, coverage.covered(found.rule), performance, found.saving)

        examples = Uncovered(self._task.examples.is_positive, allowance=0 if tolerance else self._bonus)
        return self._pruned([each.rule for each in cover(examples, learn_one_rule, self._settings.threshold)])

    def _pruned(self, rules: list[Rule]) -> Program:
        """Without the rules that do not pay for themselves beside the others."""
        program = self._coverage.program(rules)
        while program.rules:
            rests = ([each for each in program.rules if each is not rule] for rule in reversed(program.rules))
            smaller = self._shortest(*map(self._coverage.program, rests))
            if self._length(smaller) > self._length(program):
                break
            program = smaller
        return program

    def _length(self, program: Program) -> float:
        return program.bits - (self._bonus if self._coverage.is_consistent(program) else 0)

    def _shortest(self, *programs: Program | None) -> Program:
        shortest = min(filter(None, programs), key=self._length)
        if self._best is None or self._length(shortest) < self._length(self._best):
            self._best = shortest
            announce_best(self._task.examples, shortest.rules, shortest.right, shortest.wrong)
        return shortest

    def hypothesis(self, program: Program) -> Hypothesis:
        """The rules for a reader, base rules first and then by performance, each with what it covers."""
        scored = []
        for rule in program.rules:
            covered = self._coverage.covered(rule, program.rules)
            right, wrong = self._coverage.count(covered)
            shown = replace(readable(rule), comment=f"{right} positive, {wrong} wrong")
            scored.append(ScoredRule(shown, covered, self._coverage.labels.performance(right, wrong), 0.0))
        rules = [each.rule for each in sorted(scored, key=attrgetter("performance"), reverse=True)]
        return Hypothesis(tuple(sorted(rules, key=self._coverage.is_recursive)), self._notes(program))

    def _notes(self, program: Program) -> tuple[str, ...]:
        examples = self._task.examples
        notes = [examples.coverage(program.right, program.wrong)]
        if self._search.budget.left < 0:
            notes.append("the search used up its budget of work; a larger beam raises it")
        elif program.right < examples.positives and not self._run.is_overdue:
            notes.append("no further rule was found that explains enough to pay for its length")
        elif not self._run.is_overdue:
            notes.append("the search stopped because no positive example was left")
        return tuple(notes)
