"""The part of a database that features may read: its paths from the target's table, and the attributes along them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

from rulelearn.errors import ProgramError
from rulelearn.features.database.clocks import Clock, Limit
from rulelearn.features.database.restating import names_days, restates
from rulelearn.features.database.row_rules import RowRules
from rulelearn.features.database.timeline import Timeline, is_spelling
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate
from rulelearn.sources.links import Link
from rulelearn.sources.row_numbers import numbers_the_rows
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import Attribute, Nominal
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


def paths_from(
    table: Table, links: Sequence[Link], is_barred: Callable[[Path, Step], bool] = lambda *_: False
) -> list[Path]:
    """The shortest first."""
    found: list[Path] = [()]
    for path in found:
        if len(path) < _MOST_STEPS and len(found) <= _MOST_PATHS:
            found.extend((*path, step) for step in _steps_after(path, table, links) if not is_barred(path, step))
    return found[1:]


def _steps_after(path: Path, start: Table, links: Sequence[Link]) -> Iterator[Step]:
    """To go down a link and up again leads nowhere. Up and down again leads to a row's siblings."""
    here = path[-1].end if path else start
    for step in (Step(link, is_down) for link in links for is_down in (True, False)):
        turns_back = bool(path) and path[-1].is_down and path[-1].link == step.link and not step.is_down
        if step.start is here and not turns_back and step not in path[:-1]:
            yield step


class Readable(NamedTuple):
    """An attribute of a table's rows, with its short name."""

    name: str
    attribute: Attribute
    clock: Clock | None = None
    """Only if it may become known later than its row. It is then read where `moment.limit(clock)` holds as well.
    That it is missing must not be tested, since it may yet come."""


