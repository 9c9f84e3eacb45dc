"""A hidden Markov model as a Bayesian network with a state and an observation for each step."""

from collections.abc import Iterator, Sequence

import numpy as np

from rulelearn.language.names import FreshNames
from rulelearn.language.printer import show
from rulelearn.learners.hmm.kernels import Floats
from rulelearn.learners.hmm.model import HiddenMarkovModel
from rulelearn.learners.hmm.spelling import shortfall
from rulelearn.probability.network import Network, Node
from rulelearn.values import Value

OTHER = "(other)"


def unroll(model: HiddenMarkovModel, length: int, hidden: str, observed: str) -> Network:
    """Its variables are `<hidden>_1`, `<observed>_1` and so on."""
    return Network(_nodes(model, length, hidden, observed))


def _nodes(model: HiddenMarkovModel, length: int, hidden: str, observed: str) -> Iterator[Node]:
    tables = [each for each in model.chain if each is not None]
    states, (symbols, emissions) = _names(model.states), _observations(model)
    for step in range(1, length + 1):
        order = min(step, len(tables)) - 1
        parents = tuple(f"{hidden}_{earlier}" for earlier in range(step - order, step))
        yield Node(f"{hidden}_{step}", states, parents, tables[order])
        yield Node(f"{observed}_{step}", symbols, (f"{hidden}_{step}",), emissions)


def _observations(model: HiddenMarkovModel) -> tuple[tuple[str, ...], Floats]:
    """The model's symbols, and one for all others. A factor common to all states changes no posterior."""
    symbols, table = _names(model.symbols), model.likelihoods(model.symbols).T
    table = table / max(1.0, table.sum(axis=1).max())
    rest = shortfall(table)
    if not rest.any():
        return symbols, table
    return (*symbols, FreshNames(symbols).fresh(OTHER)), np.column_stack([table, rest])


def _names(values: Sequence[Value]) -> tuple[str, ...]:
    """As they are written in a table, or in a program if that alone tells `2` from `"2"`."""
    names = tuple(map(str, values))
    return names if len(set(names)) == len(names) else tuple(map(show, values))
