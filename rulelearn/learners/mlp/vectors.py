"""A vector target: more columns to predict, which therefore are no inputs."""

from collections.abc import Sequence

import numpy as np

from rulelearn.errors import Origin, SettingError, TaskError, did_you_mean
from rulelearn.language.syntax import Predicate
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import Nominal, Numeric
from rulelearn.tasks.regression import numbers_to_predict
from rulelearn.tasks.tabular import RowSource
from rulelearn.tasks.view import AttributeView


def with_columns(
    view: AttributeView, target: Nominal | Numeric, source: RowSource, names: Sequence[str]
) -> tuple[AttributeView, list[Nominal | Numeric]]:
    """The attributes that do not reveal the named columns, and all the targets, for the rows that have them all."""
    table = source.table
    if table is None:
        raise SettingError("also names columns of a table, and the target is a predicate")
    columns = [each for each in dict.fromkeys(_column(table, name) for name in names) if each.name != target.name]
    targets, filled = [target], np.ones(len(view), np.bool_)
    for column in columns:
        cells = table.cells(column)
        filled &= cells.filled[source.places]
        if isinstance(target, Numeric):
            filled &= numbers_to_predict(table, column)[source.places]
            targets.append(Numeric(column.name, cells.numbers[source.places]))
        else:
            targets.append(Nominal(column.name, cells.values, cells.codes[source.places]))
    if not filled.any():
        raise TaskError("no row has a value in all the columns to predict", Origin(table.source))
    rows = np.flatnonzero(filled)
    return _without(view, source, columns).take(rows), [each.take(rows) for each in targets]


def _column(table: Table, name: str) -> Column:
    if (column := table.column(name)) is None:
        hint = did_you_mean(name, [each.header for each in table.columns])
        raise SettingError(f"there is no column {name} for the setting also", Origin(table.source), hint)
    if column == table.key:
        raise TaskError(f"{column.header} is the key: it names the rows, and cannot be learned", Origin(table.source))
    return column


def _without(view: AttributeView, source: RowSource, columns: Sequence[Column]) -> AttributeView:
    """Drops the columns, under any of their names, and all that rules derive from them."""
    knowledge = source.knowledge
    predicates = [each.atom("").predicate for each in view.attributes]
    revealing = [Predicate(f"predicted_{each.name}", 2) for each in columns]
    for each in {*predicates, *knowledge.dependencies.needed(predicates)}:
        if (claim := knowledge.catalog.find(each)) and claim.table is source.table and claim.column in columns:
            revealing.append(each)
    barred = {*revealing, *knowledge.dependencies.dependents(revealing)}
    return view.only(each for each, its in zip(view.attributes, predicates, strict=True) if its not in barred)
