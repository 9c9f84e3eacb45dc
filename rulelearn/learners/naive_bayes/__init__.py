"""`naive_bayes`: each attribute is evidence of the class, independent of the others."""

from rulelearn.learners.contract import Biases, Learner
from rulelearn.learners.naive_bayes.classifier import NaiveBayes
from rulelearn.learners.naive_bayes.estimation import NaiveBayesSettings, estimate

NAIVE_BAYES = Learner(
    name="naive_bayes",
    summary="the most probable class, if the attributes are independent within each class",
    biases=Biases(
        language="a prior for each class, and for each attribute a distribution within each class",
        search="none: the parameters are counted",
        overfitting="m-estimates, and a number is cut only where that shortens the description of the classes",
    ),
    settings=NaiveBayesSettings,
    fit_table=estimate,
    predictor=NaiveBayes,
)
