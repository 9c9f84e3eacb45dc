"""How a table was read, in words."""

import shlex
from collections.abc import Callable, Iterator

from rulelearn.errors import RulelearnError
from rulelearn.language.printer import show
from rulelearn.layout import aligned
from rulelearn.plurals import counted, listed_of
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.cells import Cells
from rulelearn.sources.dates import last_day
from rulelearn.sources.row_numbers import numbers_the_rows
from rulelearn.sources.table import Column, Table
from rulelearn.values import Value

_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "blank"}
_VALUES_LISTED = 4
_VALUE_WIDTH = 24


def describe(table: Table, catalog: Catalog, refuse: Callable[[RulelearnError], None]) -> str:
    """A heading, a line for each column, and the decisions. It types every column, and hands faults to `refuse`."""
    try:
        heading = _heading(table, catalog)
    except RulelearnError as error:
        refuse(error)
        return ""
    lines = [["column", "predicate", "kind", "missing", "values"]]
    decisions = []
    for column in table.columns:
        try:
            cells = table.cells(column)
            findings = [cells.kind, f"{len(cells) - int(cells.filled.sum()):,}", _values(cells)]
            decisions += [f"{' '.join(column.header.split())}: {each}" for each in _decisions(table, column)]
        except RulelearnError as error:
            refuse(error)
            findings = ["unreadable", "", ""]
        lines.append([" ".join(column.header.split()), _predicate(table, column, catalog), *findings])
    return "\n  ".join([*heading, *aligned(lines, left=range(len(lines[0]))), *decisions])


def _heading(table: Table, catalog: Catalog) -> list[str]:
    size = f"{table.source}: {counted(len(table), 'row')}"
    facts = []
    if layout := table.layout:
        facts.append(f"separator: {_SEPARATORS.get(layout.separator, layout.separator)}")
        facts.append(f"skipped lines: {layout.skipped}")
    if table.total_line:
        facts.append(f"totals passed over: line {table.total_line}")
    if table.has_header:
        size += f", as {show(catalog.name_of(table))}"
        facts.append(f"key: {_key(table)}")
    return [size, ", ".join(facts)] if facts else [size]


def _key(table: Table) -> str:
    together = ", ".join(table.columns[each].header for each in table.compound_key)
    if table.key is None:
        return f"{together} (declared; the rows are numbered)" if together else "the row number"
    if table.found_key is not None:
        return f"{table.key.header} (other tables point at it)"
    return f"{table.key.header} ({'declared' if table.declared_key else 'by its name'})"


def _predicate(table: Table, column: Column, catalog: Catalog) -> str:
    if table.has_header:
        return show(catalog.name_of(table, column))
    return f"argument {column.position + 1} of {table.name}/{len(table.columns)}"


def _values(cells: Cells) -> str:
    values = cells.values
    if not values:
        return ""
    if cells.notation.is_ordered:
        words = set(cells.words)
        values = [each for each in values if each not in words]
        return f"{show(values[0])} to {show(values[-1])}" if values else ""
    return listed_of(len(values), [_short(each) for each in values[:_VALUES_LISTED]])


def _decisions(table: Table, column: Column) -> Iterator[str]:
    """What was decided about the column beyond its kind, each with the option that overrides it."""
    cells, name = table.cells(column), shlex.quote(column.header)
    notation, keep = cells.notation, f"--nominal {name}"
    if notation.decimal:
        other, mark = (".", "comma") if notation.decimal == "," else (",", "point")
        yield f"read with a decimal {mark} (--decimal {other})"
    if notation.unit:
        yield f"in {notation.unit} ({keep})"
    if notation.date_formats:
        yield f"dates as {' and '.join(notation.date_formats)} (--date-format, or {keep})"
    if any("%y" in each for each in notation.date_formats):
        yield f"years of two digits are no later than {last_day(notation.looks_ahead)} ({keep})"
    if markers := [_short(text) for text, value in cells.respellings.items() if value is None]:
        yield f"taken as missing: {listed_of(len(markers), markers[:_VALUES_LISTED])} ({keep})"
    if notation.is_ordered and (words := list(map(_short, cells.words))):
        yield f"values of their own: {listed_of(len(words), words[:_VALUES_LISTED])} (--missing, or {keep})"
    if merged := [
        f"{_short(text)} as {_short(value)}" for text, value in cells.respellings.items() if value is not None
    ]:
        yield f"read {listed_of(len(merged), merged[:_VALUES_LISTED])} ({keep})"
    if column != table.key and numbers_the_rows(table, column):
        yield f"numbers the rows, so it is no attribute (--use {name})"


def _short(value: Value) -> str:
    shown = show(value)
    return shown if len(shown) <= _VALUE_WIDTH else f"{shown[:_VALUE_WIDTH]}..."
