"""Models of a quantity, put through a plan and scored by how far off they are."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import Origin, TaskError
from rulelearn.evaluation.cases import Cases
from rulelearn.evaluation.folds import Numbers
from rulelearn.evaluation.plan import Plan
from rulelearn.evaluation.report import comparison_lines
from rulelearn.evaluation.scores import Comparison
from rulelearn.evaluation.statistics import corrected_t, paired_t
from rulelearn.evaluation.trials import hushed, out_of_fold, timed_fit
from rulelearn.knowledge import Knowledge
from rulelearn.layout import aligned, paragraphs
from rulelearn.models.model import SavedModel
from rulelearn.values import Value

BASELINE = "mean"


class RegressionScore(NamedTuple):
    rmse: float
    mae: float
    r_squared: float | None
    """None if the test cases all have one value."""
    training_rmse: float | None
    seconds: float | None


class RegressionPoint(NamedTuple):
    learner: str
    setting: str
    value: Value | bool
    training_rmse: float | None
    rmse: float


class RegressionTrial(NamedTuple):
    score: RegressionScore
    errors: NDArray[np.float64]
    """For each test case, fold after fold."""


@dataclass(frozen=True, repr=False)
class RegressionEvaluation:
    """What `evaluate` found of a quantity. `str` gives the report that the command prints."""

    title: str
    scores: Mapping[str, RegressionScore]
    comparisons: Sequence[Comparison]
    curve: Sequence[RegressionPoint]
    notes: Sequence[str]

    def __str__(self) -> str:
        summary = [["", "RMSE", "MAE", "R squared", "training RMSE", "seconds"]]
        for name, (rmse, mae, r_squared, training, seconds) in self.scores.items():
            figures = [_shown(rmse), _shown(mae), _shown(r_squared, ".4f"), _shown(training), _shown(seconds, ".2f")]
            summary.append([name, *figures])
        curve = [["", each.setting, "training RMSE", "RMSE"] for each in self.curve[:1]]
        curve += [[each.learner, str(each.value), _shown(each.training_rmse), _shown(each.rmse)] for each in self.curve]
        parts = [[self.title], aligned(summary), comparison_lines(self.comparisons, "+.5g"), aligned(curve), self.notes]
        return paragraphs(parts)

    def __repr__(self) -> str:
        return f"<Evaluation of {self.title}>"


def try_regressor(
    name: str, fit: Callable[[Knowledge], SavedModel], plan: Plan, is_quiet: bool = False
) -> RegressionTrial:
    guesses = out_of_fold(name, fit, plan)
    model, seconds = timed_fit(fit, plan, is_quiet)
    with hushed():
        tested = guesses or plan.test.predict(model, plan.folds[0])
        return _trial(model, tested, plan, _training_rmse(model, plan), seconds)


def try_regression_model(model: SavedModel, plan: Plan, has_training: bool) -> RegressionTrial:
    training_rmse = _training_rmse(model, plan) if has_training else None
    return _trial(model, plan.test.predict(model, plan.folds[0]), plan, training_rmse, None)


def compare_errors(
    first: str, second: str, trials: Mapping[str, RegressionTrial], folds: Sequence[Numbers]
) -> Comparison:
    """The difference is in RMSE. The test is of the squared errors: by fold, or with one fold by case."""
    one, other = trials[first], trials[second]
    unit = max(one.score.rmse, other.score.rmse) or 1
    excess = np.square(one.errors / unit) - np.square(other.errors / unit)
    parts = np.split(excess, np.cumsum([len(fold) for fold in folds[:-1]], dtype=int))
    by_fold = np.array([each.mean() for each in parts])
    test = (corrected_t(by_fold), "corrected t") if np.ptp(by_fold) else (paired_t(excess), "paired t")
    return Comparison(first, second, one.score.rmse - other.score.rmse, *test)


def _trial(
    model: SavedModel, guesses: Sequence[Value | None], plan: Plan, training_rmse: float | None, seconds: float | None
) -> RegressionTrial:
    truths = _truths(plan.test, np.concatenate(plan.folds))
    errors = _numbers(model, guesses) - truths
    rmse, spread = _root_mean_square(errors), _root_mean_square(truths - truths.mean())
    r_squared = 1 - (rmse / spread) * (rmse / spread) if np.ptp(truths) else None
    return RegressionTrial(
        RegressionScore(rmse, float(np.abs(errors).mean()), r_squared, training_rmse, seconds), errors
    )


def _training_rmse(model: SavedModel, plan: Plan) -> float:
    guesses = _numbers(model, plan.training.predict(model, plan.seen))
    return _root_mean_square(guesses - _truths(plan.training, plan.seen))


def _truths(cases: Cases, chosen: Numbers) -> NDArray[np.float64]:
    return np.array(cases.truths, float)[chosen]


def _numbers(model: SavedModel, guesses: Sequence[Value | None]) -> NDArray[np.float64]:
    """To leave out the rows that a model gives no number would flatter it."""
    if lacking := sum(each is None or isinstance(each, str) for each in guesses):
        message = f"the model gives no number for {lacking} of {len(guesses)} rows, so it has no mean error"
        raise TaskError(message, Origin(model.source), "`rulelearn predict` shows which")
    return np.array(guesses, float)


def _root_mean_square(numbers: NDArray[np.float64]) -> float:
    return math.hypot(*numbers.tolist()) / math.sqrt(len(numbers))


def _shown(number: float | None, form: str = "#.5g") -> str:
    if number is None:
        return "-"
    return f"{number:.0f}" if 1e4 <= abs(number) < 1e12 else format(number, form)
