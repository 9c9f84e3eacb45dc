"""The columns of the rows that the target's row points to, as attributes of its own."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rulelearn.core.bitset import pack
from rulelearn.features.database.chains import first_down, place_of
from rulelearn.features.database.clocks import NOW
from rulelearn.features.database.following import pointed_at
from rulelearn.features.database.schema import Path, Schema
from rulelearn.features.helper_rules import clause_helper
from rulelearn.language.names import FreshNames
from rulelearn.language.syntax import Atom, Literal, Variable, variables
from rulelearn.sources.table import Table
from rulelearn.tasks.attributes import MISSING, ROW, Attribute, Flag, Nominal, Numeric, RowNumbers
from rulelearn.tasks.view import AttributeView


class Parent(NamedTuple):
    """A row that some steps up lead to."""

    noun: str
    table: Table
    variable: Variable
    literals: tuple[Literal, ...]
    rows: RowNumbers
    """For each example, or -1."""


def parents_of(schema: Schema, examples: RowNumbers) -> Iterator[Parent]:
    """Each once, by the shortest way: a flight's weather points to the airport that the flight points to."""
    found: dict[Path, RowNumbers] = {}
    for path in (each for each in schema.paths() if first_down(each) == len(each)):
        rows = pointed_at(schema, path, examples)
        others = (each for other, each in found.items() if other[-1].end is path[-1].end)
        if not any(((rows == each) | (rows < 0)).all() for each in others):
            found[path] = rows
    for path, rows in found.items():
        places = [place_of(schema, path, at) for at in range(len(path))]
        steps = [each for place in places for each in place.literals]
        moment = schema.moment.literals if schema.moment and NOW in variables(*steps) else ()
        noun = places[-1].noun if sum(each[-1].end is path[-1].end for each in found) == 1 else _role(path)
        yield Parent(noun, path[-1].end, places[-1].variable, (*moment, *steps), rows)


def with_lookups(view: AttributeView, schema: Schema, examples: RowNumbers, names: FreshNames) -> AttributeView:
    """Where there is a moment, a date is left to `calendar.py`: later rows lie beyond any threshold on it."""
    for parent in parents_of(schema, examples):
        helpers: dict[tuple[str, int], str] = {}
        keys = {schema.name(*cell) for link in schema.links if not link.column for cell in link.cells}
        for name, attribute, later in schema.attributes(parent.table):
            is_date = isinstance(attribute, Numeric) and isinstance(attribute.origin, str)
            if later or attribute.name in keys or (is_date and schema.moment) or not len(parent.table):
                continue
            value = [Variable(f"{name} value")][: len(attribute.atom(ROW).terms) - 1]
            if (key := (attribute.name, len(value))) not in helpers:
                stem = f"{parent.noun}_{name.removeprefix(f'{parent.noun}_')}"
                helpers[key] = names.fresh(f"{name}_of_{parent.noun}" if stem == attribute.name else stem)
                body = [*parent.literals, Atom(attribute.name, (parent.variable, *value))]
                view = view.extended([], [clause_helper(Atom(helpers[key], (ROW, *value)), (), body)])
            view = view.extended([replace(_of_rows(attribute, parent.rows), name=helpers[key])], [])
    return view


def _role(path: Path) -> str:
    """The links tell an origin from a destination."""
    return "_".join(step.link.name.removesuffix("_id") for step in path)


def _of_rows(attribute: Attribute, rows: RowNumbers) -> Attribute:
    def cells(nominal: Nominal) -> Nominal:
        return replace(nominal, codes=np.where(rows >= 0, nominal.codes[rows], MISSING).astype(np.int32))

    if isinstance(attribute, Nominal):
        return cells(attribute)
    if isinstance(attribute, Flag):
        return replace(attribute, rows=pack(attribute.truths[rows] & (rows >= 0)), size=len(rows))
    exact, words = (each and cells(each) for each in (attribute.exact, attribute.words))
    return replace(attribute, numbers=np.where(rows >= 0, attribute.numbers[rows], np.nan), exact=exact, words=words)
