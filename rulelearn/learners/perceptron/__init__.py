"""`perceptron`: a weighted sum of the inputs for each class, corrected after each mistake."""

from rulelearn.learners.contract import Biases, Learner
from rulelearn.learners.perceptron.classifier import Perceptron
from rulelearn.learners.perceptron.fitting import fit
from rulelearn.learners.perceptron.training import PerceptronSettings

PERCEPTRON = Learner(
    name="perceptron",
    summary="the class with the largest weighted sum of the inputs",
    biases=Biases(
        language="flat boundaries between classes: a weight for each class and each number or value",
        search="the perceptron rule: after each mistake, move the weights towards the row's class",
        overfitting="the weights are averaged over all steps of training",
    ),
    settings=PerceptronSettings,
    fit_table=fit,
    predictor=Perceptron,
)
