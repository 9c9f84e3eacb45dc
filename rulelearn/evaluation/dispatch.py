"""Which experiment a request calls for."""

from typing import TYPE_CHECKING

from rulelearn.errors import SettingError
from rulelearn.evaluation.experiment import evaluate_predictions
from rulelearn.evaluation.request import Request
from rulelearn.knowledge import Knowledge
from rulelearn.sources.options import TableOptions

if TYPE_CHECKING:
    from rulelearn.evaluation.basket_report import BasketEvaluation
    from rulelearn.evaluation.changes import RevisionEvaluation
    from rulelearn.evaluation.cluster_report import ClusterEvaluation
    from rulelearn.evaluation.regression import RegressionEvaluation
    from rulelearn.evaluation.report import Evaluation


def evaluate(
    knowledge: Knowledge, request: Request, options: TableOptions
) -> "Evaluation | RegressionEvaluation | ClusterEvaluation | BasketEvaluation | RevisionEvaluation":
    """`options` say how the test sources are read."""
    if conflict := request.conflict():
        raise SettingError(f"{' and '.join(conflict)} cannot be given together")
    if request.against:
        from rulelearn.evaluation.revision import evaluate_revision

        return evaluate_revision(knowledge, request, options)
    if request.involves("associations"):
        from rulelearn.evaluation.baskets import evaluate_baskets

        return evaluate_baskets(knowledge, request, options)
    if request.involves("kmeans"):
        from rulelearn.evaluation.cluster_experiment import evaluate_clusters

        return evaluate_clusters(knowledge, request, options)
    return evaluate_predictions(knowledge, request, options)