class Schema:
    """What `use` and `ignore` leave. A table's name stands for all its attributes. None is passed if it is ignored."""

    def __init__(
        self,
        knowledge: Knowledge,
        target: ColumnTarget,
        use: Sequence[str],
        ignore: Sequence[str],
        as_of: str | None,
        outcomes: Sequence[str] = (),
    ) -> None:
        self.knowledge, self.target, self.table = knowledge, target, target.table
        self._used, self._ignored = self._named(use), self._named(ignore)
        trusted = [x for x in knowledge.catalog.tables if not self._used.isdisjoint([x, *((x, y) for y in x.columns)])]
        self.timeline = timeline = Timeline(knowledge, target, as_of, outcomes, trusted)
        self.is_left_out, self.later_clock = timeline.is_left_out, timeline.later_clock
        self.row_rules = RowRules(knowledge, timeline)
        self.has_history = bool(timeline.moment and timeline.moment.clock)
        """Whether each row has a moment of its own, and so may read the outcomes of earlier ones."""
        self.moment, self.clock, self.parents = timeline.moment, timeline.clock, timeline.parents
        self._is_worth_testing = cache(is_worth_testing)
        self._unknown = (target.column, *timeline.outcomes)
        self.links = [
            link
            for link in knowledge.links
            if self._ignored.isdisjoint([link.table, link.parent, *link.cells])
            and all(self._is_readable(*each) for each in link.cells)
            and not (link.table is self.table and any(each in link.columns for each in self._unknown))
            and not (target.is_shown_by(link.table) or target.is_shown_by(link.parent))
            and not (self.is_left_out(link.table) or self.is_left_out(link.parent))
        ]
        self.attributes, self.ranks = cache(self._attributes), cache(row_ranks)
        self.quantity = cache(lambda table, column: column_quantity(self.name(table, column), table.cells(column)))

    def name(self, table: Table, column: Column | None = None) -> str:
        return self.knowledge.catalog.name_of(table, column).name

    def paths(self) -> list[Path]:
        """The shortest first."""
        found = paths_from(self.table, self.links, self._is_outcome)
        return [path for path in found if self._is_wanted(path[-1].end)][:_MOST_PATHS]

    def limit(self, path: Path, at: int) -> Limit | None:
        """What the clock of the row at this place must pass. None if the row is known wherever the path reaches it."""
        step, clock = path[at], self.clock(path[at].end)
        if not (self.moment and clock) or self._leads_to_moment(path[: at + 1]):
            return None
        before = self.clock(step.start) if at else None
        if before and not step.is_down and before.route[:1] == (step.link,):
            return None
        is_pointed_at = not any(each.is_down for each in path[: at + 1])
        return self.moment.limit(clock, same_moment=is_pointed_at and not clock.route and step.end is not self.table)

    def is_asked_for(self, table: Table, *parts: Predicate) -> bool:
        """Whether `use` and `ignore` leave the table, or this rule about its rows."""
        columns = () if parts else table.columns
        return self._is_chosen(table, *parts) or any(self._is_chosen(table, (table, each)) for each in columns)

    def allows(self, table: Table, column: Column | None) -> bool:
        if column and (numbers_the_rows(table, column) or not self._is_worth_testing(table, column)):
            return (table, column) in self._used
        return self._is_chosen(table, (table, column)) and not self.is_left_out(table)

    def _is_chosen(self, *parts: _Part) -> bool:
        return self._ignored.isdisjoint(parts) and not (self._used and self._used.isdisjoint(parts))

    def _named(self, names: Sequence[str]) -> set[_Part]:
        predicates = (each for name in names for each in called(self.knowledge, self.table, name))
        claims = {each: self.knowledge.catalog.find(each) for each in predicates}
        return {((at.table, at.column) if at.column else at.table) if at else each for each, at in claims.items()}

    def _attributes(self, table: Table) -> list[Readable]:
        """The columns, then the user's rules. Keys only name rows, so they are left out."""
        references = {table.key, *(each.column for each in self.knowledge.links if each.table is table)}
        columns = (each for each in table.columns if each not in references and self.allows(table, each))
        found = [
            Readable(column.name, each, self.later_clock(table, column))
            for column in columns
            for each in self._of_column(table, column)
        ]
        for predicate in self._rules(table):
            defined = rows_of(self.knowledge, table).attributes(predicate.name, self.knowledge.relation(predicate))
            found += [Readable(each.name, each) for each in defined]
        return found

    def _of_column(self, table: Table, column: Column) -> list[Attribute]:
        if not self._is_readable(table, column):
            return []
        cells = table.cells(column)
        if role_of(table, column) != "date" and self._restates(table, column):
            return []
        if role_of(table, column) in ("id", "code", "name") and not numbers_the_rows(table, column):
            return [Nominal(self.name(table, column), cells.values, cells.codes)]
        quantity = self.quantity(table, column)
        tells_future = self.moment and cells.kind == "nominal"  # a word for a date says that it never came
        return [quantity] if tells_future else [quantity, *word_flags(quantity)]

    def _restates(self, table: Table, column: Column) -> bool:
        """When its row was known or, in a row that is always known, when the rows that point to it are predicted."""
        cells, clock = table.cells(column), self.clock(table)
        numbers = cells.numbers if cells.kind == "numeric" else np.where(cells.filled, cells.codes, np.nan)
        if clock:
            is_year = any(x.columns[0] == column and is_spelling(x, clock) for x in self.timeline.dates(table))
            is_day = any(names_days(column, each) for each in self.timeline.dates(table))
            return is_year or is_day or restates(numbers, clock.numbers)
        if not (self.moment and (route := self.timeline.routes.get(table))):
            return False
        for link in reversed(route):
            numbers = np.append(numbers, np.nan)[self.parents(link)]
        return restates(numbers, self.moment.numbers)

    def _rules(self, table: Table) -> list[Predicate]:
        """What rules define of the table's rows, unless it depends on the target or its values name rows."""
        defined = [each for each in defined_of(self.knowledge, table) if self._is_chosen(table, each)]
        barred, types = barred_predicates(self.knowledge, self.target, defined), entities(self.knowledge, defined)
        usable = [each for each in defined if each not in barred and not types.get(Place(each, 1))]
        return [each for each in usable if self.row_rules.is_known_with(each, table)]

    def _leads_to_moment(self, path: Path) -> bool:
        route = self.moment.clock.route if self.moment and self.moment.clock else ()
        return path == tuple(Step(link, False) for link in route[: len(path)])

    def _is_outcome(self, path: Path, step: Step) -> bool:
        """What hangs from the row that gives the moment, and has no other date, is never earlier."""
        clock, moment = self.clock(step.end), self.moment and self.moment.clock
        is_shared = clock and moment and clock.route == (step.link, *moment.route[len(path) :])
        return bool(step.is_down and is_shared and self._leads_to_moment(path) and str(clock) == str(moment))

    def _is_wanted(self, table: Table) -> bool:
        return any(self.allows(table, column) for column in (None, *table.columns)) or bool(self._rules(table))

    def _is_readable(self, table: Table, column: Column) -> bool:
        """The target and the outcomes are only as history. No column is whose predicate means more than its cells."""
        is_history = self.has_history and column in self.timeline.outcomes
        if table is self.table and column in self._unknown and not is_history:
            return False
        predicate = self.knowledge.catalog.name_of(table, column)
        try:
            meaning = self.knowledge.catalog.find(predicate)
        except ProgramError:
            return False
        is_plain = not (self.knowledge.rules(predicate) or self.knowledge.has_facts(predicate))
        is_plain = is_plain and not self.target.is_shown_by(table, column)
        return is_plain and meaning is not None and meaning.role == "cell"
