"""How two relations differ, and one from the other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rulelearn.core import memory
from rulelearn.core.relation import Relation
from rulelearn.core.rows import BATCH, Rows, concatenate, flagged


class Change(NamedTuple):
    added: Relation
    removed: Relation

    @property
    def size(self) -> int:
        return len(self.added) + len(self.removed)

    def then(self, later: "Change") -> "Change":
        """Both as one. A row that comes and goes is in neither part."""
        first, second = net(self.added, later.removed), net(later.added, self.removed)
        return Change(_joined(first.added, second.added), _joined(first.removed, second.removed))


def net(came: Relation, went: Relation) -> Change:
    """Each without the rows that are in both."""
    added = without(came, went)
    if (common := len(came) - len(added)) == len(went):
        return Change(added, Relation.empty(went.arity))
    return Change(added, without(went, came) if common else went)


def difference(before: Relation, after: Relation, most: int) -> Change | None:
    """None if more than `most` rows would have to be looked up. An edit leaves the rows around it in their order."""
    old, new = before.columns, after.columns
    start = len(before) if before is after else _common_start(old, new)
    old, new = old[:, start:], new[:, start:]
    end = _common_start(old[:, ::-1], new[:, ::-1])
    old, new = old[:, : old.shape[1] - end], new[:, : new.shape[1] - end]
    if max(old.shape[1], new.shape[1]) > most:
        return None
    return net(Relation(new.copy()), Relation(old.copy()))


def without(relation: Relation, others: Relation) -> Relation:
    return Relation(outside(relation.columns, [others])) if len(relation) and len(others) else relation


def outside(rows: Rows, parts: Sequence[Relation]) -> Rows:
    """The rows that are in none of the parts."""
    for part in filter(len, parts):
        rows = flagged(rows, ~part.index(tuple(range(part.arity))).contains(rows))
    return rows


def applied(change: Change, relation: Relation) -> Relation:
    """The removed rows must all be in the relation, and the added ones not."""
    if not change.size:
        return relation
    if not (len(change.removed) and relation.arity):
        parts = [] if len(change.removed) else [relation.columns]
        return Relation(concatenate([*parts, change.added.columns], relation.arity))
    columns = memory.allocate((relation.arity, len(relation) + len(change.added) - len(change.removed)))
    removed, filled = change.removed.index(tuple(range(relation.arity))), 0
    low, high = int(change.removed.columns[0].min()), int(change.removed.columns[0].max())
    for start in range(0, len(relation), BATCH):
        rows = relation.columns[:, start : start + BATCH]
        suspects = np.flatnonzero((rows[0] >= low) & (rows[0] <= high))
        stays = np.ones(rows.shape[1], np.bool_)
        stays[suspects] = ~removed.contains(rows.take(suspects, axis=1))
        count = int(np.count_nonzero(stays))
        for target, codes in zip(columns, rows, strict=True):
            target[filled : filled + count] = codes[stays]
        filled += count
    columns[:, filled:] = change.added.columns
    return Relation(columns)


def _joined(first: Relation, second: Relation) -> Relation:
    if len(first) and len(second):
        return Relation(concatenate([first.columns, second.columns], first.arity))
    return first if len(first) else second


def _common_start(first: Rows, second: Rows) -> int:
    count: int = min(first.shape[1], second.shape[1])
    for start in range(0, count, BATCH):
        stop = min(start + BATCH, count)
        if (differs := (first[:, start:stop] != second[:, start:stop]).any(axis=0)).any():
            return start + int(differs.argmax())
    return count
