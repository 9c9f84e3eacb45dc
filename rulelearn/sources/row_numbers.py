"""Columns that only number the rows of their file, as a spreadsheet or a saved data frame has them."""

import re

from rulelearn.sources.table import Column, Table

_COUNTER = re.compile(
    r"(?:column\d+|unnamed\d*)?|n[°º]|№|index|idx|indexlevel0|level0"
    r"|(?:row|line|record|serial|sr|sl|s|lfd)?(?:#|no|nr|num|number)|row(?:id|index|names?)?"
)
"""A header in lower case, without its blanks and stops. A column with no header is called `column_1`."""


def numbers_the_rows(table: Table, column: Column) -> bool:
    """Whether the header is that of a counter, and each row of the file holds one more than the row above."""
    if not (table.has_header and _COUNTER.fullmatch(re.sub(r"[\s._:]", "", column.header.casefold()))):
        return False
    whole = table.whole or table
    return len(whole) > 1 and whole.counts_up(whole.columns[column.position])
