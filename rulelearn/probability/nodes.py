"""The variables of a Bayesian network, and what makes a set of them a network."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import EvaluationError, LimitError, Origin, ProgramError, did_you_mean
from rulelearn.plurals import listed
from rulelearn.spelling import printable

MAX_CELLS = 1 << 26
"""The most numbers in a step of inference, or in the tables of a file: 512 MiB."""
MAX_PARENTS = 60
"""An array has at most 64 axes."""
ROW_TOLERANCE = 0.0011
"""A row may miss 1 by what three times 0.333 does."""

_FLOAT_NOISE = 1e-12
_LISTED_STATES = 50


@dataclass(frozen=True, eq=False)
class Node:
    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    cpt: NDArray[np.float64]
    """An axis for each parent, then one for the states."""
    origin: Origin | None = field(default=None, repr=False)

    @property
    def family(self) -> tuple[str, ...]:
        return (*self.parents, self.name)

    def with_cpt(self, cpt: NDArray[np.float64]) -> "Node":
        return Node(self.name, self.states, self.parents, cpt, self.origin)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {state: place for place, state in enumerate(self.states)}

    def place(self, state: str, origin: Origin | None = None) -> int:
        if isinstance(state, str) and state in self._places:
            return self._places[state]
        states = printable(listed(self.states, _LISTED_STATES))
        hint = f"its states are {states}" + ("" if isinstance(state, str) else "\na state is a string")
        raise ProgramError(f"{printable(self.name)} has no state {state!r}", origin, hint)


Nodes: TypeAlias = Mapping[str, Node]
Observed: TypeAlias = Mapping[str, int]
"""For some variables, the place of a state among the variable's states."""


class ImpossibleEvidenceError(EvaluationError):
    def __init__(self, message: str = "", origin: Origin | None = None, hint: str = "") -> None:
        message = message or "the evidence has probability zero"
        super().__init__(message, origin, hint or "the network rules it out, so nothing follows from it")


def find(nodes: Nodes, name: str, origin: Origin | None = None) -> Node:
    if not isinstance(name, str) or name not in nodes:
        raise ProgramError(f"the network has no variable {name!r}", origin, printable(did_you_mean(str(name), nodes)))
    return nodes[name]


def ancestral(nodes: Nodes, names: Iterable[str]) -> list[Node]:
    """These nodes and their ancestors. All others sum to 1, whatever the states of these."""
    found = [nodes[name] for name in dict.fromkeys(names)]
    seen = {node.name for node in found}
    for node in found:
        for parent in node.parents:
            if parent not in seen:
                seen.add(parent)
                found.append(nodes[parent])
    return found


def parents_first(nodes: Iterable[Node]) -> list[Node]:
    by_name = {node.name: node for node in nodes}
    sorter = TopologicalSorter({name: node.parents for name, node in by_name.items()})
    try:
        return [by_name[name] for name in sorter.static_order()]
    except CycleError as error:
        cycle = error.args[1]
        message = f"the network has a cycle: {printable(' -> '.join(cycle))}"
        raise ProgramError(message, by_name[cycle[0]].origin) from None


def rows(nodes: Nodes, node: Node) -> Iterator[tuple[tuple[str, ...], list[float]]]:
    """Each row of a node's CPT, after the parents' states that it is for."""
    labels = product(*(nodes[parent].states for parent in node.parents))
    return zip(labels, node.cpt.reshape(-1, len(node.states)).tolist(), strict=True)


def describe_row(parents: Sequence[Node], places: Iterable[int]) -> str:
    """` given a=yes, b=no`, or nothing for a root."""
    given = ", ".join(f"{parent.name}={parent.states[place]}" for parent, place in zip(parents, places, strict=True))
    return printable(f" given {given}") if given else ""


def check_table_sizes(nodes: Nodes) -> None:
    """For a reader, before it makes the tables: a short text can stand for huge ones."""
    cells = 0
    for node in nodes.values():
        cells += math.prod(len(find(nodes, name, node.origin).states) for name in node.family[: MAX_PARENTS + 1])
        if len(node.parents) > MAX_PARENTS or cells > MAX_CELLS:
            hint = f"a variable has at most {MAX_PARENTS} parents, and all tables together {MAX_CELLS:,} numbers"
            raise LimitError(f"the table of {printable(node.name)} makes the network too large", node.origin, hint)


def check_distinct(names: Collection[str], what: str, origin: Origin | None) -> None:
    if len(set(names)) < len(names):
        name = next(name for name, uses in Counter(names).items() if uses > 1)
        raise ProgramError(printable(f"{name} is twice among {what}"), origin)


def checked(nodes: Iterable[Node]) -> dict[str, Node]:
    """The nodes by name, if they make a DAG of distributions. Rows are scaled to sum to 1, and made read-only."""
    listed = list(nodes)
    check_distinct([node.name for node in listed], "the variables", None)
    by_name = {node.name: node for node in listed}
    for node in listed:
        check_distinct(node.states, f"the states of {node.name}", node.origin)
        check_distinct(node.parents, f"the parents of {node.name}", node.origin)
    scaled = [_scaled(node, [find(by_name, parent, node.origin) for parent in node.parents]) for node in listed]
    parents_first(scaled)
    return {node.name: node for node in scaled}


def _scaled(node: Node, parents: Sequence[Node]) -> Node:
    name, cpt = printable(node.name), np.array(node.cpt, dtype=np.float64, order="C")
    shape = tuple(len(each.states) for each in (*parents, node))
    if cpt.shape != shape:
        raise ProgramError(f"the table of {name} has the shape {cpt.shape}, not {shape}", node.origin)
    if not (cpt >= 0).all():
        raise ProgramError(f"the table of {name} holds {cpt.min():g}, which is no probability", node.origin)
    totals = cpt.sum(axis=-1, keepdims=True)
    misses = abs(totals - 1)
    if (most := misses.max()) > ROW_TOLERANCE:
        worst = tuple(map(int, np.unravel_index(misses.argmax(), misses.shape)))
        message = f"the probabilities of {name}{describe_row(parents, worst[:-1])} sum to {totals[worst]:g}, not 1"
        raise ProgramError(message, node.origin)
    if most > _FLOAT_NOISE:
        np.divide(cpt, totals, out=cpt, where=misses > _FLOAT_NOISE)  # so scaling twice changes no digit
    cpt.flags.writeable = False
    return node.with_cpt(cpt)
