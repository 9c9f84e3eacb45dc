"""What a feature says: a chain of joins from the example, filters on what it passes, and an aggregate of the rest."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import unpack
from rulelearn.language.renaming import substituted_atom
from rulelearn.language.syntax import Atom, Comparison, Expression, Literal, Negation, Term, Variable
from rulelearn.tasks.attributes import ANY, Attribute, Flag, Floats, Nominal, Numeric, RowNumbers
from rulelearn.values import Value

VALUE = Variable("value of the field")


class Place(NamedTuple):
    """The things that one join reaches."""

    noun: str
    plural: str
    variable: Variable
    literals: tuple[Literal, ...]
    is_many: bool
    existence: tuple[Atom, ...] = ()
    """Needed where a reference may dangle, unless another atom reads the thing."""


@dataclass(frozen=True, eq=False)
class Field:
    """An attribute of the things at a place: a column, or any other predicate.

    A number that is computed, such as an age, is a subclass with its own `literals`, `number`, `numbers` and `axis`.
    """

    place: int
    name: str
    attribute: Attribute
    template: Atom
    """The atom that reads it, with VALUE for the value."""
    barred: tuple[str, ...] = ()
    """The operators and aggregate functions that must not be applied to it."""
    wording: ClassVar[dict[str, str]] = {"value": "{}"}
    """Where a helper's name says a function or an operator in other words."""
    is_outcome: ClassVar[bool] = False

    def atom(self, value: Term) -> Atom:
        return substituted_atom(self.template, {VALUE.name: value})

    @property
    def extreme(self) -> str:
        """`min` or `max`, if a thing may have several numbers and this is the one that the field holds."""
        return self.attribute.summary if isinstance(self.attribute, Numeric) else ""

    @property
    def cell(self) -> Variable:
        return Variable(f"{self.name} {self.place} {self.attribute.name} {self.extreme}")

    @property
    def number(self) -> Variable:
        return self.cell

    @property
    def literals(self) -> list[Literal]:
        """Those that bind `number`, and never to a stray word."""
        attribute, atom = self.attribute, self.atom(self.cell)
        assert isinstance(attribute, Numeric)
        if atom.terms[1:] == (self.cell,) and not self.extreme:
            return [atom, *attribute.guards(atom)]
        words = attribute.words.values if attribute.words else ()
        return [atom, *(Comparison(self.cell, "!=", word) for word in words)]

    def numbers(self, things: RowNumbers, examples: RowNumbers) -> Floats:
        """For each thing, as its example sees it, a position on the axis."""
        assert isinstance(self.attribute, Numeric)
        return self.attribute.order[things]

    def axis(self, numbers: Floats) -> Numeric:
        """What its thresholds are drawn on."""
        assert isinstance(self.attribute, Numeric)
        return self.attribute

    def passes(self, operator: str, value: Value = "") -> NDArray[np.bool_]:
        """For each thing, of a test that is no bound."""
        attribute = self.attribute
        if isinstance(attribute, Flag):
            return attribute.truths if operator == "=" else ~attribute.truths
        size = len(attribute.codes if isinstance(attribute, Nominal) else attribute.numbers)
        return unpack(attribute.select(operator, value), size)


class Outcome(Field):
    """A column of the examples' own table that the user has named as their history."""

    is_outcome = True


class Clock(NamedTuple):
    """When a binding became known, as its places' literals bind it, and the moment from which windows count back."""

    day: Variable
    now: Expression


@dataclass(frozen=True, eq=False)
class Chain:
    head: tuple[Variable, ...]
    domain: tuple[Literal, ...]
    """Holds of all that could be an example, and binds what the joins need of one."""
    places: tuple[Place, ...]
    fields: tuple[Field, ...]
    clock: Clock | None = None
    is_growing: bool = False
    """Whether later examples see more of the same things, so that the whole past mostly tells the time."""
    is_own: bool = False
    """Whether the things are earlier examples, most of which a table of new examples will lack."""

    @cached_property
    def shared(self) -> int:
        """How many places lead up to a parent, such as a flight's airport, whose things all its examples share."""
        return next((at for at, place in enumerate(self.places) if place.is_many), 0)

    @cached_property
    def positions(self) -> dict[Field, int]:
        return {field: position for position, field in enumerate(self.fields)}


class Filter(NamedTuple):
    """Its operators are `=`, `!=`, `<=`, `>` and `missing`. A flag is `=` where it holds."""

    field: Field
    operator: str
    value: Value = ""

    @property
    def is_bound(self) -> bool:
        return self.operator in ("<=", ">")

    @property
    def literals(self) -> list[Literal]:
        if self.is_bound:
            return [*self.field.literals, Comparison(self.field.number, self.operator, self.value)]
        atom = self.field.atom(ANY if self.operator == "missing" else self.value)
        return [atom if self.operator == "=" else Negation(atom)]


class Aggregation(NamedTuple):
    """Of the things at a place: `exists`, their `count`, the `share` that pass the filters, or the days `since` one.

    Of a field: its `sum`, `mean`, `min`, `max` or sole `value`, or the `ratio` of its sum to that of `per`.
    """

    function: str
    place: int
    field: Field | None = None
    per: Field | None = None


class Window(NamedTuple):
    """The last so many `days` or `rows`. Rows of one moment count as one. The latest value is the mean of one row."""

    size: int | float
    unit: str


class Feature(NamedTuple):
    chain: Chain
    aggregation: Aggregation
    filters: tuple[Filter, ...] = ()
    window: Window | None = None
    is_change: bool = False
    """Whether the value in the window before, of the same size, is subtracted."""

    def with_filter(self, test: Filter) -> "Feature":
        """The filters stand in one order, however they were found."""

        def order(each: Filter) -> tuple[int, bool, str]:
            return self.chain.positions[each.field], each.operator != ">", str(each.value)

        return self._replace(filters=tuple(sorted((*self.filters, test), key=order)))

    def without(self, test: Filter) -> "Feature":
        return self._replace(filters=tuple(each for each in self.filters if each != test))

    def filters_at(self, place: int) -> list[Filter]:
        return [each for each in self.filters if each.field.place == place]
