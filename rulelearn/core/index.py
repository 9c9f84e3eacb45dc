"""Finding a relation's rows by some of their columns."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rulelearn.core import memory
from rulelearn.core.dictionary import NO_CODE, Codes
from rulelearn.core.kernel import inlined, kernel
from rulelearn.core.rows import BATCH, Rows, batches, hash_rows

Positions = NDArray[np.int32]
Buckets = NDArray[np.int64]

_HASHED = NO_CODE
_SHORT_SCAN = 16
"""Rows that are quicker to read through than one more cache miss."""


class Index:
    """The rows sorted into buckets, and where each bucket starts.

    Where the first key column's codes lie close together, a code's bucket is its distance from the lowest.
    Otherwise it is a hash of the key. Unless a bucket holds just one key, each candidate's key is compared.
    """

    def __init__(self, rows: Rows, key_columns: tuple[int, ...]) -> None:
        self._key_columns = np.array(key_columns, np.int64)
        self._low, buckets = _choose_buckets(rows, key_columns)
        self._exact = len(key_columns) == (0 if self._low == _HASHED else 1)
        self._offsets = np.zeros(buckets + 2, np.int32)  # one more bucket, empty, for keys out of range
        self.columns = self._sort(rows) if key_columns else rows
        self._offsets[-2:] = rows.shape[1]

    def probe(self, keys: Rows) -> Iterator[tuple[Positions, Positions]]:
        """Each key's position beside each row that has it, in batches, for one batch of keys."""
        starts, stops, remaining = self._candidates(keys)
        position = 0
        while remaining:
            size = min(remaining, BATCH)
            positions, matches = np.empty(size, np.int32), np.empty(size, np.int32)
            position = _expand.sized(size)(starts, stops, position, positions, matches)
            if not self._exact:
                kept = _keep_equal.sized(size)(keys, self.columns, self._key_columns, positions, matches)
                positions, matches = positions[:kept], matches[:kept]
            remaining -= size
            if len(positions):
                yield positions, matches

    def matches(self, keys: Rows) -> tuple[Positions, Positions]:
        """What `probe` gives, all at once, for any number of keys."""
        positions, matches = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
        for number, batch in enumerate(batches(keys)):
            for some_positions, some_matches in self.probe(batch):
                memory.require(4 * some_matches.nbytes)
                positions.append(some_positions + np.int32(number * BATCH))
                matches.append(some_matches)
        return np.concatenate(positions), np.concatenate(matches)

    def counts(self, keys: Rows) -> NDArray[np.int64]:
        counts = np.zeros(keys.shape[1], np.int64)
        for number, batch in enumerate(batches(keys)):
            part = counts[number * BATCH : (number + 1) * BATCH]
            if self._exact:
                starts, stops, _ = self._candidates(batch)
                part += stops - starts
            else:
                for positions, _matches in self.probe(batch):
                    part += np.bincount(positions, minlength=len(part))
        return counts

    def bucket_sizes(self, keys: Rows) -> Positions:
        """The rows that `probe` would read for each key of one batch, without reading them."""
        starts, stops, _ = self._candidates(keys)
        return stops - starts

    def contains(self, keys: Rows) -> NDArray[np.bool_]:
        found = np.empty(keys.shape[1], np.bool_)
        for number, batch in enumerate(batches(keys)):
            starts, stops, _ = self._candidates(batch)
            part = found[number * BATCH : (number + 1) * BATCH]
            if self._exact:
                np.less(starts, stops, out=part)
            else:
                _find_any.sized(2 * batch.size)(batch, self.columns, self._key_columns, starts, stops, part)
        return found

    def _candidates(self, keys: Rows) -> tuple[Positions, Positions, int]:
        starts, stops = np.empty(keys.shape[1], np.int32), np.empty(keys.shape[1], np.int32)
        return starts, stops, _locate.sized(keys.size)(self._buckets(keys), self._offsets, starts, stops)

    def _buckets(self, keys: Rows) -> Buckets:
        count = len(self._offsets) - 2
        if self._low == _HASHED:
            return hash_rows(keys) >> (33 - count.bit_length())
        buckets = np.empty(keys.shape[1], np.int64)
        _measure.sized(keys.shape[1])(keys[0], self._low, count, buckets)
        return buckets

    def _sort(self, rows: Rows) -> Rows:
        """A counting sort, which keeps the rows of a bucket in their order."""
        for batch in batches(rows):
            _tally.sized(batch.size)(self._buckets(batch[self._key_columns]), self._offsets)
        np.cumsum(self._offsets, out=self._offsets)
        if self._low != _HASHED and _is_sorted(rows[self._key_columns[0]]):
            return rows
        cursors, ordered = self._offsets.copy(), memory.allocate(rows.shape)
        for batch in batches(rows):
            _scatter.sized(batch.size)(self._buckets(batch[self._key_columns]), cursors, batch, ordered)
        return ordered


