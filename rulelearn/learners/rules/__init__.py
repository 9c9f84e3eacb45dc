"""The `rules` learner: sequential covering, with one search for tables and one for relations."""

from rulelearn.learners.contract import Learner
from rulelearn.learners.rules.relational import fit_relation
from rulelearn.learners.rules.settings import RuleSettings
from rulelearn.learners.rules.tabular import fit_table

RULES = Learner(
    name="rules",
    summary="sequential covering: an ordered rule list for a column, a set of rules for a relation",
    settings=RuleSettings,
    fit_table=fit_table,
    fit_relation=fit_relation,
)
