"""Which columns hold the keys of which tables: by the user's word, by declaration, or else by names and values."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from rulelearn.sources.corrections import Correction
from rulelearn.sources.foreign_keys import Parent, likeliest_parent
from rulelearn.sources.table import Column, Table

Reason = Literal["directive", "declaration", "name", "values"]


@dataclass(frozen=True)
class Link:
    """The column of `table` holds keys of `parent`, which may be the same table. Not each need be there."""

    table: Table
    column: Column
    parent: Table
    found_by: Reason = field(default="directive", compare=False)

    def __str__(self) -> str:
        return f"{self.table.name}.{self.column.name} -> {self.parent.name}"


def find_links(tables: Sequence[Table], corrections: Sequence[Correction] = ()) -> list[Link]:
    """At most one link a column, in the order of tables and columns. Part of a table has the links of the whole."""
    tables = [table for table in tables if table.has_header]
    parents = [Parent(table) for table in tables if table.key]
    links = (_link(table, column, parents, corrections) for table in tables for column in table.columns)
    return [link for link in links if link]


def _link(table: Table, column: Column, parents: Sequence[Parent], corrections: Sequence[Correction]) -> Link | None:
    for correction in reversed(corrections):
        if correction.action != "key" and correction.column_of(table) == column:
            named = [each.table for each in parents if each.table.name == correction.parent]
            return Link(table, column, named[0], "directive") if named else None
    if declared := [each for each in table.references if each.position == column.position]:
        fitting = [each.table for each in parents if declared[0].reaches(each.table)]
        return Link(table, column, fitting[0], "declaration") if fitting else None
    if found := likeliest_parent(table, column, parents):
        parent, is_named = found
        return Link(table, column, parent, "name" if is_named else "values")
    return None
