"""The attributes of a computed model: from a learner's view to the model's header, and from there to a predictor."""

from collections.abc import Mapping

import numpy as np

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.core.relation import Relation
from rulelearn.errors import warn
from rulelearn.language.printer import show
from rulelearn.language.syntax import Predicate
from rulelearn.models.reading import Input, Reading
from rulelearn.sources.catalog import TablePredicate
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import Attribute, Flag, Nominal, Numeric
from rulelearn.tasks.quantities import column_quantity
from rulelearn.tasks.rows import Rows
from rulelearn.tasks.view import AttributeView


def reading_of(view: AttributeView, rows: Predicate) -> Reading:
    return Reading(rows, tuple(map(_input, view.attributes)))


def needed(reading: Reading, tabled: Mapping[Predicate, TablePredicate]) -> list[Predicate]:
    """The relations that `hand_over` must be given: all but the columns that it takes straight from the table."""
    table = _table(reading, tabled)
    others = (each.predicate for each in reading.inputs if not _column(each, table, tabled))
    return list(dict.fromkeys(others if table else [reading.rows, *others]))


def hand_over(
    reading: Reading,
    tabled: Mapping[Predicate, TablePredicate],
    relations: Mapping[Predicate, Relation],
    dictionary: Dictionary,
) -> tuple[Codes, AttributeView]:
    """The keys of the rows and their attributes. Rows that come from no table are sorted."""
    table = _table(reading, tabled)
    keys = table.row_codes(dictionary) if table else relations[reading.rows].columns[0]
    rows = Rows(keys if table else keys[np.argsort(dictionary.ranks(keys))], dictionary)
    attributes = (
        _of_column(each, table, column, reading)
        if table and (column := _column(each, table, tabled))
        else _of_relation(each, rows, relations[each.predicate])
        for each in reading.inputs
    )
    return rows.keys, AttributeView(tuple(attributes), len(keys), frozenset())


def empty_view(reading: Reading) -> AttributeView:
    return hand_over(reading, {}, {each: Relation.empty(each.arity) for each in reading.predicates}, Dictionary())[1]


def _input(attribute: Attribute) -> Input:
    if isinstance(attribute, Flag):
        return Input("flag", attribute.name, attribute.arguments)
    if isinstance(attribute, Nominal):
        return Input("nominal", attribute.name)
    return Input(attribute.summary or "numeric", attribute.name, origin=attribute.origin)


def _table(reading: Reading, tabled: Mapping[Predicate, TablePredicate]) -> Table | None:
    meaning = tabled.get(reading.rows)
    return meaning.table if meaning and meaning.role == "row" else None


def _column(wanted: Input, table: Table | None, tabled: Mapping[Predicate, TablePredicate]) -> Column | None:
    meaning = tabled.get(wanted.predicate)
    return meaning.column if meaning and meaning.table is table and wanted.kind in ("nominal", "numeric") else None


def _of_column(wanted: Input, table: Table, column: Column, reading: Reading) -> Attribute:
    cells = table.cells(column)
    if wanted.kind == "nominal":
        return Nominal(wanted.name, cells.values, cells.codes)
    attribute = column_quantity(wanted.name, cells, wanted.origin)
    _warn_of_new_words(attribute, reading, table, column)
    return attribute


def _warn_of_new_words(attribute: Numeric, reading: Reading, table: Table, column: Column) -> None:
    if not attribute.words:
        return
    for place, word in enumerate(attribute.words.values):
        if Input("flag", attribute.name, (word,)) not in reading.inputs:
            kind = "dates" if isinstance(attribute.origin, str) else "numbers"
            origin = table.origin(int((attribute.words.codes == place).argmax()))
            message = f"the model takes {kind} in {column.header}, so {show(word)} is left out"
            warn(message, origin, "if it marks an empty cell, declare it with --missing")
            return


def _of_relation(wanted: Input, rows: Rows, relation: Relation) -> Attribute:
    if wanted.kind == "flag":
        return rows.flag(wanted.name, relation, *wanted.arguments)
    if wanted.kind == "nominal":
        return rows.nominal(wanted.name, relation)
    return rows.numeric(wanted.name, relation, "" if wanted.kind == "numeric" else wanted.kind, wanted.origin)
