"""Exact inference on the missing cells of many rows at once.

Rows with like gaps form a block. Variable elimination runs once for the block, over the variables that any of its
rows lacks, on arrays whose last axis is the row. A pass back through the same buckets gives every family's posterior.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import LimitError
from rulelearn.learners.bayes_net.sample import Codes, Floats, Sample, Structure, Tables, families

Scope: TypeAlias = tuple[int, ...]
"""Unknown variables, in the order of their elimination."""

_BLOCK_CELLS = 1 << 21
"""A block is halved until its arrays are this small together. Fewer rows also have fewer unknowns."""
_ROW_CELLS = 1 << 25
_LOWEST = -1e300


class Expectation(NamedTuple):
    counts: Tables
    log_likelihood: float


class IncompleteSample:
    """The rows of a sample, prepared for inference under any tables of one structure."""

    def __init__(self, sample: Sample, structure: Structure) -> None:
        self._sample = sample
        missing = sample.codes < 0
        # The variables most often missing are the last keys, which count most in the sort.
        rows = np.lexsort(missing[np.argsort(missing.sum(axis=1), kind="stable")])
        parts = np.split(rows, [np.count_nonzero(~missing.any(axis=0))])
        self._blocks = [block for part in parts if len(part) for block in _blocks(sample, families(structure), part)]

    def expect(self, tables: Tables) -> Expectation:
        """The expected count of each cell of each table, and the log-probability of all that was observed."""
        counts, total, logs = [np.zeros(table.size) for table in tables], 0.0, _logs(tables)
        for block in self._blocks:
            weights = self._sample.weights[block.rows]
            conditionals, log_likelihoods = block.eliminate(logs)
            total += float((log_likelihoods * weights).sum())
            beliefs = block.beliefs(conditionals, weights)
            for count, factor in zip(counts, block.factors, strict=True):
                shares = block.marginal(beliefs, factor.scope) if factor.scope else weights
                count += np.bincount(factor.cells().ravel(), shares.ravel(), count.size)
        return Expectation([count.reshape(table.shape) for count, table in zip(counts, tables, strict=True)], total)

    def posteriors(self, tables: Tables, variable: int) -> Floats:
        """`[row, state]` for a variable that is missing from every row. An impossible row has only zeros."""
        found, logs = np.ones((len(self._sample.weights), self._sample.sizes[variable])), _logs(tables)
        for block in self._blocks:
            if variable in block.buckets:
                conditionals, log_likelihoods = block.eliminate(logs)
                beliefs = block.beliefs(conditionals, np.isfinite(log_likelihoods).astype(np.float64))
                found[block.rows] = block.marginal(beliefs, (variable,)).T
        return found

    def draw(self, tables: Tables, random: np.random.Generator) -> Codes:
        """The sample's codes, with each row's gaps filled by one draw from their joint posterior."""
        codes, logs = np.maximum(self._sample.codes, 0), _logs(tables)
        for block in self._blocks:
            conditionals, _ = block.eliminate(logs)
            for variable, scope in reversed(block.buckets.items()):
                given = (slice(None), *(codes[other, block.rows] for other in scope[1:]), np.arange(len(block.rows)))
                cumulative = conditionals[variable][given].cumsum(axis=0)
                thresholds = random.random(len(block.rows)) * cumulative[-1]
                codes[variable, block.rows] = (cumulative[:-1] <= thresholds).sum(axis=0)
        return codes


class _Factor(NamedTuple):
    """A table as a block sees it. A cell's place is the sum of a part for the unknown states and a part for the row."""

    scope: Scope
    unknown: NDArray[np.intp]
    known: NDArray[np.int32]

    def cells(self) -> NDArray[np.intp]:
        return self.unknown[..., None] + self.known


