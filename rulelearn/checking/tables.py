"""How a table was read, in words."""

from collections.abc import Callable

from rulelearn.errors import RulelearnError
from rulelearn.language.printer import show
from rulelearn.layout import aligned
from rulelearn.plurals import counted
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.cells import Cells
from rulelearn.sources.table import Column, Table

_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "blank"}
_VALUES_LISTED = 4
_VALUE_WIDTH = 24


def describe(table: Table, catalog: Catalog, refuse: Callable[[RulelearnError], None]) -> str:
    """A heading and a line for each column. It types every column, and hands each fault to `refuse`."""
    try:
        heading = _heading(table, catalog)
    except RulelearnError as error:
        refuse(error)
        return ""
    lines = [["column", "predicate", "kind", "missing", "values"]]
    for column in table.columns:
        try:
            cells = table.cells(column)
            findings = [cells.kind, f"{len(cells) - int(cells.filled.sum()):,}", _values(cells)]
        except RulelearnError as error:
            refuse(error)
            findings = ["unreadable", "", ""]
        lines.append([" ".join(column.header.split()), _predicate(table, column, catalog), *findings])
    return "\n  ".join([*heading, *aligned(lines, left=range(len(lines[0])))])


def _heading(table: Table, catalog: Catalog) -> list[str]:
    size = f"{table.source}: {counted(len(table), 'row')}"
    facts = []
    if layout := table.layout:
        facts.append(f"separator: {_SEPARATORS.get(layout.separator, layout.separator)}")
        facts.append(f"skipped lines: {layout.skipped}")
    if table.has_header:
        size += f", as {show(catalog.name_of(table))}"
        facts.append(f"key: {_key(table)}")
    return [size, ", ".join(facts)] if facts else [size]


def _key(table: Table) -> str:
    if table.key is None:
        return "the row number"
    return f"{table.key.header} ({'declared' if table.declared_key else 'by its name'})"


def _predicate(table: Table, column: Column, catalog: Catalog) -> str:
    if table.has_header:
        return show(catalog.name_of(table, column))
    return f"argument {column.position + 1} of {table.name}/{len(table.columns)}"


def _values(cells: Cells) -> str:
    values = cells.values
    if not values:
        return ""
    if cells.date_format:
        return f"{show(values[0])} to {show(values[-1])}, read as {cells.date_format}"
    if cells.kind == "numeric":
        mark = {",": ", read with a decimal comma", ".": ", read with a decimal point"}.get(cells.decimal or "", "")
        return f"{show(values[0])} to {show(values[-1])}{mark}"
    shown = [show(each) for each in values[:_VALUES_LISTED]]
    listed = ", ".join(each if len(each) <= _VALUE_WIDTH else f"{each[:_VALUE_WIDTH]}..." for each in shown)
    return listed + f" and {len(values) - len(shown):,} more" * (len(values) > len(shown))
