"""Forward sampling, and posteriors by likelihood weighting."""

import math
from collections.abc import Sequence

import numpy as np

from rulelearn.errors import EvaluationError, warn
from rulelearn.probability.factors import LOGARITHMS, Table
from rulelearn.probability.nodes import Node, Nodes, Observed, ancestral, parents_first

_CELLS_AT_ONCE = 1 << 24
_FEWEST_EFFECTIVE = 100
"""With fewer effective samples, the standard error is itself a poor estimate."""


def sample(nodes: Nodes, rows: int, seed: int) -> dict[str, Table]:
    """For each variable, a column of the places of its states."""
    return _weighted_sample(parents_first(nodes.values()), {}, rows, np.random.default_rng(seed))[0]


def likelihood_weighting(
    nodes: Nodes, name: str, observed: Observed, samples: int, seed: int
) -> list[tuple[float, float]]:
    """Each state's share of the weight, with the standard error of that ratio by the delta method."""
    log_sums, log_squares = _log_weights_by_state(nodes, name, observed, samples, seed)
    log_total = np.logaddexp.reduce(log_sums)
    if log_total == -math.inf:
        message = f"none of {samples:,} samples agrees with the evidence"
        raise EvaluationError(message, hint="its probability is zero, or so small that it takes more samples")
    shares, squares = np.exp(log_sums - log_total), np.exp(log_squares - 2 * log_total)
    if (effective := 1 / squares.sum()) < _FEWEST_EFFECTIVE:
        message = f"{samples:,} samples count for only {effective:.0f}, so the standard errors may be far too small"
        warn(message, hint="take more samples")
    errors = np.sqrt(squares * (1 - shares) ** 2 + (squares.sum() - squares) * shares**2)
    return list(zip(shares.tolist(), errors.tolist(), strict=True))


def _log_weights_by_state(nodes: Nodes, name: str, observed: Observed, samples: int, seed: int) -> tuple[Table, Table]:
    """The logarithms of the sum of the weights, and of their squares."""
    order, random = parents_first(ancestral(nodes, [name, *observed])), np.random.default_rng(seed)
    log_sums, log_squares = np.full((2, len(nodes[name].states)), -math.inf)
    batch = max(1, _CELLS_AT_ONCE // (len(order) + 64))  # the 64 bytes are for a row's weight and working copies
    for start in range(0, samples, batch):
        drawn, log_weights = _weighted_sample(order, observed, min(batch, samples - start), random)
        np.logaddexp.at(log_sums, drawn[name], log_weights)
        np.logaddexp.at(log_squares, drawn[name], 2 * log_weights)
    return log_sums, log_squares


def _weighted_sample(
    order: Sequence[Node], observed: Observed, rows: int, random: np.random.Generator
) -> tuple[dict[str, Table], Table]:
    drawn: dict[str, Table] = {}
    log_weights = np.zeros(rows)
    for node in order:
        contexts = tuple(drawn[parent] for parent in node.parents)
        states = np.zeros(rows, np.min_scalar_type(len(node.states)))
        if node.name in observed:
            states += observed[node.name]
            log_weights += LOGARITHMS.lift(node.cpt[..., observed[node.name]])[contexts]
        else:
            bounds, points = node.cpt.cumsum(axis=-1), random.random(rows)
            bounds /= bounds[..., -1:].copy()  # so that rounding leaves no room for a last state of probability 0
            for place in range(len(node.states) - 1):
                states += points >= bounds[..., place][contexts]
        drawn[node.name] = states
    return drawn, log_weights
