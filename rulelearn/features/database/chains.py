"""A path along links as a chain of joins: its literals, and the fields of the rows that it passes."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from rulelearn.core.bitset import pack
from rulelearn.features.aggregates.feature import VALUE, Chain, Clock, Field, Outcome, Place
from rulelearn.features.database.ages import Age
from rulelearn.features.database.clocks import NOW, Limit
from rulelearn.features.database.schema import Path, Schema
from rulelearn.language.syntax import Atom, Comparison, Expression, Operation, Variable
from rulelearn.plurals import singular
from rulelearn.tasks.attributes import ANY, ROW, Flag, Numeric
from rulelearn.tasks.column_roles import meaningless_summaries


def chain_of(schema: Schema, path: Path) -> Chain:
    shared, moment, limits = first_down(path), schema.moment, limits_below(schema, path)
    fields = (field for at in range(shared, len(path)) for field in _fields(schema, path, at))
    domain = moment.literals if moment else [Atom(schema.name(schema.table), (ROW,))]
    clock = Clock(_day(len(path) if shared and len(limits) > 1 else min(limits)), NOW) if limits else None
    places = [place_of(schema, path, at) for at in range(len(path))]
    if shared and clock:  # one day must stand for the whole binding, if it is to be a window
        latest = reduce(lambda one, other: Operation("max", (one, other)), list[Expression](map(_day, limits)))
        known = [Comparison(clock.day, "=", latest)] if len(limits) > 1 else []
        known.append(limits[min(limits)].literal(clock.day))
        places[max(limits)] = (last := places[max(limits)])._replace(literals=(*last.literals, *known))
    is_moving = bool(moment and moment.clock)
    is_own = is_moving and any(step.is_down and step.end is schema.table for step in path)
    return Chain(
        (ROW,), tuple(domain), tuple(places), tuple(fields), clock, is_moving and bool(shared and clock), is_own
    )


def first_down(path: Path) -> int:
    """The number of steps up with which it begins."""
    return next((at for at, step in enumerate(path) if step.is_down), len(path))


def limits_below(schema: Schema, path: Path) -> dict[int, Limit]:
    """For the dated places from the first step down. Below a shared parent, the strictest holds for all."""
    limits = {at: limit for at in range(first_down(path), len(path)) if (limit := schema.limit(path, at))}
    if not (first_down(path) and limits):
        return limits
    return dict.fromkeys(limits, min(limits.values(), key=lambda each: (np.nansum(each.numbers), each.operator)))


def _day(at: int) -> Variable:
    return Variable(f"day {at}")


def _row(path: Path, at: int) -> Variable:
    return Variable(f"{singular(path[at].end.name)} {at}") if at >= 0 else ROW


def place_of(schema: Schema, path: Path, at: int) -> Place:
    step, start, row = path[at], _row(path, at - 1), _row(path, at)
    link = step.link.literals(schema.knowledge.catalog, *((row, start) if step.is_down else (start, row)))
    clock, limit, day = schema.clock(step.end), schema.limit(path, at), _day(at)
    dated = clock.literals(row, day) if clock and limit else []
    if limit and not 0 < first_down(path) <= at:
        dated.append(limit.literal(day))
    noun, plural = singular(step.end.name), step.end.name
    if step.start is step.end:  # the link's column tells a manager from those whom they manage
        role = step.link.name.removesuffix("_id")
        noun, plural = (f"{noun}_by_{role}", f"{plural}_by_{role}") if step.is_down else (role, role)
    existence = () if step.is_down else (Atom(schema.name(step.end), (row,)),)
    return Place(noun, plural, row, (*link, *dated), step.is_down, existence)


def _fields(schema: Schema, path: Path, at: int) -> Iterator[Field]:
    table, row = path[at].end, _row(path, at)
    for name, attribute, later in schema.attributes(table):
        atom = Atom(attribute.name, (row, *attribute.atom(VALUE).terms[1:]))
        if not (isinstance(attribute, Numeric) and isinstance(attribute.origin, str)):
            if not later or (later is schema.clock(table) and schema.limit(path, at)):
                yield (Outcome if later else Field)(at, name, attribute, atom, meaningless_summaries(name, attribute))
        elif schema.moment and first_down(path):
            continue  # an age differs between the examples that share a parent
        elif attribute.exact and attribute.exact.values and not attribute.summary:
            barred = ("sum", "mean", "missing") if schema.moment else ("sum", "mean")  # it may have come later
            limit = schema.moment.limit(later) if schema.moment and later else None
            yield Age(at, name, attribute, atom, barred, schema.moment, limit)
    # That no row refers to this one. One negated atom cannot leave out later rows, so they must have no dates.
    walked = [each.link for each in path[at : at + 2]]
    for link in (each for each in schema.links if each.parent is table and each not in walked):
        if link.column and schema.allows(link.table, None) and not schema.clock(link.table):
            atom = Atom(schema.name(link.table, link.column), (ANY, row))
            referred = Flag(atom.name, pack(np.isin(np.arange(len(table)), schema.parents(link))), len(table))
            yield Field(at, singular(link.table.name), referred, atom, ("=",))
