"""The links between tables in words, and the directives that would add those that may have been missed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from rulelearn.errors import SourceError
from rulelearn.language.printer import show
from rulelearn.layout import aligned
from rulelearn.sources.foreign_keys import Parent, are_alike, parents_among, whole_cells
from rulelearn.sources.links import Link
from rulelearn.sources.names import is_vague, stem
from rulelearn.sources.table import Column, Table

_NEARLY_ALL = 0.9


def describe_links(tables: Sequence[Table], links: Sequence[Link]) -> str:
    tables = [table for table in tables if table.has_header]
    if len(tables) < 2 and not links:
        return ""
    lines = [[_described(link), link.found_by, f"{_dangling(link):,}"] for link in links]
    listed = aligned([["link", "found by", "dangling"], *lines], left=range(3)) if links else []
    linked = {table for link in links if link.table is not link.parent for table in (link.table, link.parent)}
    alone = [each.name for each in tables if each not in linked]
    unlinked = [f"linked to no other table: {', '.join(alone)}"] if alone and linked else []
    advice = [f"if {link} is a link, write  {directive(link)}" for link in possible_links(tables, links)]
    return "\n  ".join([f"links: {len(links) or 'none'}", *listed, *unlinked, *advice])


def directive(link: Link) -> str:
    names = ", ".join(show(each.name) for each in link.columns)
    columns = names if len(link.columns) == 1 else f"[{names}]"
    return f":- link({show(link.table.name)}, {columns}, {show(link.parent.name)})."


def possible_links(tables: Sequence[Table], links: Sequence[Link]) -> Iterator[Link]:
    """Those that the values allow and do not show. Each holds once its `directive` is given."""
    taken = {(link.table, column) for link in links for column in link.columns}
    pointed_at = {link.parent.name for link in links if link.table is not link.parent}
    joined = {frozenset([link.table.name, link.parent.name]) for link in links}
    named = {each.name: each for each in tables}
    parents = [each for each in parents_among(tables) if each.is_key or not each.table.key_is_named]
    parents = [each for each in parents if each.is_key or not (named[each.table.name].key or each.column.position)]
    for table in tables:
        others = [each for each in parents if frozenset([table.name, each.table.name]) not in joined]
        others = [each for each in others if each.table.name != table.name and not are_alike(table, each.table)]
        for column in (each for each in table.columns if each != table.key and (table, each) not in taken):
            if fitting := [each for each in others if _could_point(table, column, each, each.table.name in pointed_at)]:
                best = min(
                    fitting,
                    key=lambda each: (
                        not each.is_named_like(table, column),
                        each.table.name in pointed_at,
                        len(each.table),
                    ),
                )
                yield Link(table, (column,), named[best.table.name], (best.column,))
    for table in tables:
        for parent in (each for each in tables if each is not table):
            pair = frozenset([table.name, parent.name])
            if not any(parent.name in each for each in joined) and (link := _by_leading_pair(table, parent)):
                joined.add(pair)
                yield link


def _could_point(table: Table, column: Column, parent: Parent, is_pointed_at: bool) -> bool:
    """Any quantity fits a table's counting numbers, so the name must be of an id, or the values use most of them."""
    is_alike = parent.is_named_like(table, column) and not is_vague(column.name)
    if is_pointed_at and not is_alike and not (stem(column.name) and parent.is_key):
        return False
    with suppress(SourceError):
        if not parent.holds(table.glimpse(column).values, 0):
            return False
        values = whole_cells(table, column).values
        if is_alike:
            return len(values) < len(table) or (len(table), table.name) < (len(parent.table), parent.table.name)
        is_likely = bool(stem(column.name)) or len(values) >= _NEARLY_ALL * len(parent.table)
        return is_likely and len(values) < len(table) and parent.holds(values, _NEARLY_ALL)
    return False


def _by_leading_pair(table: Table, parent: Table) -> Link | None:
    key = parent.columns[:2]
    columns = tuple(column for each in key if (column := table.column(each.name)))
    with suppress(SourceError):
        is_possible = len(columns) == 2 and not (parent.key or are_alike(table, parent)) and parent.is_unique(key)
        if is_possible and table.count_matches(columns, parent, key)[0]:
            return Link(table, columns, parent, key)
    return None


def _described(link: Link) -> str:
    """With the parent's columns, unless they are its key or have the same names."""
    names = [each.name for each in link.parent_columns]
    if link.column or names == [each.name for each in link.columns]:
        return str(link)
    return f"{link}.{names[0]}" if len(names) == 1 else f"{link}.({', '.join(names)})"


def _dangling(link: Link) -> int:
    """The number of rows that point at a row which is not there."""
    found, filled = link.table.count_matches(link.columns, link.parent, link.parent_columns)
    return filled - found
