"""`linear`: least squares, written as an arithmetic rule."""

from dataclasses import dataclass

from rulelearn.errors import warn
from rulelearn.learners.contract import Biases, Hypothesis, Learner, task_setting
from rulelearn.learners.linear.fitting import least_squares
from rulelearn.learners.linear.summary import summary
from rulelearn.learners.linear.writing import as_rules
from rulelearn.learners.settings import setting
from rulelearn.search.budget import Run
from rulelearn.tasks.regression import RegressionTask


@dataclass(frozen=True)
class LinearSettings:
    ridge: float = setting(
        0.0, "the penalty on each squared coefficient, with numbers standardised", least=0, most=1e100
    )
    task: str = task_setting()


def fit(task: RegressionTask, settings: LinearSettings, run: Run) -> Hypothesis:
    equation = least_squares(task, settings.ridge)
    if equation.terms and equation.freedom <= 0 and not settings.ridge:
        message = f"the equation has a coefficient for each of the {len(task.view)} rows, so it would fit any target"
        warn(message, hint="use fewer columns, or --set ridge=1")
    return Hypothesis(tuple(as_rules(equation, task)), tuple(summary(equation, len(task.view), settings.ridge)))


LINEAR = Learner(
    name="linear",
    summary="linear regression: a number as a weighted sum, with standard errors",
    biases=Biases(
        language="a constant, plus a multiple of each number, plus an amount for each nominal value",
        search="none: a QR factorisation gives the least squared error",
        overfitting="few parameters, and with ridge a penalty on large ones",
    ),
    settings=LinearSettings,
    fit_numbers=fit,
)
