"""A Bayesian network as users see it: variables and states by name."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING

from rulelearn.errors import ProgramError, SettingError
from rulelearn.files import check_not_named_as_data, replacing
from rulelearn.language.printer import show_program
from rulelearn.probability import elimination, sampling
from rulelearn.probability.bif import bif_text
from rulelearn.probability.conversion import network_program
from rulelearn.probability.nodes import Node, Nodes, Observed, checked, find
from rulelearn.probability.ordering import NetworkOrder

if TYPE_CHECKING:
    import networkx as nx

__all__ = ["Network", "Node", "nodes_of"]


class Network:
    """A DAG with a conditional probability table on each node. Its text is a program that says the same."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        self._nodes = checked(nodes)
        self._order = NetworkOrder(self._nodes)

    @cached_property
    def graph(self) -> nx.DiGraph[str]:
        """Frozen. A node has `states`, `parents` and `cpt`: an array with an axis for each parent, then its own."""
        import networkx as nx

        graph: nx.DiGraph[str] = nx.DiGraph()
        for name, node in self._nodes.items():
            graph.add_node(name, states=node.states, parents=node.parents, cpt=node.cpt)
        graph.add_edges_from((parent, name) for name, node in self._nodes.items() for parent in node.parents)
        nx.freeze(graph)
        return graph

    def joint(self, assignment: Mapping[str, str], *, log: bool = False) -> float:
        """The probability that the variables have these states, or its logarithm. Any others are summed out."""
        logarithm = elimination.log_probability(self._nodes, self._observed(assignment))
        return logarithm if log else math.exp(logarithm)

    def posterior(self, variable: str, evidence: Mapping[str, str] | None = None) -> dict[str, float]:
        """The exact probability of each state of a variable, given the evidence."""
        states = find(self._nodes, variable).states
        found = elimination.posterior(self._nodes, variable, self._observed(evidence), self._order)
        return dict(zip(states, found.tolist(), strict=True))

    def estimate(
        self, variable: str, evidence: Mapping[str, str] | None = None, *, samples: int = 100_000, seed: int = 0
    ) -> dict[str, tuple[float, float]]:
        """Each state's probability and its standard error, by likelihood weighting."""
        _check_counts(1, samples=samples)
        _check_counts(0, seed=seed)
        states = find(self._nodes, variable).states
        found = sampling.likelihood_weighting(self._nodes, variable, self._observed(evidence), samples, seed)
        return dict(zip(states, found, strict=True))

    def most_probable(self, evidence: Mapping[str, str] | None = None) -> dict[str, str]:
        """The states of all variables that are together the likeliest, given the evidence."""
        places = elimination.most_probable(self._nodes, self._observed(evidence))
        return {name: node.states[places[name]] for name, node in self._nodes.items()}

    def independent(
        self, first: str | Iterable[str], second: str | Iterable[str], given: str | Iterable[str] = ()
    ) -> bool:
        """Whether `given` d-separates the first variables from the second."""
        import networkx as nx

        known = self._names(given)
        left, right = self._names(first) - known, self._names(second) - known
        return left.isdisjoint(right) and bool(nx.is_d_separator(self.graph, left, right, known))

    def sample(self, rows: int, *, seed: int = 0) -> dict[str, list[str]]:
        """Independent draws from the joint distribution, as a column for each variable."""
        _check_counts(0, rows=rows, seed=seed)
        drawn = sampling.sample(self._nodes, rows, seed)
        return {name: [node.states[each] for each in drawn[name].tolist()] for name, node in self._nodes.items()}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write BIF if the name ends in `.bif`, and otherwise the program."""
        check_not_named_as_data(Path(path))
        text = bif_text(self._nodes) if Path(path).suffix.lower() == ".bif" else str(self)
        with replacing(Path(path)) as file:
            file.write(text)

    def __str__(self) -> str:
        return show_program(network_program(self._nodes))

    def __repr__(self) -> str:
        arcs = sum(len(node.parents) for node in self._nodes.values())
        return f"<Network: {len(self._nodes)} variables, {arcs} arcs>"

    def _observed(self, evidence: Mapping[str, str] | None) -> Observed:
        if evidence is not None and not isinstance(evidence, Mapping):
            hint = 'write it as {"variable": "state"}'
            raise ProgramError(f"evidence is a dict, not a {type(evidence).__name__}", hint=hint)
        return {name: find(self._nodes, name).place(state) for name, state in (evidence or {}).items()}

    def _names(self, names: str | Iterable[str]) -> set[str]:
        return {find(self._nodes, name).name for name in ([names] if isinstance(names, str) else names)}


def nodes_of(network: Network) -> Nodes:
    """In the order in which they were given. This is no method, as every method is public."""
    return network._nodes


def _check_counts(least: int, **counts: object) -> None:
    for name, count in counts.items():
        if not isinstance(count, Integral) or int(count) < least:
            raise SettingError(f"{name} is a whole number from {least}, not {count!r}")
