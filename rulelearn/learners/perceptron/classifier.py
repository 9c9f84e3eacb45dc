"""Scoring each class by a saved perceptron's weights."""

from collections.abc import Iterator

import numpy as np

from rulelearn.core.distributions import log_softmax
from rulelearn.features.encoding import Encoding, Matrix
from rulelearn.language.printer import show
from rulelearn.models.parameters import Parameters
from rulelearn.models.predictor import Classifier
from rulelearn.tasks.attributes import Nominal, value_at
from rulelearn.tasks.view import AttributeView

_LARGEST_SCORE = 1e290


def scores(inputs: Matrix, weights: Matrix) -> Matrix:
    """For each row and class. `einsum` adds in one order, where BLAS's depends on its threads."""
    sums: Matrix = np.einsum("ri,ci->rc", inputs, weights[:, :-1]) + weights[:, -1]
    return np.nan_to_num(sums, copy=False).clip(-_LARGEST_SCORE, _LARGEST_SCORE, out=sums)


class Perceptron(Classifier):
    def __init__(self, parameters: Parameters) -> None:
        self._encoding = Encoding.read(parameters)
        biases, weights = parameters.facts("bias", 2), parameters.facts("weight", 3, required=False)
        self.classes = biases.keys(0)
        places = weights.codes(0, self.classes, "class"), weights.codes(1, self._encoding.labels, "input")
        weights.require_once(*places)
        self._weights = np.zeros((len(self.classes), self._encoding.width + 1))
        self._weights[places], self._weights[:, -1] = weights.numbers(), biases.numbers()
        self._temperature = _temperature(parameters)

    def predict(self, rows: AttributeView) -> Nominal:
        winners = [each.argmax(axis=1) for each in self._scores(rows)]
        return Nominal("class", self.classes, np.concatenate(winners).astype(np.int32))

    def probabilities(self, rows: AttributeView) -> Matrix:
        found = np.concatenate(list(self._scores(rows)))
        with np.errstate(over="ignore"):
            shares: Matrix = np.exp(log_softmax((found - found.max(axis=1, keepdims=True)) / self._temperature))
        return shares

    def explain(self, rows: AttributeView, row: int) -> list[str]:
        """The winner's lead over the runner-up as a sum, with what favours the winner most first."""
        if len(self.classes) == 1:
            return [f"{show(self.classes[0])} is the only class"]
        one = rows.take(np.array([row]))
        found = next(self._scores(one))[0]
        first, second = np.argsort(-found, kind="stable")[:2].tolist()
        lead, weights = found[first] - found[second], self._weights[first] - self._weights[second]
        winner, rival = show(self.classes[first]), show(self.classes[second])
        verdict = f"leads {rival} by {lead:.4g}" if lead else f"ties with {rival}, and comes first in the model"
        parts = [(weights[-1], f"bias: {weights[-1]:+.4g}"), *self._contributions(one, weights)]
        return [f"{winner} {verdict}", *(line for _, line in sorted(parts, key=lambda each: -each[0]))]

    def _scores(self, rows: AttributeView) -> Iterator[Matrix]:
        return (scores(inputs, self._weights) for inputs in self._encoding.batches(rows, len(self.classes)))

    def _contributions(self, one: AttributeView, weights: Matrix) -> Iterator[tuple[float, str]]:
        encoding = self._encoding
        row = encoding.matrix(one)[0]
        for inputs, cell, span in zip(encoding.attributes, encoding.reads(one).attributes, encoding.spans, strict=True):
            part, value = float((row[span] * weights[span]).sum()) + 0.0, value_at(cell, 0)
            if value is None:
                yield part, f"{inputs.label} is missing: {part:+.4g}"
                continue
            test = f"{inputs.label} = {show(value)}"
            if inputs.mean is not None:
                yield part, f"{test}: {part:+.4g} (input {row[span.start]:.4g}, weight {weights[span.start]:.4g})"
            else:
                yield part, f"{test}: {part:+.4g}" if row[span].any() else f"{test} has no weight"


def _temperature(parameters: Parameters) -> float:
    facts = parameters.facts("temperature", 1).single()
    if (temperature := float(facts.numbers()[0])) <= 0:
        raise facts.fault(0, "the temperature must be above 0")
    return temperature
