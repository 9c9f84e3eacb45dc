"""From a table to the best of several partitions, written as a model."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from operator import attrgetter
from threading import Event

import numpy as np

from rulelearn.core.cores import available_cores
from rulelearn.errors import TaskError, warn
from rulelearn.features.encoding import Encoding
from rulelearn.language.syntax import Predicate
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.kmeans.centres import (
    CLUSTER,
    LARGEST,
    as_points,
    centre_facts,
    in_own_units,
    points_of,
    rounded,
)
from rulelearn.learners.kmeans.distances import Floats, Places, nearest, nearest_of
from rulelearn.learners.kmeans.lloyd import Partition, lloyd, start
from rulelearn.learners.settings import setting
from rulelearn.progress import trace
from rulelearn.search.budget import Run
from rulelearn.tasks.attributes import Nominal
from rulelearn.tasks.tabular import RowsTask, TabularTask
from rulelearn.tasks.view import AttributeView

_DESCRIBED = Predicate("cluster_by_rule", 2)
_LEGEND = "centre(Cluster, Input, Mean): in the table's own units; for a value, the share of the rows that have it"


@dataclass(frozen=True)
class KMeansSettings:
    k: int = setting(3, "the number of clusters", least=1, most=1000)
    start: str = setting("kmeans++", "first centres: rows far apart, or any rows", choices=("kmeans++", "random"))
    restarts: int = setting(10, "how many starts are tried; the one with least inertia is kept", least=1, most=10_000)
    iterations: int = setting(300, "the most times that the centres move in one start", least=1)
    scale: str = setting("standard", "standard measures each number in deviations", choices=("standard", "none"))
    describe: bool = setting(False, "whether to add rules that describe the clusters, as cluster_by_rule/2")


def fit_rows(task: RowsTask, settings: KMeansSettings, run: Run) -> Hypothesis:
    view = _without_clusters(task)
    encoding = Encoding.fit(view, standardise=settings.scale == "standard", mark_missing=False)
    view, points = encoding.reads(view), points_of(encoding, view)
    _check_measurable(encoding, points)
    best = _best_partition(points, settings, run)
    if not (best.has_settled or run.is_overdue):
        warn(f"rows were still changing clusters when iterations={settings.iterations} ran out", hint="allow more")
    centres, labels = _as_written(encoding, points, best)
    sizes = ", ".join(map(str, np.bincount(labels).tolist()))
    summary = f"Rows in each cluster: {sizes}. Inertia, the sum of squared distances to centres: {best.inertia:.6g}."
    rules = _description(task, view, labels, run) if settings.describe else Hypothesis(())
    statements = (centre_facts(encoding, centres), *encoding.facts(CLUSTER), *rules.statements)
    return Hypothesis(statements, (summary, f"  {_LEGEND}", *encoding.legend, *rules.notes), view, CLUSTER)


def _best_partition(points: Floats, settings: KMeansSettings, run: Run) -> Partition:
    """Each start has its own seed and ties go to the first, so the number of threads changes nothing."""
    has_ended = Event()

    def must_stop() -> bool:
        return has_ended.is_set() or run.is_overdue

    def attempt(number: int) -> Partition | None:
        if number and must_stop():
            return None
        centres = start(points, settings.k, np.random.default_rng([run.seed, number]), settings.start == "kmeans++")
        if len(centres) < settings.k:
            message = f"cannot make {settings.k} clusters of {len(centres)} different rows"
            raise TaskError(message, hint=f"set k to at most {len(centres)}")
        return lloyd(points, centres, settings.iterations, must_stop)

    nearest_of(points, np.arange(1), points[: settings.k])  # loads what the threads will share
    with ThreadPoolExecutor(available_cores()) as pool:
        try:
            return min(_traced(filter(None, pool.map(attempt, range(settings.restarts)))), key=attrgetter("inertia"))
        finally:
            has_ended.set()


def _traced(partitions: Iterator[Partition]) -> Iterator[Partition]:
    for number, found in enumerate(partitions, 1):
        trace.info("start %d: inertia %.6g", number, found.inertia)
        yield found


def _as_written(encoding: Encoding, points: Floats, found: Partition) -> tuple[Floats, Places]:
    """The centres in order of their inputs, rounded unless that moves a row; and each row's cluster by them."""
    order = np.lexsort(found.centres.T[::-1])
    exact = in_own_units(encoding, found.centres[order])
    short = rounded(encoding, exact, points)
    labels = nearest(points, as_points(encoding, short))[0]
    if (order[labels] == found.labels).all():
        return short, labels
    return exact, nearest(points, as_points(encoding, exact))[0]


def _description(task: RowsTask, view: AttributeView, labels: Places, run: Run) -> Hypothesis:
    from rulelearn.learners.rules.rule_list import fit_table
    from rulelearn.learners.rules.settings import RuleSettings

    clusters = Nominal(CLUSTER.name, range(1, labels.max() + 2), labels.astype(np.int32))
    described = TabularTask(view, clusters, _DESCRIBED, task.row_predicate, task.source, task.headers)
    found = fit_table(described, RuleSettings(ranking=False), run)
    return Hypothesis(found.statements, (f"The centres decide, and {_DESCRIBED} describes them.", *found.notes))


def _without_clusters(task: RowsTask) -> AttributeView:
    """An earlier clustering, and whatever follows from it, is no input to the next."""
    knowledge = task.source.knowledge
    for each in (CLUSTER, _DESCRIBED):
        if knowledge.rules(each) or knowledge.has_facts(each) or knowledge.catalog.find(each):
            hint = "rename that column or predicate"
            raise TaskError(f"the kmeans learner defines {each}, which the data already has", hint=hint)
    earlier = {each.name for each in knowledge.dependencies.dependents([CLUSTER, _DESCRIBED])}
    return task.view.only(each for each in task.view.attributes if each.name not in earlier)


def _check_measurable(encoding: Encoding, points: Floats) -> None:
    if not encoding.width:
        raise TaskError("no attribute differs between the rows, so there is nothing to cluster by")
    if max(points.max(), -points.min()) >= LARGEST:
        label = encoding.labels[int(np.abs(points).max(axis=0).argmax())]
        raise TaskError(f"{label} reaches {LARGEST:g}, too large to measure unscaled", hint="leave scale at standard")
