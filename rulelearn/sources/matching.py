"""Rows matched by their cells in some columns, with no dictionary of a knowledge base."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.sources.cells import EMPTY, Cells

Places: TypeAlias = NDArray[np.intp]


def matching_rows(wanted: Sequence[Cells], keys: Sequence[Cells]) -> Places:
    """For each row of `wanted`, the first row of `keys` with the same cells, or -1. An empty cell matches nothing."""
    size = len(keys[0])
    together = [np.concatenate([key.codes, _recoded(cells, key)]) for cells, key in zip(wanted, keys, strict=True)]
    groups = _groups(together)
    return _firsts(groups, size)[groups[size:]]


def first_rows(columns: Sequence[Cells]) -> Places:
    """For each row, the first with the same cells, or -1 if one is empty."""
    groups = _groups([each.codes for each in columns])
    return _firsts(groups, len(groups))[groups]


def _firsts(groups: Places, size: int) -> Places:
    first = np.full(groups.max(initial=0) + 2, -1)
    first[groups[:size][::-1]] = np.arange(size)[::-1]
    first[EMPTY] = -1
    return first


def _recoded(cells: Cells, other: Cells) -> Places:
    """Each row's position among the other column's values, or EMPTY."""
    return np.append(other.positions(cells), EMPTY)[cells.codes]


def _groups(columns: Sequence[NDArray[np.integer]]) -> Places:
    """A small number for each row, the same for the same codes, and EMPTY if any of them is."""
    groups = columns[0].astype(np.intp)
    for codes in columns[1:]:
        is_empty = (groups == EMPTY) | (codes == EMPTY)
        groups = groups * (int(codes.max(initial=0)) + 1) + codes
        if groups.max(initial=0) > 4 * len(groups):
            groups = np.unique(groups, return_inverse=True)[1]
        groups[is_empty] = EMPTY
    return groups
