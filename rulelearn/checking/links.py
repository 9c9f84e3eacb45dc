"""The links between tables in words, and the directives that would add those that may have been missed."""

from collections.abc import Iterator, Sequence

from rulelearn.language.printer import show
from rulelearn.layout import aligned
from rulelearn.sources.links import Link
from rulelearn.sources.table import Column, Table


def describe_links(tables: Sequence[Table], links: Sequence[Link]) -> str:
    tables = [table for table in tables if table.has_header]
    if len(tables) < 2 and not links:
        return ""
    lines = [[str(link), link.found_by, f"{_dangling(link):,}"] for link in links]
    listed = aligned([["link", "found by", "dangling"], *lines], left=range(3)) if links else []
    return "\n  ".join([f"links: {len(links) or 'none'}", *listed, *_missed(tables, links)])


def _dangling(link: Link) -> int:
    """The number of rows that point at a row which is not there."""
    found, filled = link.table.count_matches(link.columns, link.parent, link.parent_columns)
    return filled - found


def _missed(tables: Sequence[Table], links: Sequence[Link]) -> Iterator[str]:
    linked = {(link.table, column) for link in links for column in link.columns}
    for table in tables:
        for column in table.columns:
            if column == table.key or (table, column) in linked:
                continue
            names = f"{show(table.name)}, {show(column.name)}"
            if _could_be_key(table, column, tables):
                yield f"if {table.name}.{column.name} is a key, write  :- key({names})."
            elif column.name.endswith("_id") or (column.position,) in {each.positions for each in table.references}:
                yield f"if {table.name}.{column.name} is a link, write  :- link({names}, TABLE)."


def _could_be_key(table: Table, column: Column, tables: Sequence[Table]) -> bool:
    """It is the first column of a table with no key, another table has it too, and it never repeats."""
    is_shared = any(other is not table and other.column(column.name) for other in tables)
    return not (table.key or column.position) and is_shared and len(table.cells(column).values) == len(table)
