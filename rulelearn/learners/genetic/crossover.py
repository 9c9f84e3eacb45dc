"""Two strings into two others. They may differ in length, and are cut at the same places within their rules.

So every child is whole rules, though it may have more or fewer than either parent.
"""

from collections.abc import Callable
from random import Random
from typing import TypeAlias

from rulelearn.learners.genetic.genome import BitString

Pair: TypeAlias = tuple[BitString, BitString]


def one_point(first: BitString, second: BitString, width: int, chance: Random) -> Pair:
    here = chance.randrange(len(first) * width)
    there = chance.randrange(len(second)) * width + here % width
    return _joined(first, here, second, there, width), _joined(second, there, first, here, width)


def two_point(first: BitString, second: BitString, width: int, chance: Random) -> Pair:
    start, stop = sorted(chance.randrange(len(first) * width) for _ in range(2))
    low, high = sorted(chance.randrange(len(second)) for _ in range(2))
    other_start, other_stop = low * width + start % width, high * width + stop % width
    if other_start > other_stop:  # both fell in one rule, the wrong way round
        return one_point(first, second, width, chance)
    one, other = _joined(first, start, second, other_start, width), _joined(second, other_start, first, start, width)
    in_one, in_other = start + other_stop - other_start, other_start + stop - start
    return _joined(one, in_one, first, stop, width), _joined(other, in_other, second, other_stop, width)


def uniform(first: BitString, second: BitString, width: int, chance: Random) -> Pair:
    """Each bit goes to either child, as far as the shorter parent reaches."""
    swaps = [(one ^ other) & chance.getrandbits(width) for one, other in zip(first, second, strict=False)]
    return _flipped(first, swaps), _flipped(second, swaps)


CROSSOVERS: dict[str, Callable[[BitString, BitString, int, Random], Pair]] = {
    "one_point": one_point,
    "two_point": two_point,
    "uniform": uniform,
}


def _joined(head: BitString, until: int, tail: BitString, since: int, width: int) -> BitString:
    """The bits of `head` before `until`, and those of `tail` from `since`."""
    last, first, low = until // width, since // width, (1 << until % width) - 1
    return (*head[:last], head[last] & low | tail[first] & ~low, *tail[first + 1 :])


def _flipped(string: BitString, masks: list[int]) -> BitString:
    return (*(rule ^ mask for rule, mask in zip(string, masks, strict=False)), *string[len(masks) :])
