"""Networks to test on, and inference by listing every world."""

import math
from itertools import product

import numpy as np

from rulelearn.probability.network import Network, Node, nodes_of


def random_network(seed, size=6, zeros=0.25, fewest_states=1):
    random = np.random.default_rng(seed)
    nodes = []
    for number in range(size):
        parents = [nodes[each] for each in random.permutation(number)[: random.integers(4)]]
        states = tuple(f"s{each}" for each in range(random.integers(fewest_states, 4)))
        cpt = random.random([*(len(parent.states) for parent in parents), len(states)])
        cpt[(random.random(cpt.shape) < zeros) & (cpt < cpt.max(axis=-1, keepdims=True))] = 0
        cpt /= cpt.sum(axis=-1, keepdims=True)
        nodes.append(Node(f"V{number}", states, tuple(parent.name for parent in parents), cpt))
    return Network(nodes[each] for each in random.permutation(size))


def random_evidence(network, seed, most=4):
    random, nodes = np.random.default_rng(seed), list(nodes_of(network).values())
    chosen = [nodes[each] for each in random.permutation(len(nodes))[: random.integers(most + 1)]]
    return {node.name: str(random.choice(node.states)) for node in chosen}


def binary(name, parents, chances):
    chances = np.array(chances, float)
    return Node(name, ("yes", "no"), tuple(parents), np.stack([chances, 1 - chances], axis=-1))


def worlds(network, evidence):
    """Each full assignment that agrees with the evidence, and its probability."""
    nodes = nodes_of(network)
    for states in product(*([evidence[name]] if name in evidence else node.states for name, node in nodes.items())):
        world = dict(zip(nodes, states, strict=True))
        cells = (
            node.cpt[tuple(nodes[each].states.index(world[each]) for each in node.family)] for node in nodes.values()
        )
        yield world, math.prod(cells)


def described(network):
    return [(node.name, node.states, node.parents, node.cpt.tolist()) for node in nodes_of(network).values()]
