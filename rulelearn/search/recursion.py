"""Recursive programs. A recursive rule covers nothing by itself, so whole programs are judged, by evaluating them."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain, product

from rulelearn import progress
from rulelearn.core.relation import Relation
from rulelearn.errors import LimitError
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Rule, atoms
from rulelearn.search.bindings import Mask
from rulelearn.search.bounds import bound_positions
from rulelearn.search.coverage import Coverage, Program
from rulelearn.search.mdl import Goal, error_bits
from rulelearn.search.objective import laplace
from rulelearn.search.one_rule import RuleSearch
from rulelearn.search.refinement import patterns, variable
from rulelearn.search.rewriting import is_one_piece, is_safe, is_within, readable
from rulelearn.search.simplification import simplified
from rulelearn.search.steps import DEPTHS, Steps

_PROBE_WORK, _CLIMB_WORK = 500_000_000, 1_500_000_000
"""To find a first step that helps, and then to improve the program. Most targets are not recursive."""
_LAST_CHANCE_WORK = 200_000_000
"""To improve a first program that shows little promise."""
_TRIAL_WORK, _TUPLE_WORK = 2_000_000, 400

_MOST_BASES = 6
_BASE_JOINS = (0, 1)
_NOISE = 0.25
"""Negatives for each positive that a base may cover. Every step repeats the mistakes of a base."""

_SLACK = 4
"""In literals, the difference in length that settles nothing: chance can give it, and climbing can win it back."""

_SHORT = 5
"""Literals. A first step with more must be a clear advance, for among so many some help by chance."""
_SPARE = 2 / 3
"""Of the bits of a rule."""
_CLEAR = 1 / 3
"""Of the bits that a program leaves unexplained."""

Rules = tuple[Rule, ...]


class RecursionSearch:
    """Gives base rules a first step, then climbs by adding, dropping or replacing one rule at a time."""

    def __init__(self, coverage: Coverage, search: RuleSearch, length: Callable[[Program], float]) -> None:
        self._coverage, self._search, self._length = coverage, search, length
        self._task, self._budget = coverage.task, search.budget
        self._slack = _SLACK * coverage.costs.literal
        self._judged: dict[frozenset[Rule], Program | None] = {}
        self._steps: dict[bytes, Steps] = {}
        self._started: set[bytes] = set()
        self._best: Program | None = None

    def learn(self, bases: Sequence[Rule] = (), rival: Program | None = None) -> Program | None:
        """The best recursive program so far, after growing one from these base rules, or else from short ones."""
        if not self._task.bias.recursion:
            return None
        with self._budget.set_aside(_PROBE_WORK):
            seed = self._seed([self._coverage.program(bases)] if bases else self._starts())
        if seed:
            is_far_behind = rival and seed.bits > 2 * rival.bits
            with self._budget.set_aside(_CLIMB_WORK if self._pays(seed) and not is_far_behind else _LAST_CHANCE_WORK):
                self._climb(seed)
        return self._best

    def _starts(self) -> Iterator[Program]:
        """The most precise rules of one literal, then the best rule with no join, then the best with one."""
        precisions = self._one_literal_rules
        highest = max(precisions.values(), default=0)
        yield self._coverage.program([rule for rule in precisions if precisions[rule] >= 0.95 * highest])
        for joins in _BASE_JOINS:
            programs = [self._coverage.program([rule]) for rule in self._bases(self._task.examples.is_positive, joins)]
            yield from sorted(programs, key=self._length)[:1]

    def _seed(self, starts: Iterable[Program]) -> Program | None:
        """The best of these with a first step. Only the shortest is tried with longer steps."""
        tried: list[Program] = []
        seeds: list[Program] = []

        def attempts() -> Iterator[tuple[Program, int]]:
            for flat in filter(self._is_new_start, starts):
                tried.append(flat)
                yield flat, DEPTHS[0]
            yield from product(sorted(tried, key=self._length)[:1], DEPTHS[1:])

        for flat, depth in attempts():
            seed = self._best_of(flat, [self._with_step(flat, depth)])
            if seed and self._is_clear_advance(seed, flat):
                return min([*seeds, seed], key=self._order)
            if seed and len(seed.rules[-1].body) <= _SHORT and seed.bits < flat.bits + self._slack:
                seeds.append(seed)
        return min(seeds, key=self._order, default=None)

    def _is_new_start(self, flat: Program) -> bool:
        key = flat.covered.tobytes()
        if not flat.rules or key in self._started or self._is_sloppy(flat.right, 2 * flat.wrong):
            return False
        self._started.add(key)
        return not self._coverage.is_consistent(flat)

    def _pays(self, program: Program) -> bool:
        """Whether it is well shorter than its bases alone."""
        bases = [rule for rule in program.rules if not self._coverage.is_recursive(rule)]
        return self._length(program) + self._slack < self._length(self._coverage.program(bases))

    def _climb(self, program: Program) -> None:
        while self._is_recursive(program):
            is_best = not self._best or self._order(program) < self._order(self._best)
            if is_best and not self._is_sloppy(program.right, 2 * program.wrong):
                self._best = program
                self._trace(program)
            neighbours = filter(None, (self._best_of(program, each) for each in self._neighbourhoods(program)))
            better = next((each for each in neighbours if self._order(each) < self._order(program)), None)
            if better is None:
                return
            program = better

    def _neighbourhoods(self, program: Program) -> Iterator[Iterable[Iterable[Rules]]]:
        """A later one is searched only if those before it hold nothing better."""
        yield [self._shortened(program), self._polished(program)]
        if not self._coverage.is_consistent(program):
            yield self._changes(program)

    def _best_of(self, program: Program, tiers: Iterable[Iterable[Rules]]) -> Program | None:
        """The best other program. Dearer tiers are spared only for a clear advance: chance gives small ones."""
        best: Program | None = None
        for tier in tiers:
            for rules in tier:
                is_outdone = best and self._coverage.is_consistent(best) and self._bits(rules) > self._bits(best.rules)
                found = None if is_outdone else self._judge(rules)
                if found and found.right and self._is_eligible(found, program):
                    best = min(best or found, found, key=self._order)
                if self._budget.is_spent:
                    return best
            if best and self._is_clear_advance(best, program):
                break
        return best

    def _is_eligible(self, new: Program, old: Program) -> bool:
        """Among so many rules some pay by chance, so a further one must pay with room to spare."""
        if len(new.rules) <= len(old.rules) or self._coverage.is_consistent(new):
            return True
        spare = _SPARE * self._coverage.costs.of_rule(new.rules[-1]) if self._is_recursive(old) else -math.inf
        right, wrong = new.right - old.right, new.wrong - old.wrong
        return right > 0 and not self._is_sloppy(right, wrong) and old.bits - new.bits > spare

    def _is_sloppy(self, right: int, wrong: int) -> bool:
        return wrong > right and not self._coverage.labels.are_presumed

    def _is_clear_advance(self, new: Program, old: Program) -> bool:
        """It explains much of what was left, or it pays and adds only a rule of one link that makes no mistake."""
        saving = self._length(old) - self._length(new)
        is_plain = new.wrong <= old.wrong and all(len(rule.body) <= 2 for rule in new.rules if rule not in old.rules)
        is_large = saving > _CLEAR * error_bits(self._coverage.labels, old.right, old.wrong)
        return self._coverage.is_consistent(new) or is_large or (is_plain and saving > self._coverage.costs.literal)

    def _changes(self, program: Program) -> Iterator[Iterable[Rules]]:
        """With a rule added or replaced, in tiers of rising cost."""
        yield self._with_step(program, DEPTHS[0])
        yield chain(self._with_base(program), self._revised(program, DEPTHS[0]))
        for depth in DEPTHS[1:] if self._pays(program) else ():
            yield chain(self._with_step(program, depth), self._revised(program, depth))

    def _with_step(self, program: Program, depth: int) -> Iterator[Rules]:
        """What the program derives is well founded. The examples tell more, but may support each other in a circle."""
        left = self._task.examples.is_positive & ~program.covered
        for facts in (self._coverage.derived(program), self._coverage.believed(program)) if left.any() else ():
            for step in self._steps_on(facts).propose(self._search.goal(left), depth):
                yield (*program.rules, step)

    def _with_base(self, program: Program) -> Iterator[Rules]:
        left = self._task.examples.is_positive & ~program.covered
        return ((*program.rules, rule) for rule in (self._all_bases(left) if left.any() else ()))

    def _shortened(self, program: Program) -> Iterator[Rules]:
        """Without a rule, such as an unrolled form of the recursion, or without a literal."""
        for rule in program.rules:
            yield _replacing(program, rule)
            for position in range(len(rule.body)):
                shorter = replace(rule, body=rule.body[:position] + rule.body[position + 1 :])
                if is_safe(shorter) and is_one_piece(shorter) and shorter.head not in shorter.body:
                    yield _replacing(program, rule, shorter)

    def _polished(self, program: Program) -> Iterator[Rules]:
        """With the thresholds of a rule set exactly."""
        given = self._coverage.given(self._coverage.believed(program))
        for rule in filter(bound_positions, program.rules):
            yield _replacing(program, rule, simplified(rule, self._share(rule, program, given), given))

    def _revised(self, program: Program, depth: int) -> Iterator[Rules]:
        """With a rule learned again, now that the others say what is left for it."""
        facts = self._coverage.believed(program)
        given = self._coverage.given(facts)
        for rule in program.rules:
            goal = self._share(rule, program, given)
            if not goal.labels.positives:
                continue
            if self._coverage.is_recursive(rule):
                yield from (_replacing(program, rule, each) for each in self._steps_on(facts).propose(goal, depth))
            elif depth == DEPTHS[0]:
                yield from (_replacing(program, rule, each) for each in self._all_bases(goal.positives))

    def _share(self, rule: Rule, program: Program, given: Coverage) -> Goal:
        """To explain the positives that the other rules do not, in one step from the given facts."""
        left = self._task.examples.is_positive
        for other in _replacing(program, rule):
            left &= ~given.covered(other)
        return self._search.goal(left)

    def _all_bases(self, positives: Mask) -> Iterator[Rule]:
        yield from self._one_literal_rules
        for joins in _BASE_JOINS:
            yield from self._bases(positives, joins)

    def _bases(self, positives: Mask, joins: int) -> Iterator[Rule]:
        """Short rules for these positives. They need not pay for themselves, for the steps multiply what they cover."""
        for tolerance in (0, _NOISE):
            goal = self._search.goal(positives, tolerance)
            found = self._search.learn_one_rule(goal, -self._slack, joins)
            if found and is_one_piece(found.rule):
                yield found.rule

    @cached_property
    def _one_literal_rules(self) -> dict[Rule, float]:
        """The most precise. One that covers no example may still be the base, if only some examples are known."""
        bias, precisions = self._task.bias, {}
        head = Atom(self._task.target.name, tuple(map(variable, range(self._task.target.arity))))
        calls = (call for call in patterns(bias.body, bias.head.slots) if call.leaves_free())
        for rule in filter(is_safe, (Rule(head, (call.atom(),)) for call in calls)):
            right, wrong = self._coverage.count(self._coverage.covered(rule))
            if not wrong or self._coverage.gain(right, wrong) > 0:
                precisions[rule] = laplace(right, wrong)
        return {rule: precisions[rule] for rule in sorted(precisions, key=lambda each: -precisions[each])[:_MOST_BASES]}

    def _steps_on(self, facts: Relation) -> Steps:
        return self._steps.setdefault(facts.columns.tobytes(), Steps(self._search, facts))

    def _judge(self, rules: Rules) -> Program | None:
        """None if the program is outside the bias, or too large to evaluate."""
        bias, key = self._task.bias, frozenset(rules)
        if len(key) < len(rules) or len(rules) > (bias.most_rules or math.inf):
            return None
        if key not in self._judged and all(is_within(rule, bias) for rule in rules):
            progress.status.info("%s: %d recursive programs tried", self._task.target, len(self._judged))
            self._judged[key] = None
            with suppress(LimitError):
                self._judged[key] = judged = self._coverage.program(rules)
                self._budget.charge(_TRIAL_WORK + _TUPLE_WORK * len(judged.derived or ()))
        return self._judged.get(key)

    def _bits(self, rules: Rules) -> float:
        return round(sum(map(self._coverage.costs.of_rule, rules)), 6)

    def _is_recursive(self, program: Program) -> bool:
        return any(map(self._coverage.is_recursive, program.rules))

    def _order(self, program: Program) -> tuple[float, int, int]:
        """Among equals, fewer calls of the target, and then those that move its first argument, as in a textbook."""
        calls = [
            (rule.head, call) for rule in program.rules for call in atoms(*rule.body) if call.name == rule.head.name
        ]
        return self._length(program), len(calls), sum(head.terms[0] == call.terms[0] for head, call in calls)

    def _trace(self, program: Program) -> None:
        gain = self._coverage.gain(program.right, program.wrong)
        progress.trace.info("recursion: gain %.2f, %d positive, %d negative", gain, program.right, program.wrong)
        for rule in program.rules:
            progress.trace.info("  %s", show(readable(rule)))


def _replacing(program: Program, old: Rule, *new: Rule) -> Rules:
    return tuple(each for rule in program.rules for each in (new if rule == old else (rule,)))
