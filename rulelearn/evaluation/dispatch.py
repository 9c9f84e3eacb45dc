"""Which experiment a request calls for."""

from rulelearn.evaluation.experiment import evaluate_predictions
from rulelearn.evaluation.request import Request
from rulelearn.evaluation.result import Evaluation
from rulelearn.knowledge import Knowledge
from rulelearn.sources.options import TableOptions


def evaluate(knowledge: Knowledge, request: Request, options: TableOptions) -> Evaluation:
    """`options` say how the test sources are read."""
    request.check()
    if request.involves("links"):
        from rulelearn.evaluation.links import evaluate_links

        return evaluate_links(knowledge, request, options)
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
