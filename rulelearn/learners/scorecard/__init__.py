"""`scorecard`: short rules whose points add up, found by boosting."""

from rulelearn.learners.contract import Biases, Learner
from rulelearn.learners.scorecard.learner import fit_numbers, fit_table
from rulelearn.learners.scorecard.refitting import refit
from rulelearn.learners.scorecard.settings import ScorecardSettings

SCORECARD = Learner(
    name="scorecard",
    summary="boosting: short rules whose points add up to a probability or a quantity",
    biases=Biases(
        language="a sum of points, each for a few conditions; for a quantity also points for each unit of a number",
        search="a beam on the gradient proposes rules; after each, all points are fitted again and idle rules dropped",
        overfitting="a rule must gain more than luck would, points are shrunk, and held-out rows decide how many rules",
    ),
    settings=ScorecardSettings,
    fit_table=fit_table,
    fit_numbers=fit_numbers,
    refit=refit,
    takes_weights=True,
)
