"""The ways in which a body's variables can be bound, for every example, and counting examples among them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import Bitset, pack, popcount
from rulelearn.core.dictionary import Codes
from rulelearn.core.index import Index
from rulelearn.core.kernel import kernel

Mask = NDArray[np.bool_]
Rows = NDArray[np.integer]

MOST_BINDINGS = 30_000
_FEWEST_SAMPLED = 40


@dataclass(frozen=True)
class Bindings:
    """One column of `values` is one binding. Those of an example are adjacent."""

    values: Codes
    example: Rows
    is_positive: Mask
    """Of every example, not of every binding."""
    sample: Mask
    """The examples that were tried: all of them, unless that gave too many bindings."""

    @classmethod
    def of_examples(cls, columns: Codes, is_positive: Mask) -> "Bindings":
        sample = _affordable(np.ones(len(is_positive)), is_positive)
        return cls(columns[:, sample], np.flatnonzero(sample), is_positive, sample)

    def __len__(self) -> int:
        return len(self.example)

    def join(self, index: Index, keys: list[int], new: list[int]) -> "tuple[Bindings, Rows] | None":
        """Extend each binding by its matches, and say which binding each came from. None if too many would result."""
        sizes = np.bincount(self.example, index.counts(self.values[keys]), len(self.sample))
        sample = self.sample & _affordable(sizes, self.is_positive)
        if sample.sum() < min(_FEWEST_SAMPLED, self.sample.sum()):
            return None
        tried = np.flatnonzero(sample[self.example])
        positions, rows = index.matches(np.ascontiguousarray(self.values[keys][:, tried]))
        origins = tried[positions]
        values = np.vstack([self.values[:, origins], *(index.columns[column][rows] for column in new)])
        return Bindings(values, self.example[origins], self.is_positive, sample), origins

    @cached_property
    def of_positives(self) -> Mask:
        return self.is_positive[self.example]

    @cached_property
    def ends(self) -> Bitset:
        """The last binding of each example."""
        return pack(np.diff(self.example, append=-1) != 0)


class Tally:
    """Counts the examples that sets of bindings cover. For a sample, the counts are scaled up to estimates."""

    def __init__(self, bindings: Bindings, positives: Mask) -> None:
        self._ends = bindings.ends
        self.positive = pack(positives[bindings.example])
        self.counted = self.positive | pack(~bindings.of_positives)
        classes = (positives, ~bindings.is_positive)
        self._scales = np.array([each.sum() / max(1, (each & bindings.sample).sum()) for each in classes])
        self.most_right = float(len(np.unique(bindings.example[positives[bindings.example]])) * self._scales[0])

    def count(self, body: Bitset, filters: Bitset) -> NDArray[np.float64]:
        """The positives and the negatives that `body & filter` covers: one row of two for each filter."""
        counts = np.zeros((len(filters), 2), np.int64)
        with np.errstate(over="ignore"):
            _count_examples.sized(8 * filters.size)(body & self.counted, filters, self._ends, self.positive, counts)
        scaled: NDArray[np.float64] = counts * self._scales
        return scaled


@kernel
def _count_examples(body: Bitset, filters: Bitset, ends: Bitset, positive: Bitset, counts: NDArray[np.int64]) -> None:
    """Adding ones to all but the last bit of an example carries into that last bit if any of the others is set."""
    for row in range(filters.shape[0]):
        carry = np.uint64(0)
        right = covered = 0
        for word in range(filters.shape[1]):
            bits = body[word] & filters[row, word]
            if bits or carry:
                inner = ~ends[word]
                partial = (bits & inner) + inner
                total = partial + carry
                carry = np.uint64((partial < inner) | (total < partial))
                found = (total | bits) & ends[word]
                right += int(popcount(found & positive[word]))
                covered += int(popcount(found))
        counts[row, 0] = right
        counts[row, 1] = covered - right


def _affordable(sizes: NDArray[np.number], is_positive: Mask) -> Mask:
    """Examples whose bindings fit, taken in a fixed scattered order. Either class may have half of the room."""
    chosen = np.ones(len(sizes), bool)
    if sizes.sum() <= MOST_BINDINGS:
        return chosen
    order = np.argsort(np.arange(len(sizes), dtype=np.uint32) * np.uint32(2654435761))
    for members in (is_positive, ~is_positive):
        room = max(MOST_BINDINGS / 2, MOST_BINDINGS - float(sizes[~members].sum()))
        ordered = order[members[order]]
        chosen[ordered] = np.cumsum(sizes[ordered]) <= room
    return chosen
