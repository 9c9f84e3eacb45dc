"""The figures of an evaluation, and how they follow from predictions."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.evaluation.cases import Firing
from rulelearn.evaluation.folds import Numbers
from rulelearn.evaluation.ranking import ProbabilityScore
from rulelearn.evaluation.statistics import corrected_t, mcnemar, wilson
from rulelearn.language.printer import show
from rulelearn.language.syntax import Rule
from rulelearn.values import Value, sort_key

_LEVEL = 0.05


class ClassScore(NamedTuple):
    """A ratio of nothing to nothing is None."""

    precision: float | None
    recall: float | None
    f1: float


class RuleScore(NamedTuple):
    rule: str
    coverage: int
    precision: float | None


class Comparison(NamedTuple):
    first: str
    second: str
    difference: float
    """The first's error less the second's."""
    p_value: float
    test: str

    @property
    def better(self) -> str | None:
        """None if the difference may be luck."""
        return (self.first if self.difference < 0 else self.second) if self.p_value < _LEVEL else None


class CurvePoint(NamedTuple):
    learner: str
    setting: str
    value: Value | bool
    training_error: float | None
    error: float
    size: int


@dataclass(frozen=True)
class Score:
    """How one learner or model did."""

    confusion: Mapping[tuple[Value, Value | None], int]
    """The number of test cases by true and predicted class. None stands for no prediction."""
    training_error: float | None
    rules: Sequence[RuleScore]
    conditions: int | None
    """None for a model that is not rules."""
    seconds: float | None
    probabilities: ProbabilityScore | None = None
    """None for a model that gives none, and for a baseline."""

    @property
    def size(self) -> int | None:
        """The number of rules."""
        return None if self.conditions is None else len(self.rules)

    @property
    def error(self) -> float:
        return self._wrong / sum(self.confusion.values())

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self._wrong, sum(self.confusion.values()))

    @property
    def classes(self) -> dict[Value, ClassScore]:
        actual: Counter[Value] = Counter()
        predicted: Counter[Value] = Counter()
        for (truth, guess), number in self.confusion.items():
            actual[truth] += number
            if guess is not None:
                predicted[guess] += number
        return {
            label: _class_score(self.confusion.get((label, label), 0), predicted[label], actual[label])
            for label in sorted({*actual, *predicted}, key=sort_key)
        }

    @property
    def _wrong(self) -> int:
        return sum(number for (truth, guess), number in self.confusion.items() if truth != guess)


def rule_scores(firings: Iterable[Firing], cases: int) -> list[RuleScore]:
    scores, is_decided = [], np.zeros(cases, bool)
    for firing in firings:
        is_right = firing.is_right[~is_decided[firing.cases]] if firing.yields_to_earlier else firing.is_right
        is_decided[firing.cases] = True
        scores.append(rule_score(firing.rule, len(is_right), int(is_right.sum())))
    return scores


def rule_score(rule: Rule, covered: int, right: int) -> RuleScore:
    text = " ".join(line.strip() for line in show(replace(rule, comment="")).splitlines())
    return RuleScore(text, covered, _ratio(right, covered))


def compare(first: str, second: str, wrong: Mapping[str, NDArray[np.bool_]], folds: Sequence[Numbers]) -> Comparison:
    """Differences that are the same in every fold give a t-test no variance, so McNemar's test takes those too."""
    excess = wrong[first].astype(np.int8) - wrong[second]
    by_fold = fold_means(excess, folds)
    if np.ptp(by_fold):
        return Comparison(first, second, float(excess.mean()), corrected_t(by_fold), "corrected t")
    p_value = mcnemar(int((excess > 0).sum()), int((excess < 0).sum()))
    return Comparison(first, second, float(excess.mean()), p_value, "McNemar")


def fold_means(losses: NDArray[np.int8] | NDArray[np.float64], folds: Sequence[Numbers]) -> NDArray[np.float64]:
    ends = np.cumsum([len(fold) for fold in folds[:-1]], dtype=int)
    return np.array([each.mean() for each in np.split(losses, ends)])


def _class_score(right: int, predicted: int, actual: int) -> ClassScore:
    return ClassScore(_ratio(right, predicted), _ratio(right, actual), 2 * right / (predicted + actual))


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
