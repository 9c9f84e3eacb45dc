"""Estimation from sequences whose states are known."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rulelearn.core.distributions import normalised
from rulelearn.learners.hmm.kernels import Codes, Floats, Truths
from rulelearn.learners.hmm.model import HiddenMarkovModel
from rulelearn.learners.hmm.spelling import backed_off, estimate_endings
from rulelearn.learners.hmm.trellis import Steps
from rulelearn.values import Value

_RARE = 10
"""Words seen no more often than this are the ones that unseen words resemble."""
_PAIR_BACKOFF = 6.0
"""How many steps' worth of trust a pair of states puts in the first-order chain, for each state seen to follow it."""
_COINCIDENCE = 0.2
"""How many uses of a known word its spelling is worth."""


class Tagged(NamedTuple):
    """Steps with their states. Where a step is neither a first one nor joined, the state before it is not known."""

    states: Sequence[Value]
    path: Codes
    symbols: Sequence[Value]
    steps: Steps
    joined: Truths
    """Whether each step comes straight after the one before."""


def count(tagged: Tagged, order: int, smoothing: float, suffix: int) -> HiddenMarkovModel:
    """Relative frequencies, smoothed. With no smoothing they are the maximum-likelihood estimates."""
    states, path, symbols, steps, joined = tagged
    size, seen, follows = len(states), steps.symbols >= 0, np.flatnonzero(joined)
    overall = normalised(_tally((size,), path))
    start = _smoothed(_tally((size,), path[steps.begins]), overall, smoothing)
    transitions = _smoothed(_tally((size, size), path[follows - 1], path[follows]), overall, smoothing)
    uses = _tally((len(symbols), size), steps.symbols[seen], path[seen])
    model = HiddenMarkovModel(states, symbols, start, transitions, normalised(uses.T).T)
    if order == 2:
        third = follows[joined[follows - 1]]
        triples = _tally((size, size, size), path[third - 2], path[third - 1], path[third])
        model = replace(model, second_order=_discounted(triples, smoothing * _PAIR_BACKOFF))
    return _with_coined_words(model, uses, smoothing, suffix) if smoothing else model


def _with_coined_words(model: HiddenMarkovModel, uses: Floats, smoothing: float, suffix: int) -> HiddenMarkovModel:
    """As Good and Turing would, a state coins words about as often as it emitted one that was seen just once."""
    totals = uses.sum(axis=1)
    coined = uses[totals == 1].sum(axis=0) + normalised(uses.sum(axis=0) + 1)
    rare = np.flatnonzero(totals <= _RARE)
    return replace(
        model,
        emissions=uses / (uses.sum(axis=0) + smoothing * coined),
        endings=estimate_endings([model.symbols[each] for each in rare.tolist()], normalised(uses[rare]), suffix),
        coining=normalised(coined),
        coincidence=_COINCIDENCE / coined.sum(),
    )


def _tally(shape: tuple[int, ...], *codes: Codes) -> Floats:
    cells = np.ravel_multi_index(codes, shape)
    return np.bincount(cells, minlength=int(np.prod(shape))).reshape(shape).astype(np.float64)


def _discounted(counts: Floats, weight: float) -> Floats:
    """Witten and Bell's estimate: the more different things were seen to follow, the more is left for unseen ones."""
    totals = counts.sum(axis=-1, keepdims=True) + weight * np.count_nonzero(counts, axis=-1, keepdims=True)
    shares: Floats = counts / np.maximum(totals, 1)
    return shares


def _smoothed(counts: Floats, fallback: Floats, weight: float) -> Floats:
    return backed_off(_discounted(counts, weight), fallback)
