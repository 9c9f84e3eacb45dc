"""A path along links as a chain of joins: its literals, the fields of the rows that it passes, and its bindings."""

import re
from collections.abc import Iterator

import numpy as np

from rulelearn.core.bitset import pack
from rulelearn.features.aggregates.feature import VALUE, Chain, Field, Place
from rulelearn.features.aggregates.join import Join
from rulelearn.features.database.ages import Age
from rulelearn.features.database.schema import Path, Schema, Step
from rulelearn.language.syntax import Atom, Variable
from rulelearn.tasks.attributes import ANY, ROW, Flag, Numeric, RowNumbers
from rulelearn.tasks.column_roles import role_of_numbers


def chain_of(schema: Schema, path: Path) -> Chain:
    places = tuple(_place(schema, path, at) for at in range(len(path)))
    fields = tuple(field for at in range(len(path)) for field in _fields(schema, path, at))
    domain = schema.moment.literals if schema.moment else [Atom(schema.name(schema.table), (ROW,))]
    return Chain((ROW,), tuple(domain), places, fields)


def follow(schema: Schema, path: Path, chain: Chain, examples: RowNumbers, most: float = np.inf) -> Join | None:
    """The rows that the path reaches and the as-of leaves. None if a step would make over `most` bindings."""
    moments = schema.moment
    in_domain = ~np.isnan(moments.numbers[examples]) if moments else np.ones(len(examples), bool)
    owners, rows = np.flatnonzero(in_domain), list[RowNumbers]()
    for at, step in enumerate(path):
        if (taken := _take(schema, step, rows[-1] if rows else examples[owners], most)) is None:
            return None
        sources, reached = taken
        if (clock := schema.clock(step.end)) and (limit := schema.limit(path, at)):
            known = limit.admits(clock.numbers[reached], examples[owners[sources]])
            sources, reached = sources[known], reached[known]
        owners, rows = owners[sources], [*(each[sources] for each in rows), reached]
    return Join(chain, examples, in_domain, owners, rows)


def _take(schema: Schema, step: Step, rows: RowNumbers, most: float) -> tuple[RowNumbers, RowNumbers] | None:
    """For each way to take the step, which of the rows it leaves, and the row that it reaches."""
    parents = schema.parents(step.link)
    if not step.is_down:
        sources = np.flatnonzero(parents[rows] >= 0)
        return sources, parents[rows[sources]]
    is_left = np.zeros(len(step.start) + 1, bool)  # the last place stands for no parent
    is_left[rows] = True
    children = np.flatnonzero(is_left[parents])
    sizes = np.bincount(parents[children], minlength=len(step.start))
    counts = sizes[rows]
    if counts.sum() > most:
        return None
    # Fractions add up differently in another order, so the file's must not count.
    children = children[np.argsort(parents[children] * len(parents) + schema.ranks(step.end)[children])]
    sources = np.repeat(np.arange(len(rows)), counts)
    shifts = np.cumsum(sizes)[rows] - np.cumsum(counts)
    return sources, children[np.arange(len(sources)) + shifts[sources]]


def _row(path: Path, at: int) -> Variable:
    return Variable(f"{singular(path[at].end.name)} {at}") if at >= 0 else ROW


def _place(schema: Schema, path: Path, at: int) -> Place:
    step, start, row = path[at], _row(path, at - 1), _row(path, at)
    link = step.link.literals(schema.knowledge.catalog, *((row, start) if step.is_down else (start, row)))
    clock, limit, day = schema.clock(step.end), schema.limit(path, at), Variable(f"day {at}")
    dated = [*clock.literals(row, day), limit.literal(day)] if clock and limit else []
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
            is_amount = not isinstance(attribute, Numeric) or role_of_numbers(name, attribute.numbers) == "amount"
            if not later:
                yield Field(at, name, attribute, atom, () if is_amount else ("sum", "mean"))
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


def singular(noun: str) -> str:
    """Right for the regular nouns of English.

    >>> [singular(each) for each in ("orders", "cities", "addresses", "status", "purchases")]
    ['order', 'city', 'address', 'status', 'purchase']
    """
    return re.sub(r"(?:(?<=ss|sh|ch)e|(?<=x)e|(?<=[^siu]))s$", "", re.sub(r"(?<=..)ies$", "y", noun))
