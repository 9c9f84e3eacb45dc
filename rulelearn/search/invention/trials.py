"""Which helpers pay for their definitions: each offer gets a short search, and is judged by description length."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rulelearn import progress
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Predicate, Rule, atoms, variables
from rulelearn.search.bindings import Mask
from rulelearn.search.budget import Run
from rulelearn.search.coverage import Coverage
from rulelearn.search.invention import proposals
from rulelearn.search.invention.folding import folded
from rulelearn.search.invention.vocabulary import Helper, Vocabulary
from rulelearn.search.mdl import CONSISTENCY_BITS, Costs, Labels, error_bits
from rulelearn.search.one_rule import RuleSearch
from rulelearn.search.rewriting import is_within, readable, renamed
from rulelearn.search.settings import SearchSettings
from rulelearn.tasks.bias import Mode
from rulelearn.tasks.coverage import derived
from rulelearn.tasks.examples import Examples, Negatives
from rulelearn.tasks.relational import RelationalTask

_SHORT, _SHORT_RECURSION = 4, 6
"""In body literals. A helper could hardly shorten a consistent program of no more."""
_FEW_EXAMPLES = 200
"""So few that a right rule may pay for itself only by being exact."""
_MOST_RULES = 3
"""That one trial learns. If they pay, the whole search learns the rest."""
_WORK, _SMALL_SIGNATURE = 400_000_000, 8
"""A trial's budget. It falls with the square of a larger signature, where an offer is less likely to be right."""
_LARGEST_SIGNATURE = 16
_MARGIN = 0.1
"""Of the first description, what a longer program with errors must save."""


