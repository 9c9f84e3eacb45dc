"""The rules of each relation: find many, try them on facts that they were not built from, and fit their weights."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from rulelearn.core.cores import available_cores
from rulelearn.learners.links.constants import Conditions
from rulelearn.learners.links.paths import Floats, longest_path, sampled_paths, tried, useful
from rulelearn.learners.links.settings import LinkSettings
from rulelearn.learners.links.shapes import Mined, Path, Sameness, Shape, Trait
from rulelearn.learners.links.weights import fitted_weights
from rulelearn.progress import status
from rulelearn.search.budget import Run
from rulelearn.tasks.graph import Graph, GraphTask

_WORK = 2e9
"""For a whole graph, in edges followed."""
_MOST_WORK_A_FACT = 600_000
_SHARE_FOR_TRIALS = 0.25
_MOST_WALKED, _MOST_ASKED = 3000, 20_000
"""Of a relation's facts."""
_MOST_CONSTANTS = 100_000


def mine(task: GraphTask, settings: LinkSettings, run: Run) -> dict[int, list[Mined]]:
    """Relations are learned side by side. Each has its own seed, so the number of cores changes nothing."""
    graph = task.graph
    conditions = Conditions(graph) if settings.constants else None
    sizes = np.bincount(graph.edges.labels // 2, np.diff(graph.edges.first_edges), len(graph.relations)) / 2
    total = sizes[list(task.targets)].sum()

    def of_relation(relation: int) -> list[Mined]:
        share = (sizes[relation] / total + 0.1 / len(task.targets)) / 1.1
        work = min(_WORK * share, _MOST_WORK_A_FACT * sizes[relation]) * settings.effort
        return [] if run.is_overdue else _rules(graph, conditions, relation, settings, work, share, run.seed)

    found, largest_first = {}, sorted(task.targets, key=lambda each: -sizes[each])
    pool = ThreadPoolExecutor(available_cores())
    try:
        for relation, rules in zip(largest_first, pool.map(of_relation, largest_first), strict=True):
            found[relation] = rules
            status.info("learned rules for %d of %d relations", len(found), len(task.targets))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return dict(sorted(found.items()))


def _rules(
    graph: Graph,
    conditions: Conditions | None,
    relation: int,
    settings: LinkSettings,
    work: float,
    share: float,
    seed: int,
) -> list[Mined]:
    width, chance = 2 * len(graph.relations), np.random.default_rng([seed, relation])
    facts = chance.permutation(graph.edges_of(2 * relation))[:_MOST_ASKED]
    walked = min(_MOST_WALKED, len(facts) * 2 // 3)
    sampled = sampled_paths(
        graph, facts[:walked], min(settings.length or 99, longest_path(graph)), int(chance.integers(2**31))
    )
    paths = list(dict.fromkeys([*(Path((each,)) for each in range(width) if each != 2 * relation), *sampled]))
    trial = tried(graph, paths, facts[::-1].copy(), work * _SHARE_FOR_TRIALS)
    kept = useful(paths, trial, work * (1 - _SHARE_FOR_TRIALS) / max(len(facts), 1))
    shapes: list[Shape] = [paths[each] for each in kept]
    confidences = [(trial.right / (trial.right + trial.wrong + 1 / max(len(facts), 1)))[kept]]
    for label in (2 * relation, 2 * relation + 1) if conditions else ():
        assert conditions
        constants = conditions.rules(label, int(_MOST_CONSTANTS * share * settings.effort))
        shapes += constants.shapes
        confidences.append(constants.confidences)
    proposing = len(shapes)
    shapes += [*(Trait(side, each) for side in (0, 1) for each in range(width)), Sameness(False), Sameness(True)]
    known: Floats = np.concatenate([*confidences, np.zeros(len(shapes) - proposing)])
    weights, rights = fitted_weights(
        graph, shapes, known, facts, work * (1 - _SHARE_FOR_TRIALS), settings.pruning, int(chance.integers(2**31))
    )
    return [
        Mined(shape, weight, confidence if place < proposing and weight > 0 else None, abs(weight) * used)
        for place, (shape, weight, confidence, used) in enumerate(
            zip(shapes, weights.tolist(), known.tolist(), rights.tolist(), strict=True)
        )
        if weight
    ]
