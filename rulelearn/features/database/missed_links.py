"""The link that would most plausibly join a table which the target's cannot reach."""

from collections.abc import Iterator, Sequence

import numpy as np

from rulelearn.features.database.schema import Schema
from rulelearn.sources.matching import matching_rows
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.column_roles import role_of

_LEAST_SHARE = 0.3


def likeliest_link(
    schema: Schema, reached: Sequence[Table], unlinked: Sequence[Table]
) -> tuple[Table, Column, Table] | None:
    """A table, its column and the parent, where most of the column's values are found."""
    pairs = [pair for one in reached for other in unlinked for pair in ((one, other), (other, one))]
    found = [
        (share, (table, column, parent)) for table, parent in pairs for column, share in _shares(schema, table, parent)
    ]
    best = max(found, key=lambda each: each[0], default=None)
    return best[1] if best and best[0] >= _LEAST_SHARE else None


def _shares(schema: Schema, table: Table, parent: Table) -> Iterator[tuple[Column, float]]:
    """Any count is among the numbers of some key, so numbers must be called ids."""
    taken = {each for link in schema.knowledge.links if link.table is table for each in link.columns}
    taken.update(x for each in schema.knowledge.corrections if each.action == "unlink" for x in each.columns_of(table))
    for column in (each for each in table.columns if each not in taken and (table, each) != schema.target):
        key, cells = parent.key or parent.column(column.name), table.cells(column)
        if not key or len(cells.values) < 2 or len(parent.cells(key).values) < len(parent):
            continue
        if cells.kind == "nominal" or (column != table.key and role_of(table, column) == "id"):
            matched = matching_rows([cells], [parent.cells(key)]) >= 0
            yield column, len(np.unique(cells.codes[matched])) / len(cells.values)
