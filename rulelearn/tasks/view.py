"""Any knowledge base as one table of attributes: what every propositional learner stands on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from rulelearn.core.dictionary import Codes
from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Predicate, Rule
from rulelearn.sources.row_numbers import numbers_the_rows
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import Attribute, Flag, Nominal, Numeric, RowNumbers
from rulelearn.tasks.column_roles import is_worth_naming, is_worth_testing, role_of
from rulelearn.tasks.quantities import column_quantity, word_flags
from rulelearn.tasks.rows import Rows
from rulelearn.tasks.screening import is_usable
from rulelearn.tasks.selection import attribute_predicates, called, is_linked
from rulelearn.tasks.targets import ColumnTarget, Target, table_of


@dataclass(frozen=True)
class AttributeView:
    attributes: tuple[Attribute, ...]
    size: int
    columns: frozenset[Predicate]
    """The predicates that are nothing but a column of the table, and so hold only of its rows."""
    helpers: tuple[Rule, ...] = ()
    """The rules that define generated attributes. A model gets those that it uses."""

    def __len__(self) -> int:
        return self.size

    @property
    def labels(self) -> list[str]:
        """What each attribute is called in a model's facts and in explanations. No two are alike."""
        labels = [_label(each) for each in self.attributes]
        others = {each.name for each in self.attributes if not isinstance(each, Flag)}
        pairs = zip(labels, self.attributes, strict=True)
        return [f"{label}/1" if isinstance(each, Flag) and label in others else label for label, each in pairs]

    def named(self, name: str) -> Attribute:
        return next(each for each in self.attributes if each.name == name)

    def only(self, attributes: Iterable[Attribute]) -> Self:
        return replace(self, attributes=tuple(attributes))

    def extended(self, attributes: Iterable[Attribute], helpers: Iterable[Rule]) -> Self:
        """With generated attributes, and the rules that give them the same values in the engine."""
        return replace(self, attributes=(*self.attributes, *attributes), helpers=(*self.helpers, *helpers))

    def take(self, rows: RowNumbers) -> Self:
        """The same attributes for some of the rows, such as a fold. Nothing is evaluated again."""
        return replace(self, attributes=tuple(each.take(rows) for each in self.attributes), size=len(rows))


def attribute_view(
    knowledge: Knowledge, target: Target | Table, use: Sequence[str] = (), ignore: Sequence[str] = ()
) -> AttributeView:
    """For a table or one of its columns, the rows are the table's. For a predicate they are the `individuals`."""
    table = table_of(target)
    rows = cache(lambda: rows_of(knowledge, table))  # plain columns need no keys
    attributes: list[Attribute] = []
    columns = set()
    in_database = table is not None and is_linked(knowledge, table)
    links = {each.column: each for each in knowledge.links if in_database and each.table is table}
    asked = {each for name in use for each in called(knowledge, table, name)}
    for predicate in attribute_predicates(knowledge, target, use, ignore):
        column = _plain_column(knowledge, table, predicate)
        if table is None or column is None:
            attributes.extend(rows().attributes(predicate.name, knowledge.relation(predicate)))
        elif column in links:  # its values name rows, so they are no quantities even if they are numbers
            cells = table.cells(column)
            if predicate in asked or is_worth_naming(links[column], knowledge.links):
                attributes.append(Nominal(predicate.name, cells.values, cells.codes))
                columns.add(predicate)
        elif predicate in asked or _is_offered(table, column, in_database):
            attribute = _of_column(predicate.name, table, column, in_database)
            if is_usable(table, column, attribute, target.column if isinstance(target, ColumnTarget) else None):
                attributes += [attribute, *(word_flags(attribute) if isinstance(attribute, Numeric) else ())]
                columns.add(predicate)
    return AttributeView(tuple(attributes), len(table) if table else len(rows().keys), frozenset(columns))


def column_view(knowledge: Knowledge, table: Table, columns: Iterable[Column]) -> AttributeView:
    """Just these columns, whatever they hold. They are nominal, as their values only name things."""
    named = {knowledge.catalog.name_of(table, column): table.cells(column) for column in columns}
    attributes = tuple(Nominal(predicate.name, cells.values, cells.codes) for predicate, cells in named.items())
    return AttributeView(attributes, len(table), frozenset(named))


def rows_of(knowledge: Knowledge, table: Table | None) -> Rows:
    return Rows(table.row_codes(knowledge.dictionary) if table else individuals(knowledge), knowledge.dictionary)


def individuals(knowledge: Knowledge) -> Codes:
    """The rows of a knowledge base that has no table: all that some unary fact or example speaks of, in order."""
    predicates = (each for each in knowledge.predicates() if each.arity == 1 and knowledge.is_listable(each))
    unary = [knowledge.relation(each).columns[0] for each in predicates]
    codes = np.unique(np.concatenate([np.empty(0, np.int32), *unary]))
    return codes[np.argsort(knowledge.dictionary.ranks(codes))]


def _is_offered(table: Table, column: Column, in_database: bool) -> bool:
    return not numbers_the_rows(table, column) and (not in_database or is_worth_testing(table, column))


def _plain_column(knowledge: Knowledge, table: Table | None, predicate: Predicate) -> Column | None:
    """The column of the table that the predicate is, if no clause adds to it. Its cells need no interning."""
    meaning = knowledge.catalog.find(predicate)
    if table is None or meaning is None or meaning.table is not table or meaning.column is None:
        return None
    return None if knowledge.rules(predicate) or knowledge.has_facts(predicate) else meaning.column


def _of_column(name: str, table: Table, column: Column, in_database: bool) -> Attribute:
    cells = table.cells(column)
    if cells.notation.is_ordered and not (in_database and role_of(table, column) in ("id", "code")):
        return column_quantity(name, cells)
    return Nominal(name, cells.values, cells.codes)


def _label(attribute: Attribute) -> str:
    if isinstance(attribute, Numeric) and attribute.summary:
        return f"{attribute.summary}({attribute.name})"
    return show(Atom(attribute.name, attribute.arguments)) if isinstance(attribute, Flag) else attribute.name
