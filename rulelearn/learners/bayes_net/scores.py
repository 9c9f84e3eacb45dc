"""BIC, AIC and BDeu. All are sums over families, so a search needs only the score of a child given its parents.

A set of variables is an int with a bit for each.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from rulelearn.learners.bayes_net.counting import Cells, CrossCounter
from rulelearn.learners.bayes_net.sample import MOST_CELLS, Floats, Sample

_TIE = 1e-7
"""A gain that rounding could explain."""
_BLOCK_CELLS = 1 << 22


def members(variables: int) -> Iterator[int]:
    while variables:
        lowest = variables & -variables
        yield lowest.bit_length() - 1
        variables ^= lowest


class Scores:
    """The cached scores of families in a complete sample. `kind` is `bic`, `aic` or `bdeu`."""

    def __init__(self, sample: Sample, kind: str, equivalent_size: float) -> None:
        self.work = 0
        """Roughly the number of array cells visited so far."""
        self._sample, self._kind, self._equivalent_size = sample, kind, equivalent_size
        self._sizes = np.array(sample.sizes)
        self._parameter_cost = {"bic": math.log(sample.weights.sum()) / 2, "aic": 1.0, "bdeu": 0.0}[kind]
        self._scores: dict[tuple[int, int], float] = {}
        self._additions: dict[tuple[int, int], list[int]] = {}
        self._counter = CrossCounter(sample)
        self._codes = sample.codes.astype(np.min_scalar_type(max(sample.sizes)))

    def of(self, child: int, parents: int) -> float:
        if (child, parents) not in self._scores:
            self._scores[child, parents] = self._score(child, parents, self._cells(child, parents)[1])
        return self._scores[child, parents]

    def additions(self, child: int, parents: int) -> list[int]:
        """The further parents that would raise the score, the best first, each as a set of one."""
        if (child, parents) not in self._additions:
            self._additions[child, parents] = self._rank(child, parents)
        return self._additions[child, parents]

    def _rank(self, child: int, parents: int) -> list[int]:
        cells, counts = self._cells(child, parents)
        if (score := self._scores.get((child, parents))) is None:
            score = self._scores[child, parents] = self._score(child, parents, counts)
        if score >= -self._penalty(child, np.array([2.0 * counts.shape[1]]))[0]:
            return []  # even a perfect fit would not pay for a table twice the size
        gains = np.round((self._extended(child, parents, cells, counts) - score) / _TIE)
        gains[[child, *members(parents)]] = 0
        best = np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > 0)]
        return [1 << each for each in best.tolist()]

    def _contexts(self, parents: int) -> int:
        return math.prod(self._sample.sizes[parent] for parent in members(parents))

    def _cells(self, child: int, parents: int) -> tuple[Cells, Floats]:
        """Each row's cell in the family's table, and the counts as `[child's state, context]`."""
        sample = self._sample
        size = sample.sizes[child] * self._contexts(parents)
        cells: Cells = self._codes[child].astype(np.min_scalar_type(size))  # the narrower, the faster to add and sort
        for parent in members(parents):
            cells *= sample.sizes[parent]
            cells += self._codes[parent]
        self.work += len(cells) + 5_000
        counts = np.bincount(cells, sample.weights, size)
        return cells, counts.astype(np.float64, copy=False).reshape(sample.sizes[child], -1)

    def _score(self, child: int, parents: int, counts: Floats) -> float:
        contexts = np.array([float(self._contexts(parents))])
        return float(self._fit(counts[:, :, None], contexts)[0] - self._penalty(child, contexts)[0])

    def _extended(self, child: int, parents: int, cells: Cells, counts: Floats) -> Floats:
        """The score with each variable in turn as one more parent, from one pass over the sample."""
        counter, size = self._counter, counts.size
        if not (occurs := counts.any(axis=0)).all():  # a context that no row has adds nothing to a fit
            kept = np.tile(occurs, len(counts))
            cells, counts = (kept.cumsum() - 1).astype(cells.dtype).take(cells), counts[:, occurs]
        if counts.size * counter.width > _BLOCK_CELLS:
            return self._extended_singly(child, parents, size)
        self.work += counter.work + 4 * counts.size * counter.width + 10_000
        joint = counter.crossed(cells, counts)
        contexts = self._sizes * float(self._contexts(parents))
        fits = np.add.reduceat(self._fit(joint, np.repeat(contexts, self._sizes)), counter.starts)
        return np.where(self._sizes * size > MOST_CELLS, -np.inf, fits - self._penalty(child, contexts))

    def _extended_singly(self, child: int, parents: int, cells: int) -> Floats:
        scores = np.full(len(self._sizes), -np.inf)
        for other, size in enumerate(self._sample.sizes):
            if other != child and cells * size <= MOST_CELLS:
                self.work += cells * size
                scores[other] = self.of(child, parents | 1 << other)
        return scores

    def _fit(self, counts: Floats, contexts: Floats) -> Floats:
        """The log-likelihood, maximal or marginal, of each slice `counts[:, :, k]` of a table with `contexts[k]`."""
        totals = counts.sum(axis=0)
        if self._kind != "bdeu":
            return _sum_of(_n_log_n, counts) - _sum_of(_n_log_n, totals)
        from scipy.special import gammaln

        each = self._equivalent_size / contexts
        cell = each / len(counts)
        gained = _sum_of(lambda n: gammaln(n + cell) - gammaln(cell), counts)
        return gained - _sum_of(lambda n: gammaln(n + each) - gammaln(each), totals)

    def _penalty(self, child: int, contexts: Floats) -> Floats:
        return contexts * (self._parameter_cost * (self._sample.sizes[child] - 1))


def _n_log_n(counts: Floats) -> Floats:
    return counts * np.log(np.maximum(counts, 1))


def _sum_of(term: Callable[[Floats], Floats], counts: Floats) -> Floats:
    sums: Floats = term(counts).reshape(-1, counts.shape[-1]).sum(axis=0)
    return sums
