"""The tests that a rule may make of its inputs, as masks over some states."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.language.scheduling import Call
from rulelearn.search.bindings import Mask
from rulelearn.search.synthesis.expressions import (
    Application,
    Enumerator,
    Expression,
    State,
    argument_lists,
    literals_of,
)
from rulelearn.tasks.procedures import NUMBER, SYMBOL, Procedure
from rulelearn.tasks.thresholds import Scale
from rulelearn.values import Value

_LARGEST_OPERAND, _LARGEST_OPERANDS = 2, 3
_MOST_CALLED = 800
_MOST_CONSTANTS = 120
A_BIT = 0.25
"""In literals."""
_NEGATION = 0.25
"""So `even(X)` is preferred to `not odd(X)`."""


@dataclass(frozen=True, eq=False)
class Guard:
    """A call with all its arguments bound, or a comparison with a constant."""

    operands: tuple[Expression, ...]
    call: Call | None = None
    is_negated: bool = False
    comparison: tuple[str, Value] | None = None
    choices: int = 1
    """How many constants the comparison could have had."""

    @cached_property
    def literals(self) -> frozenset[Application]:
        return literals_of(*self.operands)

    @property
    def cost(self) -> float:
        """Of the test itself. A constant costs the bits that pick it."""
        return 1 + _NEGATION * self.is_negated + A_BIT * math.log2(self.choices)


class Guards(NamedTuple):
    """No two pass the same states."""

    listed: list[Guard]
    passes: Mask
    """A row for each guard, and a column for each state."""
    opposites: list[tuple[int, int]]
    """Pairs of which just one passes each state where their operands have values."""


class GuardMaker:
    def __init__(
        self,
        enumerator: Enumerator,
        procedures: Sequence[Procedure],
        expressions: Sequence[Expression],
        dictionary: Dictionary,
        negation: bool,
    ) -> None:
        self._enumerator, self._dictionary, self._negation = enumerator, dictionary, negation
        operands = [each for each in expressions if each.size <= _LARGEST_OPERAND]
        called = (
            Guard(arguments, Call(each.predicate, tuple(range(len(arguments)))))
            for size in range(_LARGEST_OPERANDS + 1)
            for each in sorted(procedures, key=lambda each: each.predicate.arity)
            for arguments in argument_lists(operands, each.sorts, size)
            if any(argument.reads for argument in arguments)
        )
        self._called = [each for each, _ in zip(called, range(_MOST_CALLED), strict=False)]
        self._compared = [each for each in operands if each.sort.kind in (NUMBER, SYMBOL) and _is_part(each)]

    def __len__(self) -> int:
        return len(self._called)

    def over(self, states: Sequence[State], free: frozenset[Application]) -> Guards:
        """Of those that pass the same states, the cheapest in a rule that has the `free` literals anyway."""
        pairs = list(self._pairs(states))
        cheapest: dict[bytes, tuple[Guard, Mask]] = {}
        offered = (each for pair in pairs for each in pair if self._negation or not each[0].is_negated)
        for guard, mask in sorted(
            offered, key=lambda each: (each[0].cost + len(each[0].literals - free), len(each[0].operands))
        ):
            if mask.any():
                cheapest.setdefault(mask.tobytes(), (guard, mask))
        places = {key: place for place, key in enumerate(cheapest)}
        keys = dict.fromkeys((one.tobytes(), other.tobytes()) for (_, one), (_, other) in pairs)
        opposites = [(places[one], places[other]) for one, other in keys if one in places and other in places]
        passes = np.array([mask for _, mask in cheapest.values()], np.bool_).reshape(len(cheapest), len(states))
        return Guards(
            [guard for guard, _ in cheapest.values()], passes, sorted({*opposites, *(x[::-1] for x in opposites)})
        )

    def _pairs(self, states: Sequence[State]) -> Iterator[tuple[tuple[Guard, Mask], tuple[Guard, Mask]]]:
        values = cache(lambda expression: list(map(expression.of, states)))
        has_value = cache(lambda expression: np.array([each is not None for each in values(expression)]))
        for guard in self._called:
            assert guard.call
            results = map(self._enumerator.function(guard.call, 0), *map(values, guard.operands))
            holds = np.array([each is not None for each in results])
            fails = np.all([~holds, *map(has_value, guard.operands)], axis=0)
            yield (guard, holds), (replace(guard, is_negated=True), fails)
        for operand in self._compared:
            known, codes = has_value(operand), np.array([each or 0 for each in values(operand)], np.int32)
            comparisons = list(self._comparisons(codes, np.unique(codes[known])))
            for signs, value, holds in comparisons:
                one, other = (Guard((operand,), comparison=(each, value), choices=len(comparisons)) for each in signs)
                yield (one, holds & known), (other, ~holds & known)

    def _comparisons(self, codes: Codes, distinct: Codes) -> Iterator[tuple[tuple[str, str], Value, Mask]]:
        values, stride = self._dictionary.decode_all(distinct), len(distinct) // _MOST_CONSTANTS + 1
        for code, value in list(zip(distinct, values, strict=True))[::stride]:
            yield ("=", "!="), value, codes == code
        numbers = sorted(each for each in values if not isinstance(each, str))
        scale, compared = Scale(numbers), self._dictionary.numbers(codes)
        for low, high in list(pairwise(numbers))[::stride]:
            yield ("<=", ">"), scale.threshold(low, high), compared <= low


def _is_part(expression: Expression) -> bool:
    """Whether it is an input, or is taken straight from one. A bound on `N + 1` says no more than one on N."""
    if expression.source is None:
        return True
    arguments = expression.source.arguments
    return expression.size == len(arguments) == 1 and arguments[0].sort.kind != NUMBER
