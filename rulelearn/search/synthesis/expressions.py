"""The values that a rule can compute from its arguments, smallest first.

Two expressions that agree on some trial rows count as one (Udupa and others 2013), so there are hundreds, not millions.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from rulelearn.language.scheduling import Call
from rulelearn.tasks.procedures import Procedure, Runner, Sort

Code: TypeAlias = int | None
"""None where there is no value."""
State: TypeAlias = tuple[Code, ...]
"""The inputs of a call, and perhaps after them the output of the call that it makes."""

_ROOM_FOR_A_SIZE = 250
"""With more expressions than this, those of the next size would be too many."""
_MOST_EXPRESSIONS = 3000
_LARGEST = 10


@dataclass(frozen=True, eq=False)
class Application:
    """A literal of a body, or with no call a constant."""

    call: Call | None
    arguments: tuple[Expression, ...] = ()
    constant: int = 0


@dataclass(frozen=True, eq=False)
class Expression:
    of: Callable[[State], Code]
    sort: Sort
    place: int
    """Among the open arguments of its `source`. With none, in the state."""
    source: Application | None = None
    size: int = 0
    literals: frozenset[Application] = frozenset()
    reads: frozenset[int] = field(default_factory=frozenset)
    """Places in the state."""


def variable(place: int, sort: Sort) -> Expression:
    return Expression(itemgetter(place), sort, place, reads=frozenset([place]))


def literals_of(*expressions: Expression) -> frozenset[Application]:
    return frozenset[Application]().union(*(each.literals for each in expressions))


class _Way(NamedTuple):
    call: Call
    inputs: list[Sort]
    outputs: list[Sort]


def _way(procedure: Procedure, inputs: tuple[int, ...]) -> _Way:
    outputs = [sort for column, sort in enumerate(procedure.sorts) if column not in inputs]
    return _Way(Call(procedure.predicate, inputs), [procedure.sorts[each] for each in inputs], outputs)


class Enumerator:
    def __init__(self, runner: Runner, procedures: Sequence[Procedure]) -> None:
        self._runner = runner
        ways = (_way(each, inputs) for each in procedures for inputs in each.directions)
        self._ways = sorted((each for each in ways if each.outputs), key=lambda each: len(each.outputs))
        """`head(L, H)` reads better than `cons(H, _, L)`."""
        self.function = cache(self._function)

    def expressions(
        self,
        sorts: Sequence[Sort],
        trials: Sequence[State],
        constants: Sequence[tuple[int, Sort]],
        largest: int = _LARGEST,
    ) -> list[Expression]:
        values = {variable(place, sort): tuple(row[place] for row in trials) for place, sort in enumerate(sorts)}
        seen = {its: [each] for each, its in values.items()}
        for size in range(1, largest + 1):
            if len(values) > _ROOM_FOR_A_SIZE:
                break
            for expression, its in self._of_size(size, dict(values), len(trials), constants if size == 1 else ()):
                is_new = not any(_stands_for(each, expression) for each in seen.get(its, ()))
                if is_new and any(each is not None for each in its) and len(values) < _MOST_EXPRESSIONS:
                    values[expression] = its
                    seen.setdefault(its, []).append(expression)
        return list(values)

    def _of_size(
        self, size: int, values: dict[Expression, State], count: int, constants: Sequence[tuple[int, Sort]]
    ) -> Iterator[tuple[Expression, State]]:
        known = list(values)
        for call, inputs, outputs in self._ways:
            for arguments in argument_lists(known, inputs, size - 1):
                source, columns = Application(call, arguments), [values[each] for each in arguments]
                for place, sort in enumerate(outputs):
                    function = self.function(call, place)
                    its = tuple(map(function, *columns)) if inputs else (function(),) * count
                    yield _applied(function, sort, place, source, size), its
        for code, sort in constants:
            yield _applied(lambda code=code: code, sort, 0, Application(None, (), code), size), (code,) * count

    def _function(self, call: Call, place: int) -> Callable[..., Code]:
        """One output of a call that has just one answer. With no output, 0 if it holds."""

        @cache
        def function(*key: int) -> Code:
            answers = [] if None in key else self._runner.answers(call, key)
            return (*answers[0], 0)[place] if len(answers) == 1 else None

        return function


def _stands_for(earlier: Expression, later: Expression) -> bool:
    """Of two that agree on the trials. If those are few, one that reads more may agree by chance."""
    return earlier.reads <= later.reads and later.sort.name in (None, earlier.sort.name)


def argument_lists(known: Sequence[Expression], sorts: Sequence[Sort], size: int) -> Iterator[tuple[Expression, ...]]:
    """Those whose sizes add up to just this."""
    fitting = [[each for each in known if each.size <= size and each.sort.fits(sort)] for sort in sorts]
    for sizes in product(range(size + 1), repeat=len(sorts)):
        if sum(sizes) == size:
            yield from product(*([x for x in some if x.size == its] for some, its in zip(fitting, sizes, strict=True)))


def _applied(function: Callable[..., Code], sort: Sort, place: int, source: Application, size: int) -> Expression:
    arguments = source.arguments
    reads = frozenset[int]().union(*(each.reads for each in arguments))
    return Expression(
        _composed(function, arguments), sort, place, source, size, literals_of(*arguments) | {source}, reads
    )


def _composed(function: Callable[..., Code], arguments: Sequence[Expression]) -> Callable[[State], Code]:
    match [each.of for each in arguments]:
        case [only]:
            return lambda state: function(only(state))
        case [first, second]:
            return lambda state: function(first(state), second(state))
        case readers:
            return lambda state: function(*[each(state) for each in readers])
