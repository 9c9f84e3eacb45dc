"""The likeliest missing facts of a whole graph.

A fact's score is its chance as the answer to a question, times the chance that the question lacks an answer at all.
The second bounds the score, so questions are asked in its order until none can do better.
"""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn import progress
from rulelearn.language.syntax import Predicate
from rulelearn.learners.links.ranking import Question, Ranker
from rulelearn.tasks.graph import Edges
from rulelearn.values import Value, order_key

_MOST_QUESTIONS = 30_000
_MOST_WORK = 500_000_000


class Missing(NamedTuple):
    relation: str
    subject: Value
    object: Value
    score: float


def likeliest_missing(ranker: Ranker, relations: Sequence[Predicate], top: int) -> list[Missing]:
    """The best first. A fact answers two questions, and has the better of its two scores."""
    scores: dict[tuple[str, Value, Value], float] = {}
    bar, limit = 0.0, ranker.work + _MOST_WORK
    for asked, (lack, question) in enumerate(_questions(ranker, relations)):
        if lack < bar:
            break
        if asked == _MOST_QUESTIONS or ranker.work > limit:
            progress.notice.info("these are the best of the %s questions likeliest to lack an answer", f"{asked:,}")
            break
        for answer, chance in ranker.rank(question, top):
            if lack * chance < bar:
                break
            ends = (answer, question.entity) if question.asks_subject else (question.entity, answer)
            fact = (question.relation.name, *ends)
            scores[fact] = max(scores.get(fact, 0), lack * chance)
        if len(scores) >= 2 * top:
            scores = {each[:3]: each.score for each in _best(scores, top)}
            bar = min(scores.values())
    return _best(scores, top)


def _best(scores: dict[tuple[str, Value, Value], float], top: int) -> list[Missing]:
    found = (Missing(*fact, score) for fact, score in scores.items())
    return heapq.nsmallest(top, found, key=lambda each: (-each.score, *map(order_key, each[:3])))


def _questions(ranker: Ranker, relations: Sequence[Predicate]) -> Iterator[tuple[float, Question]]:
    """Each after its chance of lacking an answer, the highest first."""
    graph, kinds = ranker.graph, [(each, side) for each in sorted(relations) for side in (False, True)]
    lacks, places = np.empty(0), np.empty((2, 0), np.intp)
    for kind, (relation, asks_subject) in enumerate(kinds):
        own = _lacks(graph.edges, ranker.label_of(relation, asks_subject))
        entities = np.flatnonzero(own > (lacks[-1] if len(lacks) > _MOST_QUESTIONS else 0))
        lacks, places = np.r_[lacks, own[entities]], np.c_[places, [np.full(len(entities), kind), entities]]
        kept = np.argsort(-lacks, kind="stable")[: _MOST_QUESTIONS + 1]
        lacks, places = lacks[kept], places[:, kept]
    for lack, kind, entity in zip(lacks.tolist(), *places.tolist(), strict=True):
        yield lack, Question(kinds[kind][0], graph.values[entity], kinds[kind][1])


def _lacks(edges: Edges, label: int) -> NDArray[np.float64]:
    """For each entity, the share of those like it that have one more edge with this label, by Laplace's rule.

    Like it are those with at least as many. If it has none, they are those that share its most telling label.
    """
    is_own, counts = edges.labels == label, np.zeros(len(edges.first_bundles) - 1, np.intp)
    counts[edges.sources[is_own]] = np.diff(edges.first_edges)[is_own]
    at_least = np.r_[np.bincount(counts)[::-1].cumsum()[::-1], 0]
    shares = (np.bincount(edges.labels, counts[edges.sources] > 0) + 1) / (np.bincount(edges.labels) + 2)
    of_first = np.zeros(len(counts))
    np.maximum.at(of_first, edges.sources, shares[edges.labels])
    return np.where(counts > 0, (at_least[counts + 1] + 1) / (at_least[counts] + 2), of_first)
