"""Finding what repeats in a long column with NumPy alone, so that reading a file need not start the kernels."""

from collections.abc import Hashable, Sequence
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Words: TypeAlias = NDArray[np.uint64]
Places: TypeAlias = NDArray[np.signedinteger]
_Item = TypeVar("_Item", bound=Hashable)

_BLOCK = 1 << 14
"""Items handled at once: few enough to stay in the cache."""
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def scrambled(words: Words) -> Words:
    """One to one, and every bit bears on the high ones."""
    words = words * _GOLDEN
    words ^= words >> np.uint64(32)
    words *= _GOLDEN
    return words


def first_places(words: Words) -> Places:
    """Where each word first occurs.

    The first word to reach a slot of a hash table keeps it. Those that find another word there try a new table.

    >>> first_places(np.array([7, 3, 7, 3, 5], np.uint64)).tolist()
    [0, 1, 0, 1, 4]
    """
    firsts, losers = _claim_slots(words)
    words = words[losers]
    while len(losers):
        words = scrambled(words)
        winners, lost = _claim_slots(words)
        firsts[losers] = losers[winners]
        words, losers = words[lost], losers[lost]
    return firsts


def numbered(firsts: Places) -> tuple[Places, Places]:
    """The places that are their own first, and the number of each place's first among them."""
    distinct = np.flatnonzero(firsts == np.arange(len(firsts), dtype=firsts.dtype))
    numbers = np.empty_like(firsts)
    numbers[distinct] = np.arange(len(distinct))
    return distinct, numbers[firsts]


def distinct_items(items: Sequence[_Item]) -> tuple[list[_Item], Places] | None:
    """Each item once, in order of first appearance, and each item's place among them. None if two share a hash."""
    firsts = first_places(np.fromiter(map(hash, items), np.int64, len(items)).view(np.uint64))
    distinct, places = numbered(firsts)
    kept = np.fromiter(map(items.__getitem__, distinct.tolist()), object, len(distinct))
    for start in range(0, len(items), _BLOCK):
        supposed = kept[places[start : start + _BLOCK]]
        if supposed.tolist() != list(items[start : start + _BLOCK]):
            return None
    return kept.tolist(), places


def _claim_slots(words: Words) -> tuple[Places, Places]:
    """The place of the word that holds each word's slot, and the places where that is another word."""
    bits = max(1, len(words).bit_length() - 1)
    kind: type[np.signedinteger] = np.int32 if len(words) < 2**31 else np.int64
    holders, firsts = np.full(1 << bits, len(words), kind), np.empty(len(words), kind)
    losers = [np.empty(0, np.intp)]
    for start in range(0, len(words), _BLOCK):
        batch = words[start : start + _BLOCK]
        slots = (scrambled(batch) >> np.uint64(64 - bits)).view(np.int64)
        found = holders.take(slots)
        free = np.flatnonzero(found == len(words))
        np.minimum.at(holders, slots[free], (free + start).astype(kind))
        found[free] = holders.take(slots[free])
        firsts[start : start + _BLOCK] = found
        losers.append(np.flatnonzero(words.take(found) != batch) + start)
    return firsts, np.concatenate(losers)
