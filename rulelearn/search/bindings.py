"""The ways in which a body's variables can be bound, for every example, and counting examples among them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import Bitset, count, pack, popcount, unpack
from rulelearn.core.dictionary import Codes
from rulelearn.core.index import Index
from rulelearn.core.kernel import inlined

Mask = NDArray[np.bool_]
Rows = NDArray[np.integer]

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
    def of_examples(cls, columns: Codes, is_positive: Mask, most: int) -> "Bindings":
        sample = _affordable(np.ones(len(is_positive)), is_positive, most)
        return cls(columns[:, sample], np.flatnonzero(sample), is_positive, sample)

    def __len__(self) -> int:
        return len(self.example)

    def join(self, index: Index, keys: list[int], new: list[int], most: int) -> "tuple[Bindings, Rows] | None":
        """Extend each binding by its matches, and say which binding each came from. None if too many would result."""
        probes = self.values[keys]
        sizes = np.bincount(self.example, index.counts(probes), len(self.sample))
        sample = self.sample & _affordable(sizes, self.is_positive, most)
        if sample.sum() < min(_FEWEST_SAMPLED, self.sample.sum()):
            return None
        tried = np.flatnonzero(sample.take(self.example))
        positions, rows = index.matches(probes.take(tried, axis=1))
        origins = tried.take(positions)
        values = np.vstack([self.values.take(origins, axis=1), *(index.columns[each].take(rows) for each in new)])
        return Bindings(values, self.example[origins], self.is_positive, sample), origins

    @cached_property
    def of_positives(self) -> Mask:
        return self.is_positive[self.example]

    @cached_property
    def of_negatives(self) -> Bitset:
        return pack(~self.of_positives)

    @cached_property
    def ends(self) -> Bitset:
        """The last binding of each example."""
        return pack(np.diff(self.example, append=-1) != 0)


def weigh(examples: Mask, weights: NDArray[np.float64] | None) -> float:
    return float(np.count_nonzero(examples) if weights is None else weights[examples].sum())


class Tally:
    """The bindings that count while these positives are left. Counts on a sample are scaled up to estimates."""

    def __init__(self, bindings: Bindings, positives: Mask, weights: NDArray[np.float64] | None = None) -> None:
        self.ends = bindings.ends
        self.positive = pack(positives.take(bindings.example))
        self.counted = self.positive | bindings.of_negatives
        self.right_scale, self.wrong_scale = (
            (weigh(each, weights) or 1.0) / (weigh(each & bindings.sample, weights) or 1.0)
            for each in (positives, ~bindings.is_positive)
        )
        self.weights = np.empty(0) if weights is None else weights.take(bindings.example)
        """That of each binding's example, or none if all are 1."""
        reached = self.positive & self.ends
        right = count(reached) if weights is None else weigh(unpack(reached, len(bindings)), self.weights)
        self.most_right = float(right) * self.right_scale
        self._negative = bindings.of_negatives

    @property
    def most_wrong(self) -> float:
        """How many negatives have a binding."""
        return float(count(self._negative & self.ends)) * self.wrong_scale


@inlined
def occupied_words(bodies: Bitset, body: int, ends: Bitset, words: NDArray[np.uint32]) -> int:
    """Lists the words that counting must visit: from any of the body's bindings to the end of its example."""
    carry, size = np.uint64(0), 0
    for word in range(len(ends)):
        if bodies[body, word] or carry:
            words[body, size] = word
            size += 1
            _, carry = _reached(bodies[body, word], ends[word], carry)
    return size


@inlined
def weigh_examples(
    bodies: Bitset,
    words: NDArray[np.uint32],
    body: int,
    size: int,
    filters: Bitset,
    row: int,
    ends: Bitset,
    weights: NDArray[np.float64],
) -> float:
    """The weight of the examples with a binding that passes both a body and a filter."""
    carry, examples, weight = np.uint64(0), 0, 0.0
    for position in range(size):
        word = words[body, position]
        found, carry = _reached(bodies[body, word] & filters[row, word], ends[word], carry)
        examples += int(popcount(found))
        while len(weights) and found:
            below = found - np.uint64(1)
            weight += weights[64 * int(word) + popcount(below & ~found)]
            found &= below
    return weight if len(weights) else float(examples)


@inlined
def _reached(bits: np.uint64, ends: np.uint64, carry: np.uint64) -> tuple[np.uint64, np.uint64]:
    """Adding ones to all but the last bit of an example carries into that last bit if any of the others is set."""
    inner = ~ends
    partial = (bits & inner) + inner
    total = partial + carry
    return (total | bits) & ends, np.uint64((partial < inner) | (total < partial))


def spread(passes: Mask, origins: Rows) -> Bitset:
    """`pack(passes[:, origins])`, moving eight rows at a time."""
    bits = range(min(8, len(passes)))
    octets = np.zeros((-(-len(passes) // 8), passes.shape[1]), np.uint8)
    for bit in bits:  # np.packbits is slow along this axis
        members = passes[bit::8].view(np.uint8)
        octets[: len(members)] |= members * np.uint8(1 << bit)
    octets = octets.take(origins, axis=1)
    rows = np.empty((len(passes), -(-len(origins) // 64)), np.uint64)
    for bit in bits:
        part = rows[bit::8]
        part[:] = pack(octets[: len(part)] & np.uint8(1 << bit) != 0)
    return rows


def scattered(size: int) -> Rows:
    """The numbers below `size`, in a fixed order of which any beginning is a fair sample."""
    return np.argsort(np.arange(size, dtype=np.uint32) * np.uint32(2654435761))


def _affordable(sizes: NDArray[np.number], is_positive: Mask, most: int) -> Mask:
    """Examples whose bindings fit, taken in a fixed scattered order. Either class may have half of the room."""
    chosen = np.ones(len(sizes), bool)
    if sizes.sum() <= most:
        return chosen
    order = scattered(len(sizes))
    for members in (is_positive, ~is_positive):
        room = max(most / 2, most - float(sizes[~members].sum()))
        ordered = order[members[order]]
        chosen[ordered] = np.cumsum(sizes[ordered]) <= room
    return chosen
