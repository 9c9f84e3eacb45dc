"""Between batches of rows and single ones: a source that is worked out a key at a time, and any source read so."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from typing import Any, TypeAlias

import numpy as np

from rulelearn.core import memory
from rulelearn.core.relation import Relation
from rulelearn.core.rows import Rows, one_row
from rulelearn.language.scheduling import Call
from rulelearn.language.syntax import Predicate

Row: TypeAlias = tuple[int, ...]
Finder: TypeAlias = Callable[[Row], Iterable[Row]]
"""From the codes of a call's bound arguments to the distinct rows of its open ones."""
Supplier: TypeAlias = Callable[[tuple[int, ...], Rows], Sequence[Relation]]

_BYTES_A_CODE = 40
_ROWS_A_PROBE = 50
"""To put so many rows in a Python dictionary takes as long as to probe an index once."""


@dataclass(frozen=True)
class OnDemand:
    """A source that answers only some calls, or may have no end of rows."""

    predicate: Predicate
    allows: Callable[[Call], bool]
    may_be_endless: bool
    finder: Callable[[Call], Finder]
    in_batches: Supplier | None = None
    is_builtin: bool = False

    def stored(self) -> None:
        return None

    def supply(self, key_columns: tuple[int, ...], keys: Rows) -> Sequence[Relation]:
        if self.in_batches:
            return self.in_batches(key_columns, keys)
        return [answers(Call(self.predicate, key_columns), self.finder, keys)]


def answers(call: Call, finder: Callable[[Call], Finder], keys: Rows) -> Relation:
    find, arity, rows = finder(call), call.predicate.arity, list[Row]()
    with memory.without_collection():
        for key in dict.fromkeys(map(tuple, keys[: len(call.key_columns)].T.tolist())):
            found = [key + rest for rest in find(key)]
            memory.require(_BYTES_A_CODE * arity * len(found))
            rows += found
    order = np.argsort([*call.key_columns, *_open_columns(arity, call.key_columns)])
    return Relation(np.array(rows, np.int32).reshape(len(rows), arity).T[order.astype(np.intp)])


def probing(
    supply: Supplier, stored: Sequence[Relation] | None, arity: int, key_columns: tuple[int, ...]
) -> Callable[[Row], list[Row]]:
    """Stored rows are probed key by key, until that has cost as much as to group them all."""
    others = _open_columns(arity, key_columns)
    patience = np.inf if stored is None else sum(map(len, stored)) / _ROWS_A_PROBE
    grouped: defaultdict[Row, list[Row]] = defaultdict(list)

    @cache
    def find(key: Row) -> list[Row]:
        nonlocal patience
        if (patience := patience - 1) >= 0:
            indexes = [part.index(key_columns) for part in supply(key_columns, one_row(*key))]
            return [row for each in indexes for row in _rows(each.columns[:, each.matches(one_row(*key))[1]], others)]
        for part in () if grouped else stored or ():
            for its_key, rest in zip(_rows(part.columns, key_columns), _rows(part.columns, others), strict=True):
                grouped[its_key].append(rest)
        return grouped[key]

    return find


def narrowed(find: Finder, wider: Call, call: Call) -> Finder:
    """Answers a call from the answers to one that leaves one more argument open."""
    in_key, in_row = hidden_places(wider, call)

    def find_given(key: Row) -> list[Row]:
        rows = find(key[:in_key] + key[in_key + 1 :])
        return [row[:in_row] + row[in_row + 1 :] for row in rows if row[in_row] == key[in_key]]

    return find_given


def hidden_places(wider: Call, call: Call) -> tuple[int, int]:
    """Of the argument that only the second call binds: its place in that one's key, and in the first one's rows."""
    [column] = set(call.key_columns).difference(wider.key_columns)
    return call.key_columns.index(column), _open_columns(call.predicate.arity, wider.key_columns).index(column)


def picker(places: Sequence[int]) -> Callable[[Sequence[Any]], Row]:
    """As `itemgetter`, but always of a tuple."""
    if len(places) > 1:
        return itemgetter(*places)
    if not places:
        return lambda _: ()
    [place] = places
    return lambda items: (items[place],)


def _open_columns(arity: int, key_columns: tuple[int, ...]) -> list[int]:
    return [each for each in range(arity) if each not in key_columns]


def _rows(rows: Rows, columns: Sequence[int]) -> Iterable[Row]:
    return map(tuple, rows[list(columns)].T.tolist())
