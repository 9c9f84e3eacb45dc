"""The decision tree learners, whose models are ordered rule lists."""

from rulelearn.learners.contract import Biases, Learner
from rulelearn.learners.trees.id3 import fit_id3
from rulelearn.learners.trees.settings import Id3Settings, TreeSettings
from rulelearn.learners.trees.tree import fit_regression_tree, fit_tree

ID3 = Learner(
    name="id3",
    summary="the textbook's decision tree: a branch for each value, grown until it fits",
    biases=Biases(
        language="trees with a branch for each value of an attribute, or each side of a threshold",
        search="from the root down, greedily by information gain",
        overfitting="none, unless its rules are pruned",
    ),
    settings=Id3Settings,
    fit_table=fit_id3,
)

TREE = Learner(
    name="tree",
    summary="a pruned tree of classes or quantities, with thresholds and missing values",
    biases=Biases(
        language="trees of two-way tests on a value, a threshold, or a missing value",
        search="from the root down, greedily by gain ratio, or for a quantity by squared error",
        overfitting="a test pays for being chosen, and a pessimistic estimate or held-out rows prune the tree",
    ),
    settings=TreeSettings,
    fit_table=fit_tree,
    fit_numbers=fit_regression_tree,
    takes_weights=True,
)
