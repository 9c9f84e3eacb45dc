"""How fit rule lists are: a whole generation at a time, on bitsets of rows."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import Bitset, count, pack, unpack
from rulelearn.learners.genetic.genome import BitString, Genome
from rulelearn.tasks.attributes import RowNumbers

_CACHED_WORDS = 1 << 22
_BATCH_WORDS = 1 << 15
"""The rows of a batch of lists stay in the processor's cache."""


class Cover(NamedTuple):
    rows: Bitset
    conditions: int


class Entry(NamedTuple):
    """A rule of a list, with the rows that reach it there and that it takes."""

    rule: int
    rows: Bitset
    wrong: Bitset


class FitnessEvaluator:
    """The first rule that a row passes gives its class. The rows that pass none get the commonest among them."""

    def __init__(self, genome: Genome, penalty: float) -> None:
        self._genome, self._penalty, self._size = genome, penalty, len(genome.classes.codes)
        self._classes = np.array([pack(genome.classes.codes == label) for label in range(len(genome.classes.values))])
        self._all = pack(np.ones(self._size, bool))
        self._none = np.zeros_like(self._all)
        cached = lru_cache(min(_CACHED_WORDS // len(self._all), 20_000))
        self._rule_cover, self._field_cover = cached(self._cover_rule), cached(self._cover_field)

    def fitness(self, strings: Sequence[BitString]) -> list[float]:
        """The square of the share of rows that each gets right, once `penalty` rows are paid for each condition."""
        distinct = sorted(dict.fromkeys(strings), key=len, reverse=True)
        step, known = _BATCH_WORDS // len(self._all) + 1, dict[BitString, float]()
        for start in range(0, len(distinct), step):
            batch = distinct[start : start + step]
            right, conditions = self._tally(batch)
            share = np.maximum(right - self._penalty * conditions, 0) / self._size
            known.update(zip(batch, (share * share).tolist(), strict=True))
        return [known[string] for string in strings]

    def entries(self, string: BitString) -> list[Entry]:
        """The rules that take some row, and then the default, which also stands for last rules that agree with it."""
        entries, left = [], self._all
        for rule in string:
            if (rows := left & self._rule_cover(rule).rows).any():
                entries.append(self._entry(rule, rows))
                left = left ^ rows
        default = int(count(left & self._classes).argmax()) if left.any() else self._genome.label(entries[-1].rule)
        while entries and self._genome.label(entries[-1].rule) == default:
            left = left | entries.pop().rows
        return [*entries, self._entry(self._genome.unconditional(default), left)]

    def mistakes(self, string: BitString) -> RowNumbers:
        wrong = np.bitwise_or.reduce([entry.wrong for entry in self.entries(string)])
        return np.flatnonzero(unpack(wrong, self._size))

    def _entry(self, rule: int, rows: Bitset) -> Entry:
        return Entry(rule, rows, rows & ~self._classes[self._genome.label(rule)])

    def _tally(self, strings: Sequence[BitString]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Rows right and conditions, for each. The longest come first, so that those still going are a slice."""
        numbers: dict[int, int] = {}
        lengths = np.array([len(string) for string in strings])
        present = np.arange(lengths[0]) < lengths[:, None]
        table = np.zeros(present.shape, np.intp)
        table[present] = [numbers.setdefault(rule, len(numbers)) for string in strings for rule in string]
        covers = [self._rule_cover(rule) for rule in numbers]
        passing = np.array([cover.rows for cover in covers])
        agreeing = self._classes[[self._genome.label(rule) for rule in numbers]] & passing
        left = np.tile(self._all, (len(strings), 1))
        right = np.zeros_like(left)
        for place, going in enumerate(present.sum(axis=0).tolist()):
            rules = table[:going, place]
            right[:going] |= left[:going] & agreeing[rules]
            left[:going] &= ~passing[rules]
        by_default = np.max([count(left & members) for members in self._classes], axis=0)
        prices = np.array([max(cover.conditions, 1) for cover in covers], np.int64)
        return count(right) + by_default, (prices[table] * present).sum(axis=1)

    def _cover_rule(self, rule: int) -> Cover:
        rows, conditions = self._all, 0
        for index, bits in self._genome.constraints(rule):
            cover = self._field_cover(index, bits)
            rows, conditions = rows & cover.rows, conditions + cover.conditions
        return Cover(rows, conditions)

    def _cover_field(self, index: int, bits: int) -> Cover:
        """From the very conditions that the model will state, so that it predicts what was counted."""
        conditions = self._genome.fields[index].conditions(bits)
        if conditions is None:
            return Cover(self._none, 1)
        return Cover(np.bitwise_and.reduce([self._all, *(each.rows() for each in conditions)]), len(conditions))
