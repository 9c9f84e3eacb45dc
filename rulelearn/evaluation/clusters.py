"""Cluster validation: internal, and external against a grouping of the rows that they are not shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from rulelearn.errors import Origin, TaskError, warn
from rulelearn.evaluation.cluster_measures import adjusted_rand, mutual_information, purity, silhouettes
from rulelearn.evaluation.cluster_report import ClusterScore, OneCluster
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate
from rulelearn.learners.kmeans.centres import CLUSTER, Centres, points_of
from rulelearn.learners.kmeans.distances import Floats, Places, offsets
from rulelearn.learning.computed_models import ComputedModel
from rulelearn.learning.driver import learn
from rulelearn.models.model import SavedModel
from rulelearn.sources.table import Table
from rulelearn.tasks.attributes import MISSING, Nominal
from rulelearn.tasks.selection import attribute_predicates, barred_predicates
from rulelearn.tasks.targets import ColumnTarget, Target, only_table, resolve_target
from rulelearn.tasks.view import rows_of
from rulelearn.values import Value

_MOST_PAIRS = 50_000_000
_FEWEST_SAMPLED = 500


@dataclass(frozen=True)
class ClusterValidation:
    """A table, and perhaps a column or a predicate `p(Row, Group)` that says how its rows should be grouped."""

    knowledge: Knowledge
    table: Table
    target: Target | None
    seed: int

    @classmethod
    def of(cls, knowledge: Knowledge, target: str | None, model: SavedModel | None, seed: int) -> Self:
        if model:
            knowledge = knowledge.view(catalog=model.applied_to(knowledge).catalog)
        table = knowledge.catalog.focus if model else only_table(knowledge, "with no target the kmeans learner takes")
        if not table:
            raise TaskError("there are no rows to cluster")
        goal = None if target is None else resolve_target(knowledge, target)
        if isinstance(goal, Predicate) and goal.arity != 2:
            raise TaskError(f"clusters are judged against a column or a predicate p(Row, Group), and {goal} is neither")
        if isinstance(goal, ColumnTarget) and goal.table is not table:
            raise TaskError(f"{goal} is not a column of the table that is clustered", Origin(table.source))
        return cls(knowledge, table, goal, seed)

    def cluster(
        self, settings: Mapping[str, object], use: Sequence[str], ignore: Sequence[str], timeout: float | None
    ) -> SavedModel:
        """A model that has seen neither the target nor anything that follows from it."""
        chosen = attribute_predicates(self.knowledge, self.table, use, ignore)
        unseen = [*ignore, *map(str, self._revealing(chosen))]
        return learn(
            self.knowledge, learner="kmeans", settings=settings, use=use, ignore=unseen, seed=self.seed, timeout=timeout
        )

    def score(self, model: SavedModel) -> ClusterScore:
        view = model.applied_to(self.knowledge)
        computed = view.computed(CLUSTER)
        if not (isinstance(computed, ComputedModel) and isinstance(centres := computed.predictor, Centres)):
            raise TaskError(f"this model does not compute {CLUSTER} from centres", Origin(model.source))
        if self._revealing([each.predicate for each in computed.reading.inputs]):
            warn(f"the model reads {self.target_name}, so its agreement with that is too high")
        _, rows = computed.rows({each: view.relation(each) for each in computed.inputs}, view.dictionary)
        points = points_of(centres.encoding, rows)
        labels, k = centres.labels(points), len(centres.names)
        inertias = np.bincount(labels, offsets(points, centres.centres, labels), k)
        overall, widths = self._silhouettes(points, labels, k)
        classes, agreement = self._agreement(labels, k)
        each = map(OneCluster, np.bincount(labels, minlength=k).tolist(), inertias.tolist(), widths, classes)
        return ClusterScore(dict(zip(centres.names, each, strict=True)), float(inertias.sum()), overall, *agreement)

    @property
    def target_name(self) -> str:
        return self.target.column.header if isinstance(self.target, ColumnTarget) else str(self.target)

    @property
    def notes(self) -> list[str]:
        notes = []
        if self._sampled < len(self.table):
            notes.append(f"Silhouettes are those of {self._sampled} rows drawn at random.")
        if self.target and (unknown := int((self._classes(self.target).codes == MISSING).sum())):
            notes.append(f"Rows with no {self.target_name} are clustered, but not compared with it: {unknown}.")
        return notes

    @property
    def _sampled(self) -> int:
        return min(len(self.table), max(_MOST_PAIRS // len(self.table), _FEWEST_SAMPLED))

    def _silhouettes(self, points: Floats, labels: Places, k: int) -> tuple[float | None, list[float | None]]:
        """The mean of all rows, and of each cluster."""
        if labels.min() == labels.max():
            return None, [None] * k
        drawn = np.random.default_rng(self.seed).choice(len(points), self._sampled, replace=False)
        chosen = np.sort(np.lexsort(points.T)[drawn])  # whatever the order of the file
        widths = silhouettes(points, labels, chosen)
        parts = (widths[labels[chosen] == cluster] for cluster in range(k))
        return float(widths.mean()), [float(part.mean()) if len(part) else None for part in parts]

    def _agreement(self, labels: Places, k: int) -> tuple[list[dict[Value, int]], list[float]]:
        """The classes within each cluster, and the measures of their agreement."""
        if self.target is None:
            return [{} for _ in range(k)], []
        classes = self._classes(self.target)
        known, counts = classes.codes != MISSING, np.zeros((k, len(classes.values)), np.intp)
        if not known.any():
            raise TaskError(f"no row has a value of {self.target_name}", Origin(self.table.source))
        np.add.at(counts, (labels[known], classes.codes[known]), 1)
        within = [{classes.values[each]: int(row[each]) for each in np.flatnonzero(row).tolist()} for row in counts]
        return within, [measure(counts) for measure in (purity, adjusted_rand, mutual_information)]

    def _classes(self, target: Target) -> Nominal:
        if isinstance(target, Predicate):
            return rows_of(self.knowledge, self.table).nominal(target.name, self.knowledge.relation(target))
        cells = self.table.cells(target.column)
        return Nominal(target.column.name, cells.values, cells.codes)

    def _revealing(self, predicates: Sequence[Predicate]) -> list[Predicate]:
        if isinstance(self.target, ColumnTarget):
            barred = barred_predicates(self.knowledge, self.target, list(predicates))
            return [each for each in predicates if each in barred]
        dependents = self.knowledge.dependencies.dependents([self.target] if self.target else [])
        return [each for each in predicates if each in dependents]