def _choose_buckets(rows: Rows, key_columns: tuple[int, ...]) -> tuple[int, int]:
    count = rows.shape[1]
    if not key_columns or not count:
        return _HASHED, 1
    memory.require(32 * count)
    first = rows[key_columns[0]]
    low, high = int(first.min()), int(first.max())
    is_dense = high - low < 4 * count + BATCH
    if is_dense and (len(key_columns) == 1 or _mean_scan(first - low) <= _SHORT_SCAN):
        return low, high - low + 1
    return _HASHED, 1 << count.bit_length()


def _is_sorted(codes: Codes) -> bool:
    return bool((codes[1:] >= codes[:-1]).all())


def _mean_scan(buckets: Codes) -> float:
    """How many rows share a bucket with the average row."""
    sizes = np.bincount(buckets)
    return float((sizes * sizes).sum()) / len(buckets)


@inlined
def _has_key(columns: Rows, key_columns: NDArray[np.int64], row: int, keys: Rows, position: int) -> bool:
    key = len(key_columns) - 1  # the first column is the likeliest to be equal within a bucket
    while key >= 0 and columns[np.uint64(key_columns[key]), np.uint64(row)] == keys[key, np.uint64(position)]:
        key -= 1
    return key < 0


def _have_keys(
    columns: Rows, key_columns: NDArray[np.int64], rows: Positions, keys: Rows, positions: Positions
) -> NDArray[np.bool_]:
    are_equal = np.ones(len(rows), np.bool_)
    for column, codes in zip(key_columns, keys, strict=False):
        are_equal &= columns[column].take(rows) == codes.take(positions)
    return are_equal


@kernel
def _tally(buckets: Buckets, offsets: Positions) -> None:
    for bucket in buckets:
        offsets[np.uint64(bucket + 1)] += 1


@_tally.in_numpy
def _tally_at_once(buckets: Buckets, offsets: Positions) -> None:
    np.add.at(offsets, buckets + 1, np.int32(1))


@kernel
def _scatter(buckets: Buckets, cursors: Positions, rows: Rows, ordered: Rows) -> None:
    places = np.empty(len(buckets), np.uint32)
    for position in range(len(buckets)):
        bucket = np.uint64(buckets[position])
        places[position] = cursors[bucket]
        cursors[bucket] += 1
    for column in range(len(rows)):
        origin, target = rows[column], ordered[column]
        for position in range(len(places)):
            target[places[position]] = origin[position]


@_scatter.in_numpy
def _scatter_at_once(buckets: Buckets, cursors: Positions, rows: Rows, ordered: Rows) -> None:
    order = np.argsort(buckets, kind="stable")
    in_order = buckets[order]
    ranks = np.arange(len(order)) - np.searchsorted(in_order, in_order)
    ordered[:, cursors[in_order] + ranks] = rows[:, order]
    np.add.at(cursors, buckets, np.int32(1))


@kernel
def _locate(buckets: Buckets, offsets: Positions, starts: Positions, stops: Positions) -> int:
    total = 0
    for position in range(len(buckets)):
        bucket = buckets[position]
        start, stop = offsets[np.uint64(bucket)], offsets[np.uint64(bucket + 1)]
        starts[position], stops[position] = start, stop
        total += int(stop - start)
    return total


