"""Frequent itemsets by Eclat (Zaki, 2000): the baskets of a larger set are an intersection of two smaller sets'."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import Bitset, count, pack
from rulelearn.errors import TaskError
from rulelearn.learners.associations.baskets import Baskets
from rulelearn.search.budget import Run

Itemset: TypeAlias = tuple[int, ...]
"""Places in `Baskets.items`, from the rarest item to the commonest."""

MOST_ITEMSETS = 500_000


class TooLargeError(TaskError):
    """The thresholds admit more than anyone could use."""


def frequent_itemsets(baskets: Baskets, least: int, longest: int, run: Run) -> dict[Itemset, int]:
    """How many baskets hold each set of up to `longest` items that at least `least` hold.

    Commoner items come first, so a search that runs out of time still has every subset of what it found.
    """
    index = _Index(baskets, least)
    found: dict[Itemset, int] = {}
    most_items = MOST_ITEMSETS.bit_length() - 1  # a longer set alone has too many subsets

    def extend(prefix: Itemset, items: list[int], holders: Bitset, counts: list[int]) -> None:
        if len(found) + len(items) > MOST_ITEMSETS or len(prefix) >= most_items:
            raise TooLargeError(f"more than {MOST_ITEMSETS:,} sets of items are each in {least:,} or more baskets")
        for place, item in enumerate(items):
            itemset = (*prefix, item)
            found[itemset] = counts[place]
            if len(itemset) < longest and place + 1 < len(items):
                joint = holders[place + 1 :] & holders[place]
                sizes = count(joint)
                if kept := (sizes >= least).nonzero()[0].tolist():
                    extend(itemset, [items[place + 1 + each] for each in kept], joint[kept], sizes[kept].tolist())

    for item, size, partners, holders in index.projections():
        found[item,] = size
        if partners:
            extend((item,), partners, holders, count(holders).tolist())
        if run.is_overdue:
            break
    return found


class _Index:
    """The frequent items of each basket, and the baskets of each. Items are known by rank, the commonest first."""

    def __init__(self, baskets: Baskets, least: int) -> None:
        width = max(len(baskets.items), 1)
        holders, held = np.divmod(_distinct(baskets.holders.astype(np.int64) * width + baskets.held), width)
        sizes = np.bincount(held, minlength=width)
        by_rank = np.argsort(-sizes, kind="stable")
        is_frequent = sizes[held] >= least
        pairs = holders[is_frequent] * width + np.argsort(by_rank)[held[is_frequent]]
        holders, self._ranks = np.divmod(np.sort(pairs), width)
        self._starts = np.searchsorted(holders, np.arange(baskets.size))[holders]
        self._items, self._sizes, self._least = by_rank, sizes[by_rank], least

    def projections(self) -> Iterator[tuple[int, int, list[int], Bitset]]:
        """Each item, its count, the commoner items often found with it, and which of its baskets hold those.

        The bitsets span just the item's own baskets, so they are short, and only one item's exist at a time.
        """
        sizes = self._sizes[self._sizes >= self._least]
        by_item = np.argsort(self._ranks.astype(np.min_scalar_type(len(sizes))), kind="stable")
        for rank, (size, end) in enumerate(zip(sizes.tolist(), np.cumsum(sizes).tolist(), strict=True)):
            places = by_item[end - size : end]
            lengths = places - self._starts[places]
            owners = np.repeat(np.arange(size), lengths)
            others = self._ranks[np.arange(len(owners)) + (places - np.cumsum(lengths))[owners]]
            partners = np.flatnonzero(np.bincount(others) >= self._least)[::-1]
            line = np.full(rank, len(partners))  # the rest share a spare line
            line[partners] = np.arange(len(partners))
            members = np.zeros((len(partners) + 1, size), bool)
            members[line[others], owners] = True
            yield int(self._items[rank]), size, self._items[partners].tolist(), pack(members[:-1])


def _distinct(numbers: NDArray[np.int64]) -> NDArray[np.int64]:
    """As `np.unique`, whose hash table is many times slower than a sort here."""
    numbers = np.sort(numbers)
    return numbers.compress(np.diff(numbers, prepend=-1) != 0)
