"""A growing relation that keeps the best value for each key, and goes on only from the rows that improved."""

import numpy as np
from numpy.typing import NDArray

from rulelearn.core import memory
from rulelearn.core.dictionary import Codes, Dictionary, distinct_codes
from rulelearn.core.kernel import inlined, kernel
from rulelearn.core.relation import GrowingRelation, Relation
from rulelearn.core.rows import Flags, Rows, batches, mix
from rulelearn.language.optima import Optimum, preference_key
from rulelearn.values import EXACT_IN_A_FLOAT

Scores = NDArray[np.float64]

_ROWS_A_ROUND = 1024
"""To start a round takes about as long as to join so many rows."""
_SHARE_A_ROUND = 4


class BestRows(GrowingRelation):
    """Each key has a slot, with its best row so far. The old rows include those that have been bettered since.

    A round takes only the better part of the pending rows, since the rest may yet improve, as in delta-stepping (Meyer
    and Sanders 2003). Once a row turns out better than all that it came from, it takes them all, as Bellman-Ford does.
    """

    def __init__(self, optimum: Optimum, dictionary: Dictionary) -> None:
        super().__init__(optimum.predicate.arity)
        self.optimum, self._dictionary = optimum, dictionary
        self.key_count = self.rows_taken = self._improvements = 0
        self._table = np.full(1, -1, np.int32)
        self._slots = np.empty((0, self.arity), np.int32)
        self._scores: Scores = np.empty(0)
        """The lower, the better."""
        self._is_pending: Flags = np.empty(0, np.bool_)
        self._pending: list[Codes] = []
        self._floor = -np.inf
        self._are_floats = self._goes_by_value = True
        self._settled = GrowingRelation(self.arity)

    def __len__(self) -> int:
        return self._improvements

    def add(self, rows: Rows) -> Rows:
        for batch in batches(rows):
            self._reserve(self.key_count + batch.shape[1])
            slots = self._slots_of(batch)
            codes, column = batch[self.optimum.column], self.optimum.column
            scores, queue = self._scores_of(codes, slots), np.empty(len(slots), np.int32)
            improve = _improve.sized(len(slots))
            better, queued = improve(slots, codes, scores, column, self._slots, self._scores, self._is_pending, queue)
            self._improvements += better
            self._pending += [queue[:queued]] if queued else []
        return rows

    add_distinct = add

    def advance(self) -> bool:
        self.rest()
        if self._pending:
            taken = self._bucket(self.pending())
            self._is_pending[taken] = False
            self.rows_taken += len(taken)
            memory.require(4 * self.arity * len(taken))
            self.recent = Relation(self._slots.take(taken, axis=0).T)
        return len(self.recent) > 0

    def rest(self) -> None:
        """Ends a round, and leaves the pending rows for a later one."""
        super().advance()

    def pending(self) -> Codes:
        return np.concatenate(self._pending) if self._pending else np.empty(0, np.int32)

    def values(self, slots: Codes) -> Codes:
        return np.asarray(self._slots[slots, self.optimum.column])

    def row(self, slot: int) -> Codes:
        return self._slots[slot, :]

    def has_only_small_integers(self) -> bool:
        scores = self._scores[: self.key_count]
        return self._are_floats and bool((np.floor(scores) == scores).all())

    def settled(self) -> list[Relation]:
        """At a fixpoint. A key is complete by then, so what is asked for later only adds others."""
        self._floor = -np.inf
        if len(self._settled) < self.key_count:
            self._settled.add_distinct(np.ascontiguousarray(self._slots[len(self._settled) : self.key_count].T))
            self._settled.advance()
        return self._settled.known()

    def finish(self) -> Relation:
        return Relation(self._slots[: self.key_count].T)

    def _bucket(self, pending: Codes) -> Codes:
        """Chosen by value alone, so that the order in which rows came changes nothing."""
        self._pending, scores = [], self._scores[pending]
        floor, size = scores.min(), max(_ROWS_A_ROUND, len(pending) // _SHARE_A_ROUND)
        self._goes_by_value, self._floor = self._goes_by_value and self._are_floats and floor >= self._floor, floor
        if not self._goes_by_value or len(pending) <= size:
            return pending
        is_taken = scores <= np.partition(scores, size)[size]
        self._pending = [] if is_taken.all() else [pending[~is_taken]]
        return pending.compress(is_taken)

    def _scores_of(self, codes: Codes, slots: Codes) -> Scores:
        """A value that no float holds is scored by its rank among these and their rivals, which are scored anew."""
        sign = 1.0 if self.optimum.function == "min" else -1.0
        numbers = self._dictionary.numbers(codes)
        self._are_floats = self._are_floats and bool(np.abs(numbers).max() < EXACT_IN_A_FLOAT)
        if self._are_floats:
            return sign * numbers
        rivals = slots[self._scores[slots] < np.inf]
        distinct, places = distinct_codes(np.concatenate([codes, self.values(rivals)]))
        keys = list(map(preference_key, self._dictionary.decode_all(distinct)))
        ranks = sign * np.argsort(sorted(range(len(keys)), key=keys.__getitem__))[places]
        self._scores[rivals] = ranks[len(codes) :]
        return ranks[: len(codes)].astype(np.float64)

    def _slots_of(self, rows: Rows) -> Codes:
        slots, find = np.empty(rows.shape[1], np.int32), _find_slots.sized(rows.size)
        self.key_count = find(rows, self.optimum.column, self._table, self._slots, self.key_count, slots)
        return slots

    def _reserve(self, count: int) -> None:
        if count > len(self._slots):
            capacity, rows = 1 << count.bit_length(), self._slots[: self.key_count].T
            memory.require(capacity * (self._scores.itemsize + 1))
            self._slots, self._table = memory.allocate((capacity, self.arity)), memory.allocate((2 * capacity,))
            self._scores = np.append(self._scores, np.full(capacity - len(self._scores), np.inf))
            self._is_pending = np.append(self._is_pending, np.zeros(capacity - len(self._is_pending), np.bool_))
            self._table.fill(-1)
            self.key_count = 0
            for batch in batches(rows):
                self._slots_of(batch)


@kernel
def _find_slots(rows: Rows, skipped: int, table: Codes, slots: Codes, count: int, found: Codes) -> int:
    """A row whose key is new gets the next slot. Returns how many are in use."""
    for row in range(len(found)):
        mixed = 0
        for column in range(len(rows)):
            if column != skipped:
                mixed = mix(mixed, int(rows[column, row]))
        place = mixed * (len(table) >> 1) >> 31
        while table[place] >= 0 and not _has_key(slots, table[place], rows, row, skipped):
            place = (place + 1) & (len(table) - 1)
        if table[place] < 0:
            for column in range(len(rows)):
                slots[count, column] = rows[column, row]
            table[place] = count
            count += 1
        found[row] = table[place]
    return count


@inlined
def _has_key(slots: Codes, slot: int, rows: Rows, row: int, skipped: int) -> bool:
    column = 0
    while column < len(rows) and (column == skipped or slots[slot, column] == rows[column, row]):
        column += 1
    return column == len(rows)


@kernel
def _improve(
    found: Codes, codes: Codes, scores: Scores, column: int, slots: Codes, best: Scores, is_pending: Flags, queue: Codes
) -> tuple[int, int]:
    """Returns how many rows were better than their slots', and how many slots were queued for it."""
    better = queued = 0
    for row in range(len(found)):
        slot = found[row]
        if scores[row] < best[slot]:
            best[slot], slots[slot, column] = scores[row], codes[row]
            better += 1
            if not is_pending[slot]:
                is_pending[slot], queue[queued] = True, slot
                queued += 1
    return better, queued