@_locate.in_numpy
def _locate_at_once(buckets: Buckets, offsets: Positions, starts: Positions, stops: Positions) -> int:
    starts[:], stops[:] = offsets[buckets], offsets[buckets + 1]
    return int((stops - starts).sum(dtype=np.int64))


@kernel
def _measure(codes: Codes, low: int, outside: int, buckets: Buckets) -> None:
    for position in range(len(codes)):
        distance = int(codes[position]) - low
        buckets[position] = distance if 0 <= distance < outside else outside


@_measure.in_numpy
def _measure_at_once(codes: Codes, low: int, outside: int, buckets: Buckets) -> None:
    distances = codes.astype(np.int64) - low
    buckets[:] = np.where((distances >= 0) & (distances < outside), distances, outside)


@kernel
def _expand(starts: Positions, stops: Positions, position: int, positions: Positions, matches: Positions) -> int:
    """Fills the buffers from the ranges, which it uses up. Returns the position to go on from."""
    row, stop = int(starts[position]), int(stops[position])
    for pair in range(len(matches)):
        while row == stop:
            position += 1
            row, stop = int(starts[np.uint64(position)]), int(stops[np.uint64(position)])
        positions[pair], matches[pair] = position, row
        row += 1
    starts[position] = row
    return position


@_expand.in_numpy
def _expand_at_once(
    starts: Positions, stops: Positions, position: int, positions: Positions, matches: Positions
) -> int:
    lengths = stops[position:] - starts[position:]
    ends = np.cumsum(lengths, dtype=np.int64)
    last = int(np.searchsorted(ends, len(matches)))
    lengths[last] -= ends[last] - len(matches)
    ranges = np.repeat(np.arange(last + 1), lengths[: last + 1])
    positions[:] = position + ranges
    matches[:] = stops[positions] - ends[ranges] + np.arange(len(matches))
    starts[position + last] = matches[-1] + 1
    return position + last


@kernel
def _keep_equal(
    keys: Rows, columns: Rows, key_columns: NDArray[np.int64], positions: Positions, matches: Positions
) -> int:
    kept = 0
    for pair in range(len(matches)):
        position, row = positions[pair], matches[pair]
        positions[kept], matches[kept] = position, row
        kept += int(_has_key(columns, key_columns, row, keys, position))
    return kept


@_keep_equal.in_numpy
def _keep_equal_at_once(
    keys: Rows, columns: Rows, key_columns: NDArray[np.int64], positions: Positions, matches: Positions
) -> int:
    are_equal = _have_keys(columns, key_columns, matches, keys, positions)
    kept = int(np.count_nonzero(are_equal))
    positions[:kept], matches[:kept] = positions[are_equal], matches[are_equal]
    return kept


@kernel
def _find_any(
    keys: Rows,
    columns: Rows,
    key_columns: NDArray[np.int64],
    starts: Positions,
    stops: Positions,
    found: NDArray[np.bool_],
) -> None:
    for position in range(len(found)):
        row = starts[position]
        while row < stops[position] and not _has_key(columns, key_columns, row, keys, position):
            row += 1
        found[position] = row < stops[position]


@_find_any.in_numpy
def _find_any_at_once(
    keys: Rows,
    columns: Rows,
    key_columns: NDArray[np.int64],
    starts: Positions,
    stops: Positions,
    found: NDArray[np.bool_],
) -> None:
    found.fill(False)
    waiting, rows = np.flatnonzero(starts < stops).astype(np.int32), starts.copy()
    for _ in range(_SHORT_SCAN):
        found[waiting] = are_equal = _have_keys(columns, key_columns, rows[waiting], keys, waiting)
        rows[waiting] += 1
        if not len(waiting := waiting[~are_equal & (rows[waiting] < stops[waiting])]):
            return
    rows, stops, late = rows[waiting], stops[waiting], np.empty(len(waiting), np.bool_)
    scan = _find_any.looping(int((stops - rows).sum(dtype=np.int64)))
    scan(np.ascontiguousarray(keys[:, waiting]), columns, key_columns, rows, stops, late)
    found[waiting] = late
