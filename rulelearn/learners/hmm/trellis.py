"""Viterbi and forward-backward, for any number of sequences laid end to end."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rulelearn.learners.hmm import kernels
from rulelearn.learners.hmm.kernels import Codes, Floats, Truths

_BLOCK_CELLS = 1 << 22
"""How many scores are held at once."""


class Chain(NamedTuple):
    start: Floats
    transitions: Floats
    """By state and next state."""
    second_order: Floats | None = None
    """By previous state, state and next state. It takes over from the third step on."""


class Steps(NamedTuple):
    symbols: Codes
    """For each step, a row of the emissions, or -1 where nothing was observed."""
    begins: Truths
    """Whether each step is the first of a sequence."""


class Smoothed(NamedTuple):
    posteriors: Floats
    """By step and state, given the whole sequence."""
    transitions: Floats
    """How often each state is expected to be followed by each."""
    log_likelihood: float


@dataclass
class ImpossibleStepError(Exception):
    """No path of states explains the observations up to this step."""

    step: int


def viterbi(chain: Chain, emissions: Floats, steps: Steps) -> Codes:
    """The most probable path of states. `emissions` is by symbol and state."""
    trellis = _Trellis(chain, emissions, steps, best_only=True)
    path, history = np.empty(len(steps.symbols), np.intp), 0
    for block, begins, scores in trellis.from_last_block():
        trace_back = kernels.trace_back.sized(scores.size)
        history = trace_back(trellis.log_moves, trellis.groups, begins, scores, history, path[block])
    return path


def forward_backward(chain: Chain, emissions: Floats, steps: Steps) -> Smoothed:
    trellis = _Trellis(chain, emissions, steps, best_only=False)
    moves, states = trellis.moves, len(chain.start)
    posteriors, moved, belief = np.zeros((len(steps.symbols), states)), np.zeros_like(moves), np.zeros(len(moves))
    for block, begins, scores in trellis.from_last_block():
        backward = kernels.backward.sized(scores.size * states)
        backward(moves, trellis.log_moves, trellis.groups, begins, scores, belief, posteriors[block], moved)
    return Smoothed(posteriors, moved.reshape(-1, states, states).sum(axis=0), trellis.log_score)


class _Trellis:
    """The forward pass. It keeps a row of scores for each block, and fills the block again on the way back."""

    def __init__(self, chain: Chain, emissions: Floats, steps: Steps, best_only: bool) -> None:
        states = len(chain.start)
        self.moves, self.groups = np.ascontiguousarray(chain.transitions), 1
        if chain.second_order is not None:
            self.moves, self.groups = np.vstack([*chain.second_order, chain.transitions]), states
        self.start, self.emissions = chain.start, np.ascontiguousarray(np.vstack([emissions, np.ones(states)]))
        with np.errstate(divide="ignore"):
            self.log_moves = np.log(self.moves)
            if best_only:
                self.start, self.emissions = np.log(self.start), np.log(self.emissions)
        self.symbols, self.begins, self.best_only = steps.symbols, np.append(steps.begins, True), best_only
        self.log_score = 0.0

    def from_last_block(self) -> Iterator[tuple[slice, Truths, Floats]]:
        """Each block's steps, which of them and of the next one begin a sequence, and its scores."""
        histories, length = len(self.moves), len(self.symbols)
        size = max(1, _BLOCK_CELLS // histories)
        blocks = [slice(start, min(start + size, length)) for start in range(0, length, size)]
        entries = [np.zeros(histories)]
        for block in blocks:
            scores, log_score = self._fill(block, entries[-1])
            entries.append(scores[-1].copy())
            self.log_score += log_score
        for block, entry in zip(blocks[::-1], entries[-2::-1], strict=True):
            if block.stop < length:
                scores = self._fill(block, entry)[0]
            yield block, self.begins[block.start : block.stop + 1], scores

    def _fill(self, block: slice, entry: Floats) -> tuple[Floats, float]:
        symbols, begins = self.symbols[block], self.begins[block.start : block.stop + 1]
        scores = np.empty((len(symbols) + 1, len(entry)))
        scores[0] = entry
        work, rest = len(symbols) * self.moves.size, (self.log_moves, self.groups, self.emissions, symbols, begins)
        if self.best_only:
            log_score, possible = kernels.maximise.sized(work)(self.start, *rest, scores)
        else:
            log_score, possible = kernels.forward.sized(work)(self.start, self.moves, *rest, scores)
        if possible < len(symbols):
            raise ImpossibleStepError(block.start + possible)
        return scores, float(log_score)
