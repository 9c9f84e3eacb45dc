"""Recursive programs are planted in small worlds, and what is learned is judged in larger ones."""

import logging
import random
from itertools import pairwise, product

import pytest

from rulelearn.learning.driver import learn
from tests.learners.rules.test_relations import answers, knowledge_of, labelled, rules_of

PLANTED = {
    "constant and negation": """t(X, Y) :- road(X, Y, paved), not closed(Y).
        t(X, Y) :- road(X, Z, paved), not closed(Z), t(Z, Y).""",
    "threshold": "t(X, Y) :- red(X, Y). t(X, Y) :- red(X, Z), height(Z, H), H <= 20, t(Z, Y).",
    "two calls": "t(X, Y) :- red(X, Y). t(X, Y) :- blue(X, Z), t(Z, W), t(W, Y).",
    "two steps": "t(X, Y) :- red(X, Y). t(X, Y) :- blue(X, Z), t(Z, Y). t(X, Y) :- t(X, Z), green(Z, Y).",
    "two bases": "t(X, Y) :- red(X, Y). t(X, Y) :- green(Y, X). t(X, Y) :- blue(X, Z), t(Z, Y).",
    "reflexive": "t(X, X) :- node(X). t(X, Y) :- red(X, Z), t(Z, Y).",
    "both ends": "t(X, Y) :- green(X, Y). t(X, Y) :- red(X, Z), blue(Y, W), t(Z, W).",
    "alternating": "t(X, Y) :- red(X, Y). t(X, Y) :- red(X, Z), blue(Z, W), t(W, Y).",
    "reachable": "t(X) :- start(X). t(X) :- road(Y, X, _), t(Y), not closed(X).",
    "even": "t(X) :- start(X). t(X) :- next(Y, X), next(Z, Y), t(Z).",
}


def world(seed, islands, size):
    """Facts about separate graphs, and the nodes of each."""
    draw, lines = random.Random(seed), []
    groups = [[f"n{island}_{each}" for each in range(size)] for island in range(islands)]
    for nodes in groups:
        lines.append(f"start({nodes[0]}).")
        lines += [f"next({a}, {b})." for a, b in pairwise(nodes)]
        for node in nodes:
            lines.append(f"node({node}). height({node}, {10 * draw.randrange(4)}).")
            lines += [f"closed({node})."] * (draw.random() < 0.2)
            lines += [
                f"{name}({node}, {draw.choice(nodes)})." for name in ("red", "blue", "green") if draw.random() < 0.7
            ]
            lines += [f"road({node}, {to}, {draw.choice(['paved', 'paved', 'dirt'])})." for to in draw.sample(nodes, 2)]
    return "\n".join(lines), groups


def learned_and_errors(planted, seed=0, share=1.0, noise=0.0, use=()):
    """The model, and the share of an unseen world's facts that it gets wrong."""
    goal, arity = ("t(X)", 1) if planted.startswith("t(X)") else ("t(X, Y)", 2)
    draw, (background, groups) = random.Random(seed), world(seed, 12 // arity, 12)
    universe = [each for nodes in groups for each in product(nodes, repeat=arity) if draw.random() < share]
    labels = answers(goal, background, planted) ^ {each for each in universe if draw.random() < noise}
    model = learn(knowledge_of(background, labelled("t", universe, labels)), use=use)
    unseen, _ = world(seed + 100, 3, 30)
    true = answers(goal, unseen, planted)
    return model, len(answers(goal, unseen, model.text) ^ true) / len(true)


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_program_holds_in_a_larger_world(name):
    model, errors = learned_and_errors(PLANTED[name])
    assert errors == 0
    assert len(rules_of(model)) == PLANTED[name].count(":-")


@pytest.mark.slow
def test_some_labels_are_missing_and_some_are_wrong():
    assert learned_and_errors(PLANTED["two calls"], share=0.7, noise=0.1, use=["red", "blue"])[1] == 0


def test_two_calls_of_a_target_with_one_argument():
    planted = "t(X) :- closed(X). t(X) :- road(X, Y, paved), t(Y), next(X, Z), t(Z)."
    assert learned_and_errors(planted, use=["closed", "road", "next"])[1] == 0


def test_the_call_comes_last_and_the_trace_shows_the_program(caplog):
    with caplog.at_level(logging.INFO, "rulelearn.trace"):
        model, _ = learned_and_errors(PLANTED["constant and negation"])
    step = "t(X, Y) :- road(X, Z, paved), not closed(Z), t(Z, Y)."
    assert step in model.text
    assert step in caplog.text
