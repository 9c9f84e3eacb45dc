"""The kernels of mining, against sets in plain Python."""

import random
from itertools import product

import numpy as np
import pytest

from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate
from rulelearn.learners.links import mining
from rulelearn.learners.links.constants import Conditions
from rulelearn.learners.links.grounding import FIRED, propose, scratch_for
from rulelearn.learners.links.paths import sampled_paths, tried
from rulelearn.learners.links.settings import LinkSettings
from rulelearn.learners.links.shapes import ANY, Constant, Path, plan_of
from rulelearn.search.budget import Run
from rulelearn.tasks.graph import GraphTask, graph_of


def graph_with(facts):
    """Facts are (relation, subject, object), all numbers. Entities are their own numbers if none is left out."""
    knowledge = Knowledge()
    knowledge.add_text(" ".join(f"r{relation}({one}, {other})." for relation, one, other in facts))
    relations = [Predicate(f"r{each}", 2) for each in range(1 + max(relation for relation, _, _ in facts))]
    return graph_of(knowledge, relations, range(1 + max(max(each[1:]) for each in facts))), knowledge


def reached(facts, starts, label):
    pairs = [(other, one) if label % 2 else (one, other) for relation, one, other in facts if relation == label // 2]
    return {end for start, end in pairs if start in starts}


def proposals(facts, shape, entity, size):
    if isinstance(shape, Path):
        found = {entity}
        for label in shape.labels:
            found = reached(facts, found, label)
        return found
    ends = [reached(facts, {each}, shape.label) for each in range(size)]
    holders = {each for each in range(size) if (ends[each] if shape.end == ANY else shape.end in ends[each])}
    if shape.side:
        return {shape.entity} if entity in holders else set()
    return holders if entity == shape.entity else set()


@pytest.mark.parametrize("seed", range(3))
def test_with_a_fact_hidden_rules_propose_what_they_would_without_it(seed):
    chance = random.Random(seed)
    facts = {(chance.randrange(2), chance.randrange(6), chance.randrange(6)) for _ in range(16)}
    graph, _ = graph_with(facts)
    size, edges = len(graph.entities), graph.edges
    shapes = [Path(each) for length in (1, 2, 3) for each in product(range(4), repeat=length) if chance.random() < 0.4]
    shapes += chance.sample([Constant(*each) for each in product((0, 1), range(size), range(4), range(ANY, size))], 40)
    plan = plan_of(shapes, 4, is_mirrored=False)
    scratch = scratch_for(edges, plan, 5000)
    for hidden in graph.edges_of(0).tolist():
        entity = int(edges.sources[edges.bundles[hidden]])
        propose(edges, plan, scratch, entity, hidden)
        found = [(rule, scratch.candidates[place]) for place, rule in scratch.fired[: scratch.counts[FIRED]]]
        rest = facts - {(0, entity, edges.targets[hidden])}
        wanted = [(rule, x) for rule, shape in enumerate(shapes) for x in proposals(rest, shape, entity, size)]
        assert sorted(found) == sorted(wanted)


def chains(count):
    """Relation 0 holds of the ends of half the chains of 1, 2 backward, and 3."""
    steps = [fact for n in range(0, 4 * count, 4) for fact in ((1, n, n + 1), (2, n + 2, n + 1), (3, n + 2, n + 3))]
    return [*steps, *((0, n, n + 3) for n in range(0, 4 * count, 8))]


def test_a_path_is_found_from_both_its_ends_and_tried_in_both_directions():
    graph, _ = graph_with(chains(20))
    found = sampled_paths(graph, graph.edges_of(0), 5, seed=0)
    assert found == [Path((2, 5, 6))]
    trial = tried(graph, found, graph.edges_of(0), work=1e6)
    assert (trial.right.tolist(), trial.wrong.tolist()) == ([1], [0])


def test_a_constant_goes_with_the_edge_that_foretells_it():
    people = range(4, 84)
    graph, _ = graph_with([fact for each in people for fact in ((0, each, each % 2), (1, each, 2 + each % 2))])
    found = Conditions(graph).rules(0, most=100)
    assert sorted(found.shapes) == [Constant(1, 0, 2, 2), Constant(1, 1, 2, 3)]
    assert np.allclose(found.confidences, 39 / 40)


def test_the_number_of_cores_changes_nothing(monkeypatch):
    graph, knowledge = graph_with(chains(10))
    results = []
    for cores in (1, 3):
        monkeypatch.setattr(mining, "available_cores", lambda cores=cores: cores)
        results.append(mining.mine(GraphTask(graph, (0, 1, 2, 3), knowledge), LinkSettings(), Run()))
    assert results[0] == results[1]
    assert max(results[0][0], key=lambda each: each.weight).shape == Path((2, 5, 6))
