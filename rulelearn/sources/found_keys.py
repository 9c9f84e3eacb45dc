"""A table with no key by name or declaration takes as its key the column that other tables point at."""

from collections import Counter
from collections.abc import Sequence

from rulelearn.sources.corrections import Correction
from rulelearn.sources.foreign_keys import Parent, likeliest_parent, parents_among
from rulelearn.sources.links import stated_columns
from rulelearn.sources.table import Table
from rulelearn.sources.written_keys import with_written_references

_VALUES_TRIED = 1000


def as_database(tables: Sequence[Table], corrections: Sequence[Correction]) -> tuple[Table, ...]:
    """The tables as each is read in the light of the others."""
    return with_written_references(_with_found_keys(tables, corrections))


def _with_found_keys(tables: Sequence[Table], corrections: Sequence[Correction]) -> Sequence[Table]:
    named = [each for each in tables if each.has_header]
    if len(named) < 2 or all(each.key or each.taken is not None for each in named):
        return tables
    parents = parents_among(named)
    if all(each.table.found_key is None for each in parents):
        return tables
    uses: Counter[Parent] = Counter()
    for table in named:
        stated = stated_columns(table, corrections)
        for column in (each for each in table.columns if each not in stated):
            if found := likeliest_parent(table, column, parents):
                uses[found[0]] += 1
    for correction in (each for each in corrections if each.parent and len(each.columns) == 1):
        for table in (each for each in named if correction.columns_of(each)):
            meant = (each for each in parents if each.table.name == correction.parent)
            uses.update(_meant(table, correction, list(meant)))
    keyed = {
        (each.table.name, each.table.source): each.table
        for each in sorted(uses, key=lambda each: (uses[each], each.claim))
        if each.table.found_key is not None
    }
    return [keyed.get((each.name, each.source), each) for each in tables]


def _meant(table: Table, link: Correction, parents: Sequence[Parent]) -> list[Parent]:
    """The column of the table that a directive names which has most of the values."""
    values = table.glimpse(link.columns_of(table)[0]).values[:_VALUES_TRIED]
    best = max(parents, key=lambda each: each.cells.count_known(values), default=None)
    return [best] if best and best.holds(values, 0) else []