@dataclass(frozen=True)
class _Block:
    sample: Sample
    rows: NDArray[np.intp]
    buckets: dict[int, Scope]
    """For each unknown variable in turn, all that its elimination involves, beginning with itself."""
    factors: list[_Factor]

    def eliminate(self, logs: Tables) -> tuple[dict[int, Floats], Floats]:
        """Each variable's distribution given the rest of its bucket, and each row's log-probability."""
        sizes, total = self.sample.sizes, np.zeros(len(self.rows))
        potentials = {variable: self._evidence(variable) for variable in self.buckets}

        def absorb(scope: Scope, values: Floats) -> None:
            if not scope:
                total[:] += values
                return
            potential = potentials[scope[0]]
            potential += values.reshape(*(sizes[each] if each in scope else 1 for each in self.buckets[scope[0]]), -1)

        for log, factor in zip(logs, self.factors, strict=True):
            absorb(factor.scope, log[factor.cells()])
        for variable, scope in self.buckets.items():
            absorb(scope[1:], _normalise(potentials[variable]))
        return potentials, total

    def beliefs(self, conditionals: dict[int, Floats], weights: Floats) -> dict[int, Floats]:
        """Turns the conditionals, in place, into each bucket's posterior times the row's weight."""
        for variable, scope in reversed(self.buckets.items()):
            conditionals[variable] *= self.marginal(conditionals, scope[1:]) if scope[1:] else weights
        return conditionals

    def marginal(self, beliefs: dict[int, Floats], scope: Scope) -> Floats:
        others = tuple(axis for axis, each in enumerate(self.buckets[scope[0]]) if each not in scope)
        return beliefs[scope[0]].sum(axis=others) if others else beliefs[scope[0]]

    def _evidence(self, variable: int) -> Floats:
        """A bucket that rules out the other states in the rows that do have the variable."""
        codes, shape = self.sample.codes[variable, self.rows], self.sample.shape(self.buckets[variable])
        allowed = np.where((codes < 0) | (codes == np.arange(shape[0])[:, None]), 0.0, -np.inf)
        potential = np.empty((*shape, len(codes)))
        potential[...] = allowed.reshape(shape[0], *[1] * (len(shape) - 1), -1)
        return potential


def _normalise(potential: Floats) -> Floats:
    """Turns logarithms, in place, into distributions along the first axis. Gives the logarithm of each sum."""
    peak = np.maximum(potential.max(axis=0), _LOWEST)
    potential -= peak
    np.exp(potential, out=potential)
    sums = potential.sum(axis=0)
    potential /= np.maximum(sums, 1)  # a sum is at least 1, unless all is impossible
    with np.errstate(divide="ignore"):
        logs: Floats = np.log(sums) + peak
    return logs


def _logs(tables: Tables) -> Tables:
    with np.errstate(divide="ignore"):
        return [np.log(table).ravel() for table in tables]


def _blocks(sample: Sample, scopes: list[Scope], rows: NDArray[np.intp]) -> Iterator[_Block]:
    codes = sample.codes[:, rows]
    unknown = [each for each in np.flatnonzero((codes < 0).any(axis=1)).tolist() if sample.sizes[each] > 1]
    buckets = _buckets(sample, scopes, unknown)
    cells = sum(math.prod(sample.shape(scope)) for scope in buckets.values())
    if cells * len(rows) > _BLOCK_CELLS and len(rows) > 1:
        for half in np.array_split(rows, 2):
            yield from _blocks(sample, scopes, half)
    elif cells > _ROW_CELLS:
        raise LimitError(
            f"a row lacks {len(unknown)} values, and inferring them takes {cells:,} cells: the limit is {_ROW_CELLS:,}",
            hint="use fewer arcs, or a lower max_parents",
        )
    else:
        ranks = {variable: rank for rank, variable in enumerate(buckets)}
        yield _Block(sample, rows, buckets, [_factor(sample, scope, ranks, codes) for scope in scopes])


def _buckets(sample: Sample, scopes: list[Scope], unknown: list[int]) -> dict[int, Scope]:
    """Eliminate next the variable whose bucket is smallest."""
    linked = {variable: {variable} for variable in unknown}
    for scope in scopes:
        inside = [each for each in scope if each in linked]
        for variable in inside:
            linked[variable].update(inside)
    weights = {variable: math.prod(sample.sizes[each] for each in linked[variable]) for variable in unknown}
    found = {}
    while weights:
        variable = min(weights, key=weights.__getitem__)
        del weights[variable]
        found[variable] = linked[variable]
        for other in linked[variable] - {variable}:
            linked[other] = (linked[other] | linked[variable]) - {variable}
            weights[other] = math.prod(sample.sizes[each] for each in linked[other])
    ranks = {variable: rank for rank, variable in enumerate(found)}
    return {variable: tuple(sorted(bucket, key=ranks.__getitem__)) for variable, bucket in found.items()}


def _factor(sample: Sample, family: Scope, ranks: dict[int, int], codes: Codes) -> _Factor:
    strides = {each: math.prod(sample.shape(family[axis + 1 :])) for axis, each in enumerate(family)}
    scope = tuple(sorted((each for each in family if each in ranks), key=ranks.__getitem__))
    unknown, known = np.zeros((), np.intp), np.zeros(codes.shape[1], np.int32)
    for variable in scope:
        unknown = np.add.outer(unknown, strides[variable] * np.arange(sample.sizes[variable]))
    for variable in family:
        if variable not in ranks:
            known += strides[variable] * np.maximum(codes[variable], 0)
    return _Factor(scope, unknown, known)
