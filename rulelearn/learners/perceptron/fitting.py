"""From a table to a perceptron's facts, with an account of how training ended."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.distributions import log_softmax
from rulelearn.errors import LimitError, TaskError, warn
from rulelearn.features.encoding import MOST_CELLS, Encoding, Matrix
from rulelearn.language.syntax import Facts, Predicate
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.perceptron.classifier import scores
from rulelearn.learners.perceptron.training import PerceptronSettings, Training, train
from rulelearn.models.parameters import facts_by_name, parameter_facts
from rulelearn.plurals import counted
from rulelearn.search.budget import Run
from rulelearn.tasks.tabular import TabularTask
from rulelearn.values import Value, canonical, significant

MOST_WEIGHTS = 2_000_000
_LARGEST_INPUT = 1e100
_DIGITS = 6
_MOST_DOUBLINGS = 20
_CALIBRATION_CELLS = 100_000
_ADVICE = "the classes may not be linearly separable; try more epochs, or the learner mlp or tree"
_LEGEND = (
    "  bias(Class, Weight), weight(Class, Input, Weight): a weight that is not stated is 0",
    "  temperature(T): probabilities are the softmax of the scores divided by T",
)


def fit(task: TabularTask, settings: PerceptronSettings, run: Run) -> Hypothesis:
    if not settings.shuffle:  # the textbook's trace, row by row down the file
        task = task.take(np.argsort(task.source.places))
    seen = task.classes.narrowed()
    classes, labels = seen.values, seen.codes
    encoding = Encoding.fit(task.view if len(classes) > 1 else task.view.only(()), standardise=settings.scale != "none")
    _check_size(len(labels), encoding.width, len(classes))
    inputs = encoding.matrix(task.view)
    _check_range(inputs, encoding)
    training = train(inputs, labels, len(classes), settings, run)
    for weights in _candidates(training, settings):
        found = scores(inputs, weights)
        wrong = int((found.argmax(axis=1) != labels).sum())
        if not wrong:
            break
    ending = _ending(training, wrong, len(labels))
    is_useless = wrong >= len(labels) - np.bincount(labels).max()
    if wrong and encoding.width and not training.has_converged and (is_useless or not settings.averaged):
        warn(f"the perceptron did not converge: it gets {wrong:,} of {len(labels):,} training rows wrong", hint=_ADVICE)
    statements = (
        *_weight_facts(task.defines, classes, encoding.labels, weights),
        parameter_facts(task.defines, "temperature", [_temperature(found, labels)]),
        *encoding.facts(task.defines),
    )
    title = (
        f"{'An averaged' if settings.averaged else 'A'} perceptron: the largest sum of bias and weighted inputs wins."
    )
    return Hypothesis(statements, (title, *ending, *_LEGEND, *encoding.legend), encoding.reads(task.view))


def _candidates(training: Training, settings: PerceptronSettings) -> Iterator[Matrix]:
    """The weights to save. After convergence, averaging or rounding may cost a row, so ever closer ones follow."""
    wanted = training.average(training.steps) if settings.averaged else training.weights
    yield _rounded(_stated(wanted, settings.rate))
    if training.has_converged:
        for doublings in range(1, _MOST_DOUBLINGS if settings.averaged else 0):
            yield _rounded(_stated(training.average(training.steps << doublings), settings.rate))
        yield _stated(training.weights, settings.rate)


def _stated(weights: Matrix, rate: float) -> Matrix:
    """Of two classes each is the other's negative, so the second's weights serve alone, against a score of 0."""
    return weights * np.array([[0], [rate]] if len(weights) == 2 else rate, np.float64)


def _rounded(weights: Matrix) -> Matrix:
    return np.reshape([significant(each, _DIGITS) for each in weights.ravel().tolist()], weights.shape)


def _ending(training: Training, wrong: int, rows: int) -> list[str]:
    epochs = counted(training.epochs, "epoch")
    tally = f"{wrong:,} of {rows:,} training rows wrong"
    if training.has_converged:
        return [f"Converged in {epochs}, with {tally}."]
    if not wrong:
        return [f"Separates the classes after {epochs}, with {tally}, though the weights were still moving."]
    return [f"Did not converge in {epochs}, with {tally}:", f"{_ADVICE}."]


def _weight_facts(defines: Predicate, classes: Sequence[Value], inputs: list[str], weights: Matrix) -> Iterator[Facts]:
    yield parameter_facts(defines, "bias", classes, [canonical(each) for each in weights[:, -1].tolist()])
    stated = [
        (name, label, canonical(weight))
        for name, row in zip(classes, weights[:, :-1].tolist(), strict=True)
        for label, weight in zip(inputs, row, strict=True)
        if weight
    ]
    yield from facts_by_name(defines, {"weight": stated})


def _temperature(found: Matrix, labels: NDArray[np.int32]) -> Value:
    """The one that best fits the classes. The labels are smoothed, or a perfect fit would drive it to 0."""
    stride = found.size // _CALIBRATION_CELLS + 1
    found, labels = found[::stride], labels[::stride]
    smoothing = 2 / (len(labels) + 2)

    def likelihood(temperature: float) -> float:
        logs = log_softmax(found / temperature)
        return float((1 - smoothing) * logs[np.arange(len(labels)), labels].mean() + smoothing * logs.mean())

    spread = float(np.ptp(found, axis=1).mean()) or 1.0
    return canonical(significant(max((spread * 2 ** (half / 2) for half in range(8, -21, -1)), key=likelihood), 2))


def _check_size(rows: int, inputs: int, classes: int) -> None:
    if classes * inputs > MOST_WEIGHTS or classes * rows > MOST_CELLS:
        message = f"{classes:,} classes are too many for a perceptron with {inputs:,} inputs and {rows:,} rows"
        raise LimitError(message, hint="group the target's values, or predict a number with --learner linear")


def _check_range(inputs: Matrix, encoding: Encoding) -> None:
    for place in np.flatnonzero(np.maximum(inputs.max(axis=0), -inputs.min(axis=0)) > _LARGEST_INPUT).tolist():
        raise TaskError(f"{encoding.labels[place]} has numbers too large to weigh", hint="use --set scale=standard")
