"""Learning Bayesian networks beside pyAgrum, from a CSV file on disk: a structure search, and EM on known arcs."""

import math
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np

from benchmarks.measuring import Job, Measurement, measure
from benchmarks.suite import PRODUCT, Comparison, InputError, Options

NAMES = ("search", "em")
PEER = "pyAgrum"

Arcs: TypeAlias = list[tuple[str, str]]

_VARIABLES = 40
_ROWS = {"search": 10_000, "em": 1_000}
_MISSING = {"search": 0.0, "em": 0.1}
_FEWEST_ROWS = 200
_EM_STEPS = 5
_BIC_SLACK = 1.001


def compare(options: Options) -> Iterator[Comparison]:
    if options.facts:
        raise InputError("the structure suite generates its data, and takes no --facts")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.names:
            rows, path, tiny = (
                max(round(_ROWS[name] * options.scale), _FEWEST_ROWS),
                Path(folder, "rows.csv"),
                Path(folder, "tiny.csv"),
            )
            truth, tiny_truth = (
                write_sample(path, _VARIABLES, rows, _MISSING[name]),
                write_sample(tiny, 3, _FEWEST_ROWS, _MISSING[name]),
            )
            known, tiny_known = (truth, tiny_truth) if name == "em" else ([], [])
            summarise = len if known else partial(bic, path)
            outcomes = {
                system: measure(Job(partial(fit, tiny, tiny_known), partial(fit, path, known), summarise), limit)
                for system, fit, limit in ((PRODUCT, fit_rulelearn, None), (PEER, fit_pyagrum, options.time_limit))
            }
            scores = {system: each.summary for system, each in outcomes.items() if isinstance(each, Measurement)}
            yield Comparison(
                name, rows, outcomes, None if known else _shortfall({**scores, "the true graph": bic(path, truth)})
            )


def _shortfall(scores: dict[str, float]) -> str | None:
    """Being fast counts only if the graph is as good."""
    if scores.get(PRODUCT, 0) >= _BIC_SLACK * max(scores.values()):
        return None
    return "BIC: " + ", ".join(f"{system} {score:.0f}" for system, score in scores.items())


def write_sample(path: Path, variables: int, rows: int, missing: float) -> Arcs:
    """Draws from a network in which a variable has two to four states, and up to three parents among the last eight."""
    random = np.random.default_rng(0)
    sizes, codes, arcs = random.integers(2, 5, variables), np.zeros((variables, rows), np.intp), []
    for child in range(variables):
        parents = random.permutation(np.arange(max(child - 8, 0), child))[: random.choice([1, 1, 2, 2, 3])]
        table = random.dirichlet([0.5] * sizes[child], tuple(sizes[parents]))
        codes[child] = (random.random((rows, 1)) > table[tuple(codes[parents])].cumsum(axis=-1)[..., :-1]).sum(axis=-1)
        arcs += [(f"v{parent}", f"v{child}") for parent in parents]
    cells = np.where(random.random(codes.shape) < missing, "?", np.array(list("abcd"))[codes])
    lines = [[f"v{each}" for each in range(variables)], *cells.T.tolist()]
    path.write_text("".join(",".join(line) + "\n" for line in lines))
    return arcs


def bic(path: Path, arcs: Arcs) -> float:
    import pandas

    table, score = pandas.read_csv(path), 0.0
    states = table.nunique()
    for name in table:
        parents = [parent for parent, child in arcs if child == name]
        joint = table.value_counts([*parents, name])
        totals = joint.groupby(level=parents).transform("sum") if parents else len(table)
        score += (joint * np.log(joint / totals)).sum()
        score -= math.log(len(table)) / 2 * (states[name] - 1) * states[parents].prod()
    return float(score)


def fit_rulelearn(path: Path, known: Arcs) -> Arcs:
    import rulelearn

    model = rulelearn.learn(rulelearn.load(path), learner="bayes_net", arcs=known, iterations=_EM_STEPS)
    return list(model.network.graph.edges)


def fit_pyagrum(path: Path, known: Arcs) -> Arcs:
    import pyagrum

    learner = pyagrum.BNLearner(str(path), ["?"])
    learner.useSmoothingPrior(0.5 if known else 1e-6)
    if known:
        dag = pyagrum.DAG()
        dag.addNodes(len(learner.names()))
        for parent, child in known:
            dag.addArc(learner.idFromName(parent), learner.idFromName(child))
        learner.useEM(1e-12)
        learner.EMsetMaxIter(_EM_STEPS)
        network = learner.learnParameters(dag)
    else:
        learner.useScoreBIC()
        learner.useGreedyHillClimbing()
        network = learner.learnBN()
    return [(network.variable(parent).name(), network.variable(child).name()) for parent, child in network.arcs()]
