"""Finding foreign keys of one column: by its name, and by the inclusion of its values in a unique column."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from rulelearn.errors import SourceError
from rulelearn.sources.cells import Cells
from rulelearn.sources.names import bare_names, is_vague, nouns, stem
from rulelearn.sources.table import Column, Table
from rulelearn.values import Value

_OWN_KIND = re.compile(r"(?:parent|manager|supervisor|boss|mother|father|reports_to|referred_by|reply_to)(?:_id)?")
_CODE = re.compile(r"(?=.*[A-Z])[A-Z0-9_-]+")
_SAMPLE = 1000
_HALF, _NEARLY_ALL = 0.5, 0.9
_SPARSE = 10
"""Whole numbers that fill under a tenth of their range are not shared by chance, if there are ten of them."""
_MANY_ROWS = 20
"""In fewer rows any column may be unique by chance."""


class Fit(NamedTuple):
    rank: int
    """How plainly the column's name points at the parent: 0 for not at all."""
    share: float
    """Of the column's distinct values, how many must be the parent's."""


class Parent:
    """A column that others may point at: a table's key, or a column that could be one."""

    def __init__(self, table: Table, column: Column, called: Sequence[str], is_key: bool) -> None:
        self.table, self.column, self.is_key, self._nouns = table, column, is_key, called
        self._name = bare_name(table, column)
        self._is_owned = (stem(self._name) or self._name) in called

    @property
    def claim(self) -> tuple[int, ...]:
        """Of two tables with one row for each value of a column, that with the greater claim is the parent."""
        whole = self.table.whole or self.table
        return (
            not whole.derived_from,
            self._is_owned,
            self.is_key,
            not self.column.position,
            len(whole),
            -len(whole.name),
        )

    @cached_property
    def cells(self) -> Cells:
        return whole_cells(self.table, self.column)

    @property
    def holds_dates(self) -> bool:
        return bool(self.cells.notation.date_formats)

    def is_named_like(self, table: Table, column: Column) -> bool:
        return bare_name(table, column) == self._name

    def fit(self, table: Table, column: Column) -> Fit | None:
        """What the column's name says, if its values bear that out."""
        fit = self._by_name(table, column) if self.is_key else self._by_name_if_no_key(table, column)
        if not fit.rank:
            return fit if column != table.key and self._is_evident(table, column) else None
        values = whole_cells(table, column).values
        if self.holds(values, fit.share) or not (fit.share or values):
            return fit
        # A table of some of the customers is pointed at by the orders of all.
        is_a_part = self.is_named_like(table, column) and fit.share == _HALF and self._leads and not self.holds_dates
        return fit if is_a_part and _holds(whole_cells(table, column), self.cells.values, _HALF) else None

    def holds(self, values: Sequence[Value], share: float) -> bool:
        return _holds(self.cells, values, share)

    def _by_name(self, table: Table, column: Column) -> Fit:
        name, is_own = bare_name(table, column), table.source == self.table.source
        thing = stem(name)
        if any(name in (f"{noun}_id", f"{noun}id", f"id_{noun}", f"{noun}_{self._name}") for noun in self._nouns):
            return Fit(4, 0.0)
        if name == self._name and not is_vague(name) and (thing or self._has_symbols):
            return Fit(3, _HALF)
        if column == table.key:
            return Fit(0, 1.0)
        if name == self._name != "id" or name in self._nouns or thing in self._nouns:
            return Fit(3, _HALF if thing else _NEARLY_ALL)
        if thing and (thing.endswith(tuple(f"_{noun}" for noun in self._nouns)) or name.endswith(f"_{self._role}")):
            return Fit(2, _HALF)
        first_word = self.table.name.partition("_")[0]
        is_short_for = thing and 3 <= len(thing) < len(first_word) and not is_own and first_word.startswith(thing)
        return Fit(1, _NEARLY_ALL) if is_short_for or (is_own and _OWN_KIND.fullmatch(name)) else Fit(0, 1.0)

    def _by_name_if_no_key(self, table: Table, column: Column) -> Fit:
        """That the column names its rows is itself in doubt, so more is asked."""
        rank, share = self._by_name(table, column)
        if not rank:
            return Fit(0, 1.0)
        name = bare_name(table, column)
        if self.holds_dates:
            is_telling = name == self._name and not self.column.position
        elif name != self._name:  # it names the table, which leaves open which column it means
            is_telling = self._has_symbols or (self._leads and not self.table.key_is_named and rank > 1)
        elif self._has_symbols:
            is_telling = not is_vague(name) and (self._leads or self._holds_codes)
        else:
            is_telling = self._is_owned or (self._leads and bool(stem(name) or self._is_sparse))
        return Fit(rank, max(share, _HALF)) if is_telling else Fit(0, 1.0)

    def _is_evident(self, table: Table, column: Column) -> bool:
        """Whether the values alone show a link. Counting numbers, years and a few letters never do."""
        if not (self.is_key or ((self._leads or self._holds_codes) and not self.holds_dates)):
            return False
        whole = table.whole or table
        if not (self._has_symbols or self._is_sparse):
            return False
        if not self.holds(whole.glimpse(whole.columns[column.position]).values, _HALF):
            return False
        values = whole_cells(table, column).values
        if not self.is_key and len(values) == len(whole) and (is_vague(column.name) or not column.position):
            return False  # two lists of names
        sample = _sample(values)
        words = [each for each in sample if isinstance(each, str) and (self.is_key or len(each) > 1)]
        is_telling = len(words) >= (2 if self.is_key else 3) or (self._is_sparse and len(sample) >= _SPARSE)
        return is_telling and self.holds(sample, _NEARLY_ALL) and (not words or self.holds(words, _HALF))

    @property
    def _role(self) -> str | None:
        """The key's name, if others could end in it, as `winning_player_id` does."""
        return self._name if stem(self._name) else None

    @property
    def _leads(self) -> bool:
        """Whether its place or its name is that of a key."""
        is_an_id = bool(stem(self._name)) and self._name.endswith(("id", "key")) and not self.table.key_is_named
        return not self.column.position or self._is_owned or is_an_id

    @cached_property
    def _has_symbols(self) -> bool:
        return bool(self.cells.values) and isinstance(self.cells.values[-1], str)

    @cached_property
    def _holds_codes(self) -> bool:
        values = _sample(self.cells.values)
        return len(values) >= _MANY_ROWS and sum(bool(_CODE.fullmatch(str(v))) for v in values) > _HALF * len(values)

    @cached_property
    def _is_sparse(self) -> bool:
        if not (keys := self.cells.values):
            return False
        low, high = keys[0], keys[-1]
        return isinstance(low, int) and isinstance(high, int) and high - low > _SPARSE * len(keys)


