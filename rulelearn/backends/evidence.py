"""The rows by which the rules of time are settled where a database is too large to bring whole. No seed changes them.

Shares are judged on an even spread of each table. What one row can decide, such as a missing date, has a witness.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations

from sqlglot import exp

from rulelearn.backends.drawing import KEY, Drawing, keys_of, share
from rulelearn.features.database.schema import Step
from rulelearn.sources.links import Link
from rulelearn.sources.table import Column, Table
from rulelearn.sql.operands import Kind, Sql, fill, labelled
from rulelearn.sql.tables import aliased, cell, field, row, title
from rulelearn.tasks.targets import ColumnTarget

SPREAD = 20_000


def take_evidence(drawing: Drawing, table: Table, goal: ColumnTarget, links: Sequence[Link]) -> None:
    if len(table) <= SPREAD:
        drawing.take_whole(table)
    else:
        drawing.follow(table, share(keys_of(table), [], [], SPREAD, len(table), seed=0), ())
        drawing.follow(table, _first_rows(table, list(_oddities(table, goal))), ())
    if table is goal.table and not drawing.has_whole(table):
        is_labelled = _is_empty(table, goal.column).not_()
        for link in (each for each in links if each.table is table):
            dates = [_is_empty(link.parent, each).not_() for each in _date_columns(link.parent)]
            dated = drawing.keep(keys_of(link.parent).where(*dates))
            children = drawing.keep(drawing.after(Step(link, is_down=True), [dated]))
            others = keys_of(table).where(is_labelled).except_(exp.select("*").from_(aliased(children, "c")))
            drawing.follow(
                table, exp.select(labelled(exp.Min(this=field("o", KEY)), KEY)).from_(aliased(others, "o")), ()
            )


def _oddities(table: Table, goal: ColumnTarget) -> Iterator[Sql]:
    """A cell that is empty, a date that is filled, and a date that follows another of its row."""
    counts = _is_empty(table, goal.column).not_() if table is goal.table else exp.true()
    yield from (exp.and_(counts, _is_empty(table, each)) for each in table.columns)
    dates = [cell(table, each, "t") for each in _date_columns(table)]
    yield from (each.sql.is_(exp.null()).not_() for each in dates)
    for one, other in permutations((each for each in dates if each.kind is Kind.DATE), 2):
        yield fill(":one > :other", one=one.sql, other=other.sql)


def _first_rows(table: Table, conditions: Sequence[Sql]) -> exp.Select:
    """The least key for which each condition holds."""
    key = row(table, "t").sql
    firsts = [fill("MIN(CASE WHEN :test THEN :key END)", test=each, key=key) for each in conditions]
    names = [f"first{place}" for place in range(len(firsts))]
    found = exp.select(*map(labelled, firsts, names)).from_(aliased(title(table), "t"))
    return keys_of(table).join(aliased(found, "f"), join_type="cross").where(key.isin(*(field("f", x) for x in names)))


def _date_columns(table: Table) -> list[Column]:
    return [each for each in table.columns if table.cells(each).notation.date_formats]


def _is_empty(table: Table, column: Column) -> Sql:
    return cell(table, column, "t").sql.is_(exp.null())
