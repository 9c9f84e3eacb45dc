"""The stages of a pipeline. Each turns a batch of bindings into batches of bindings, one column a variable."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from rulelearn.core.dictionary import Dictionary
from rulelearn.core.index import Index
from rulelearn.core.rows import BATCH, Rows, batches, flagged, gather
from rulelearn.core.tuple_set import TupleSet
from rulelearn.engine.goals import Condition, Lookup
from rulelearn.engine.vectors import Calculation
from rulelearn.language.syntax import Term, Variable

Layout: TypeAlias = tuple[str, ...]
Step: TypeAlias = Callable[[Rows], Iterator[Rows]]

_TOO_FEW_TO_MERGE = 256
_REST = 32 * BATCH
"""The bindings that a merge lets by, after a trial in which it dropped too few, before it tries again."""


class Selection:
    """Makes a row of some terms from each binding."""

    def __init__(self, terms: Sequence[Term], layout: Layout, dictionary: Dictionary) -> None:
        self._arity = len(terms)
        self._slots = [(place, layout.index(t.name)) for place, t in enumerate(terms) if isinstance(t, Variable)]
        self._codes = [(place, dictionary.encode(t)) for place, t in enumerate(terms) if not isinstance(t, Variable)]
        first = self._slots[0][1] if self._slots else 0
        is_slice = self._slots == [(place, first + place) for place in range(len(terms))]
        self._slice = slice(first, first + len(terms)) if is_slice else None

    def __call__(self, bindings: Rows) -> Rows:
        if self._slice:
            return bindings[self._slice]
        rows = np.empty((self._arity, bindings.shape[1]), np.int32)
        for place, slot in self._slots:
            rows[place] = bindings[slot]
        for place, code in self._codes:
            rows[place] = code
        return rows


def flow(steps: Sequence[Step], bindings: Rows) -> Iterator[Rows]:
    """Yields an empty batch where one dies out, so that the caller has a say however long nothing is found."""
    streams = [iter([bindings]) if bindings.shape[1] <= BATCH else batches(bindings)]
    while streams:
        batch = next(streams[-1], None)
        if batch is None:
            streams.pop()
        elif len(streams) > len(steps) or not batch.shape[1]:
            yield batch
        else:
            streams.append(steps[len(streams) - 1](batch))


def projection(after: Layout, before: Layout, dictionary: Dictionary) -> Selection:
    return Selection([Variable(name) for name in after], before, dictionary)


def look_up(goal: Lookup, before: Layout, after: Layout, dictionary: Dictionary, grouped_by: str) -> Step:
    """A join, or where nothing new is needed from the match, a test that stops at the first one.

    A first scan goes in groups by the head's first variable, which keeps the head's set in cache.
    """
    key_columns = goal.key_columns(set(before))
    keys_of = Selection([goal.terms[column] for column in key_columns], before, dictionary)
    free = [(t.name, column) for column, t in enumerate(goal.terms) if isinstance(t, Variable) and t.name in goal.names]
    columns = {name: column for name, column in free if name not in before}
    repeats = [(column, columns[name]) for name, column in free if columns.get(name, column) != column]
    kept = [(place, before.index(name)) for place, name in enumerate(after) if name in before]
    taken = [(place, columns[name]) for place, name in enumerate(after) if name in columns]

    def join(bindings: Rows) -> Iterator[Rows]:
        keys = keys_of(bindings)
        for index in _indexes(goal, key_columns, keys):
            for positions, matches in index.probe(keys):
                for first, second in repeats:
                    same = index.columns[first][matches] == index.columns[second][matches]
                    positions, matches = positions[same], matches[same]
                yield gather(bindings, positions, kept_from, index.columns, matches, taken_from)

    def test(bindings: Rows) -> Iterator[Rows]:
        keys = keys_of(bindings)
        found = np.zeros(bindings.shape[1], np.bool_)
        for index in _indexes(goal, key_columns, keys):
            found |= index.contains(keys)
        yield flagged(keep(bindings), ~found if goal.negated else found)

    def scan(bindings: Rows) -> Iterator[Rows]:
        for part in goal.source.supply((), bindings):
            is_worth_grouping = grouped_by in columns and columns[grouped_by] > 0 and len(part) > BATCH
            for rows in batches(part.index((columns[grouped_by],)).columns if is_worth_grouping else part.columns):
                yield keep(rows)

    if taken and not (before or key_columns or repeats):
        keep = projection(after, tuple(t.name if isinstance(t, Variable) else "" for t in goal.terms), dictionary)
        return scan
    if taken or repeats:
        kept_from, taken_from = (np.array(pairs, np.int64).reshape(-1, 2) for pairs in (kept, taken))
        return join
    keep = projection(after, before, dictionary)
    return test


def _indexes(goal: Lookup, key_columns: tuple[int, ...], keys: Rows) -> list[Index]:
    return [part.index(key_columns) for part in goal.source.supply(key_columns, keys)]


def compare(
    goal: Condition, before: Layout, after: Layout, dictionary: Dictionary, on_faults: Callable[[Rows, bool], None]
) -> Step:
    """`on_faults` gets the bindings that were dropped for lack of a result, and whether by overflow."""
    assignment = goal.assignment(set(before))
    slots = {name: slot for slot, name in enumerate(before) if name in goal.names}
    keep = projection(after, (*before, assignment[0]) if assignment else before, dictionary)

    def step(bindings: Rows) -> Iterator[Rows]:
        calculation = Calculation({name: bindings[slot] for name, slot in slots.items()}, bindings.shape[1], dictionary)
        if assignment:
            extended = np.concatenate([bindings, calculation.compute(assignment[1])[None]])
            holds = ~(calculation.undefined | calculation.overflowed)
        else:
            extended, holds = bindings, calculation.test(goal.comparison)
        for faults, is_overflow in ((calculation.overflowed, True), (calculation.undefined, False)):
            if faults.any():
                on_faults(flagged(bindings, faults), is_overflow)
        yield flagged(keep(extended), holds)

    return step


class Merge:
    """Drops the bindings that became equal when a variable was projected away, before a join multiplies them."""

    def __init__(self, arity: int, may_give_up: bool) -> None:
        self._arity, self._may_give_up = arity, may_give_up
        self._tried = self._kept = self._resting = 0
        self.reset()

    def reset(self) -> None:
        """Forgets the bindings, but not whether merging pays: one round of a recursion is much like the last."""
        self._seen: TupleSet | None = None
        self._offered = 0

    def __call__(self, bindings: Rows) -> Iterator[Rows]:
        self._offered += bindings.shape[1]
        if self._resting > 0 or self._offered < _TOO_FEW_TO_MERGE:
            self._resting -= bindings.shape[1]
            yield bindings
            return
        self._seen = self._seen or TupleSet(self._arity)
        kept = self._seen.add(bindings)
        self._tried, self._kept = self._tried + bindings.shape[1], self._kept + kept.shape[1]
        if self._may_give_up and self._tried >= BATCH and self._kept > self._tried // 2:
            self._seen, self._tried, self._kept, self._resting = None, 0, 0, _REST
        yield kept