class Trials:
    """Holds the best rules for the target so far, starting from a program without helpers."""

    def __init__(self, task: RelationalTask, first: Sequence[Rule], settings: SearchSettings, run: Run) -> None:
        self._task, self._settings, self._run = task, settings, run
        self.vocabulary = Vocabulary(task)
        self.first = self.best = list(first)
        self._flat = [rule for rule in first if all(each.predicate != task.target for each in atoms(*rule.body))]
        self._work = _WORK * min(1.0, _SMALL_SIGNATURE / len(task.bias.body)) ** 2
        self._is_small = self._work == _WORK
        self._counts: dict[tuple[Rule, ...], tuple[int, int]] = {}

    def search(self) -> None:
        if self._is_settled or len(self._task.bias.body) > _LARGEST_SIGNATURE:
            return
        for offer, joins in self._offers():
            progress.status.info("%s: trying helpers", self._task.target)
            for rules in self._covers(offer, joins, self._flat):
                if self._needs_helpers(rules):
                    self.consider(self._pruned(rules))
                    if not self.is_consistent(rules):
                        self.consider(self._pruned(list(dict.fromkeys([*rules, *self._flat]))))
                if self._is_settled:
                    return

    def consider(self, rules: Sequence[Rule]) -> None:
        """Keep these rules for the target if, with the helpers that they call, they are the shorter description."""
        if not self._needs_helpers(rules) or not self._fits(self.program(rules)):
            return
        if harder := self._task.with_counterexamples(self.program(rules), self._run.seed):
            self._task, self._counts = harder, {}
        if self._length(rules) < self._length(self.best) and (self.is_consistent(rules) or self._is_no_chance(rules)):
            self.best = list(rules)
            progress.trace.info("with helpers: %d positive, %d negative", *self._count(rules))
            for rule in self.program(rules):
                progress.trace.info("  %s", show(readable(rule)))

    def program(self, rules: Sequence[Rule]) -> list[Rule]:
        """The rules and their helpers. A helper that is just the target under another name gives up its own."""
        definitions = [rule for helper in self.vocabulary.used_by(rules) for rule in helper.rules]
        match rules:
            case [Rule(head=head, body=[Atom() as call])] if call.predicate in self.vocabulary.helpers:
                if call.terms == head.terms and len(set(head.terms)) == len(head.terms) == len(set(variables(head))):
                    return [renamed(rule, call.predicate, head.name) for rule in definitions]
        return [*rules, *definitions]

    def is_consistent(self, rules: Sequence[Rule]) -> bool:
        return self._count(rules) == (self._task.examples.positives, 0)

    def _needs_helpers(self, rules: Sequence[Rule]) -> bool:
        return bool(self.vocabulary.used_by(rules)) or not all(is_within(rule, self._task.bias) for rule in rules)

    def _is_no_chance(self, rules: Sequence[Rule]) -> bool:
        """Whether a program with errors is clearly better than the first. Of many helpers, some fit noise."""
        (right, wrong), (first_right, first_wrong) = self._count(rules), self._count(self.first)
        if right - wrong < first_right - first_wrong - _MARGIN * first_right:
            return False
        if not all(is_within(rule, self._task.bias) for rule in rules):
            return False
        is_longer = _literals(self.program(rules)) >= _literals(self.first)
        margin = max(CONSISTENCY_BITS, is_longer * _MARGIN * self._length(self.first))
        return self._length(rules) < self._length(self.first) - margin

    @property
    def _is_settled(self) -> bool:
        is_recursive = self.best == self.first != self._flat
        # A closure under a test may be a roundabout way to say what a later offer says plainly.
        is_roundabout = any(each.is_closure and not _is_plain(each) for each in self.vocabulary.used_by(self.best))
        is_short = _literals(self.best) <= (_SHORT_RECURSION if is_recursive else _SHORT) and not is_roundabout
        return self._run.is_overdue or (is_short and self.is_consistent(self.best))

    def _offers(self) -> Iterator[tuple[RelationalTask, int]]:
        """Tasks with some helpers as background, each with the joins that a rule may have."""
        vocabulary, bias = self.vocabulary, self._task.bias
        unions = proposals.unions(vocabulary, self.first)
        closures = proposals.closures(vocabulary, unions) if bias.recursion else []
        calls = Counter(atom.predicate for rule in self.first for atom in atoms(*rule.body))
        # In a narrow offer the search gets further, so it leaves out the links that the first program had no use for.
        idle = [each.predicate for each in bias.body if each.predicate not in calls and _is_join(each)]
        idle = idle if 2 * len(bias.body) > _SMALL_SIGNATURE else []
        untested = list(filter(_is_plain, closures))
        if closures:
            yield vocabulary.offering(closures), 1
        for each in sorted(untested, key=lambda each: -calls[_parts(each)[0]])[:2]:
            if calls[_parts(each)[0]] > 1:
                yield vocabulary.offering([each], instead_of=idle), 1
        general = [vocabulary.offering([each], instead_of=[*idle, *_parts(each)]) for each in unions]
        yield from ((each, 4) for each in general)
        if self._settings.negation and self._task.examples.source is not Negatives.PRESUMED:
            offered = proposals.witnesses(vocabulary) if self._is_small else []
            if offered := offered + proposals.exceptions(vocabulary, self._objections([*unions, *untested])):
                yield vocabulary.offering(offered), 1
        if (bias.most_literals or bias.most_variables) and self._is_small and not self.is_consistent(self.best):
            for offer in (vocabulary.offering([]), *general):  # a longer body may yet be folded to fit
                longer = bias.most_literals and 2 * bias.most_literals
                yield replace(offer, bias=replace(offer.bias, most_literals=longer, most_variables=None)), 4

    def _objections(self, helpers: Sequence[Helper]) -> Iterator[Rule]:
        """Rules for the negatives: among all examples, and among those of the rule that covers most negatives."""
        task = self.vocabulary.offering(helpers)
        coverage, is_positive = Coverage(task), task.examples.is_positive
        covered = map(coverage.covered, self._flat)
        loosest = sorted(covered, key=lambda each: coverage.count(each)[1])[-1:] if self._is_small else []
        if self.is_consistent(self.best) and not self._is_small:
            return
        for scope in (np.ones_like(is_positive), *loosest):
            wrong, right = (task.examples.columns[:, scope & side] for side in (~is_positive, is_positive))
            if wrong.size and right.size:
                opposite = Examples(np.ascontiguousarray(np.hstack([wrong, right])), wrong.shape[1], Negatives.GIVEN)
                for rules in self._covers(replace(task, examples=opposite), 2):
                    yield from rules

    def _covers(self, task: RelationalTask, joins: int, rivals: Sequence[Rule] = ()) -> Iterator[list[Rule]]:
        """A few rules that may cover negatives, and then, if that is promising, a few that may not.

        A rule has to beat the rivals, which bounds its search. Where none does, the best rival takes its place.
        """
        coverage, judge = Coverage(task), Coverage(replace(self.vocabulary.offering_all(), examples=task.examples))
        judge.costs.literal = coverage.costs.literal
        search = RuleSearch(coverage, self._settings, self._run)
        # Each helper of one argument adds a test to every skeleton, and must not crowd any skeleton out.
        tests = sum(each.predicate.arity == 1 and each.predicate in self.vocabulary.helpers for each in task.bias.body)
        search.budget.left = self._work * (1 + tests / _LARGEST_SIGNATURE)
        room = self._length(self.best) + CONSISTENCY_BITS
        for tolerance, allowance in ((math.inf, 0.0), (0.0, CONSISTENCY_BITS)):
            rules: list[Rule] = []
            left: Mask = task.examples.is_positive
            while left.any() and len(rules) < (_MOST_RULES if self._needs_helpers(rules) else _MOST_RULES - 1):
                goal = search.goal(left, tolerance, room)
                savings = {rule: judge.saving(rule, goal) for rule in rivals}
                rival = max(
                    (rule for rule in rivals if savings[rule] > -allowance), key=savings.__getitem__, default=None
                )
                found = search.learn_one_rule(goal, savings[rival] + 1 if rival else -allowance, joins)
                if not (rule := found.rule if found else rival):
                    break
                rules.append(rule)
                left = left & ~judge.covered(rule)
            yield rules
            is_promising = self._needs_helpers(rules) or len(task.examples) <= _FEW_EXAMPLES
            if not (self._is_small and is_promising) or judge.is_consistent(judge.program(rules)):
                return

    def _pruned(self, rules: list[Rule]) -> list[Rule]:
        """Without the rules that do not pay, with their helpers, beside the others."""
        coverage = Coverage(replace(self.vocabulary.offering_all(), examples=self._task.examples))

        def length(some: list[Rule]) -> float:
            program = coverage.program(some)
            return self._bits(self.program(some), program.right, program.wrong)

        while rules:
            smaller = min(([each for each in rules if each is not rule] for rule in reversed(rules)), key=length)
            if length(smaller) > length(rules):
                break
            rules = smaller
        return rules

    def _fits(self, program: Sequence[Rule]) -> bool:
        bias = self._task.bias
        if not all(is_within(rule, bias) for rule in program):
            program = folded(program, self._task)
        return len(program) <= (bias.most_rules or math.inf) and all(is_within(rule, bias) for rule in program)

    def _count(self, rules: Sequence[Rule]) -> tuple[int, int]:
        if (key := tuple(rules)) not in self._counts:
            task, knowledge = self._task, self.vocabulary.offering([]).knowledge.view(rules=rules)
            self._counts[key] = task.examples.count(derived(knowledge, task.target, task.examples))
        return self._counts[key]

    def _length(self, rules: Sequence[Rule]) -> float:
        return self._bits(self.program(rules), *self._count(rules))

    def _bits(self, program: Sequence[Rule], right: int, wrong: int) -> float:
        """A helper's definition is paid for once. A literal costs what it does without helpers, in every program."""
        examples, costs = self._task.examples, Costs(self.vocabulary.offering_all().bias)
        costs.literal = Costs(self._task.bias).literal
        labels = Labels(float(examples.positives), float(examples.negatives), examples.source is Negatives.PRESUMED)
        bonus = CONSISTENCY_BITS if (right, wrong) == (examples.positives, 0) else 0
        closures = [each.rules for each in self.vocabulary.helpers.values() if each.is_closure]
        implied = {base for base, _ in closures}  # the step of a closure says what its base is
        return (
            sum(costs.of_rule(rule) for rule in program if rule not in implied)
            + error_bits(labels, right, wrong)
            - bonus
        )


def _literals(program: Sequence[Rule]) -> int:
    return sum(len(rule.body) for rule in program)


def _is_plain(closure: Helper) -> bool:
    return len(closure.rules[-1].body) == 2


def _is_join(mode: Mode) -> bool:
    return sum(not slot.is_attribute for slot in mode.slots) > 1


def _parts(helper: Helper) -> list[Predicate]:
    return [atom.predicate for rule in helper.rules for atom in atoms(*rule.body)]
