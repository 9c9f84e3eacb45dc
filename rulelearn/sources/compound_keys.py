"""Finding links of several columns: two tables share their names, and in one they never repeat together."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, combinations
from typing import TypeAlias

from rulelearn.errors import SourceError
from rulelearn.sources.foreign_keys import are_alike
from rulelearn.sources.names import is_vague, stem
from rulelearn.sources.table import Column, Table

Names: TypeAlias = tuple[str, ...]

_PERIOD = re.compile(r"(?:year|season|quarter|month|week|day|hour)(?:_?id)?")
_LEADING = 3
"""A column of whole numbers further right is a quantity, unless its name says otherwise."""
_MOST_PARTS, _MOST_CANDIDATES = 3, 6
_HALF, _MOST, _ALL = 0.5, 0.8, 0.99


class CompoundKeys:
    """What is known of whole tables, in which the `linked` columns hold keys by themselves."""

    def __init__(self, tables: Sequence[Table], linked: Collection[tuple[Table, str]]) -> None:
        self._tables, self._linked = tables, linked
        self._is_part, self._distinct = cache(_is_part), cache(_distinct)

    def links(self) -> Iterator[tuple[Table, Table, Names]]:
        """Each table, its parent, and the columns that they share."""
        pairs = [(table, parent) for parent in self._tables for table in self._tables if table is not parent]
        keys = {pair: key for pair in pairs if (key := self._shared_key(*pair))}
        shown = {(parent, key) for (table, parent), key in keys.items() if self._shows_key(table, parent, key)}
        for (table, parent), key in keys.items():
            is_stated = key == _stated(parent)
            is_possible = (is_stated or (parent, key) in shown) and not self._outranks(table, parent, key)
            if is_possible and _share(table, parent, key) >= (_HALF if is_stated else _MOST):
                yield table, parent, key

    def _shared_key(self, table: Table, parent: Table) -> Names:
        """The fewest columns of both that tell the parent's rows apart. The parts of a date go together."""
        if stated := _stated(parent):
            return stated if all(map(table.column, stated)) else ()
        names = {each.name for each in table.columns}
        shared = [each for each in parent.columns if each.name in names]
        if len(shared) < 2 or are_alike(table, parent):
            return ()
        parts = [each.name for each in shared if self._is_part(parent, each)]
        period = tuple(filter(_PERIOD.fullmatch, parts))
        units = [*([period] if period else []), *((each,) for each in parts if each not in period)][:_MOST_CANDIDATES]
        if len(parts) < 2 or not self._is_unique(parent, tuple(sorted(chain(*units)))):
            return ()
        choices = (set(chain(*each)) for size in range(_MOST_PARTS) for each in combinations(units, size + 1))
        for choice in sorted(choices, key=len):
            if self._is_unique(parent, key := tuple(each for each in parts if each in choice)):
                return key if len(key) > 1 else ()
        return ()

    def _shows_key(self, table: Table, parent: Table, key: Names) -> bool:
        """Many rows to one show a parent. Else, or if its rows only pair others, it must have no rival."""
        is_pairing = all((parent, each) in self._linked for each in key)
        is_many_to_one = len(table) >= 2 * self._distinct(table, key)
        if is_many_to_one and not is_pairing:
            return _share(table, parent, key) >= _MOST
        leading = [each.name for each in parent.columns if each != parent.key][: len(key)]
        if set(leading) != set(key) or not (is_many_to_one or (len(key) == 2 and not is_pairing)):
            return False
        others = (each for each in self._tables if each not in (table, parent) and all(map(each.column, key)))
        is_rival = (self._is_unique(each, key) for each in others)
        return not any(is_rival) and _share(table, parent, key) >= _ALL

    def _is_unique(self, table: Table, names: Names) -> bool:
        return self._distinct(table, names) == len(table) > 1

    def _outranks(self, table: Table, parent: Table, key: Names) -> bool:
        """Of two tables with one row for each key, the parent is that which states the key, and else the larger."""
        mine, its = ((set(_stated(each)) == set(key), len(each), each.name) for each in (table, parent))
        return mine > its and self._is_unique(table, key)


def columns_named(table: Table, names: Names) -> tuple[Column, ...]:
    return tuple(column for name in names if (column := table.column(name)))


def _stated(table: Table) -> Names:
    return tuple(table.columns[each].name for each in table.compound_key)


def _is_part(table: Table, column: Column) -> bool:
    """Whether it could be part of a key: filled, and no measurement."""
    with suppress(SourceError):
        cells = table.glimpse(column)
        is_placed = column.position < _LEADING + bool(table.key) or stem(column.name) or _PERIOD.fullmatch(column.name)
        is_fit = cells.kind == "nominal" or (cells.is_integral and bool(is_placed))
        return is_fit and bool(cells.filled.all()) and not is_vague(column.name)
    return False


def _distinct(table: Table, names: Names) -> int:
    with suppress(SourceError):
        return table.count_distinct(columns_named(table, names))
    return len(table) + 1


def _share(table: Table, parent: Table, key: Names) -> float:
    with suppress(SourceError):
        found, filled = table.count_matches(columns_named(table, key), parent, columns_named(parent, key))
        return found / max(filled, 1)
    return 0.0
