"""What a feature says: a path along links, filters on the rows that it passes, and a summary of what is left."""

from typing import NamedTuple, TypeAlias

from rulelearn.sources.links import Link
from rulelearn.sources.table import Column, Table
from rulelearn.values import Value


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


class Field(NamedTuple):
    """A column of the table that step number `place` reaches."""

    place: int
    column: Column
    is_date: bool = False
    """A date counts as its age in days."""


class Filter(NamedTuple):
    """Its operators are `=`, `!=`, `<=`, `>` and `missing`."""

    field: Field
    operator: str
    value: Value = ""

    @property
    def is_bound(self) -> bool:
        return self.operator in ("<=", ">")


class Childless(NamedTuple):
    """No row refers by `link` to the one that step number `place` reaches."""

    place: int
    link: Link


class Summary(NamedTuple):
    """`exists`; the `count` of the rows at a place; or the `sum`, `mean`, `min`, `max` or sole `value` of a field."""

    function: str
    place: int = 0
    field: Field | None = None


class Feature(NamedTuple):
    path: Path
    summary: Summary
    filters: tuple[Filter | Childless, ...] = ()

    def filtered(self, *filters: Filter | Childless) -> "Feature":
        """With these filters instead, in one order however they were found."""
        return self._replace(filters=tuple(sorted(filters, key=_order)))

    def without(self, test: Filter | Childless) -> "Feature":
        return self._replace(filters=tuple(each for each in self.filters if each != test))


def place_of(test: Filter | Childless) -> int:
    return test.field.place if isinstance(test, Filter) else test.place


def _order(test: Filter | Childless) -> tuple[int, str, int, str]:
    if isinstance(test, Childless):
        return test.place, test.link.table.name, test.link.column.position, ""
    return test.field.place, "", test.field.column.position, f"{test.operator != '>'}{test.value}"
