"""From a request about clusters to an evaluation, which may include whether they help other learners."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from rulelearn.core.relation import Relation
from rulelearn.errors import SettingError, TaskError
from rulelearn.evaluation.cluster_report import cluster_evaluation
from rulelearn.evaluation.clusters import ClusterValidation
from rulelearn.evaluation.experiment import evaluate_predictions, shared_out
from rulelearn.evaluation.request import SEED, Request
from rulelearn.evaluation.result import Evaluation
from rulelearn.evaluation.trials import warning_once
from rulelearn.knowledge import Knowledge
from rulelearn.learners.kmeans.centres import CLUSTER
from rulelearn.models.model import SavedModel
from rulelearn.plurals import counted
from rulelearn.sources.options import TableOptions
from rulelearn.tasks.targets import ColumnTarget


def evaluate_clusters(knowledge: Knowledge, request: Request, options: TableOptions) -> Evaluation:
    others = [name for name in dict.fromkeys(request.learners) if name != "kmeans"]
    settings = shared_out(request.settings, ["kmeans", *others])
    _check(request, others)
    with warning_once():
        validation = ClusterValidation.of(knowledge, request.target, request.model, SEED.read("seed", request.seed))
        if others and not isinstance(validation.target, ColumnTarget):
            raise TaskError(f"to see whether clusters help {others[0]}, name a column as the target")
        models = {"model": request.model} if request.model else _learned(validation, request, settings["kmeans"])
        clusters = {name: validation.score(model) for name, model in models.items()}
        theirs = {key: value for name in others for key, value in settings[name].items()}
        asked = replace(request, learners=others, settings=theirs)
        helped = _with_and_without(validation, models["kmeans"], asked, options) if others else None
    against = f", against {validation.target_name}" if validation.target else ""
    return cluster_evaluation(
        f"clusters of {counted(len(validation.table), 'row')}{against}", clusters, helped, validation.notes
    )


def _check(request: Request, others: list[str]) -> None:
    if request.test:
        raise SettingError("clusters take no test data", hint="save the model, and evaluate that on the other table")
    if request.bias:
        raise SettingError("clusters take no bias", hint="choose the attributes with --use or --ignore")
    if others and request.curve:
        raise SettingError(f"a curve of clusters takes kmeans alone, without {others[0]}")
    for name in ("folds", "holdout", "group"):
        if getattr(request, name) is not None and not others:
            hint = "to see whether they help another learner, name both: kmeans,tree"
            raise SettingError(f"clusters are judged on all rows, so {name} has no use", hint=hint)


def _learned(validation: ClusterValidation, request: Request, settings: Mapping[str, object]) -> dict[str, SavedModel]:
    variants = {"kmeans": settings}
    if request.curve and request.curve[1]:
        key, values = request.curve
        changes = [shared_out({key: value}, ["kmeans"])["kmeans"] for value in values]
        variants = {f"{key}={change[key]}": {**settings, **change} for change in changes}
    return {
        name: validation.cluster(each, request.use, request.ignore, request.timeout) for name, each in variants.items()
    }


def _with_and_without(
    validation: ClusterValidation, model: SavedModel, request: Request, options: TableOptions
) -> Evaluation:
    """Each learner twice on the same folds. The clusters are named by symbols, as numbers would have an order."""
    encode = validation.knowledge.dictionary.encode_all
    found = model.predict(validation.knowledge)
    named = np.stack(
        [validation.table.row_codes(validation.knowledge.dictionary), encode([f"c{each}" for each in found.values()])]
    )
    knowledge = validation.knowledge.view(hide=[CLUSTER], facts={CLUSTER: Relation(named)})
    following = sorted(map(str, knowledge.dependencies.dependents([CLUSTER])))
    without = replace(request, ignore=[*request.ignore, *following])
    aided = replace(request, use=[*request.use, str(CLUSTER)] if request.use else ())
    return evaluate_predictions(knowledge, without, options, aided)