def parents_among(tables: Sequence[Table]) -> list[Parent]:
    """Each key, and among several tables each other column that is filled and unique, unless it only echoes one."""
    called = nouns([each.name for each in tables])
    found = [Parent(table, table.key, called[table.name], is_key=True) for table in tables if table.key]
    if len(tables) > 1:
        found += [each for table in tables for each in _could_be_keys(table, called[table.name])]
    return [each for each in found if each.is_key or not any(_echoes(each, other) for other in found)]


def likeliest_parent(table: Table, column: Column, parents: Sequence[Parent]) -> tuple[Parent, bool] | None:
    """The one table that fits best, and whether the column's name points at it. A tie gives none."""
    fits: dict[tuple[bool, int, bool], list[Parent]] = {}
    own = next((each for each in parents if _is_column(each, table, column)), None)
    for parent in parents:
        with suppress(SourceError):  # a column that cannot be read is refused where it is used
            fit = _may_point(table, column, own, parent) and parent.fit(table, column)
            if fit and not (parent.table is table and whole_cells(table, column).repeats(parent.cells)):
                fits.setdefault((not parent.table.derived_from, fit.rank, parent.is_key), []).append(parent)
    if not fits:
        return None
    best, is_named = fits[max(fits)], max(fits)[1] > 0
    if alike := [each for each in best if is_named and each.is_named_like(table, column)]:
        return max(alike, key=lambda each: each.claim), True
    return (best[0], is_named) if len({each.table.source for each in best}) == 1 else None


def whole_cells(table: Table, column: Column) -> Cells:
    whole = table.whole or table
    return whole.cells(whole.columns[column.position])


def bare_name(table: Table, column: Column) -> str:
    return bare_names([each.name for each in table.columns])[column.position] if "_" in column.name[:3] else column.name


def are_alike(table: Table, other: Table) -> bool:
    """Whether they are parts or copies of one table, such as last year's or the rows to test on."""
    mine, its = ({each.name for each in one.columns} for one in (table, other))
    return len(mine & its) > 1 and len(mine ^ its) <= (len(mine & its) > 2)


def _may_point(table: Table, column: Column, own: Parent | None, parent: Parent) -> bool:
    if parent.table.source == table.source and parent.table.name == table.name:
        return parent.is_key and parent.column.position != column.position
    if not parent.is_key and are_alike(table, parent.table):
        return False
    if own and parent.is_named_like(table, column):
        return own.claim < parent.claim and not (own.is_key and are_alike(table, parent.table))
    return True


def _is_column(parent: Parent, table: Table, column: Column) -> bool:
    return (parent.table.source, parent.table.name, parent.column.name) == (table.source, table.name, column.name)


def _could_be_keys(table: Table, called: Sequence[str]) -> Iterator[Parent]:
    whole = table.whole or table
    for column in table.columns:
        if column != table.key and len(whole) > 1 and whole.could_be_key(whole.columns[column.position]):
            stays = table.key or table.whole or table.cells(column).notation.date_formats
            yield Parent(table if stays else table.keyed_by(column), column, called, is_key=False)


def _echoes(parent: Parent, other: Parent) -> bool:
    is_rival = other.is_named_like(parent.table, parent.column) and other.claim > parent.claim
    return is_rival and other.holds(parent.cells.values, _HALF)


def _holds(cells: Cells, values: Sequence[Value], share: float) -> bool:
    """Whether the column has any of the values, and at least this share of them."""
    found = cells.count_known(sample := _sample(values))
    return found > 0 and found >= share * len(sample)


def _sample(values: Sequence[Value]) -> Sequence[Value]:
    return values[:: len(values) // _SAMPLE + 1]
