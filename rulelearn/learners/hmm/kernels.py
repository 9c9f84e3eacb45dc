"""The loops over the steps of a block.

A history is what the chain remembers: its state, or in a second-order chain its last two. History `h` followed by
state `s` becomes `h % groups * states + s`, and a sequence begins in one of the last `states` histories. Row `t + 1`
of `scores` belongs to step `t`, and row 0 to the step before the block. Each row is relative to its best.

Viterbi's scores are logarithms. Those of the forward pass are plain weights, which are quick to sum, but a tiny one is
kept as its logarithm, and known by its sign. For where a state is never left, a history can fall behind by more than
a float can tell and still win later.
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.kernel import inlined, kernel

Floats: TypeAlias = NDArray[np.float64]
Codes: TypeAlias = NDArray[np.intp]
Truths: TypeAlias = NDArray[np.bool_]

_TINY = 1e-200
"""A sum above this has lost nothing that matters to underflow."""
_LOG_TINY = math.log(_TINY)


@kernel
def maximise(
    start: Floats, moves: Floats, groups: int, emissions: Floats, symbols: Codes, begins: Truths, scores: Floats
) -> tuple[float, int]:
    """Scores each history by the best path to it. All tables are of logarithms. It returns as `forward` does."""
    histories, states = moves.shape
    total = 0.0
    for step in range(len(symbols)):
        before, now, emitted = scores[step], scores[step + 1], emissions[symbols[step]]
        now.fill(-math.inf)
        if begins[step]:
            now[histories - states :] = start
        else:
            for history in range(histories):
                score, targets = before[history], now[history % groups * states :]
                for state in range(states if score > -math.inf else 0):
                    targets[state] = max(targets[state], score + moves[history, state])
        peak = -math.inf
        for first in range(0, histories, states):
            for state in range(states):
                now[first + state] += emitted[state]
                peak = max(peak, now[first + state])
        if peak == -math.inf:
            return peak, step
        for history in range(histories):
            now[history] -= peak
        total += peak
    return total, len(symbols)


@kernel
def trace_back(log_moves: Floats, groups: int, begins: Truths, scores: Floats, history: int, path: Codes) -> int:
    """Writes the best path. It takes the history of the block's last step, and returns that of the step before."""
    histories, states = log_moves.shape
    for step in range(len(path) - 1, -1, -1):
        if begins[step + 1]:
            history = int(scores[step + 1].argmax())
        state = path[step] = history % states
        best, group = -math.inf, history // states
        for earlier in range(group, histories, groups):
            score = scores[step, earlier] + log_moves[earlier, state]
            if score > best:
                best, history = score, earlier
    return history


@inlined
def _logarithm(score: float) -> float:
    return math.log(score) if score > 0 else score


@inlined
def _weight(score: float) -> float:
    return score if score > 0 else 0.0 if score == -math.inf else math.exp(score)


@inlined
def _spread(before: Floats, moves: Floats, groups: int, masses: Floats) -> None:
    """The weight that arrives at each history."""
    histories, states = moves.shape
    for history in range(histories):
        masses[history] = 0.0
    for history in range(histories):
        weight, targets = _weight(before[history]), masses[history % groups * states :]
        for state in range(states if weight else 0):
            targets[state] += weight * moves[history, state]


@inlined
def _log_mass(before: Floats, log_moves: Floats, group: int, groups: int, state: int) -> float:
    """The logarithm of one cell of `_spread`, exact however small."""
    best, total = -math.inf, 0.0
    for history in range(group, len(before), groups):
        if before[history] > -math.inf and log_moves[history, state] > -math.inf:
            term = _logarithm(before[history]) + log_moves[history, state]
            total = total * math.exp(best - term) + 1 if term > best else total + math.exp(term - best)
            best = max(best, term)
    return best + math.log(total) if total else best


@inlined
def _rescale(scores: Floats) -> float:
    """Gives the best the weight 1, and returns the logarithm of what it had."""
    peak = -math.inf
    for history in range(len(scores)):
        peak = max(peak, scores[history])
    log_peak, factor = _logarithm(peak), 1 / peak
    for history in range(len(scores)):
        if scores[history] > 0:
            scores[history] *= factor
        elif scores[history] > -math.inf:
            behind = scores[history] - log_peak
            scores[history] = math.exp(behind) if behind > _LOG_TINY else behind
    return log_peak


@inlined
def _weigh(scores: Floats, weights: Floats) -> float:
    total = 0.0
    for history in range(len(scores)):
        weights[history] = _weight(scores[history])
        total += weights[history]
    return total


@kernel
def forward(
    start: Floats,
    moves: Floats,
    log_moves: Floats,
    groups: int,
    emissions: Floats,
    symbols: Codes,
    begins: Truths,
    scores: Floats,
) -> tuple[float, int]:
    """Scores each history by all paths to it. Returns the block's part of the log-likelihood, and the steps it got."""
    histories, states = moves.shape
    masses, total = np.empty(histories), 0.0
    for step in range(len(symbols)):
        before, now, emitted = scores[step], scores[step + 1], emissions[symbols[step]]
        if begins[step]:
            masses.fill(0.0)
            masses[histories - states :] = start
        else:
            _spread(before, moves, groups, masses)
        for group in range(histories // states):
            for state in range(states):
                history = group * states + state
                mass = masses[history]
                if mass * emitted[state] > _TINY:
                    now[history] = mass * emitted[state]
                elif emitted[state] and not begins[step] and group < groups:
                    now[history] = _log_mass(before, log_moves, group, groups, state) + math.log(emitted[state])
                else:
                    now[history] = math.log(mass) + math.log(emitted[state]) if mass and emitted[state] else -math.inf
        total += _rescale(now)
        if total == -math.inf:
            return total, step
        if begins[step + 1]:
            total += math.log(_weigh(now, masses))
    return total, len(symbols)


@kernel
def backward(
    moves: Floats,
    log_moves: Floats,
    groups: int,
    begins: Truths,
    scores: Floats,
    belief: Floats,
    posteriors: Floats,
    moved: Floats,
) -> None:
    """Hands each history's posterior back to those that lead to it, and adds what it hands back to `moved`.

    `belief` holds the posteriors of the histories at the block's last step, and is left at the step before the block.
    """
    histories, states = moves.shape
    masses, shares = np.empty(histories), np.empty(histories)
    for step in range(len(posteriors) - 1, -1, -1):
        before = scores[step]
        factor = 1 / (_weigh(scores[step + 1], belief) if begins[step + 1] else belief.sum())
        for first in range(0, histories, states):
            for state in range(states):
                shares[first + state], belief[first + state] = belief[first + state] * factor, 0.0
                posteriors[step, state] += shares[first + state]
        if begins[step]:
            continue
        _spread(before, moves, groups, masses)
        for later in range(groups * states):
            if masses[later] > _TINY:
                shares[later] /= masses[later]
            elif shares[later]:
                group, state = divmod(later, states)
                log_mass = _log_mass(before, log_moves, group, groups, state)
                for history in range(group, histories, groups):
                    part = shares[later] * math.exp(_logarithm(before[history]) + log_moves[history, state] - log_mass)
                    belief[history] += part
                    moved[history, state] += part
                shares[later] = 0.0
        for history in range(histories):
            weight, targets, handed = _weight(before[history]), shares[history % groups * states :], 0.0
            for state in range(states if weight else 0):
                part = weight * moves[history, state] * targets[state]
                moved[history, state] += part
                handed += part
            belief[history] += handed
