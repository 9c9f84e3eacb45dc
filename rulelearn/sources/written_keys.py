"""A key is as it is written, so a column that points at it must be too."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from rulelearn.errors import SourceError
from rulelearn.sources.categories import normal_form
from rulelearn.sources.cells import Cells
from rulelearn.sources.spelling import has_leading_zero, number
from rulelearn.sources.table import Column, Table

_KEYS_SEEN = 100_000
_VALUES_TRIED = 1000
_NEARLY_ALL = 0.9


def with_written_references(tables: Sequence[Table]) -> tuple[Table, ...]:
    """Each column is nominal that would otherwise lose keys such as `+44123` or `1.10`, or merge `Bob` and `bob`."""
    named = [each for each in tables if each.has_header]
    keys = [each.keys for each in named if len(named) > 1 and each.key and _would_be_respelt(each.keys)]
    return tuple(_with_references(each, keys) if keys and each.has_header else each for each in tables)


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
