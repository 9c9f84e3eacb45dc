"""A network as parameter facts, and back."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rulelearn.errors import LimitError, TaskError
from rulelearn.language.printer import show
from rulelearn.language.syntax import Facts, Predicate
from rulelearn.learners.mlp.network import Array, Network, count_weights
from rulelearn.learners.mlp.outputs import Classes, Output, Quantity, heads_of
from rulelearn.learners.mlp.settings import ACTIVATIONS, LOSSES
from rulelearn.models.parameters import FactTable, Parameters, parameter_facts
from rulelearn.values import Value, canonical, significant

MOST_WEIGHTS = 1_000_000
LEGEND = {
    "units": "units(Activation, Loss): the function of the hidden units, and the error that was minimised",
    "class": "class(Unit, Target, Class): this unit of the last layer stands for the class",
    "otherwise": "otherwise(Target, Class): the class when the target's one unit is below 0.5",
    "number": "number(Unit, Target, Mean, Deviation): the target is Mean + Deviation * this unit of the last layer",
    "bias": "bias(Layer, Unit, Bias)",
    "weight": "weight(Layer, Unit, From, Weight): From is an input, or a unit of the layer below",
}


class _Named(NamedTuple):
    """An output, and what the file calls its units."""

    output: Output
    units: Sequence[Value]


def check_size(sizes: Sequence[int]) -> None:
    if (count := count_weights(sizes)) > MOST_WEIGHTS:
        message = f"a network of {'-'.join(map(str, sizes))} units has {count:,} weights, over {MOST_WEIGHTS:,}"
        raise LimitError(message, hint="use fewer hidden units or columns; for a target of numbers, --set task=regress")


def network_facts(
    defines: Predicate, network: Network, inputs: Sequence[str], outputs: Sequence[Output], loss: str
) -> dict[str, Facts]:
    facts: dict[str, list[tuple[Value, ...]]] = {name: [] for name in LEGEND}
    facts["units"].append((network.activation, loss))
    for output, head in zip(outputs, network.heads, strict=True):
        for name, arguments in _output_facts(output, head.units.start + 1):
            facts[name].append(arguments)
    below: Sequence[Value] = inputs
    for depth, (weights, biases) in enumerate(network.layers, 1):
        units = range(1, len(biases) + 1)
        facts["bias"] += ((depth, *each) for each in zip(units, _rounded(biases), strict=True))
        for unit, own in zip(units, weights.T, strict=True):
            facts["weight"] += ((depth, unit, *each) for each in zip(below, _rounded(own), strict=True) if each[1])
        below = units
    return {name: parameter_facts(defines, name, *zip(*rows, strict=True)) for name, rows in facts.items() if rows}


def _output_facts(output: Output, first: int) -> Iterator[tuple[str, tuple[Value, ...]]]:
    if isinstance(output, Quantity):
        yield "number", (first, output.name, canonical(output.mean), canonical(output.deviation))
        return
    yield from (("class", (unit, output.name, value)) for unit, value in enumerate(output.with_units, first))
    if len(output.values) == 2:
        yield "otherwise", (output.name, output.values[0])


def _rounded(numbers: Array) -> list[Value]:
    """To the six digits that training has. A weight that has decayed to nothing becomes 0."""
    return [canonical(significant(each, 6)) if abs(each) > 1e-12 else 0 for each in numbers.tolist()]


def read_network(parameters: Parameters, inputs: Sequence[str]) -> tuple[Network, list[Output]]:
    """A weight that is not given is 0."""
    kinds = parameters.facts("units", 2).single()
    activation = ACTIVATIONS[kinds.codes(0, ACTIVATIONS, "activation")[0]]
    loss = LOSSES[kinds.codes(1, LOSSES, "loss")[0]]
    named = _read_outputs(parameters)
    outputs = [each.output for each in named]
    all_biases = parameters.facts("bias", 3)
    depths = range(1, len(all_biases.distinct(0)) + 1)
    biases = all_biases.split(0, depths, "layer")
    weights = parameters.facts("weight", 4, required=False).split(0, depths, "layer")
    units = [inputs, *(each.distinct(1) for each in biases[:-1]), [unit for each in named for unit in each.units]]
    if len(set(units[-1])) != len(units[-1]) or len(units[-1]) > len(biases[-1]):
        raise TaskError("each class or number of this model needs a unit of its own, with a bias", parameters.origin)
    check_size(sizes := tuple(map(len, units)))
    network = Network(sizes, activation, heads_of(outputs, loss), np.zeros(count_weights(sizes)))
    for depth, layer in enumerate(network.layers):
        own, into = biases[depth], weights[depth]
        own.require_once(places := own.codes(1, units[depth + 1], "unit"))
        layer.biases[places] = own.numbers()
        ends = into.codes(2, units[depth], "unit" if depth else "input"), into.codes(1, units[depth + 1], "unit")
        into.require_once(*ends)
        layer.weights[ends] = into.numbers()
    return network, outputs


def _read_outputs(parameters: Parameters) -> list[_Named]:
    classes, numbers = parameters.facts("class", 3, required=False), parameters.facts("number", 4, required=False)
    names = classes.distinct(1)
    others = parameters.facts("otherwise", 2, required=False).split(0, names, "target")
    found = list(map(_read_classes, classes.split(1, names, "target"), others))
    scales = zip(numbers.numbers(2).tolist(), numbers.numbers(3, least=0).tolist(), strict=True)
    for unit, name, scale in zip(numbers.columns[0], numbers.keys(1), scales, strict=True):
        found.append(_Named(Quantity(str(name), *scale), [unit]))
    return found


def _read_classes(units: FactTable, otherwise: FactTable) -> _Named:
    output = Classes(str(units.columns[1][0]), [*otherwise.columns[1], *units.keys(2)])
    if output.width != len(units) or len(set(output.values)) != len(output.values):
        message = f"the classes of {show(output.name)} do not match its units"
        raise units.fault(0, message, "two classes have one unit and an otherwise fact; more have a unit each")
    return _Named(output, units.columns[0])
