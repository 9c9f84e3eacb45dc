"""A trained network's predictions, and its account of one of them."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.distributions import log_softmax
from rulelearn.errors import TaskError
from rulelearn.features.encoding import Encoding
from rulelearn.language.printer import show
from rulelearn.language.syntax import Predicate
from rulelearn.learners.mlp.network import Array, Head, Network
from rulelearn.learners.mlp.outputs import Classes, Quantity
from rulelearn.learners.mlp.saving import read_network
from rulelearn.models.parameters import Parameters
from rulelearn.models.predictor import Classifier, Predictor
from rulelearn.tasks.attributes import Attribute, Numeric, value_at
from rulelearn.tasks.view import AttributeView

_MOST_REASONS = 10
_MOST_UNITS_SHOWN = 10
_multiply = partial(np.einsum, "ij,jk->ik")
"""Unlike BLAS, it gives a row the same bits whatever the threads and the other rows."""


def read_predictor(parameters: Parameters) -> Predictor:
    encoding = Encoding.read(parameters)
    network, outputs = read_network(parameters, encoding.labels)
    predictors: dict[Predicate, Predictor] = {}
    for output, head in zip(outputs, network.heads, strict=True):
        predictors[Predicate(f"predicted_{output.name}", 2)] = (
            NetworkClassifier(encoding, network, head, output)
            if isinstance(output, Classes)
            else NetworkRegressor(encoding, network, head, output)
        )
    if (own := predictors.pop(parameters.defines, None)) is None:
        raise TaskError(f"no unit of this model gives the value of {parameters.defines}", parameters.origin)
    own.companions = predictors
    return own


class _HeadPredictor(Predictor):
    """One target of a network."""

    def __init__(self, encoding: Encoding, network: Network, head: Head) -> None:
        self._encoding, self._network, self._head = encoding, network, head

    def explain(self, rows: AttributeView, row: int) -> list[str]:
        """Each attribute's effect is what the verdict would lose if that one were average, or had no value."""
        one = rows.take(np.array([row]))
        inputs = self._encoding.matrix(one)
        verdict, scores = self._verdict(self._net(np.vstack([inputs, *self._each_blanked(inputs)])))
        effects = scores[0] - scores[1:]
        attributes = self._encoding.reads(one).attributes
        order = np.argsort(-np.abs(effects), kind="stable").tolist()
        reasons = [
            f"{_described(self._encoding.attributes[each].label, attributes[each])}: {effects[each]:+.3g}"
            for each in order[:_MOST_REASONS]
        ]
        rest = [f"and {len(order) - _MOST_REASONS} more with less effect"] if len(order) > _MOST_REASONS else []
        return [*(verdict if reasons else verdict[:1]), *reasons, *rest, *self._hidden_values(inputs)]

    @abstractmethod
    def _verdict(self, nets: Array) -> tuple[list[str], Array]:
        """What the first row's net inputs say, with a heading for the effects; and how strongly each row says it."""

    def _nets(self, rows: AttributeView) -> Array:
        return np.vstack(list(map(self._net, self._encoding.batches(rows, sum(self._network.sizes[1:])))))

    def _net(self, inputs: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.nan_to_num(self._network.forward(inputs, _multiply)[-1][:, self._head.units]).clip(-1e150, 1e150)

    def _each_blanked(self, inputs: Array) -> Iterator[Array]:
        for attribute, span in zip(self._encoding.attributes, self._encoding.spans, strict=True):
            blanked = inputs.copy()
            blanked[0, span] = 0
            if attribute.mean is not None and attribute.deviation is None:
                blanked[0, span.start] = attribute.mean
            yield blanked

    def _hidden_values(self, inputs: Array) -> Iterator[str]:
        for depth, (values,) in enumerate(self._network.forward(inputs, _multiply)[1:-1], 1):
            if len(values) <= _MOST_UNITS_SHOWN:
                yield f"hidden layer {depth}: {' '.join(f'{each:.2f}' for each in values)}"


class NetworkClassifier(_HeadPredictor, Classifier):
    def __init__(self, encoding: Encoding, network: Network, head: Head, output: Classes) -> None:
        super().__init__(encoding, network, head)
        self.classes = output.values

    def probabilities(self, rows: AttributeView) -> NDArray[np.float64]:
        return np.asarray(np.exp(self._logs(self._nets(rows))), np.float64)

    def _logs(self, nets: Array) -> Array:
        """Sigmoid units, which need not sum to 1, are made to."""
        if len(self.classes) == 2:
            return log_softmax(np.hstack([np.zeros_like(nets), nets]))
        return log_softmax(nets if self._head.kind == "softmax" else -np.logaddexp(0, -nets))

    def _verdict(self, nets: Array) -> tuple[list[str], Array]:
        if len(self.classes) == 1:
            return [f"{show(self.classes[0])} is the only class"], np.zeros(len(nets))
        logs = self._logs(nets)
        first, second = np.argsort(-logs[0], kind="stable")[:2].tolist()
        winner, rival, shares = show(self.classes[first]), show(self.classes[second]), np.exp(logs[0])
        lines = [
            f"{winner} has probability {shares[first]:.3g}, against {shares[second]:.3g} for {rival}",
            f"what each value adds to the log odds of {winner}, beside an average or unknown one:",
        ]
        return lines, logs[:, first] - logs[:, second]


class NetworkRegressor(_HeadPredictor):
    def __init__(self, encoding: Encoding, network: Network, head: Head, output: Quantity) -> None:
        super().__init__(encoding, network, head)
        self._output = output

    def predict(self, rows: AttributeView) -> Numeric:
        return Numeric(self._output.name, np.asarray(self._numbers(self._nets(rows)), np.float64))

    def _numbers(self, nets: Array) -> Array:
        return self._output.mean + self._output.deviation * nets[:, 0]

    def _verdict(self, nets: Array) -> tuple[list[str], Array]:
        numbers = self._numbers(nets)
        lines = [
            f"the network gives {numbers[0]:.6g}, where the mean in training was {self._output.mean:.6g}",
            "what each value adds, beside an average or unknown one:",
        ]
        return lines, numbers


def _described(label: str, one: Attribute) -> str:
    value = value_at(one, 0)
    return f"{label} is missing" if value is None else f"{label} = {show(value)}"
