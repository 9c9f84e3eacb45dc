"""A key is as it is written, so a column that points at it must be too."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from rulelearn.errors import SourceError
from rulelearn.sources.categories import normal_form
from rulelearn.sources.cells import Cells
from rulelearn.sources.compact_dates import is_compact
from rulelearn.sources.spelling import has_leading_zero, number
from rulelearn.sources.table import Column, Table

_KEYS_SEEN = 100_000
_VALUES_TRIED = 1000
_NEARLY_ALL = 0.9


def with_written_references(tables: Sequence[Table]) -> tuple[Table, ...]:
    """Each column is nominal that would otherwise lose keys such as `+44123` or `1.10`, or merge `Bob` and `bob`."""
    named = [each for each in tables if each.has_header]
    keys = [each.keys for each in named if len(named) > 1 and each.key and _would_be_respelt(each.keys)]
    tables = [_with_references(each, keys) if keys and each.has_header else each for each in tables]
    days = [each.keys for each in named if len(named) > 1 and each.key and is_compact(each.keys.some_value)]
    return tuple(_with_numbered_days(each, days) if days and each.has_header else each for each in tables)


def _with_numbered_days(table: Table, keys: Sequence[Cells]) -> Table:
    """A key such as 20240131 is a number, so what points at it is no date."""
    columns = list(table.columns)
    for column in (each for each in table.columns if each != table.key and not each.declared_kind):
        with suppress(SourceError):
            values = table.glimpse(column).values
            is_held = values and is_compact(values[0]) and any(2 * k.count_known(values) > len(values) for k in keys)
            if is_held and table.cells(column).notation.date_formats:
                columns[column.position] = replace(column, declared_kind="numeric")
    return table if tuple(columns) == table.columns else replace(table, columns=tuple(columns))


def _would_be_respelt(keys: Cells) -> bool:
    if keys.notation.is_ordered:
        return False
    values = keys.values[:: len(keys) // _KEYS_SEEN + 1]
    are_numerals = (
        isinstance(each, str) and number(each) is not None and not has_leading_zero(each) for each in values
    )
    return any(are_numerals) or len(set(map(normal_form, values))) < len(values)


def _with_references(table: Table, keys: Sequence[Cells]) -> Table:
    columns = tuple(
        replace(each, declared_kind="nominal") if _points(table, each, keys) else each for each in table.columns
    )
    return table if columns == table.columns else replace(table, columns=columns)


def _points(table: Table, column: Column, keys: Sequence[Cells]) -> bool:
    if column.declared_kind or column == table.key:
        return False
    written = table.cells(replace(column, declared_kind="nominal")).values[:_VALUES_TRIED]
    for parent in keys:
        if written and (found := parent.count_known(written)) >= _NEARLY_ALL * len(written):
            with suppress(SourceError):
                return found > parent.count_known(table.cells(column).values[:_VALUES_TRIED])
            return True
    return False
