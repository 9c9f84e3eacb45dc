"""Bayesian networks beside pyAgrum: reading BIF, and exact posteriors by variable elimination."""

import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.measuring import Job, Measurement, measure
from benchmarks.suite import PRODUCT, Comparison, InputError, Options

NAMES = ("posteriors", "bif")
PEER = "pyAgrum"

_VARIABLES = 300
_REACH = 12
"""A parent is at most this far before its child, which bounds the treewidth."""
_QUERIES, _OBSERVED = 50, 5

Query = tuple[str, dict[str, str]]


def compare(options: Options) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        tiny = write_network(Path(folder, "tiny.bif"), _REACH)
        size = max(round(_VARIABLES * options.scale), _REACH)
        paths = (
            sorted(options.facts.glob("*.bif")) if options.facts else [write_network(Path(folder, "band.bif"), size)]
        )
        if not paths:
            raise InputError(f"{options.facts} has no .bif files")
        for path in paths:
            if "posteriors" in options.names:
                yield _posteriors(path, options)
            if "bif" in options.names:
                jobs = {
                    system: Job(partial(read, system, tiny), partial(read, system, path), bool)
                    for system in (PRODUCT, PEER)
                }
                yield _comparison(f"bif {path.stem}", path, jobs, options)


def _posteriors(path: Path, options: Options) -> Comparison:
    queries = random_queries(path)
    jobs = {
        system: Job(partial(read, system, path), partial(answer, path, queries), list)
        for system, answer in ((PRODUCT, answer_rulelearn), (PEER, answer_pyagrum))
    }
    return _comparison(f"posteriors {path.stem}", path, jobs, options)


def _comparison(workload: str, path: Path, jobs: dict[str, Job], options: Options) -> Comparison:
    ours, theirs = measure(jobs[PRODUCT]), measure(jobs[PEER], options.time_limit)
    disagreement = None
    if isinstance(ours, Measurement) and isinstance(theirs, Measurement):
        disagreement = None if np.allclose(ours.summary, theirs.summary, rtol=0, atol=1e-6) else "the answers differ"
    return Comparison(workload, len(read(PRODUCT, path).graph), {PRODUCT: ours, PEER: theirs}, disagreement)


def write_network(path: Path, size: int) -> Path:
    """Variables of two to four states, with up to three parents each."""
    from rulelearn.probability.network import Network, Node

    random = np.random.default_rng(0)
    nodes: list[Node] = []
    for number in range(size):
        parents = [nodes[-1 - each] for each in random.permutation(min(number, _REACH))[: random.integers(1, 4)]]
        states = tuple(f"s{each}" for each in range(random.integers(2, 5)))
        cpt = random.dirichlet(np.ones(len(states)), [len(parent.states) for parent in parents])
        nodes.append(Node(f"v{number}", states, tuple(parent.name for parent in parents), cpt))
    Network(nodes).save(path)
    return path


def random_queries(path: Path) -> list[Query]:
    """The evidence is part of a sample, so it is possible."""
    random, columns = np.random.default_rng(0), read(PRODUCT, path).sample(_QUERIES)
    chosen = (random.permutation(list(columns))[: _OBSERVED + 1].tolist() for _ in range(_QUERIES))
    return [(asked, {name: columns[name][row] for name in seen}) for row, (asked, *seen) in enumerate(chosen)]


@cache
def read(system: str, path: Path) -> Any:
    if system == PRODUCT:
        import rulelearn

        return rulelearn.load_network(path)
    import pyagrum

    return pyagrum.loadBN(str(path))


def answer_rulelearn(path: Path, queries: list[Query]) -> list[float]:
    network = read(PRODUCT, path)
    return [chance for variable, evidence in queries for chance in network.posterior(variable, evidence).values()]


def answer_pyagrum(path: Path, queries: list[Query]) -> list[float]:
    import pyagrum

    chances = []
    for variable, evidence in queries:
        inference = pyagrum.VariableElimination(read(PEER, path))
        inference.setEvidence(evidence)
        chances += inference.posterior(variable).tolist()
    return chances
