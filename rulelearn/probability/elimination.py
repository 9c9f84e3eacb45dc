"""Exact inference by variable elimination."""

import math
from collections.abc import Sequence

import numpy as np

from rulelearn.probability.factors import (
    LOGARITHMS,
    PLAIN,
    POSSIBLE,
    Arithmetic,
    Factor,
    Table,
    eliminate,
    product,
    restricted,
    split,
)
from rulelearn.probability.nodes import ImpossibleEvidenceError, Node, Nodes, Observed, ancestral
from rulelearn.probability.ordering import NetworkOrder

_SURELY_EXACT = 1e-150
"""No term is ever multiplied by more than 1, so what underflow takes from a sum this large is far below rounding."""


def posterior(nodes: Nodes, name: str, observed: Observed, known: NetworkOrder | None = None) -> Table:
    """One variable's distribution. Of the parts that the evidence cuts off, it asks only whether they are possible."""
    factors, observed = _factors(ancestral(nodes, [name, *observed]), observed)
    relevant, cut_off = split(factors, name)
    _check_possible(cut_off)
    table, _ = _sum_product(relevant, [] if name in observed else [name], known)
    return _with_observed_axes(table, [nodes[name]], observed)


def marginal(nodes: Nodes, names: Sequence[str], observed: Observed) -> tuple[Table, float]:
    """The distribution of some variables, with an axis for each, and the log-probability of the evidence."""
    factors, observed = _factors(ancestral(nodes, [*names, *observed]), observed)
    table, log_evidence = _sum_product(factors, [name for name in names if name not in observed])
    return _with_observed_axes(table, [nodes[name] for name in names], observed), log_evidence


def log_probability(nodes: Nodes, observed: Observed) -> float:
    try:
        return marginal(nodes, (), observed)[1]
    except ImpossibleEvidenceError:
        return -math.inf


def most_probable(nodes: Nodes, observed: Observed) -> Observed:
    """Maximise each variable out, noting its best state for each state of the later ones. Then read the notes back."""
    factors, observed = _factors(list(nodes.values()), observed)
    notes: list[tuple[str, Factor]] = []

    def maximise(name: str, bucket: Sequence[Factor], arithmetic: Arithmetic) -> Factor:
        later = tuple(dict.fromkeys(each for scope, _ in bucket for each in scope if each != name))
        table = product(bucket, (name, *later), arithmetic)
        notes.append((name, Factor(later, table.argmax(axis=0).astype(np.min_scalar_type(len(table))))))
        return Factor(later, table.max(axis=0))

    if eliminate(factors, (), LOGARITHMS, maximise) == -math.inf:
        raise ImpossibleEvidenceError
    states = dict(observed)
    for name, (later, best) in reversed(notes):
        states[name] = int(best[tuple(states[each] for each in later)])
    return states


def _check_possible(factors: Sequence[Factor]) -> None:
    """Only a factor with a zero can rule anything out."""
    strict = [factor for factor in factors if np.count_nonzero(factor.table) < factor.table.size]
    if strict and not eliminate(strict, (), POSSIBLE):
        raise ImpossibleEvidenceError


def _factors(nodes: Sequence[Node], observed: Observed) -> tuple[list[Factor], Observed]:
    """A variable with one state counts as observed."""
    observed = {**{node.name: 0 for node in nodes if len(node.states) == 1}, **observed}
    return [restricted(node, observed) for node in nodes], observed


def _sum_product(
    factors: Sequence[Factor], kept: Sequence[str], known: NetworkOrder | None = None
) -> tuple[Table, float]:
    """Their product over the kept variables, scaled to sum to 1, and the logarithm of its sum before that.

    Plain numbers are faster, so logarithms are used only where underflow could matter.
    """
    table, log_scale = eliminate(factors, kept, PLAIN, known=known), 0.0
    if table.sum() < _SURELY_EXACT:
        logs = eliminate(factors, kept, LOGARITHMS, known=known)
        if (log_scale := float(logs.max())) == -math.inf:
            raise ImpossibleEvidenceError
        table = np.exp(logs - log_scale)
    total = table.sum()
    return table / total, log_scale + math.log(total)


def _with_observed_axes(table: Table, nodes: Sequence[Node], observed: Observed) -> Table:
    whole = np.zeros([len(node.states) for node in nodes])
    whole[tuple(observed.get(node.name, slice(None)) for node in nodes)] = table
    return whole
