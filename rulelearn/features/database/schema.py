"""The part of a database that features may read: its paths from the target's table, and the attributes along them."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from rulelearn.errors import ProgramError, SettingError, warn
from rulelearn.features.database.dates import Cutoff, read_as_of, time_column
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate
from rulelearn.sources.links import Link
from rulelearn.sources.row_numbers import numbers_the_rows
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import Attribute, Nominal, as_nominal
from rulelearn.tasks.column_roles import is_worth_testing, role_of
from rulelearn.tasks.entities import defined_of, entities
from rulelearn.tasks.quantities import column_quantity, word_flags
from rulelearn.tasks.row_order import row_ranks
from rulelearn.tasks.selection import barred_predicates, called
from rulelearn.tasks.targets import ColumnTarget
from rulelearn.tasks.types import Place
from rulelearn.tasks.view import rows_of

_MOST_STEPS = 4
_MOST_PATHS = 60


class Step(NamedTuple):
    link: Link
    is_down: bool
    """From a row to the many that refer to it. A step up leads to the one that it refers to."""

    @property
    def start(self) -> Table:
        return self.link.parent if self.is_down else self.link.table

    @property
    def end(self) -> Table:
        return self.link.table if self.is_down else self.link.parent


Path: TypeAlias = tuple[Step, ...]
_Part: TypeAlias = Table | tuple[Table, Column | None] | Predicate


class Schema:
    """What `use` and `ignore` leave. A table's name stands for all its attributes. None is passed if it is ignored."""

    def __init__(
        self, knowledge: Knowledge, target: ColumnTarget, use: Sequence[str], ignore: Sequence[str], as_of: str | None
    ) -> None:
        self.knowledge, self.target, self.table = knowledge, target, target.table
        self._used, self._ignored = self._named(use), self._named(ignore)
        self._is_worth_testing = cache(is_worth_testing)
        self.links = [
            link
            for link in knowledge.links
            if self._ignored.isdisjoint([link.table, link.parent, *link.cells])
            and all(self._is_readable(*each) for each in link.cells)
        ]
        self.parents, self.attributes, self.ranks = cache(Link.parent_rows), cache(self._attributes), cache(row_ranks)
        self.quantity = cache(lambda table, column: column_quantity(self.name(table, column), table.cells(column)))
        self.clock = cache(lambda table: None if as_of is None else time_column(table))
        moment = None if as_of is None else read_as_of(as_of, *target)
        self.as_of = self.quantity(self.table, moment) if isinstance(moment, Column) else moment
        if as_of is not None:
            self._check_dates(as_of)

    def name(self, table: Table, column: Column | None = None) -> str:
        return self.knowledge.catalog.name_of(table, column).name

    def paths(self) -> list[Path]:
        """The shortest first."""
        found: list[Path] = [()]
        for path in found:
            if len(path) < _MOST_STEPS and len(found) <= _MOST_PATHS:
                found.extend((*path, step) for step in self._steps_after(path))
        return [path for path in found[1:] if self._is_wanted(path[-1].end)][:_MOST_PATHS]

    def allows(self, table: Table, column: Column | None) -> bool:
        if column and (numbers_the_rows(table, column) or not self._is_worth_testing(table, column)):
            return (table, column) in self._used
        return self._is_chosen(table, (table, column))

    def _is_chosen(self, *parts: _Part) -> bool:
        return self._ignored.isdisjoint(parts) and not (self._used and self._used.isdisjoint(parts))

    def _named(self, names: Sequence[str]) -> set[_Part]:
        predicates = (each for name in names for each in called(self.knowledge, self.table, name))
        claims = {each: self.knowledge.catalog.find(each) for each in predicates}
        return {((at.table, at.column) if at.column else at.table) if at else each for each, at in claims.items()}

    def _attributes(self, table: Table) -> list[tuple[str, Attribute]]:
        """With their short names: the columns, then the user's rules. Keys only name rows, so they are left out."""
        references = {table.key, *(each.column for each in self.knowledge.links if each.table is table)}
        columns = (each for each in table.columns if each not in references and self.allows(table, each))
        found = [(column.name, each) for column in columns for each in self._of_column(table, column)]
        for predicate in self._rules(table):
            defined = rows_of(self.knowledge, table).attributes(predicate.name, self.knowledge.relation(predicate))
            found += [(each.name, each) for each in defined]
        return found

    def _of_column(self, table: Table, column: Column) -> list[Attribute]:
        if not self._is_readable(table, column):
            return []
        cells = table.cells(column)
        if role_of(table, column) in ("id", "code", "name"):
            return [Nominal(self.name(table, column), cells.values, cells.codes)]
        quantity = self.quantity(table, column)
        tells_future = self.as_of and cells.kind == "nominal"  # a word for a date says that it never came
        return [quantity] if tells_future else [quantity, *word_flags(quantity)]

    def _rules(self, table: Table) -> list[Predicate]:
        """What rules define of the table's rows, unless it depends on the target or its values name rows."""
        defined = [each for each in defined_of(self.knowledge, table) if self._is_chosen(table, each)]
        barred, types = barred_predicates(self.knowledge, self.target, defined), entities(self.knowledge, defined)
        return [each for each in defined if each not in barred and not types.get(Place(each, 1))]

    def _check_dates(self, as_of: str) -> None:
        tables = {step.end for path in self.paths() for step in path}
        if not (clocks := [self.quantity(table, clock) for table in tables if (clock := self.clock(table))]):
            message = f"--as-of has nothing to hide: no table with a column of dates is linked to {self.table.name}"
            raise SettingError(message, hint="`rulelearn check` shows the links, and how each column was read")
        if isinstance(cutoff := self.as_of, Cutoff):
            first = min((str(date) for each in clocks for date in as_nominal(each).values[:1]), default="")
            if first >= cutoff.next_day if cutoff.next_day else first > cutoff.moment:
                warn(f"--as-of {as_of} hides every linked row that has a date: the first is of {first}")

    def _steps_after(self, path: Path) -> Iterator[Step]:
        """To go down a link and up again leads nowhere. Up and down again leads to a row's siblings."""
        here = path[-1].end if path else self.table
        for step in (Step(link, is_down) for link in self.links for is_down in (True, False)):
            turns_back = bool(path) and path[-1].is_down and path[-1].link == step.link and not step.is_down
            if step.start is here and not turns_back and step not in path[:-1]:
                yield step

    def _is_wanted(self, table: Table) -> bool:
        return any(self.allows(table, column) for column in (None, *table.columns)) or bool(self._rules(table))

    def _is_readable(self, table: Table, column: Column) -> bool:
        """The target is not, in any row. Nor is a column whose predicate means more than its cells."""
        predicate = self.knowledge.catalog.name_of(table, column)
        try:
            meaning = self.knowledge.catalog.find(predicate)
        except ProgramError:
            return False
        is_plain = not (self.knowledge.rules(predicate) or self.knowledge.has_facts(predicate))
        return is_plain and meaning is not None and meaning.role == "cell" and (table, column) != self.target
