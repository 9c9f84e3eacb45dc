"""The settings, and the choice by cross-validation of those that the user leaves open."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from rulelearn import progress
from rulelearn.learners.contract import task_setting
from rulelearn.learners.knn.memory import Memory
from rulelearn.learners.knn.scanning import Integers
from rulelearn.learners.knn.search import Answers, Neighbours
from rulelearn.learners.knn.space import DISTANCES, SYMBOLS, Metric, profiles_fit
from rulelearn.learners.knn.voting import VOTES, take_vote, winners
from rulelearn.learners.knn.weighting import WEIGHTS, unit, weights
from rulelearn.learners.settings import setting
from rulelearn.search.budget import Run
from rulelearn.tasks.attributes import Nominal, Numeric
from rulelearn.tasks.view import AttributeView

_KS = (1, 3, 5, 7, 11, 15, 21)
_FOLDS = 10
_MOST_HELD_OUT = 2000
_MOST_PROFILED_CLASSES = 32


@dataclass(frozen=True)
class KnnSettings:
    k: int = setting(0, "how many neighbours vote; 0 chooses by cross-validation", least=0)
    distance: str = setting("euclidean", "how differences add up; overlap takes numbers as symbols", choices=DISTANCES)
    symbols: str = setting("auto", "how much two symbols differ", choices=("auto", *SYMBOLS))
    weights: str = setting("auto", "how much each attribute counts", choices=("auto", *WEIGHTS))
    vote: str = setting("inverse", "how a neighbour's vote falls with its distance", choices=VOTES)
    scale: str = setting("range", "the unit in which numbers differ", choices=("range", "standard", "none"))
    task: str = task_setting()


def answers_of(target: Nominal | Numeric) -> Answers:
    if isinstance(target, Numeric):
        return Answers(np.zeros(len(target.numbers), np.intp), np.array(target.numbers), 1)
    return Answers(target.codes.astype(np.intp), np.ones(len(target.codes)), len(target.values))


def metric_of(examples: AttributeView, target: Nominal | Numeric, settings: KnnSettings) -> Metric:
    units = [unit(each, settings.scale) for each in examples.attributes]
    return Metric(settings.distance, settings.symbols, weights(examples, target, settings.weights), units)


def tune(view: AttributeView, target: Nominal | Numeric, settings: KnnSettings, run: Run) -> KnnSettings:
    """The candidate that best predicts held-out rows. Of equals, the plainest."""
    answers, ks = answers_of(target), [settings.k] if settings.k else [k for k in _KS if k == 1 or k < len(view)]
    candidates = list(_metrics(view, answers, settings))
    if len(candidates) * len(ks) == 1 or len(view) == 1:
        return replace(candidates[0], k=ks[0])
    losses: defaultdict[KnnSettings, float] = defaultdict(float)
    for kept, held_out in _folds(len(view), run.seed):
        examples, known, rows = view.take(kept), answers.take(kept), view.take(held_out)
        for candidate in candidates:
            progress.status.info(f"trying symbols={candidate.symbols} weights={candidate.weights}")
            memory, start = Memory(examples, known, metric_of(examples, target.take(kept), candidate)), 0
            for found in memory.recall(rows, max(ks)):
                truth = answers.take(held_out[start : (start := start + len(found.rows))])
                for k in ks:
                    losses[replace(candidate, k=k)] += _loss(found, known, truth, k, settings.vote)
        if run.is_overdue:
            break
    for each, loss in losses.items():
        progress.trace.info(f"k={each.k} symbols={each.symbols} weights={each.weights}: held-out loss {loss:.6g}")
    return min(losses, key=losses.__getitem__)


def _metrics(view: AttributeView, answers: Answers, settings: KnnSettings) -> Iterator[KnnSettings]:
    count = sum(settings.distance == "overlap" or not isinstance(each, Numeric) for each in view.attributes)
    may_profile = count and answers.width <= _MOST_PROFILED_CLASSES and profiles_fit(count, answers)
    symbols = (settings.symbols,) if settings.symbols != "auto" else SYMBOLS if may_profile else ("overlap",)
    weightings = (settings.weights,) if settings.weights != "auto" else ("equal", "gain_ratio")
    return (replace(settings, symbols=one, weights=other) for one, other in product(symbols, weightings))


def _folds(size: int, seed: int) -> Iterator[tuple[Integers, Integers]]:
    """The rows kept and held out. A large table needs only some of the folds."""
    order = np.random.default_rng(seed).permutation(size)
    step = min(-(-size // _FOLDS), _MOST_HELD_OUT)
    for start in range(0, min(size, _MOST_HELD_OUT), step):
        held_out = order[start : start + step]
        yield np.delete(np.arange(size), held_out), held_out


def _loss(found: Neighbours, known: Answers, truth: Answers, k: int, vote: str) -> float:
    """The squared error of the number or of the classes' shares, and 1 for each wrong class."""
    means = take_vote(found, known, k, vote).means
    wrong = np.count_nonzero(winners(means, found, known) != truth.columns)
    means[np.arange(len(means)), truth.columns] -= truth.amounts
    return float(wrong + np.square(means).sum())
