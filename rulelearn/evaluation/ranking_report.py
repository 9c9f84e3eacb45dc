"""The figures of probabilities, as text and for JSON."""

from collections.abc import Mapping

import numpy as np

from rulelearn.evaluation.ranking import FIGURES, ProbabilityScore, Ranking
from rulelearn.evaluation.result import as_dicts
from rulelearn.language.printer import show
from rulelearn.layout import aligned, percent

_TENTHS = np.arange(1, 11) / 10


def shown_figures(score: ProbabilityScore) -> list[str]:
    return [
        "-" if value is None else format(value, ".2f" if name == "lift" else ".3f")
        for name, value in score.figures.items()
    ]


def scope(score: ProbabilityScore) -> str:
    """Which class the figures are of."""
    if score.auc is None:
        return "All the cases have one class, so there is nothing to rank."
    if score.positive is None:
        return f"Each of the {len(score.rankings)} classes is ranked against the rest, and counts equally in the mean."
    share = score.rankings[score.positive].share
    return f"The positive class is {show(score.positive)}{', the rarer' if share < 0.5 else ''}: {share:.1%} of cases."


def ranking_lines(scores: Mapping[str, ProbabilityScore]) -> list[str]:
    if not scores:
        return []
    first = next(iter(scores.values()))
    rows = [[name, *shown_figures(each)] for name, each in (*scores.items(), ("base rates", first.base_rates))]
    return [*aligned([["", *FIGURES.values()], *rows]), *dict.fromkeys(map(scope, scores.values()))]


def calibration_lines(name: str, score: ProbabilityScore | None) -> list[str]:
    """Only of two classes. JSON has the bands of each of many."""
    if score is None or score.positive is None:
        return []
    bands = score.rankings[score.positive].bands()
    rows = [[str(each.cases), percent(each.predicted), percent(each.observed)] for each in bands]
    return [f"{name}, by chance of {show(score.positive)}", *aligned([["cases", "predicted", "observed"], *rows], ())]


def ranking_details(score: ProbabilityScore | None) -> dict[str, object]:
    if score is None:
        return {**dict.fromkeys(FIGURES), "positive": None, "rankings": []}
    rankings = [{"class": label, **_curves(each)} for label, each in score.rankings.items()]
    return {**score.figures, "positive": score.positive, "rankings": rankings}


def _curves(ranking: Ranking) -> dict[str, object]:
    is_mixed = 0 < ranking.share < 1
    return {
        "auc": ranking.auc() if is_mixed else None,
        "gain": ranking.gain(_TENTHS).tolist() if is_mixed else [],
        "calibration": as_dicts(ranking.bands()),
    }
