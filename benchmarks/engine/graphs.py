"""Seeded inputs, each scaled so that its workload derives about `size` facts."""

import math

import numpy as np
from numpy.random import Generator

from benchmarks.engine.inputs import Facts, Pairs


def dense(chance: Generator, size: float) -> Facts:
    """Nearly every node reaches every other, and each pair is derived ten times."""
    nodes = math.ceil(math.sqrt(size))
    return {"edge": _islands(chance, 1, nodes, 10 * nodes)}


def sparse(chance: Generator, size: float) -> Facts:
    """Many nodes, each of which reaches few."""
    return {"edge": _islands(chance, size / 700, nodes=50, edges=75)}


def chain(chance: Generator, size: float) -> Facts:
    """One path through the nodes in a random order, so there are as many rounds as nodes."""
    nodes = chance.permutation(math.ceil(math.sqrt(2 * size)) + 1)
    return {"edge": np.column_stack([nodes[:-1], nodes[1:]])}


def forest(chance: Generator, size: float) -> Facts:
    """Trees of 200 nodes, in which each node is the child of a random earlier one."""
    children = np.tile(np.arange(1, 200), (math.ceil(size / 5900), 1))
    return {"edge": _side_by_side(np.stack([chance.integers(children), children], axis=-1), 200)}


def pointers(chance: Generator, size: float) -> Facts:
    """The statements of many functions, with 50 variables each."""
    statements = {"new": 30, "copy": 60, "get": 12, "put": 12}
    return {name: _islands(chance, size / 900, 50, count) for name, count in statements.items()}


def cliquish(chance: Generator, size: float) -> Facts:
    """A third of the paths of two edges close into a triangle."""
    return {"edge": _islands(chance, size / 2000, nodes=40, edges=600)}


def hubs(chance: Generator, size: float) -> Facts:
    """A few nodes have most of the edges, so paths of two edges far outnumber the triangles."""
    edges = math.ceil(6 * size**0.75)  # the triangles grow faster than the edges
    nodes = math.ceil(0.7 * edges) + 1
    ends = (nodes ** chance.random((edges, 2))).astype(np.int64) - 1  # degrees follow Zipf's law
    return {"edge": chance.permutation(nodes)[ends]}


def acquaintances(chance: Generator, size: float) -> Facts:
    """Neighbours often have neighbours in common."""
    return {"edge": _islands(chance, size / 3500, nodes=100, edges=700)}


def histories(chance: Generator, size: float) -> Facts:
    """Groups and their days. Both the number of groups and the length of each grow with the size."""
    groups, rows = math.ceil(2 * math.sqrt(size)), math.ceil(size)
    return {"edge": chance.integers([groups, 20 * rows // groups + 1], size=(rows, 2))}


def scattered(chance: Generator, size: float) -> Facts:
    return {"edge": _islands(chance, 1, math.ceil(size / 5) + 1, math.ceil(size))}


def _islands(chance: Generator, count: float, nodes: int, edges: int) -> Pairs:
    """Random graphs that share no node, with their edges in no order."""
    return chance.permutation(_side_by_side(chance.integers(nodes, size=(math.ceil(count), edges, 2)), nodes))


def _side_by_side(graphs: Pairs, nodes: int) -> Pairs:
    return (graphs + nodes * np.arange(len(graphs))[:, None, None]).reshape(-1, 2)
