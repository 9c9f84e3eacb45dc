"""One learner or model, put through a plan."""

import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import RulelearnWarning
from rulelearn.evaluation.cases import Cases
from rulelearn.evaluation.folds import Numbers
from rulelearn.evaluation.plan import Plan
from rulelearn.evaluation.ranking import Chances, pooled
from rulelearn.evaluation.report import BASELINES, classification_evaluation
from rulelearn.evaluation.result import Evaluation
from rulelearn.evaluation.scores import Comparison, CurvePoint, Score, compare, rule_scores
from rulelearn.knowledge import Knowledge
from rulelearn.models.model import SavedModel
from rulelearn.progress import notice, status
from rulelearn.values import Value


class Trial(NamedTuple):
    score: Any
    errors: NDArray[Any]
    """For each test case, fold after fold: whether its class is wrong, or how far off its quantity is."""


class Metric(NamedTuple):
    """All that differs between the evaluation of classes and that of quantities."""

    baselines: Mapping[str, str]
    """The learner of each."""
    whole_model_figures: str
    """What cross-validation does not measure."""
    loss: Callable[[SavedModel, Cases, Numbers], float]
    trial: Callable[[SavedModel, Sequence[Value | None], Plan, float | None, float | None], Trial]
    compare: Callable[[str, str, Mapping[str, NDArray[Any]], Sequence[Numbers]], Comparison]
    point: Callable[[str, str, Any, Any], NamedTuple]
    """Of a curve, from the learner, the setting, its value and the score."""
    evaluation: Callable[..., Evaluation]

    def try_learner(self, name: str, fit: Callable[[Knowledge], SavedModel], plan: Plan, is_quiet: bool) -> Trial:
        """Only the reported model may warn: what holds of one fold, such as a value that it lacks, is no news."""
        guesses: list[Value | None] = []
        chances: list[Chances | None] = []

        def test(model: SavedModel, fold: Numbers) -> None:
            guesses.extend(plan.test.predict(model, fold))
            chances.append(None if name in self.baselines else plan.test.chances(model, fold))

        with hushed():
            for number, fold in enumerate(plan.folds if len(plan.folds) > 1 else (), 1):
                status.info("%s: fold %d of %d", name, number, len(plan.folds))
                test(fit(plan.training.without((plan.withheld or plan.folds)[number - 1])), fold)
        with hushed() if is_quiet else nullcontext():
            training, start = plan.training.without(plan.held), time.perf_counter()
            model, seconds = fit(training), time.perf_counter() - start
        with hushed():
            status.info("%s: scoring", name)
            if len(plan.folds) == 1:
                test(model, plan.folds[0])
            trial = self.trial(model, guesses, plan, self.loss(model, plan.training, plan.seen), seconds)
        return _with_chances(trial, chances, plan)

    def try_model(self, model: SavedModel, plan: Plan, has_training: bool) -> Trial:
        training_loss = self.loss(model, plan.training, plan.seen) if has_training else None
        trial = self.trial(model, plan.test.predict(model, plan.folds[0]), plan, training_loss, None)
        return _with_chances(trial, [plan.test.chances(model, plan.folds[0])], plan)

    def compared(self, first: str, second: str, trials: Mapping[str, Trial], plan: Plan) -> Comparison:
        return self.compare(first, second, {name: each.errors for name, each in trials.items()}, plan.folds)


@contextmanager
def warning_once() -> Iterator[None]:
    """Says each different warning of the block once, at its end."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RulelearnWarning)
        yield
    for each in {str(each.message): each for each in caught}.values():
        warnings.warn(each.message, stacklevel=3)


def _trial(
    model: SavedModel, guesses: Sequence[Value | None], plan: Plan, training_error: float | None, seconds: float | None
) -> Trial:
    tested = np.concatenate(plan.folds)
    pairs = [(plan.test.truths[case], guess) for case, guess in zip(tested.tolist(), guesses, strict=True)]
    firings = list(plan.test.firings(model, tested))
    conditions: int | None = sum(len(each.rule.body) for each in firings)
    if model.header.reading:
        firings, conditions = [], None
    score = Score(dict(Counter(pairs)), training_error, rule_scores(firings, len(tested)), conditions, seconds)
    return Trial(score, np.array([truth != guess for truth, guess in pairs]))


def _with_chances(trial: Trial, by_fold: Sequence[Chances | None], plan: Plan) -> Trial:
    given = [each for each in by_fold if each is not None]
    if len(given) < len(by_fold) or not isinstance(trial.score, Score):
        return trial
    truths = ([plan.test.truths[case] for case in fold.tolist()] for fold in plan.folds)
    return trial._replace(score=replace(trial.score, probabilities=pooled(list(zip(truths, given, strict=True)))))


def _error(model: SavedModel, cases: Cases, chosen: Numbers) -> float:
    guesses = cases.predict(model, chosen)
    return sum(cases.truths[case] != guess for case, guess in zip(chosen.tolist(), guesses, strict=True)) / len(chosen)


@contextmanager
def hushed() -> Iterator[None]:
    was_silent, notice.disabled = notice.disabled, True
    try:
        with warnings.catch_warnings(action="ignore", category=RulelearnWarning):
            yield
    finally:
        notice.disabled = was_silent


CLASSIFICATION = Metric(
    baselines={name: name for name in BASELINES},
    whole_model_figures="Training error, size, time and each rule's figures",
    loss=_error,
    trial=_trial,
    compare=compare,
    point=lambda name, key, value, score: CurvePoint(
        name, key, value, score.training_error, score.error, len(score.rules)
    ),
    evaluation=classification_evaluation,
)
