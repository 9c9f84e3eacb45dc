"""Which columns hold the keys of which tables: by the user's word, by declaration, or else by names and values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from rulelearn.language.syntax import Atom, Variable
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.compound_keys import CompoundKeys, columns_named
from rulelearn.sources.corrections import Correction
from rulelearn.sources.foreign_keys import Parent, likeliest_parent, parents_among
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

    def coverage(self) -> tuple[int, int, int]:
        """How many parents there are, how many are pointed at, and by how many rows. A sample would distort these."""
        table, parent = self.table.entire, self.parent.entire
        pointed_at, _ = parent.count_matches(self.parent_columns, table, self.columns)
        return len(parent), pointed_at, table.count_matches(self.columns, parent, self.parent_columns)[0]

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
    """In the order of tables and columns, and then those of several. Part of a table has the links of the whole."""
    tables = [table for table in tables if table.has_header]
    stated = {table: _stated(table, tables, corrections) for table in tables}
    links = [link for table in tables for link in stated[table].values() if link]
    if open_to_evidence := [each for each in tables if not each.states_all_links]:
        parents = parents_among(tables)
        for table in open_to_evidence:
            unstated = (each for each in table.columns if frozenset([each]) not in stated[table])
            links += filter(None, (_found(table, each, parents, tables) for each in unstated))
        compound = _compound(open_to_evidence, links)
        links += [each for each in compound if frozenset(each.columns) not in stated[each.table]]
    return sorted(links, key=lambda link: (tables.index(link.table), len(link.columns), link.columns[0].position))


def stated_columns(table: Table, corrections: Sequence[Correction]) -> list[Column]:
    """Those of which a directive or the database says whether they are links by themselves."""
    return [column for columns in _stated(table, (), corrections) if len(columns) == 1 for column in columns]


def _stated(
    table: Table, tables: Sequence[Table], corrections: Sequence[Correction]
) -> dict[frozenset[Column], Link | None]:
    stated: dict[frozenset[Column], Link | None] = {}
    for reference in reversed(table.references):
        columns = tuple(table.columns[each] for each in reference.positions)
        ends = ((parent, key) for parent in tables if (key := reference.key_in(parent)))
        stated[frozenset(columns)] = next((Link(table, columns, *each, "declaration") for each in ends), None)
    for correction in corrections:
        if correction.action in ("link", "unlink") and (columns := correction.columns_of(table)):
            named = (each for each in tables if each.name == correction.parent)
            ends = ((parent, key) for parent in named if (key := correction.pointed_at(parent)))
            stated[frozenset(columns)] = next((Link(table, columns, *each, "directive") for each in ends), None)
    return stated


def _found(table: Table, column: Column, parents: Sequence[Parent], tables: Sequence[Table]) -> Link | None:
    if not (found := likeliest_parent(table, column, parents)):
        return None
    key, is_named = found
    parent = next(each for each in tables if (each.name, each.source) == (key.table.name, key.table.source))
    return Link(table, (column,), parent, (key.column,), "name" if is_named else "values")


def _compound(tables: Sequence[Table], links: Sequence[Link]) -> Iterator[Link]:
    """Between tables that no link joins yet."""
    parts = {table.whole or table: table for table in tables}
    linked = {(link.table.whole or link.table, link.column.name) for link in links if link.column}
    joined = {(link.table, link.parent) for link in links}
    for whole, whole_parent, names in CompoundKeys(list(parts), linked).links():
        table, parent = parts[whole], parts[whole_parent]
        if joined.isdisjoint([(table, parent), (parent, table)]):
            yield Link(table, columns_named(table, names), parent, columns_named(parent, names), "name")
