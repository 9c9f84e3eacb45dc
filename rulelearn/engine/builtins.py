"""What the built-in predicates compute, on codes."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from rulelearn.core.dictionary import Dictionary
from rulelearn.engine.on_demand import Finder, Row, picker
from rulelearn.language.flattening import CELL
from rulelearn.language.scheduling import Call
from rulelearn.language.syntax import Predicate
from rulelearn.terms import EMPTY_LIST

Solver: TypeAlias = Callable[..., Iterable[Row]]
"""Takes the dictionary and a code for each argument, or None for an open one, in one of the built-in's modes.

It gives whole rows. They may repeat, and may differ from the arguments that the mode does not require.
"""


def finder(call: Call, dictionary: Dictionary) -> Finder:
    predicate, key_columns = call
    solver = _cell(predicate) if predicate.label == CELL else _SOLVERS[predicate]
    columns = range(predicate.arity)
    spread = picker([key_columns.index(each) if each in key_columns else -1 for each in columns])
    key_of, rest_of = picker(key_columns), picker([each for each in columns if each not in key_columns])

    def find(key: Row) -> Iterable[Row]:
        rows = solver(dictionary, *spread((*key, None)))
        return dict.fromkeys(rest_of(row) for row in rows if key_of(row) == key)

    return find


def _cell(predicate: Predicate) -> Solver:
    def solve(dictionary: Dictionary, whole: int | None, *parts: int | None) -> Iterator[Row]:
        if whole is None:
            whole = dictionary.build((predicate.name, *parts))
        if (cell := dictionary.cell(whole)) and (cell[0], len(cell)) == predicate[:2]:
            yield whole, *cell[1:]

    return solve


def _member(dictionary: Dictionary, _item: int | None, whole: int) -> Iterator[Row]:
    return ((item, whole) for item in dictionary.unroll(whole)[0])


def _length(dictionary: Dictionary, whole: int, _length: int | None) -> Iterator[Row]:
    items, tail = dictionary.unroll(whole)
    if tail == dictionary.encode(EMPTY_LIST):
        yield whole, len(items)


_SOLVERS: dict[Predicate, Solver] = {Predicate("member", 2): _member, Predicate("length", 2): _length}
