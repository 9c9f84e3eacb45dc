"""What `learn` says of a database: the moment that it took, the tables that it used, and what would help."""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from rulelearn.checking.links import directive, possible_links
from rulelearn.errors import Origin, SettingError, warn
from rulelearn.features.database.own_columns import Reason
from rulelearn.features.database.schema import Schema
from rulelearn.features.database.target_moment import possible_moments
from rulelearn.language.printer import show
from rulelearn.language.syntax import Directive, Predicate
from rulelearn.plurals import listed_of
from rulelearn.sources.compact_dates import possible_formats
from rulelearn.sources.links import Link
from rulelearn.sources.table import Column, Table

_MOST_NAMES = 12


def check_cutoff(schema: Schema) -> None:
    """A fixed --as-of that hides nothing, or everything, is a mistake."""
    if not (moment := schema.moment) or moment.clock:
        return
    tables = {step.end for path in schema.paths() for step in path}
    if not (clocks := [clock for table in tables if (clock := schema.clock(table))]):
        if any(map(schema.timeline.dates, tables)):
            return
        message = f"--as-of has nothing to hide: no table with a column of dates is linked to {schema.table.name}"
        raise SettingError(message, hint="`rulelearn check` shows the links, and how each column was read")
    if not any(moment.limit(each).admits(each.numbers, np.zeros(1, np.intp)).any() for each in clocks):
        first = np.datetime64(int(min(np.nanmin(each.first) for each in clocks) // 1), "D")
        warn(f"--as-of {moment.name} hides every linked row that has a date: the first is of {first}")


def check_digits(schema: Schema) -> None:
    """Dates that are taken for numbers, or read from the wrong end, would let the future pass for the past."""
    for table in dict.fromkeys([schema.table, *(step.end for path in schema.paths() for step in path)]):
        dated = {column for each in schema.timeline.dates(table) for column in each.columns}
        for column in (each for each in table.columns if not each.declared_kind and each != table.key):
            formats = possible_formats(column.name, table.cells(column))
            if len(formats) > (column in dated):
                doubt = "is read with the year first, which is a guess" if column in dated else "is not read as dates"
                choices = " or ".join(f"--date-format {each}" for each in formats)
                warn(f"{table.name}.{column.name} {doubt}", Origin(table.source), f"if it holds dates, say {choices}")


class Account(NamedTuple):
    notes: list[str]
    """What a reader of the model should know too."""
    details: list[str]


def account_of(schema: Schema, unread: Mapping[Column, Reason], unheld: Sequence[Predicate]) -> Account:
    """`unread` are the columns of the target's own row, and `unheld` the user's rules, that were left out."""
    tables = [each for each in schema.knowledge.catalog.tables if each.has_header and each is not schema.table]
    reached = connected(schema.table, schema.knowledge.links)
    used = {step.end for path in schema.paths() for step in path}
    undated = [each for each in tables if each in reached and schema.is_left_out(each) and schema.is_asked_for(each)]
    unlinked = [each for each in tables if each not in reached]
    others = [each for each in tables if each not in (*used, *undated, *unlinked) and schema.is_asked_for(each)]
    later = [each.header for each, why in unread.items() if why == "later"]
    notes = [
        *([_moment(schema)] if schema.moment else []),
        *_listing("left out, since nothing says when their rows were known", _names(undated)),
        *_listing("left out, since they may lie after the moment", later),
        *_listing("left out, since these rules cannot be held to the past", list(map(str, unheld))),
    ]
    is_dated = any(each.may_date_rows for table in used for each in schema.timeline.dates(table))
    unused_outcomes = [] if schema.has_history else [each.header for each in schema.timeline.outcomes]
    details = [
        *(
            [f"{schema.table.name} has no moment, so linked rows are read whatever their date"]
            * (is_dated and not schema.moment)
        ),
        *_listing(
            "not attributes, since they only restate the moment",
            [x.header for x, y in unread.items() if y == "restates"],
        ),
        *_listing("not read at all, since the rows have no moments of their own", unused_outcomes),
        *_listing("tables used", _names(each for each in tables if each in used)),
        *_listing("too far away, or only behind what was left out", _names(others)),
        *_listing(f"no link leads from {schema.table.name} to", _names(unlinked)),
        *islice(_advice(schema, reached, unlinked, undated, is_dated), 1),
    ]
    return Account(notes, details)


def connected(table: Table, links: Sequence[Link]) -> list[Table]:
    found = [table]
    for each in found:
        ends = (x for link in links if each in (link.table, link.parent) for x in (link.table, link.parent))
        found.extend(dict.fromkeys([end for end in ends if end not in found]))
    return found


def _moment(schema: Schema) -> str:
    assert schema.moment
    if not schema.moment.clock:
        return f"each row is predicted as of {schema.moment.name}"
    start = "the start of " if schema.moment.clock.dates.is_period else ""
    return f"each row is predicted at {start}{schema.moment.name}, from what was known before"


def _advice(
    schema: Schema, reached: Sequence[Table], unlinked: Sequence[Table], undated: Sequence[Table], is_dated: bool
) -> Iterator[str]:
    """The most helpful first: what stops a leak, then what adds most rows."""
    if is_dated and not schema.moment:
        also = "".join(
            f", or --as-of {each} if that is when to predict"
            for each in possible_moments(schema.timeline.chronology)[:1]
        )
        yield f"if some came after {schema.target.column.header} was known, hide them with --as-of DATE{also}"
    for link in _missed_links(schema, reached) if unlinked else ():
        yield f"if {link} is a link, load a file with  {directive(link)}"
    for table in sorted(undated, key=len, reverse=True):
        links = [
            x for x in schema.knowledge.links if x.table is table and x.parent in reached and x.parent not in undated
        ]
        route = clock.route[:1] if (clock := schema.clock(table)) else ()
        for up in (x for x in route or links if x in links):
            dated = show(Directive("dated", (table.name, up.columns[0].name)))
            yield f"if {table.name} is written together with {up.parent.name}, load a file with  {dated}"
    has_siblings = any(each.table is schema.table for each in schema.links)
    if schema.has_history and has_siblings and schema.allows(*schema.target) and not schema.timeline.outcomes:
        name = shlex.quote(schema.target.column.name)
        yield f"if {name} is known for earlier rows whenever you predict, --outcome {name} makes it history"


def _missed_links(schema: Schema, reached: Sequence[Table]) -> Iterator[Link]:
    """Those that would reach a further table, unless the user has denied them."""
    knowledge = schema.knowledge
    denied = [each for each in knowledge.corrections if each.action == "unlink"]
    for link in possible_links([each for each in knowledge.catalog.tables if each.has_header], knowledge.links):
        is_denied = schema.target in link.cells or any(each.columns_of(link.table) == link.columns for each in denied)
        if (link.table in reached) != (link.parent in reached) and not is_denied:
            yield link


def _listing(title: str, names: Sequence[str]) -> list[str]:
    return [f"{title}: {listed_of(len(names), names[:_MOST_NAMES])}"] if names else []


def _names(tables: Iterable[Table]) -> list[str]:
    return [each.name for each in tables]
