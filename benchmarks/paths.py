"""Shortest paths from one node, beside networkx's Dijkstra. Each system reads the same file of edges."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.measuring import Job, Measurement, measure
from benchmarks.suite import PRODUCT, Comparison, InputError, Options

NAMES = ("random", "grid", "random-right", "random-fractions")
PEER = "networkx"

_EDGES, _FEWEST, _WARM_UP, _DEGREE = 1_000_000, 400, 40_000, 10
_BASE = ":- table cost(_, _, min). cost(X, Y, C) :- road(X, Y, C).\n"
_LEFT = _BASE + "cost(X, Z, C) :- cost(X, Y, A), road(Y, Z, B), C is A + B."
_RIGHT = _BASE + "cost(X, Z, C) :- road(X, Y, A), cost(Y, Z, B), C is A + B."


def compare(options: Options) -> Iterator[Comparison]:
    if options.facts:
        raise InputError("the paths suite generates its data, and takes no --facts")
    size = max(round(_EDGES * options.scale), _FEWEST)
    for workload in options.names:
        with TemporaryDirectory() as large, TemporaryDirectory() as small:
            path, tiny = _write(Path(large), workload, size), _write(Path(small), workload, min(size, _WARM_UP))
            own = partial(run_rulelearn, _RIGHT if workload.endswith("right") else _LEFT)
            peer = partial(run_networkx, float if workload.endswith("fractions") else int)
            outcomes = {
                PRODUCT: measure(Job(partial(own, tiny), partial(own, path), _summary)),
                PEER: measure(Job(partial(peer, tiny), partial(peer, path), _summary), options.time_limit),
            }
        summaries = {each.summary for each in outcomes.values() if isinstance(each, Measurement)}
        yield Comparison(workload, size, outcomes, "the answers differ" if len(summaries) > 1 else None)


def _write(folder: Path, workload: str, size: int) -> Path:
    """A grid has roads both ways between neighbours, and is searched from a corner."""
    random = np.random.default_rng(0)
    if workload == "grid":
        nodes = np.arange((side := math.isqrt(size // 4)) ** 2).reshape(side, side)
        pairs = np.hstack([[each[:-1].ravel(), each[1:].ravel()] for each in (nodes, nodes.T)])
        edges = np.hstack([pairs, pairs[::-1]]).T
    else:
        count = size // _DEGREE
        edges = np.transpose(np.divmod(np.append(random.choice(count**2 - 2, size - 1, replace=False) + 2, 1), count))
    weights = random.integers(1, 1000, len(edges)) / (100 if workload.endswith("fractions") else 1)
    lines = (f"{x},{y},{weight:g}\n" for (x, y), weight in zip(edges.tolist(), weights.tolist(), strict=True))
    (path := folder / "road.csv").write_text("start,end,length\n" + "".join(lines))
    return path


def run_rulelearn(program: str, path: Path) -> Any:
    from rulelearn.api import open_knowledge
    from rulelearn.sources.options import TableOptions

    knowledge = open_knowledge([path], TableOptions())
    knowledge.add_text(program)
    return knowledge.query("cost(0, Y, C)")


def run_networkx(kind: type, path: Path) -> Any:
    import networkx

    graph = networkx.DiGraph()
    with path.open() as file:
        next(file)
        rows = (line.split(",") for line in file)
        graph.add_weighted_edges_from((int(x), int(y), kind(weight)) for x, y, weight in rows)
    return networkx.single_source_dijkstra_path_length(graph, 0).items()


def _summary(lengths: Any) -> tuple[int, float]:
    """Without the start, which is 0 to networkx and a round trip to the rules."""
    products = [node * length for node, length in lengths if node]
    return len(products), math.fsum(products)
