"""Any knowledge base as one table of attributes: what every propositional learner stands on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from rulelearn.core.bitset import pack
from rulelearn.core.dictionary import Codes
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import MISSING, Attribute, Flag, Nominal, Numeric, RowNumbers
from rulelearn.tasks.screening import is_usable
from rulelearn.tasks.selection import attribute_predicates
from rulelearn.tasks.targets import ColumnTarget, Target
from rulelearn.values import Value, sort_key

_MOST_FLAGS = 256


@dataclass(frozen=True)
class AttributeView:
    attributes: tuple[Attribute, ...]
    size: int
    columns: frozenset[Predicate]
    """The predicates that are nothing but a column of the table, and so hold only of its rows."""

    def __len__(self) -> int:
        return self.size

    def take(self, rows: RowNumbers) -> Self:
        """The same attributes for some of the rows, such as a fold. Nothing is evaluated again."""
        return replace(self, attributes=tuple(each.take(rows) for each in self.attributes), size=len(rows))


def attribute_view(
    knowledge: Knowledge, target: Target, use: Sequence[str] = (), ignore: Sequence[str] = ()
) -> AttributeView:
    """For a column, the rows are its table's. For a predicate they are the `individuals`."""
    table = target.table if isinstance(target, ColumnTarget) else None
    rows = _Rows(knowledge, table)
    attributes: list[Attribute] = []
    columns = set()
    for predicate in attribute_predicates(knowledge, target, use, ignore):
        column = _plain_column(knowledge, table, predicate)
        if column is None or not isinstance(target, ColumnTarget):
            attributes.extend(rows.attributes(predicate))
        elif is_usable(target.table, column, target.column):
            name, cells = predicate.name, target.table.cells(column)
            attributes.append(
                Numeric(name, cells.numbers) if cells.kind == "numeric" else Nominal(name, cells.values, cells.codes)
            )
            columns.add(predicate)
    return AttributeView(tuple(attributes), len(table) if table else len(rows.codes), frozenset(columns))


def individuals(knowledge: Knowledge) -> Codes:
    """The rows of a knowledge base that has no table: all that some unary fact or example speaks of, in order."""
    unary = [knowledge.relation(each).columns[0] for each in knowledge.predicates() if each.arity == 1]
    codes = np.unique(np.concatenate([np.empty(0, np.int32), *unary]))
    return codes[np.argsort(knowledge.dictionary.ranks(codes))]


def _plain_column(knowledge: Knowledge, table: Table | None, predicate: Predicate) -> Column | None:
    """The column of the table that the predicate is, if no clause adds to it. Its cells need no interning."""
    meaning = knowledge.catalog.find(predicate)
    if table is None or meaning is None or meaning.table is not table or meaning.column is None:
        return None
    return None if knowledge.rules(predicate) or knowledge.has_facts(predicate) else meaning.column


class _Rows:
    """Turns relations whose first argument is a row into attributes."""

    def __init__(self, knowledge: Knowledge, table: Table | None) -> None:
        self._knowledge, self._table = knowledge, table

    @cached_property
    def codes(self) -> Codes:
        return self._table.row_codes(self._knowledge.dictionary) if self._table else individuals(self._knowledge)

    @cached_property
    def _order(self) -> RowNumbers:
        return np.argsort(self.codes)

    def attributes(self, predicate: Predicate) -> Iterator[Attribute]:
        facts = self._knowledge.relation(predicate).columns
        facts = facts[:, np.isin(facts[0], self.codes)]
        rows = self._order[np.searchsorted(self.codes, facts[0], sorter=self._order)]
        if not len(rows):
            return
        if predicate.arity == 1:
            yield self._flag(predicate.name, rows)
        elif np.isnan(self._knowledge.dictionary.numbers(facts[1])).any():
            yield from self._symbols(predicate.name, rows, facts[1])
        else:
            yield from self._numbers(predicate.name, rows, facts[1])

    def _flag(self, name: str, rows: RowNumbers, *arguments: Value) -> Flag:
        truths = np.zeros(len(self.codes), bool)
        truths[rows] = True
        return Flag(name, pack(truths), len(truths), arguments)

    def _numbers(self, name: str, rows: RowNumbers, codes: Codes) -> Iterator[Numeric]:
        """Of many numbers, the least and the greatest say whether any, or all, pass a threshold."""
        summaries = {"min": np.fmin, "max": np.fmax} if _has_repeats(rows) else {"": np.fmax}
        for summary, extreme in summaries.items():
            numbers = np.full(len(self.codes), np.nan)
            extreme.at(numbers, rows, self._knowledge.dictionary.numbers(codes))
            yield Numeric(name, numbers, summary)

    def _symbols(self, name: str, rows: RowNumbers, codes: Codes) -> Iterator[Nominal | Flag]:
        """One nominal attribute or, if a row has many values, a flag for each of the commonest."""
        distinct, places = np.unique(codes, return_inverse=True)
        values = self._knowledge.dictionary.decode_all(distinct)
        order = sorted(range(len(values)), key=lambda place: sort_key(values[place]))
        values, places = [values[place] for place in order], np.argsort(order)[places]
        if _has_repeats(rows):
            for place in np.sort(np.argsort(-np.bincount(places), kind="stable")[:_MOST_FLAGS]):
                yield self._flag(name, rows[places == place], values[place])
        else:
            cells = np.full(len(self.codes), MISSING, np.int32)
            cells[rows] = places
            yield Nominal(name, values, cells)


def _has_repeats(rows: RowNumbers) -> bool:
    return bool(np.bincount(rows).max() > 1)
