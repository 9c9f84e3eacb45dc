"""One learner or model, put through a plan."""

import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import RulelearnWarning
from rulelearn.evaluation.cases import Cases
from rulelearn.evaluation.folds import Numbers
from rulelearn.evaluation.plan import Plan
from rulelearn.evaluation.scores import Score, rule_scores
from rulelearn.knowledge import Knowledge
from rulelearn.models.model import SavedModel
from rulelearn.progress import status
from rulelearn.values import Value


class Trial(NamedTuple):
    score: Score
    wrong: NDArray[np.bool_]
    """For each test case, fold after fold."""


def try_learner(name: str, fit: Callable[[Knowledge], SavedModel], plan: Plan, is_quiet: bool = False) -> Trial:
    """Only the reported model may warn: what holds of one fold, such as a value that it lacks, is no news."""
    guesses = out_of_fold(name, fit, plan)
    model, seconds = timed_fit(fit, plan, is_quiet)
    with hushed():
        status.info("%s: scoring", name)
        tested = guesses or plan.test.predict(model, plan.folds[0])
        return _trial(model, tested, plan, _error(model, plan.training, plan.seen), seconds)


def timed_fit(fit: Callable[[Knowledge], SavedModel], plan: Plan, is_quiet: bool) -> tuple[SavedModel, float]:
    """The model that is reported, and the seconds that learning it took."""
    with hushed() if is_quiet else nullcontext():
        training, start = plan.training.without(plan.held), time.perf_counter()
        return fit(training), time.perf_counter() - start


def out_of_fold(name: str, fit: Callable[[Knowledge], SavedModel], plan: Plan) -> list[Value | None]:
    """The predictions of a cross-validation, fold after fold. A plan of one round has none."""
    guesses: list[Value | None] = []
    with hushed():
        for number, fold in enumerate(plan.folds if len(plan.folds) > 1 else (), 1):
            status.info("%s: fold %d of %d", name, number, len(plan.folds))
            guesses += plan.test.predict(fit(plan.training.without(fold)), fold)
    return guesses


def try_model(model: SavedModel, plan: Plan, has_training: bool) -> Trial:
    training_error = _error(model, plan.training, plan.seen) if has_training else None
    return _trial(model, plan.test.predict(model, plan.folds[0]), plan, training_error, None)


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


def _error(model: SavedModel, cases: Cases, chosen: Numbers) -> float:
    guesses = cases.predict(model, chosen)
    return sum(cases.truths[case] != guess for case, guess in zip(chosen.tolist(), guesses, strict=True)) / len(chosen)


def hushed() -> AbstractContextManager[object]:
    return warnings.catch_warnings(action="ignore", category=RulelearnWarning)
