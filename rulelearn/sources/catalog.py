"""Which predicates the loaded tables define, and under which names."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.errors import ProgramError
from rulelearn.language.syntax import Predicate
from rulelearn.sources.spelling import plain_number
from rulelearn.sources.table import Column, Table
from rulelearn.sources.text import Positions
from rulelearn.values import Value

NULL = "null"
"""What stands for an empty cell in a positional predicate."""


@dataclass(frozen=True)
class TablePredicate:
    table: Table
    role: Literal["row", "cell", "value", "positional"]
    column: Column | None = None
    value: Value | None = None

    @property
    def long_name(self) -> Predicate:
        if self.role == "positional":
            return Predicate(self.table.name, len(self.table.columns))
        name, arity, _ = self.short_name
        return Predicate(f"{self.table.name}_{name}" if self.column else self.table.name, arity)

    @property
    def short_name(self) -> Predicate:
        if self.column is None:
            return Predicate("row", 1) if self.role == "row" else self.long_name
        if self.role == "cell":
            return Predicate(self.column.name, 2)
        return Predicate(f"{self.column.name}_{self.value}", 1)

    def read(self, dictionary: Dictionary) -> tuple[Codes, Positions]:
        """The facts, with shape (arity, n) and perhaps repeated, and the line of each."""
        table = self.table
        if self.role == "positional":
            return self._read_positional(dictionary), table.lines
        rows = table.row_codes(dictionary)
        if self.column is None:
            return rows[None, :], table.lines
        cells = table.cells(self.column)
        if self.value is None:
            filled = slice(None) if cells.filled.all() else cells.filled
            return np.stack([rows[filled], cells.encode(dictionary)]), table.lines[filled]
        chosen = cells.equal_to(self.value)
        return rows[chosen][None, :], table.lines[chosen]

    def _read_positional(self, dictionary: Dictionary) -> Codes:
        facts = np.empty((len(self.table.columns), len(self.table)), np.int32)
        for codes, column in zip(facts, self.table.columns, strict=True):
            cells = self.table.cells(column)
            if cells.filled.all():
                codes[:] = cells.encode(dictionary)
            else:
                codes[:] = dictionary.encode(NULL)
                codes[cells.filled] = cells.encode(dictionary)
        return facts

    def __str__(self) -> str:
        part = f"column {self.column.header}" if self.column else "the rows"
        return f"{part} of {self.table.source}"


@dataclass(frozen=True, eq=False)
class Catalog:
    tables: tuple[Table, ...] = ()
    focus: Table | None = None
    """The table that a model is applied to. No other competes with it for a name."""

    def with_table(self, table: Table) -> "Catalog":
        """A table that is read again from the same source takes the place of the old one."""
        others = (each for each in self.tables if (each.name, each.source) != (table.name, table.source))
        return Catalog((*others, table))

    def predicates(self) -> list[Predicate]:
        """All long and short names, but not the unary facts, which are made on demand."""
        return list(self._listed)

    def find(self, predicate: Predicate) -> TablePredicate | None:
        """What a predicate means, if a table defines it. A name with two meanings is an error."""
        claims = self._claims(predicate)
        if len(claims) > 1:
            choices = [f"write {each.long_name} for {each}" for each in claims if self._means(each.long_name, each)]
            message = f"{predicate} is ambiguous: it could be {' or '.join(map(str, claims))}"
            raise ProgramError(message, hint="\n".join(choices) or "rename one of the files or columns")
        return claims[0] if claims else None

    def name_of(self, table: Table, column: Column | None = None) -> Predicate:
        """The predicate of a column, or of the rows: the short name wherever that means it, and no model takes it."""
        meaning = TablePredicate(table, "cell" if column else "row", column)
        is_a_models = column and column.name.startswith("predicted_") and table.column(column.name.partition("_")[2])
        return meaning.short_name if self._means(meaning.short_name, meaning) and not is_a_models else meaning.long_name

    def _means(self, predicate: Predicate, meaning: TablePredicate) -> bool:
        return self._claims(predicate) == [meaning]

    def _claims(self, predicate: Predicate) -> list[TablePredicate]:
        claims = self._listed.get(predicate) or list(dict.fromkeys(self._unary_facts(predicate)))
        return [each for each in claims if each.table is self.focus] or claims

    @cached_property
    def _listed(self) -> dict[Predicate, list[TablePredicate]]:
        listed: dict[Predicate, list[TablePredicate]] = {}
        for table in self.tables:
            for name, meaning in _names(table):
                listed.setdefault(name, []).append(meaning)
        return listed

    def _unary_facts(self, predicate: Predicate) -> Iterator[TablePredicate]:
        """Each way to read the name as `column_value`, for a value that the column has, or else a model names."""
        if predicate.arity != 1 or predicate.label:
            return
        claims = list(self._spelt_as(predicate.name))
        found = [each for each in claims if each.column and each.value in each.table.cells(each.column).values]
        yield from found or [each for each in claims if each.column and each.value in each.column.mentioned][-1:]

    def _spelt_as(self, name: str) -> Iterator[TablePredicate]:
        for cut in (place for place, character in enumerate(name) if character == "_"):
            text = name[cut + 1 :]
            for cell in self._listed.get(Predicate(name[:cut], 2), ()):
                if cell.column:
                    value = text if (number := plain_number(text)) is None else number
                    yield TablePredicate(cell.table, "value", cell.column, value)


def _names(table: Table) -> Iterator[tuple[Predicate, TablePredicate]]:
    """Within one table the positional predicate wins a clash, as it has no other name."""
    positional = TablePredicate(table, "positional")
    yield positional.long_name, positional
    if table.has_header:
        for meaning in (TablePredicate(table, "row"), *(TablePredicate(table, "cell", c) for c in table.columns)):
            names = [meaning.long_name, meaning.short_name] if table.has_short_names else [meaning.long_name]
            yield from ((name, meaning) for name in dict.fromkeys(names) if name != positional.long_name)
