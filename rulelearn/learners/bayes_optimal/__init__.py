"""The `bayes_optimal` learner: every hypothesis votes, with its posterior probability for a weight."""

from rulelearn.learners.bayes_optimal.vote import WeightedVote
from rulelearn.learners.bayes_optimal.weighing import BayesOptimalSettings, fit_table
from rulelearn.learners.contract import Biases, Learner

BAYES_OPTIMAL = Learner(
    name="bayes_optimal",
    summary="the Bayes optimal classifier: a vote of your own models, or of a pool of rule lists, by their posteriors",
    biases=Biases(
        language="weighted votes of the given models, or of the rule lists found on resamples of the rows",
        search="none among the hypotheses: each is weighed by its prior and its likelihood",
        overfitting="the noise rate forgives errors, and the pool's prior favours short rule lists",
    ),
    settings=BayesOptimalSettings,
    fit_table=fit_table,
    predictor=WeightedVote,
)
