"""What the shape and the last letters of a word say of its state, after the suffix model of Brants' TnT."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeAlias

import numpy as np

from rulelearn.learners.hmm.kernels import Floats
from rulelearn.values import Value

Ending: TypeAlias = tuple[str, str]
"""A shape and a suffix, which may be empty."""

SHAPES = ("lower", "capitalised", "upper", "number", "alphanumeric", "address", "symbol")

_BACKOFF = 8.0
"""How many words' worth of trust an ending puts in the next shorter one."""
_FEWEST_WORDS = 2


def shape(word: Value) -> str:
    if not isinstance(word, str):
        return "number"
    has_digit = any(map(str.isdigit, word))
    if not any(map(str.isalpha, word)):
        return "number" if has_digit else "symbol"
    if "@" in word or "://" in word or word.startswith("www."):
        return "address"
    if has_digit:
        return "alphanumeric"
    if word.isupper():
        return "upper"
    return "capitalised" if word[0].isupper() else "lower"


def endings(word: Value, longest: int) -> Iterator[Ending]:
    """From the shape alone to the longest suffix."""
    form, text = shape(word), str(word).lower()
    return ((form, text[len(text) - size :]) for size in range(min(longest, len(text)) + 1))


def estimate_endings(words: Iterable[Value], shares: Floats, longest: int) -> dict[Ending, Floats]:
    """For each ending, the part of each state's probability that it settles. `shares` is P(state | word)."""
    members: dict[Ending, list[int]] = defaultdict(list)
    for place, word in enumerate(words):
        for ending in endings(word, longest):
            members[ending].append(place)
    return {
        ending: shares[places].sum(axis=0) / (len(places) + _BACKOFF)
        for ending, places in members.items()
        if len(places) >= _FEWEST_WORDS
    }


def guess(word: Value, known: Mapping[Ending, Floats], longest: int, prior: Floats) -> Floats:
    """P(state | spelling). What an ending leaves unsettled goes as the next shorter one says."""
    belief = prior
    for ending in endings(word, longest):
        if ending in known:
            belief = backed_off(known[ending], belief)
    return belief


def backed_off(settled: Floats, fallback: Floats) -> Floats:
    """Distributions along the last axis: what `settled` lacks of 1 is shared out as in `fallback`."""
    return settled + shortfall(settled)[..., np.newaxis] * fallback


def shortfall(settled: Floats) -> Floats:
    """What sums along the last axis lack of 1, other than by rounding."""
    lacking = 1 - settled.sum(axis=-1)
    return np.where(lacking > 1e-9, lacking, 0.0)
