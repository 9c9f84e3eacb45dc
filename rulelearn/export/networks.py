"""A Bayesian network as a Graphviz graph."""

from rulelearn.export.dot import quoted
from rulelearn.probability.network import Network, nodes_of


def network_dot(network: Network) -> str:
    """An arc runs from each parent to its child. A variable's states are its tooltip."""
    nodes = nodes_of(network)
    numbers = {name: number for number, name in enumerate(nodes)}
    lines = [
        f"  n{numbers[name]} [label={quoted(name)}, tooltip={quoted(', '.join(node.states))}];"
        for name, node in nodes.items()
    ]
    lines += [f"  n{numbers[parent]} -> n{numbers[name]};" for name, node in nodes.items() for parent in node.parents]
    return "\n".join(["digraph network {", *lines, "}\n"])
