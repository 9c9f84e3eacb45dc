"""Finding foreign keys by a column's name, and by the inclusion of its values in a table's keys."""

import re
from collections.abc import Sequence
from functools import cached_property

from rulelearn.sources.names import singulars
from rulelearn.sources.table import Column, Table
from rulelearn.values import Value

_REFERENCE = re.compile(r"(.+?)_(?:id|key|code|no|nr|number|ref|fk)")
"""The name of a column that points at something."""
_OWN_KIND = re.compile(r"(?:parent|manager|supervisor|boss|mother|father|reports_to|referred_by|reply_to)(?:_id)?")
_SAMPLE = 1000
_NEARLY_ALL = 0.9
_SPARSE = 10
"""Whole numbers that fill under a tenth of their range are not shared by chance, if there are ten of them."""


class Parent:
    """A table with a key."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._whole = table.whole or table
        self._key = table.key.name if table.key else ""
        self._nouns = [table.name, *singulars(table.name)]

    def name_match(self, table: Table, column: Column) -> tuple[int, float]:
        """How plainly the column's name points here, 0 for not at all, and the share of its values that must agree."""
        name, is_own = column.name, table is self.table
        stem = found[1] if (found := _REFERENCE.fullmatch(name)) else None
        if any(name in (f"{noun}_id", f"{noun}id", f"id_{noun}", f"{noun}_{self._key}") for noun in self._nouns):
            return 4, 0.0
        if column == table.key:
            return 0, 1.0
        if name == self._key != "id" or name in self._nouns[1:] or stem in self._nouns:
            return 3, 0.5 if stem else _NEARLY_ALL
        if stem and stem.endswith(tuple(f"_{noun}" for noun in self._nouns)):
            return 2, 0.5
        is_short_for = stem and len(stem) >= 3 and not is_own and self.table.name.startswith(stem)
        return (1, _NEARLY_ALL) if is_short_for or (is_own and _OWN_KIND.fullmatch(name)) else (0, 1.0)

    def holds(self, values: Sequence[Value], share: float) -> bool:
        """Whether any of the values, and at least this share of them, are keys."""
        sample = values[:: len(values) // _SAMPLE + 1]
        found = self._whole.keys.count_known(sample)
        return found > 0 and found >= share * len(sample)

    @cached_property
    def fewest_matches(self) -> int | None:
        """How many of its keys a column must hold for that alone to show a link. Counting numbers never do."""
        keys = self._whole.keys.values
        if not keys or isinstance(keys[0], str):
            return 2 if keys else None
        low, high = keys[0], keys[-1]
        return _SPARSE if isinstance(low, int) and isinstance(high, int) and high - low > _SPARSE * len(keys) else None


def likeliest_parent(table: Table, column: Column, parents: Sequence[Parent]) -> tuple[Table, bool] | None:
    """The one table that fits best, and whether the column's name points at it. A tie gives none."""
    parents = [each for each in parents if each.table is not table or column != table.key]
    fits: dict[int, list[Table]] = {}
    for parent in parents:
        rank, share = parent.name_match(table, column)
        if rank or (column != table.key and parent.fewest_matches):
            values = _values(table, column)
            if _fits(parent, values, rank, share) and not (parent.table is table and _repeats_key(table, column)):
                fits.setdefault(rank, []).append(parent.table)
    best = max(fits, default=0)
    return (fits[best][0], best > 0) if len(fits.get(best, ())) == 1 else None


def _fits(parent: Parent, values: Sequence[Value], rank: int, share: float) -> bool:
    if not rank:
        return len(values) >= (parent.fewest_matches or 0) and parent.holds(values, _NEARLY_ALL)
    return parent.holds(values, share) or not (share or values)


def _values(table: Table, column: Column) -> Sequence[Value]:
    whole = table.whole or table
    return whole.cells(whole.columns[column.position]).values


def _repeats_key(table: Table, column: Column) -> bool:
    whole = table.whole or table
    return whole.cells(whole.columns[column.position]).repeats(whole.keys)
