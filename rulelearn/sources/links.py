"""Which columns hold the keys of which tables: by the user's word, by declaration, or else by names and values."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from rulelearn.language.syntax import Atom, Variable
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.corrections import Correction
from rulelearn.sources.foreign_keys import Parent, likeliest_parent
from rulelearn.sources.matching import Places, matching_rows
from rulelearn.sources.table import Column, Table

Reason = Literal["directive", "declaration", "name", "values"]


@dataclass(frozen=True)
class Link:
    """The columns of `table` hold keys of `parent`, which may be the same table. Not each need be there."""

    table: Table
    columns: tuple[Column, ...]
    parent: Table
    parent_columns: tuple[Column, ...]
    found_by: Reason = field(default="directive", compare=False)

    @property
    def column(self) -> Column | None:
        """The one column, if it holds the very names of the parent's rows. Other links are joins on cells."""
        return self.columns[0] if self.parent_columns == (self.parent.key,) else None

    @property
    def name(self) -> str:
        return "_".join(each.name for each in self.columns)

    @property
    def cells(self) -> list[tuple[Table, Column]]:
        """The columns that `literals` reads."""
        theirs = [] if self.column else [(self.parent, each) for each in self.parent_columns]
        return [*((self.table, each) for each in self.columns), *theirs]

    def parent_rows(self) -> Places:
        """For each row, the number of the row that it refers to, or -1."""
        keys = [self.parent.cells(each) for each in self.parent_columns]
        return matching_rows([self.table.cells(each) for each in self.columns], keys)

    def literals(self, catalog: Catalog, row: Variable, parent_row: Variable) -> tuple[Atom, ...]:
        """What holds of a row and the row that it refers to. The shared cells' variables are named after both."""
        if self.column:
            return (Atom(catalog.name_of(self.table, self.column).name, (row, parent_row)),)
        cells = [Variable(f"{each.name} {row.name} {parent_row.name}") for each in self.parent_columns]
        sides = ((self.table, self.columns, row), (self.parent, self.parent_columns, parent_row))
        return tuple(
            Atom(catalog.name_of(table, column).name, (owner, cell))
            for table, columns, owner in sides
            for column, cell in zip(columns, cells, strict=True)
        )

    def __str__(self) -> str:
        names = ", ".join(each.name for each in self.columns)
        return f"{self.table.name}.{names if len(self.columns) == 1 else f'({names})'} -> {self.parent.name}"


def find_links(tables: Sequence[Table], corrections: Sequence[Correction] = ()) -> list[Link]:
    """At most one link a column, in the order of tables and columns. Part of a table has the links of the whole."""
    tables = [table for table in tables if table.has_header]
    parents = [Parent(table) for table in tables if table.key]
    links = (_link(table, column, parents, corrections) for table in tables for column in table.columns)
    return [link for link in links if link]


def _to_key(table: Table, column: Column, parent: Table, found_by: Reason) -> Link:
    assert parent.key
    return Link(table, (column,), parent, (parent.key,), found_by)


def _link(table: Table, column: Column, parents: Sequence[Parent], corrections: Sequence[Correction]) -> Link | None:
    for correction in reversed(corrections):
        if correction.action != "key" and correction.column_of(table) == column:
            named = [each.table for each in parents if each.table.name == correction.parent]
            return _to_key(table, column, named[0], "directive") if named else None
    if declared := [each for each in table.references if each.position == column.position]:
        fitting = [each.table for each in parents if declared[0].reaches(each.table)]
        return _to_key(table, column, fitting[0], "declaration") if fitting else None
    if found := likeliest_parent(table, column, parents):
        parent, is_named = found
        return _to_key(table, column, parent, "name" if is_named else "values")
    return None
