"""The recursive rules worth trying, if some facts of the target are taken as given.

A call of the target is a join with those facts. So a step is a skeleton, and gets its filters as any rule does.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, product

from rulelearn.core.relation import Relation
from rulelearn.language.syntax import Atom, Literal, Rule, Term, variables
from rulelearn.search.bindings import Tally
from rulelearn.search.mdl import Goal
from rulelearn.search.objective import foil_gain
from rulelearn.search.one_rule import RuleSearch
from rulelearn.search.refinement import Pattern, patterns, variable
from rulelearn.search.skeletons import Skeleton
from rulelearn.tasks.bias import Mode

DEPTHS = (1, 2, 3)
"""How many joins come before the last call. One of them may be a call too."""

_MOST_REFINED, _LEAST_SHARE = 5, 1 / 3
"""How many skeletons get filters, and how much of the highest gain they need for it."""
_MOST_CALLS = 100
_WORK, _VISIT_WORK = 80_000_000, 50_000
"""For the skeletons of one depth. Their number grows with a power of the depth, so the promising come first."""


class Steps:
    def __init__(self, search: RuleSearch, facts: Relation) -> None:
        self._search, self._skeletons, self._facts = search, search.skeletons, facts
        bias = self._skeletons.root.maker.task.bias
        self._body, self._budget = bias.body, search.budget
        self._call = Mode(
            bias.head.predicate, tuple(replace(each, takes_new_variable=True) for each in bias.head.slots)
        )
        self._things = {at for at, slot in enumerate(bias.head.slots) if not slot.takes_constant}
        self._types = {bias.head.slots[each].type for each in self._things}
        self._joined: dict[tuple[Skeleton, Pattern], Skeleton | None] = {}

    def propose(self, goal: Goal, depth: int) -> Iterator[Rule]:
        """The best rules on the skeletons that gain most: one that may cover negatives, and one that may not."""
        gains = self._gains(goal, depth)
        least = _LEAST_SHARE * max([0, *gains.values()])
        ranked = sorted((each for each in gains if gains[each] > least), key=gains.__getitem__, reverse=True)
        for skeleton in ranked[:_MOST_REFINED]:
            for tolerance in (goal.tolerance, 0):
                if not self._budget.is_spent and (
                    rule := self._search.best_on(skeleton, replace(goal, tolerance=tolerance))
                ):
                    yield self._calls_last(rule)

    def _calls_last(self, rule: Rule) -> Rule:
        """As in Prolog: after the tests, and first the call whose first argument is known by then."""
        others = [each for each in rule.body if not self._is_call(each)]
        known = {*variables(rule.head, *others)}
        calls = [each for each in rule.body if isinstance(each, Atom) and self._is_call(each)]
        return replace(rule, body=(*others, *sorted(calls, key=lambda each: each.terms[0] not in known)))

    def _gains(self, goal: Goal, depth: int) -> dict[Skeleton, float]:
        """Depth first, past no skeleton that would gain less than the best even if it lost every negative."""
        gains: dict[Skeleton, float] = {}
        floor, highest = self._budget.left - _WORK, 0.0
        stack = [self._skeletons.root]
        while stack and self._budget.left > floor and not self._budget.is_spent:
            stem = stack.pop()
            if self._gain(stem, goal, is_bound=True) < highest:
                continue
            if len(stem.joins) < depth:
                stack += sorted(self._longer(stem, depth), key=partial(self._gain, goal=goal), reverse=True)[::-1]
            if len(stem.joins) == depth or (depth == 1 and not stem.joins):
                for step in self._closed(stem):
                    gains[step] = self._gain(step, goal)
                    highest = max(highest, gains[step])
        return gains

    def _gain(self, skeleton: Skeleton, goal: Goal, is_bound: bool = False) -> float:
        self._budget.charge(_VISIT_WORK + 2 * len(skeleton.bindings))
        tally = Tally(skeleton.bindings, goal.positives)
        wrong = 0 if is_bound else tally.most_wrong
        return foil_gain(tally.most_right, wrong, goal.labels.positives, goal.labels.negatives)

    def _longer(self, stem: Skeleton, depth: int) -> Iterator[Skeleton]:
        """With one more link, or with a first call. Two calls and no link would say slowly what a linear rule says."""
        is_link = partial(self._is_link, stem, is_last=len(stem.joins) + 1 == depth)
        if any(map(self._is_call, stem.joins)):
            yield from self._extended(stem, filter(is_link, patterns(self._body, stem.slots)))
            return
        yield from self._skeletons.children(stem, among=is_link)
        if depth > 1:
            calls = self._calls(stem, len(self._call.slots) if stem.joins else 0)
            yield from self._extended(stem, (each for each in calls if len(each.arguments) == 1 or is_link(each)))

    def _is_link(self, stem: Skeleton, call: Pattern, is_last: bool) -> bool:
        """Whether it brings in a thing, and leaves no more loose ends than the last call can tie."""
        new = (call.mode.slots[each] for each in call.free)
        brings_thing = any(slot.type in self._types if is_last else not slot.is_attribute for slot in new)
        return brings_thing and call.leaves_free() and self._loose_ends(stem, call) < len(self._things)

    def _closed(self, stem: Skeleton) -> Iterator[Skeleton]:
        """With a call that ties every loose end, and leaves only constants open."""
        calls = (
            call
            for call in self._calls(stem)
            if self._things.isdisjoint(call.free)
            and len(set(call.inputs)) == len(call.inputs)
            and not self._loose_ends(stem, call)
            and call.atom() not in stem.joins
        )
        return self._extended(stem, calls)

    def _calls(self, stem: Skeleton, first_new: int = 0) -> Iterator[Pattern]:
        """Those of a wide target are too many, unless each of the head's variables may only keep its place."""
        arity = len(self._call.slots)
        if arity <= 2:
            return patterns([self._call], stem.slots, first_new)
        choices = (
            [at, *(new for new in range(arity, len(stem.slots)) if stem.slots[new].type == slot.type), None]
            for at, slot in enumerate(self._call.slots)
        )
        calls = (Pattern(self._call, each) for each in islice(product(*choices), _MOST_CALLS))
        return (call for call in calls if max(call.inputs, default=-1) >= first_new)

    def _loose_ends(self, stem: Skeleton, call: Pattern) -> int:
        """How many of the head's arguments are unused after the call, and how many joins lead nowhere."""
        body = (*stem.joins, call.atom())
        ends: list[tuple[Sequence[Term], Sequence[Atom]]] = [([variable(each)], body) for each in self._things]
        ends += [(stem.brought_in(join), body[at + 1 :]) for at, join in enumerate(stem.joins)]
        return sum(bool(new) and set(new).isdisjoint(variables(*later)) for new, later in ends)

    def _extended(self, stem: Skeleton, calls: Iterable[Pattern]) -> Iterator[Skeleton]:
        for call in calls:
            if self._budget.is_spent:
                return
            if (stem, call) not in self._joined:
                self._joined[stem, call] = self._join(stem, call)
            if skeleton := self._joined[stem, call]:
                yield skeleton

    def _join(self, stem: Skeleton, call: Pattern) -> Skeleton | None:
        if call.mode is not self._call:
            return self._skeletons.extended(stem, call, stem.maker.task.relations[call.mode.predicate])
        if not (skeleton := self._skeletons.extended(stem, call, self._facts)):
            return None
        # No example may answer its own call.
        bindings, fresh = skeleton.bindings, iter(range(len(stem.slots), len(skeleton.slots)))
        asked = bindings.values[[next(fresh) if each is None else each for each in call.arguments]]
        kept = (asked != bindings.values[: len(asked)]).any(axis=0)
        assert skeleton.origins is not None
        others = replace(bindings, values=bindings.values[:, kept], example=bindings.example[kept])
        return replace(skeleton, bindings=others, origins=skeleton.origins[kept]) if kept.any() else None

    def _is_call(self, literal: Literal) -> bool:
        return isinstance(literal, Atom) and literal.predicate == self._call.predicate
