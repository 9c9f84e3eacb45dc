"""What a user means by a target: a column of a table, or a predicate."""

from contextlib import suppress
from typing import NamedTuple

from rulelearn.errors import ProgramError, TaskError, did_you_mean
from rulelearn.knowledge import Knowledge
from rulelearn.language.parser import parse_predicate
from rulelearn.language.syntax import Predicate
from rulelearn.sources.catalog import TablePredicate
from rulelearn.sources.table import Column, Table

_MOST_LISTED = 12


class ColumnTarget(NamedTuple):
    table: Table
    column: Column

    @property
    def defines(self) -> Predicate:
        """The predicate that a model of the column defines."""
        return Predicate(f"predicted_{self.column.name}", 2)

    def is_shown_by(self, table: Table, column: Column | None = None) -> bool:
        """Whether the table is a view that reads the target, or the column is what the target's view shows."""
        if column and column.name == self.column.name and (table.source, column.header) in self.table.derived_from:
            return True
        return (self.table.source, self.column.header) in table.derived_from

    def __str__(self) -> str:
        return f"{self.table.name}.{self.column.name}"


Target = ColumnTarget | Predicate


def table_of(target: Target | Table) -> Table | None:
    """The table whose rows are learned from. It stands for itself where there is no target."""
    return target.table if isinstance(target, ColumnTarget) else target if isinstance(target, Table) else None


def only_table(knowledge: Knowledge, need: str) -> Table:
    """The table that is meant where no target names one. `need` opens the message if there are more or none."""
    tables = [table for table in knowledge.catalog.tables if table.has_header]
    if len(tables) != 1:
        raise TaskError(f"{need} one table, and {len(tables)} are loaded")
    return tables[0]


def resolve_target(knowledge: Knowledge, name: str | None) -> Target:
    """Takes a column's header or name, `table.column`, `predicate/N`, a predicate's name alone, or nothing."""
    if name is None:
        return _named_by_examples(knowledge)
    if not isinstance(name, str):
        raise TaskError(f"a target is the name of a column or a predicate, not {name!r}")
    columns = [ColumnTarget(table, column) for table in knowledge.catalog.tables if (column := table.column(name))]
    found = [each for each in columns if not each.table.derived_from] or columns or _predicates_called(knowledge, name)
    if len(found) > 1:
        raise TaskError(f"the target {name} is ambiguous", hint=f"write {' or '.join(map(str, found))}")
    if not found:
        raise TaskError(f"there is no column or predicate {name} to learn", hint=_suggestion(knowledge, name))
    return found[0]


def statements_of(knowledge: Knowledge, target: Predicate) -> list[Predicate]:
    """The target, its examples and, if a table states it, the other predicates that read the same cells."""
    found = [target._replace(label=label) for label in ("", "pos", "neg")]
    if (own := knowledge.catalog.find(target)) is None:
        return found
    for predicate in {*knowledge.predicates(), *knowledge.dependencies.needed(knowledge.predicates())}:
        with suppress(ProgramError):  # an ambiguous name cannot be read at all
            claim = knowledge.catalog.find(predicate)
            if claim and _share_cells(claim, own):
                found.append(predicate)
    return sorted(set(found))


def _share_cells(one: TablePredicate, other: TablePredicate) -> bool:
    return one.table is other.table and ("positional" in (one.role, other.role) or one.column == other.column)


def _named_by_examples(knowledge: Knowledge) -> Predicate:
    named = sorted(each._replace(label="") for each in knowledge.predicates() if each.label == "pos")
    if len(named) > 1:
        raise TaskError(f"there are examples of {' and '.join(map(str, named))}", hint="choose one as the target")
    if not named:
        message = "no target is given, and there are no pos(...) examples to name one"
        raise TaskError(message, hint=_choices(_known_targets(knowledge)))
    return named[0]


def _predicates_called(knowledge: Knowledge, name: str) -> list[Target]:
    """A predicate that stands for a column is that column."""
    known = sorted({each._replace(label="") for each in knowledge.predicates()})
    if exact := parse_predicate(name):
        called = [exact] if exact in known or knowledge.defines(exact) else []
    else:
        called = [each for each in known if each.name == name]
    return [_as_column(knowledge, each) or each for each in called]


def _as_column(knowledge: Knowledge, predicate: Predicate) -> ColumnTarget | None:
    meaning = knowledge.catalog.find(predicate)
    return (
        ColumnTarget(meaning.table, meaning.column) if meaning and meaning.role == "cell" and meaning.column else None
    )


def _suggestion(knowledge: Knowledge, name: str) -> str:
    known = _known_targets(knowledge)
    tables = [table for table in knowledge.catalog.tables if table.has_header]
    qualified = [str(ColumnTarget(table, column)) for table in tables for column in table.columns]
    return did_you_mean(name, [*known, *qualified]) or _choices(known)


def _known_targets(knowledge: Knowledge) -> list[str]:
    tables = knowledge.catalog.tables
    of_tables = set(knowledge.catalog.predicates())
    relations = {each._replace(label="") for each in knowledge.predicates() if each not in of_tables}
    relations.update(Predicate(table.name, len(table.columns)) for table in tables if not table.has_header)
    columns = [column.header for table in tables if table.has_header for column in table.columns]
    return list(dict.fromkeys([*columns, *map(str, sorted(relations))]))


def _choices(known: list[str]) -> str:
    if not known:
        return "nothing is loaded"
    return f"the target could be {', '.join(known[:_MOST_LISTED])}{', ...' if len(known) > _MOST_LISTED else ''}"
