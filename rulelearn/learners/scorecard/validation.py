"""How many rules a scorecard should have, by the loss on rows that were held out."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.learners.scorecard.boosting import Booster, fitted
from rulelearn.learners.scorecard.fitting import LIGHTER
from rulelearn.learners.scorecard.losses import Loss, on_rows
from rulelearn.learners.scorecard.terms import Term
from rulelearn.tasks.attributes import Floats, RowNumbers

_FOLDS, _MOST_FOLDS_USED = 5, 3
_ENOUGH_HELD_OUT = 150
_MOST_SEARCHED = 60_000
_SWAPPING_ROUNDS = 5


class Sample(NamedTuple):
    """The distinct rows that are searched."""

    rows: RowNumbers
    by_fold: Floats
    """For each fold, the weight of each row that it holds out."""


def sample_of(hashes: NDArray[np.uint64], strata: RowNumbers, weights: Floats, seed: int) -> Sample:
    """It follows from the rows' contents alone, so a row of weight 2 is two rows. A rare class keeps all its rows."""
    distinct, rows, copies = np.unique(hashes, return_index=True, return_inverse=True)
    order = np.random.default_rng(seed).permutation(len(distinct))
    order = order[np.argsort(strata[rows[order]], kind="stable")]
    rows, weights = rows[order], np.bincount(copies, weights).astype(np.float64)[order]
    by_fold, sizes = _dealt(weights), np.bincount(strata[rows])
    if len(rows) <= _MOST_SEARCHED:
        return Sample(rows, by_fold)
    quotas = np.minimum(sizes, _MOST_SEARCHED // np.count_nonzero(sizes))
    is_kept = np.arange(len(rows)) < (sizes.cumsum() - sizes + quotas)[strata[rows]]
    stands_for = (sizes / np.maximum(quotas, 1))[strata[rows[is_kept]]]
    return Sample(rows[is_kept], by_fold[:, is_kept] * (stands_for / stands_for.min()))


def _dealt(weights: Floats) -> Floats:
    """Rows go to the folds in turn. A few copies stay together, but many are evidence, and are dealt like rows."""
    turns = (np.arange(_FOLDS)[:, None] - np.arange(len(weights))) % _FOLDS
    spread = weights // _FOLDS + (weights % _FOLDS - turns).clip(0, 1)
    is_common = weights > min(_FOLDS, weights.sum() / _FOLDS / 10)
    return np.asarray(np.where(is_common, spread, weights * (turns == 0)), np.float64)


class Chosen(NamedTuple):
    terms: Sequence[Term]
    shrinkage: float


def choose(booster: Booster, loss: Loss, by_fold: Floats, most: int) -> Chosen:
    """Few rows take several folds and then a new search. Of many, one fold is enough, and its rules are carried on."""
    start: Sequence[Term] = ()
    shrinkage = booster.settings.shrinkage
    count = min(math.ceil(_ENOUGH_HELD_OUT * _FOLDS / loss.weights.sum()), _MOST_FOLDS_USED)
    folds = [each for each in by_fold[:count] if each.any() and (each < loss.weights).any()]
    if booster.settings.validate and folds:
        curves = [_curve(booster, loss, held_out, most) for held_out in folds]
        losses, weights = np.hstack([each.losses for each in curves]), np.hstack([each[each > 0] for each in folds])
        most = _best_size(losses, weights)
        lighter = [_lighter(booster, loss, *each, most) for each in zip(folds, curves, strict=True)]
        if most and _is_clearly_worse(losses[most], np.hstack(lighter), weights):
            shrinkage *= LIGHTER
        start = curves[0].terms[most] if len(folds) == 1 or booster.run.is_overdue else ()
    card = booster.card(loss, start)
    return Chosen([card, *deque(booster.grow(card, most, _SWAPPING_ROUNDS), maxlen=1)][-1].terms, shrinkage)


class _Curve(NamedTuple):
    """For each size, the last card that was no larger."""

    losses: Floats
    """Of each row that was held out."""
    terms: list[tuple[Term, ...]]


def _curve(booster: Booster, loss: Loss, held_out: Floats, most: int) -> _Curve:
    rows = np.flatnonzero(held_out)
    tested = on_rows(loss, rows, held_out[rows])
    empty = booster.card(_without(loss, held_out))
    curve = _Curve(np.empty((most + 1, len(rows))), [()] * (most + 1))
    for card in chain([empty], booster.grow(empty, most)):
        size = booster.size(card.terms)
        curve.losses[size:] = tested.of_rows(card.fit.scores[:, rows])
        curve.terms[size:] = [card.terms] * (most + 1 - size)
    return curve


def _lighter(booster: Booster, loss: Loss, held_out: Floats, curve: _Curve, size: int) -> Floats:
    """The losses of the same rules with less shrinkage."""
    shrinkage, allows = booster.settings.shrinkage * LIGHTER, booster.proposer.directions.allows
    return loss.of_rows(fitted(_without(loss, held_out), curve.terms[size], shrinkage, allows).fit.scores)[held_out > 0]


def _without(loss: Loss, held_out: Floats) -> Loss:
    return replace(loss, weights=(loss.weights - held_out).clip(min=0))


def _best_size(losses: Floats, weights: Floats) -> int:
    """Each rule has paid its price, so take the most that do better than none, and not clearly worse than fewer."""
    totals = [float(each @ weights) for each in losses]
    best = losses[np.argmin(totals)]
    sizes = reversed(range(len(losses)))
    return next((n for n in sizes if totals[n] < totals[0] and not _is_clearly_worse(losses[n], best, weights)), 0)


def _is_clearly_worse(losses: Floats, others: Floats, weights: Floats) -> bool:
    """By more than a standard error of their difference, row by row."""
    excess = losses - others
    return bool(excess @ weights > np.sqrt((excess - np.average(excess, weights=weights)) ** 2 @ weights))
