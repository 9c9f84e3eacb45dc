"""From a query's neighbours to its class or number."""

from typing import NamedTuple

import numpy as np

from rulelearn.learners.knn.scanning import Floats, Integers
from rulelearn.learners.knn.search import Answers, Neighbours

VOTES = ("majority", "inverse", "linear", "exponential")


class Vote(NamedTuple):
    votes: Floats
    """Of each neighbour of each query."""
    tied_votes: Floats
    """Of each further example that is as near as the last neighbour."""
    means: Floats
    """For each query, the share of the votes that each class has, or the one mean of the numbers."""


def take_vote(neighbours: Neighbours, answers: Answers, k: int, vote: str) -> Vote:
    """The k nearest vote, and so does every example as near as the kth. More than k may have been found."""
    distances = neighbours.distances
    last = distances[:, :k][:, -1:]
    votes = np.where(distances <= last, _votes(np.minimum(distances, last), vote), 0)
    tied_votes = votes[:, -1]
    cells = np.arange(len(votes))[:, None] * answers.width + answers.columns[neighbours.rows]
    amounts = votes * answers.amounts[neighbours.rows]
    sums = np.bincount(cells.ravel(), amounts.ravel(), neighbours.tallies.size).reshape(neighbours.tallies.shape)
    totals = votes.sum(axis=1) + tied_votes * neighbours.ties
    return Vote(votes, tied_votes, (sums + tied_votes[:, None] * neighbours.tallies) / totals[:, None])


def winners(shares: Floats, neighbours: Neighbours, answers: Answers) -> Integers:
    """Of classes with equal votes, the one with the nearest neighbour wins."""
    queries, classes = np.arange(len(shares)), answers.columns[neighbours.rows]
    leads = shares[queries[:, None], classes] == shares.max(axis=1, keepdims=True)
    nearest: Integers = classes[queries, leads.argmax(axis=1)]
    return np.where(leads.any(axis=1), nearest, shares.argmax(axis=1)).astype(np.intp)


def _votes(distances: Floats, vote: str) -> Floats:
    """Relative to the nearest neighbour's, which is 1, so that none overflows and not all vanish."""
    first, last, ones = distances[:, :1], distances[:, -1:], np.ones_like(distances)
    if vote == "inverse":
        return np.divide(first, distances, out=ones, where=distances > first)
    if vote == "linear":
        return np.divide(last - distances, last - first, out=ones, where=last > first)
    return np.exp(first - distances) if vote == "exponential" else ones
