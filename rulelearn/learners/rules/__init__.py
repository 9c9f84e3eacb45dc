"""The `rules` learner: sequential covering, with one search for tables and one for relations."""

from rulelearn.learners.contract import Biases, Learner
from rulelearn.learners.rules.relations import fit_relation
from rulelearn.learners.rules.rule_list import fit_numbers, fit_table
from rulelearn.learners.rules.settings import RuleSettings

RULES = Learner(
    name="rules",
    summary="sequential covering: an ordered rule list for a column, a set of rules for a relation",
    biases=Biases(
        language="conjunctions of tests on values and thresholds; for a relation also joins and recursion",
        search="one rule at a time, from general to specific, by a beam on information gain; then revision",
        overfitting="a rule must pay for its length, and pass a threshold of performance",
    ),
    settings=RuleSettings,
    fit_table=fit_table,
    fit_numbers=fit_numbers,
    fit_relation=fit_relation,
    takes_weights=True,
)
