"""What `use`, `ignore` and `as_of` leave of a database for features to read."""

from collections.abc import Sequence

from rulelearn.errors import SettingError, warn
from rulelearn.features.database.dates import Cutoff, read_as_of
from rulelearn.features.database.schema import Schema
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate
from rulelearn.sources.row_numbers import numbers_the_rows
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import ANY, as_nominal
from rulelearn.tasks.selection import called
from rulelearn.tasks.targets import ColumnTarget
from rulelearn.tasks.view import AttributeView


def chosen_schema(
    knowledge: Knowledge, target: ColumnTarget, use: Sequence[str], ignore: Sequence[str], as_of: str | None
) -> Schema:
    """A table's name stands for all its columns. An ignored table is not even passed through."""
    used, ignored = (_parts(knowledge, target.table, names) for names in (use, ignore))

    def allows(table: Table, column: Column | None) -> bool:
        if column and numbers_the_rows(table, column):
            return (table, column) in used
        parts = {(table, None), (table, column)}
        return not parts & ignored and (not use or bool(parts & used))

    links = [each for each in knowledge.links if not _parts_of(each.table, each.column, each.parent) & ignored]
    schema = Schema(knowledge, target, links, None if as_of is None else read_as_of(as_of, *target), allows)
    if as_of is not None and not any(schema.clock(step.end) for path in schema.paths() for step in path):
        message = f"--as-of has nothing to hide: no table with a column of dates is linked to {target.table.name}"
        raise SettingError(message, hint="`rulelearn check` shows the links, and how each column was read")
    if isinstance(cutoff := schema.as_of, Cutoff):
        first = _first_date(schema)
        if first >= cutoff.next_day if cutoff.next_day else first > cutoff.moment:
            warn(f"--as-of {as_of} hides every linked row that has a date: the first is of {first}")
    return schema


def _first_date(schema: Schema) -> str:
    tables = {step.end for path in schema.paths() for step in path}
    dates = (as_nominal(schema.quantity(table, clock)).values for table in tables if (clock := schema.clock(table)))
    return min((str(each[0]) for each in dates if each), default="")


def warn_of_own_rules(schema: Schema, view: AttributeView) -> None:
    """A user's rule means what it says, whatever the as-of."""
    knowledge = schema.knowledge
    for predicate in dict.fromkeys(each.atom(ANY).predicate for each in view.attributes):
        claims = filter(None, map(knowledge.catalog.find, knowledge.dependencies.needed([predicate])))
        if dated := sorted(
            {each.table.name for each in claims if each.table is not schema.table and schema.clock(each.table)}
        ):
            hint = f"compare the dates in its rule, or use --ignore {predicate.name}"
            warn(f"{predicate} reads {dated[0]} by your own rule, from which --as-of hides nothing", hint=hint)


def _parts(knowledge: Knowledge, table: Table, names: Sequence[str]) -> set[tuple[Table, Column | None]]:
    predicates: list[Predicate] = [each for name in names for each in called(knowledge, table, name)]
    claims = filter(None, map(knowledge.catalog.find, predicates))
    return {(each.table, each.column) for each in claims}


def _parts_of(table: Table, column: Column, parent: Table) -> set[tuple[Table, Column | None]]:
    return {(table, None), (table, column), (parent, None)}
