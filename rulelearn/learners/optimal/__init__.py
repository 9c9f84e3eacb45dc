"""The `optimal` learner: a complete search for the shortest description of a relation."""

from rulelearn.learners.contract import Biases, Learner
from rulelearn.learners.optimal.induction import fit_relation
from rulelearn.learners.optimal.settings import OptimalSettings

OPTIMAL = Learner(
    name="optimal",
    summary="the smallest program for a relation, and whether it is proved to be",
    biases=Biases(
        language="rules with joins, constants, thresholds and negation, or with recursion, within stated bounds",
        search="complete: every rule by length, then the best set by branch and bound",
        overfitting="the fewest literals; with noise, the fewest literals plus mistakes",
    ),
    settings=OptimalSettings,
    fit_relation=fit_relation,
)
