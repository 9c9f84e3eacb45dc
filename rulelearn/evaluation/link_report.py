"""Filtered ranks as mean reciprocal rank and hits, and their text."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rulelearn.evaluation.result import Evaluation, LinkScore, Records, as_dicts
from rulelearn.layout import aligned, percent
from rulelearn.spelling import spell

LAST_RANK = 1000
"""An answer further down scores nothing, which costs the mean reciprocal rank less than 0.001."""
_MOST_RELATIONS = 20
_HEADINGS = ["questions", "MRR", "Hits@1", "Hits@3", "Hits@10"]


class Ranks(NamedTuple):
    """Of the answers to a relation's questions in each direction. One that was not listed has 0."""

    objects: list[int]
    subjects: list[int]


def link_evaluation(title: str, ranks: Mapping[str, Ranks], notes: Sequence[str]) -> Evaluation:
    pooled = Ranks(*([rank for each in ranks.values() for rank in each[side]] for side in range(2)))
    overall = _scores(None, pooled)
    largest_first = sorted(ranks, key=lambda name: (-len(ranks[name].objects), name))
    relations = [_scores(name, ranks[name]) for name in largest_first]
    by_relation = [score for each in relations for score in each]
    summary = aligned([["asked for", *_HEADINGS], *([each.asked, *_figures(each)] for each in overall)])
    return Evaluation(
        title,
        notes,
        [summary, _by_relation(relations)],
        Records(LinkScore._fields, [*overall, *by_relation]),
        {"overall": as_dicts(overall), "relations": as_dicts(by_relation)},
        scores={"links": overall[0]},
        links=[*overall, *by_relation],
    )


def _scores(relation: str | None, ranks: Ranks) -> list[LinkScore]:
    def score(asked: str, some: list[int]) -> LinkScore:
        hits = (sum(0 < rank <= last for rank in some) / len(some) for last in (1, 3, 10))
        return LinkScore(relation, asked, len(some), math.fsum(1 / rank for rank in some if rank) / len(some), *hits)

    both = ranks.objects + ranks.subjects
    return [score("both", both), score("object", ranks.objects), score("subject", ranks.subjects)]


def _figures(score: LinkScore) -> list[str]:
    hits = (score.hits_at_1, score.hits_at_3, score.hits_at_10)
    return [str(score.questions), f"{score.mrr:.3f}", *map(percent, hits)]


def _by_relation(relations: Sequence[Sequence[LinkScore]]) -> list[str]:
    rows = [["relation", *_HEADINGS, "MRR of object", "of subject"]]
    for both, *sides in relations[:_MOST_RELATIONS]:
        rows.append([spell(both.relation or ""), *_figures(both), *(f"{each.mrr:.3f}" for each in sides)])
    opening = f"The {_MOST_RELATIONS} relations with most test facts; the CSV and JSON formats list all."
    return [*([opening] if len(relations) > _MOST_RELATIONS else []), *aligned(rows)]
