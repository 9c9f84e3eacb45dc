"""Recursive programs. A recursive rule covers nothing by itself, so whole programs are judged, by evaluating them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from rulelearn import progress
from rulelearn.errors import LimitError
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Rule, variables
from rulelearn.search.budget import Run
from rulelearn.search.coverage import Coverage, Program
from rulelearn.search.refinement import patterns, variable
from rulelearn.search.rewriting import is_safe, is_within, readable
from rulelearn.search.skeletons import Skeleton, Skeletons

_MOST_STEPS = 40
_MOST_EVALUATIONS = 150
_MOST_KEPT = 6
"""These three bound the cost: each trial evaluates a whole program, and most targets are not recursive."""

_SLACK = 4
"""In literals, how much longer than its bases alone a first recursive program may be. Climbing can win that back."""

_TUPLES_PER_EXAMPLE = 40
"""What the trials on learned base rules may derive together. Such rules can be costly to evaluate in full."""


class RecursionSearch:
    """Pairs base rules with each possible step, then climbs from the best pair by changing one rule at a time."""

    def __init__(self, coverage: Coverage, skeletons: Skeletons, run: Run) -> None:
        self._coverage, self._skeletons, self._run = coverage, skeletons, run
        self._head = Atom(coverage.task.target.name, tuple(map(variable, range(coverage.task.target.arity))))
        self._steps = self._possible_steps() if coverage.task.bias.recursion else []
        self._judged: dict[frozenset[Rule], Program | None] = {}
        self._tuples_left = math.inf

    def learn(self, bases: Sequence[Rule] = ()) -> Program | None:
        """The best recursive program that grows from these base rules, or else from those of one literal."""
        best = None
        self._tuples_left = _TUPLES_PER_EXAMPLE * max(2500, len(self._coverage.task.examples)) if bases else math.inf
        for start in [bases] if bases else self._simple_bases():
            best = min(filter(None, (best, self._grow(start))), key=_order, default=None)
            if best and best.right == self._coverage.labels.positives:
                break
        return best

    def _simple_bases(self) -> list[list[Rule]]:
        """The most precise rules of one literal, and then those that are half as precise too.

        Noise can rank a true base below others, but a false one among the bases spoils every step.
        """
        precision = {}
        for rule in self._one_literal_rules() if self._steps else ():
            right, wrong = self._coverage.count(self._coverage.covered(rule))
            if self._coverage.gain(right, wrong) > 0:
                precision[rule] = right / (right + wrong)
        ranked = sorted(precision, key=precision.__getitem__, reverse=True)[:_MOST_KEPT]
        return [[rule for rule in ranked if precision[rule] >= share * precision[ranked[0]]] for share in (0.95, 0.5)]

    def _grow(self, bases: Sequence[Rule]) -> Program | None:
        if not bases:
            return None
        flat = self._coverage.program(bases)
        seeds = []
        for seed in self._evaluate([*bases, step] for step in self._steps):
            if seed.right > flat.right:
                seeds.append(seed)
            if self._coverage.is_consistent(seed):
                break
        seeds = sorted(seeds, key=_order)[:_MOST_KEPT]
        if not seeds or seeds[0].bits >= flat.bits + _SLACK * self._coverage.costs.literal:
            return None
        best, steps = seeds[0], [seed.rules[-1] for seed in seeds]
        while True:
            self._trace(best)
            neighbours = (each for each in self._evaluate(self._neighbours(best, steps)) if each.right)
            better = min(neighbours, key=_order, default=best)
            if better.bits >= best.bits:
                return best if any(map(self._coverage.is_recursive, best.rules)) else None
            best = better

    def _neighbours(self, program: Program, steps: Sequence[Rule]) -> Iterator[list[Rule]]:
        rules = list(program.rules)
        for position in range(len(rules)):
            yield rules[:position] + rules[position + 1 :]
        if program.right < self._coverage.labels.positives:
            bases = [
                rule for rule in self._one_literal_rules() if not self._coverage.count(self._coverage.covered(rule))[1]
            ]
            yield from ([*rules, rule] for rule in (*steps, *bases[:_MOST_KEPT]) if rule not in rules)
        if program.wrong:
            for position, rule in enumerate(rules):
                yield from ([*rules[:position], each, *rules[position + 1 :]] for each in self._narrower(rule))

    def _evaluate(self, programs: Iterable[list[Rule]]) -> Iterator[Program]:
        bias = self._coverage.task.bias
        for rules in programs:
            if len(rules) > (bias.most_rules or math.inf) or not all(is_within(rule, bias) for rule in rules):
                continue
            key = frozenset(rules)
            if key not in self._judged and self._may_go_on:
                progress.status.info("%s: %d recursive programs tried", self._coverage.task.target, len(self._judged))
                self._judged[key] = None
                with suppress(LimitError):
                    self._judged[key] = judged = self._coverage.program(rules)
                    self._tuples_left -= judged.derived
            if program := self._judged.get(key):
                yield program

    @property
    def _may_go_on(self) -> bool:
        return len(self._judged) < _MOST_EVALUATIONS and self._tuples_left > 0 and not self._run.is_overdue

    def _one_literal_rules(self) -> list[Rule]:
        bias = self._coverage.task.bias
        calls = (call for call in patterns(bias.body, bias.head.slots) if call.leaves_free())
        return [rule for rule in (Rule(self._head, (call.atom(),)) for call in calls) if is_safe(rule)]

    def _narrower(self, rule: Rule) -> Iterator[Rule]:
        """The rule with a test of one of its variables."""
        bias = self._coverage.task.bias
        types = {
            term: slot.type
            for atom in rule.body
            if isinstance(atom, Atom)
            for term, slot in zip(atom.terms, bias.slots[atom.predicate], strict=True)
        }
        for each in dict.fromkeys(variables(*rule.body)):
            for mode in bias.body:
                test = Atom(mode.predicate.name, (each,))
                if [slot.type for slot in mode.slots] == [types[each]] and test not in rule.body:
                    yield replace(rule, body=(*rule.body, test))

    def _possible_steps(self) -> list[Rule]:
        """Rules that follow one link, or if there is room a chain of two, and then call the target."""
        # Among equals the first wins, so links that start from the first argument come first, as in a textbook.
        near = sorted(self._skeletons.children(self._skeletons.root), key=lambda each: str(each.joins[0].terms))
        steps = list(islice((rule for skeleton in near for rule in self._calls(skeleton)), _MOST_STEPS))
        if len(steps) <= _MOST_STEPS // 4:  # chains grow with the square of the links
            links = [each for each in near if not each.slots[-1].is_attribute][:_MOST_KEPT]
            far = dict.fromkeys(child for skeleton in links for child in self._skeletons.children(skeleton))
            steps += islice((rule for skeleton in far for rule in self._calls(skeleton)), _MOST_STEPS // 2)
        return steps

    def _calls(self, skeleton: Skeleton) -> Iterator[Rule]:
        """The target, called with the end of each link in the place of the argument that the link starts from."""
        arity, slots = len(self._head.terms), skeleton.slots
        for call in patterns([self._coverage.task.bias.head], slots, arity):
            is_in_place = all(each == at or each >= arity for at, each in enumerate(call.inputs))
            if call.free or not is_in_place or len(set(call.inputs)) < arity:
                continue
            uses = list(variables(*skeleton.joins, call.atom()))
            each_once = all(uses.count(each) == 1 for each in variables(self._head))
            leads_on = all(any(uses.count(new) > 1 for new in skeleton.brought_in(join)) for join in skeleton.joins)
            if each_once and leads_on:
                yield Rule(self._head, (*skeleton.joins, call.atom()))

    def _trace(self, program: Program) -> None:
        gain = self._coverage.gain(program.right, program.wrong)
        progress.trace.info("recursion: gain %.2f, %d positive, %d negative", gain, program.right, program.wrong)
        for rule in program.rules:
            progress.trace.info("  %s", show(readable(rule)))


def _order(program: Program) -> float:
    return program.bits
