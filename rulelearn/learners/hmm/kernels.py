"""The loops over the steps of a block.

A history is what the chain remembers: its state, or in a second-order chain its last two. History `h` followed by
state `s` becomes `h % groups * states + s`, and a sequence begins in one of the last `states` histories.

Row `t + 1` of `scores` belongs to step `t`, and row 0 to the step before the block. Scores are logarithms, shifted so
that the best of a row is 0. Scaled probabilities would not do: where a state is never left, a history can fall behind
by more than a float can tell and still win later. Sums are taken on plain numbers wherever that loses nothing.
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.kernel import inlined, kernel

Floats: TypeAlias = NDArray[np.float64]
Codes: TypeAlias = NDArray[np.intp]
Truths: TypeAlias = NDArray[np.bool_]

_TINY = 1e-250
"""A sum above this has lost nothing that matters to underflow."""


@inlined
def _best_arrival(before: Floats, log_moves: Floats, group: int, groups: int, state: int) -> tuple[float, int]:
    """The best score with which a history of the group moves to the state, and that history."""
    best, source = -math.inf, group
    for history in range(group, len(before), groups):
        score = before[history] + log_moves[history, state]
        if score > best:
            best, source = score, history
    return best, source


@inlined
def _log_arrivals(before: Floats, log_moves: Floats, group: int, groups: int, state: int) -> float:
    best = _best_arrival(before, log_moves, group, groups, state)[0]
    if best == -math.inf:
        return best
    total = 0.0
    for history in range(group, len(before), groups):
        total += math.exp(before[history] + log_moves[history, state] - best)
    return best + math.log(total)


@inlined
def _arrivals(weights: Floats, moves: Floats, group: int, groups: int, state: int) -> float:
    total = 0.0
    for history in range(group, len(weights), groups):
        total += weights[history] * moves[history, state]
    return total


@inlined
def _exponentiate(scores: Floats, weights: Floats) -> float:
    total = 0.0
    for history in range(len(scores)):
        weights[history] = math.exp(scores[history])
        total += weights[history]
    return total


@inlined
def _shift_to_zero(scores: Floats) -> float:
    peak = -math.inf
    for history in range(len(scores)):
        peak = max(peak, scores[history])
    if peak > -math.inf:
        for history in range(len(scores)):
            scores[history] -= peak
    return peak


@kernel
def forward(
    log_start: Floats,
    moves: Floats,
    log_moves: Floats,
    groups: int,
    log_emissions: Floats,
    symbols: Codes,
    begins: Truths,
    best_only: bool,
    scores: Floats,
) -> tuple[float, int]:
    """Scores each history by all the paths to it, or by the best one.

    Returns the score of the steps, those sequences that end among them included, and how many steps were possible.
    """
    histories, states = moves.shape
    weights, total = np.empty(histories), 0.0
    _exponentiate(scores[0], weights)
    for step in range(len(symbols)):
        before, now, emitted = scores[step], scores[step + 1], log_emissions[symbols[step]]
        for history in range(histories):
            now[history] = -math.inf
        for state in range(states):
            if begins[step]:
                now[histories - states + state] = log_start[state] + emitted[state]
            elif emitted[state] > -math.inf:
                for group in range(groups):
                    if best_only:
                        score = _best_arrival(before, log_moves, group, groups, state)[0]
                    else:
                        mass = _arrivals(weights, moves, group, groups, state)
                        safe = mass > _TINY
                        score = math.log(mass) if safe else _log_arrivals(before, log_moves, group, groups, state)
                    now[group * states + state] = score + emitted[state]
        total += _shift_to_zero(now)
        if total == -math.inf:
            return total, step
        if not best_only:
            mass = _exponentiate(now, weights)
            if begins[step + 1]:
                total += math.log(mass)
    return total, len(symbols)


@kernel
def trace_back(log_moves: Floats, groups: int, begins: Truths, scores: Floats, history: int, path: Codes) -> int:
    """Writes the best path. It takes the history of the block's last step, and returns that of the step before."""
    states = log_moves.shape[1]
    for step in range(len(path) - 1, -1, -1):
        if begins[step + 1]:
            history = int(scores[step + 1].argmax())
        path[step] = history % states
        if not begins[step]:
            history = _best_arrival(scores[step], log_moves, history // states, groups, history % states)[1]
    return history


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
    weights, later = np.empty(histories), np.empty(histories)
    for step in range(len(posteriors) - 1, -1, -1):
        before = scores[step]
        total = _exponentiate(scores[step + 1], belief) if begins[step + 1] else belief.sum()
        for history in range(histories):
            later[history], belief[history] = belief[history] / total, 0.0
        for first in range(0, histories, states):
            for state in range(states):
                posteriors[step, state] += later[first + state]
        if begins[step]:
            continue
        _exponentiate(before, weights)
        for group in range(groups):
            for state in range(states):
                share = later[group * states + state]
                if share == 0.0:
                    continue
                mass = _arrivals(weights, moves, group, groups, state)
                log_mass = 0.0 if mass > _TINY else _log_arrivals(before, log_moves, group, groups, state)
                for history in range(group, histories, groups):
                    if mass > _TINY:
                        part = share / mass * weights[history] * moves[history, state]
                    else:
                        part = share * math.exp(before[history] + log_moves[history, state] - log_mass)
                    belief[history] += part
                    moved[history, state] += part
