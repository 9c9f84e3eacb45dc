"""How well a model does with only its first few rules."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rulelearn.evaluation.ranking import Floats
from rulelearn.evaluation.scorecards import Scorecard
from rulelearn.report.plots import count_plot
from rulelearn.report.rendering import Picture
from rulelearn.report.subject import Subject
from rulelearn.values import Value

_MOST_CUT_MODELS = 12
_MOST_POINTS = 100


class _Measure:
    """Accuracy in percent, or R squared. Each follows from a sum of losses over the labelled rows."""

    def __init__(self, subject: Subject) -> None:
        self._regresses, self._codes = subject.model.header.regresses, dict[Value | None, int]()
        self._truths = self._numbers([subject.truths[case] for case in subject.labelled])
        self.worst = self.least_loss(np.ones(len(self._truths), bool)) if self._regresses else len(self._truths)

    def losses(self, predictions: Sequence[Value | None]) -> Floats:
        errors = self._numbers(predictions) - self._truths
        return np.square(errors) if self._regresses else (errors != 0).astype(float)

    def least_loss(self, chosen: NDArray[np.bool_]) -> float:
        """Of giving all these rows one value."""
        truths = self._truths[chosen]
        if self._regresses:
            return float(truths.var() * len(truths)) if len(truths) and np.ptp(truths) else 0.0
        return float(len(truths) - np.bincount(truths.astype(int), minlength=1).max())

    def figure(self, loss: float) -> float:
        return (1 - loss / self.worst) * (1 if self._regresses else 100)

    def _numbers(self, values: Sequence[Value | None]) -> Floats:
        return np.array(
            values if self._regresses else [self._codes.setdefault(v, len(self._codes)) for v in values], float
        )


def size_curve(subject: Subject) -> Picture | None:
    """Only for a table's list or scorecard, where rules have an order."""
    if (
        subject.table is None
        or not subject.labelled
        or len(subject.rules) < 2
        or (subject.scorecard and not subject.scorecard.further_rules)
    ):
        return None
    measure, regresses = _Measure(subject), subject.model.header.regresses
    if not 0 < measure.worst < np.inf:
        return None
    if card := subject.scorecard:
        losses, rest = _of_scorecard(subject, card, measure), "Their points stay as they are."
    elif subject.is_ordered:
        losses = _of_list(subject, measure)
        rest = f"The rows that they leave are given their {'mean' if regresses else 'commonest class'}."
    else:
        return None
    points = [(size, measure.figure(loss)) for size, loss in losses]
    line = count_plot("rules", "R squared" if regresses else "accuracy, %", points)
    return Picture("How many rules it needs", f"How well it does with only its first rules. {rest}", line)


def _of_scorecard(subject: Subject, card: Scorecard, measure: _Measure) -> Iterator[tuple[int, float]]:
    for size in _sizes(len(card.further_rules), _MOST_CUT_MODELS):
        predicted: dict[Value, Value] = card.cut(size).predict(subject.data)  # type: ignore[assignment]
        yield size, measure.losses([predicted.get(subject.keys[case][0]) for case in subject.labelled]).sum()


def _of_list(subject: Subject, measure: _Measure) -> Iterator[tuple[int, float]]:
    places = np.full(len(subject.keys), len(subject.rules))
    for place, rows in enumerate(subject.covered):
        places[rows] = place
    places, losses = places[subject.labelled], measure.losses([subject.predictions[case] for case in subject.labelled])
    for size in _sizes(len(subject.rules) - 1, _MOST_POINTS):
        yield size, losses[places < size].sum() + measure.least_loss(places >= size)
    yield len(subject.rules), losses.sum()


def _sizes(most: int, count: int) -> list[int]:
    """The first rules matter most, so the sizes lie closer there."""
    some = range(1, most + 1) if most <= count else map(round, np.geomspace(1, most, count).tolist())
    return sorted({0, *some})
