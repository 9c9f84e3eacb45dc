"""Rows of codes, held by column in one array of shape (arity, count), and passed around in batches."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core import memory
from rulelearn.core.dictionary import Codes
from rulelearn.core.kernel import inlined, kernel

Rows: TypeAlias = Codes
"""Always C-contiguous, so that each kernel is compiled for one type."""

Flags: TypeAlias = NDArray[np.bool_]
Moves: TypeAlias = NDArray[np.int64]
"""Pairs of a column to fill and the column to fill it from."""

BATCH = 1 << 16
"""The most rows that a kernel handles in one call: they stay in cache, and Ctrl-C is felt between calls."""


def no_rows(arity: int) -> Rows:
    return np.empty((arity, 0), np.int32)


def one_row(*codes: int) -> Rows:
    return np.array(codes, np.int32).reshape(len(codes), 1)


def batches(rows: Rows) -> Iterator[Rows]:
    for start in range(0, rows.shape[1], BATCH):
        yield np.ascontiguousarray(rows[:, start : start + BATCH])


def concatenate(parts: Sequence[Rows], arity: int) -> Rows:
    if len(parts) < 2:
        return parts[0] if parts else no_rows(arity)
    whole = memory.allocate((arity, sum(part.shape[1] for part in parts)))
    start = 0
    for part in parts:
        whole[:, start : start + part.shape[1]] = part
        start += part.shape[1]
    return whole


@inlined
def mix(mixed: int, code: int) -> int:
    """Folds a code into a 32-bit hash. Products stay under 63 bits, so that Python and compiled code agree."""
    mixed = (((mixed ^ code) & 0xFFFFFFFF) * 0x4F1BBCDD) & 0xFFFFFFFF
    return ((mixed ^ (mixed >> 15)) * 0x61C88647) & 0xFFFFFFFF


def hash_rows(rows: Rows) -> NDArray[np.int64]:
    """32 bits for each row, of which the high ones are the best mixed."""
    hashes = np.zeros(rows.shape[1], np.int64)
    _hash_columns.sized(rows.size)(rows, hashes)
    return hashes


def gather(left: Rows, left_rows: Codes, from_left: Moves, right: Rows, right_rows: Codes, from_right: Moves) -> Rows:
    """The result of a join, from the pairs of rows that match."""
    joined = np.empty((len(from_left) + len(from_right), len(left_rows)), np.int32)
    copy = _copy_columns.sized(joined.size)
    copy(left, left_rows, from_left, joined)
    copy(right, right_rows, from_right, joined)
    return joined


def flagged(rows: Rows, flags: Flags) -> Rows:
    count = int(np.count_nonzero(flags))
    if count == len(flags):
        return rows
    kept = np.empty((len(rows), count), np.int32)
    _copy_flagged.sized(rows.size if count else 0)(rows, flags, kept)
    return kept


@kernel
def _copy_flagged(rows: Rows, flags: Flags, kept: Rows) -> None:
    for column in range(len(rows)):
        origin, target = rows[column], kept[column]
        row, filled = 0, 0
        while filled < len(target):  # a store for every row is cheaper than a branch that cannot be predicted
            target[np.uint32(filled)] = origin[np.uint32(row)]
            filled += int(flags[np.uint32(row)])
            row += 1


@_copy_flagged.in_numpy
def _copy_flagged_at_once(rows: Rows, flags: Flags, kept: Rows) -> None:
    np.compress(flags, rows, axis=1, out=kept)


@kernel
def _copy_columns(rows: Rows, chosen: Codes, moves: Moves, joined: Rows) -> None:
    for move in range(len(moves)):
        target, origin = joined[moves[move, 0]], rows[moves[move, 1]]
        for place in range(len(chosen)):
            target[place] = origin[np.uint32(chosen[place])]


@_copy_columns.in_numpy
def _copy_columns_at_once(rows: Rows, chosen: Codes, moves: Moves, joined: Rows) -> None:
    for target, origin in moves.tolist():
        joined[target] = rows[origin].take(chosen)


@kernel
def _hash_columns(rows: Rows, hashes: NDArray[np.int64]) -> None:
    for column in range(len(rows)):
        codes = rows[column]
        for row in range(len(hashes)):
            hashes[row] = mix(int(hashes[row]), int(codes[row]))


@_hash_columns.in_numpy
def _hash_columns_at_once(rows: Rows, hashes: NDArray[np.int64]) -> None:
    for codes in rows:
        hashes[:] = mix(hashes, codes)  # type: ignore[arg-type]
