"""`mlp`: a multilayer perceptron, trained by backpropagation."""

from rulelearn.learners.contract import Biases, Learner
from rulelearn.learners.mlp.fitting import fit
from rulelearn.learners.mlp.predictors import read_predictor
from rulelearn.learners.mlp.settings import MlpSettings

MLP = Learner(
    name="mlp",
    summary="a neural network, trained by backpropagation, for classes, numbers or several columns at once",
    biases=Biases(
        language="layers of units, each a function of a weighted sum of the layer below",
        search="gradient descent from small random weights, to a local minimum of the error",
        overfitting="weight decay and, on a large table, stopping when the error on held-out rows no longer falls",
    ),
    settings=MlpSettings,
    fit_table=fit,
    fit_numbers=fit,
    predictor=read_predictor,
)
