"""Models of a quantity, put through a plan and scored by how far off they are."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import Origin, TaskError
from rulelearn.evaluation.cases import Cases
from rulelearn.evaluation.folds import Numbers
from rulelearn.evaluation.plan import Plan
from rulelearn.evaluation.report import comparison_lines
from rulelearn.evaluation.result import Evaluation, Records, as_dicts
from rulelearn.evaluation.scores import Comparison, fold_means
from rulelearn.evaluation.statistics import corrected_t, paired_t
from rulelearn.evaluation.trials import Metric, Trial
from rulelearn.layout import aligned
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


def regression_evaluation(
    title: str,
    scores: Mapping[str, RegressionScore],
    comparisons: Sequence[Comparison],
    curve: Sequence[RegressionPoint],
    notes: Sequence[str],
) -> Evaluation:
    summary = [["", "RMSE", "MAE", "R squared", "training RMSE", "seconds"]]
    for name, (rmse, mae, r_squared, training, seconds) in scores.items():
        figures = [_shown(rmse), _shown(mae), _shown(r_squared, ".4f"), _shown(training), _shown(seconds, ".2f")]
        summary.append([name, *figures])
    points = [["", each.setting, "training RMSE", "RMSE"] for each in curve[:1]]
    points += [[each.learner, str(each.value), _shown(each.training_rmse), _shown(each.rmse)] for each in curve]
    text = [aligned(summary), comparison_lines(comparisons, "+.5g"), aligned(points)]
    rows = [(name, *each) for name, each in scores.items()]
    records = Records(RegressionPoint._fields, curve) if curve else Records(("learner", *RegressionScore._fields), rows)
    by_learner = {name: each._asdict() for name, each in scores.items()}
    details = {"scores": by_learner, "comparisons": as_dicts(comparisons), "curve": as_dicts(curve)}
    return Evaluation(title, notes, text, records, details, scores, comparisons, curve)


def _compare(
    first: str, second: str, errors: Mapping[str, NDArray[np.float64]], folds: Sequence[Numbers]
) -> Comparison:
    """The difference is in RMSE. The test is of the squared errors: by fold, or with one fold by case."""
    one, other = _root_mean_square(errors[first]), _root_mean_square(errors[second])
    unit = max(one, other) or 1
    excess = np.square(errors[first] / unit) - np.square(errors[second] / unit)
    by_fold = fold_means(excess, folds)
    test = (corrected_t(by_fold), "corrected t") if np.ptp(by_fold) else (paired_t(excess), "paired t")
    return Comparison(first, second, one - other, *test)


def _trial(
    model: SavedModel, guesses: Sequence[Value | None], plan: Plan, training_rmse: float | None, seconds: float | None
) -> Trial:
    truths = _truths(plan.test, np.concatenate(plan.folds))
    errors = _numbers(model, guesses) - truths
    rmse, spread = _root_mean_square(errors), _root_mean_square(truths - truths.mean())
    r_squared = 1 - (rmse / spread) * (rmse / spread) if np.ptp(truths) else None
    return Trial(RegressionScore(rmse, float(np.abs(errors).mean()), r_squared, training_rmse, seconds), errors)


def _rmse(model: SavedModel, cases: Cases, chosen: Numbers) -> float:
    return _root_mean_square(_numbers(model, cases.predict(model, chosen)) - _truths(cases, chosen))


def _truths(cases: Cases, chosen: Numbers) -> NDArray[np.float64]:
    return np.array(cases.truths, float)[chosen]


def require_numbers(model: SavedModel, lacking: int, total: int) -> None:
    """To leave out the rows that a model gives no number would flatter it."""
    if lacking:
        message = f"the model gives no number for {lacking} of {total} rows, so it has no mean error"
        raise TaskError(message, Origin(model.source), "`rulelearn predict` shows which")


def _numbers(model: SavedModel, guesses: Sequence[Value | None]) -> NDArray[np.float64]:
    require_numbers(model, sum(each is None or isinstance(each, str) for each in guesses), len(guesses))
    return np.array(guesses, float)


def _root_mean_square(numbers: NDArray[np.float64]) -> float:
    return math.hypot(*numbers.tolist()) / math.sqrt(len(numbers))


def _shown(number: float | None, form: str = "#.5g") -> str:
    if number is None:
        return "-"
    return f"{number:.0f}" if 1e4 <= abs(number) < 1e12 else format(number, form)


REGRESSION = Metric(
    baselines={BASELINE: "majority"},
    whole_model_figures="Training RMSE and time",
    loss=_rmse,
    trial=_trial,
    compare=_compare,
    point=lambda name, key, value, score: RegressionPoint(name, key, value, score.training_rmse, score.rmse),
    evaluation=regression_evaluation,
)
