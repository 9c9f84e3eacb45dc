"""The curves of a model's probabilities: gain and calibration."""

from collections.abc import Iterator

import numpy as np

from rulelearn.evaluation.ranking import ProbabilityScore, Ranking
from rulelearn.report.plots import COLOURS, unit_plot
from rulelearn.report.rendering import Picture, percent

_TOPS = np.linspace(0, 1, 101)
_MOST_CLASSES = len(COLOURS) - 2


def probability_curves(score: ProbabilityScore, noun: str) -> Iterator[Picture]:
    commonest = sorted(score.rankings, key=lambda each: -score.rankings[each].share)[:_MOST_CLASSES]
    rankings = {str(each): score.rankings[each] for each in commonest}
    cut = f" The {len(rankings)} commonest classes are drawn." if len(rankings) < len(score.rankings) else ""
    label = "a class" if score.positive is None else f"“{score.positive}”"
    if score.auc is not None and score.lift is not None:
        gains = {name: np.column_stack([_TOPS, each.gain(_TOPS)]) for name, each in rankings.items()}
        meaning = (
            f"Take the {noun}s in order of their chance of {label}, highest first. The first tenth holds "
            f"{percent(score.lift / 10)} of those that have it{', on average' if score.positive is None else ''}.{cut}"
        )
        yield Picture("Gain", meaning, unit_plot(f"{noun}s taken, %", "of the class found, %", gains, "at random"))
    bands = {name: _bands(each) for name, each in rankings.items()}
    meaning = (
        f"Each point stands for the {noun}s with a like chance of {label}, and is larger for more of them. "
        f"On the diagonal, a chance is as it says.{cut}"
    )
    yield Picture("Calibration", meaning, unit_plot("chance given, %", "share observed, %", bands, "exact"))


def _bands(ranking: Ranking) -> list[tuple[float, float, int]]:
    return [(each.predicted, each.observed, each.cases) for each in ranking.bands()]
