"""Rules are planted in generated data, and the learner has to find them again."""

import logging
import random
import re
from itertools import product
from pathlib import Path

import pytest

from rulelearn.errors import RulelearnWarning
from rulelearn.knowledge import Knowledge
from rulelearn.language.parser import parse_program
from rulelearn.language.printer import show
from rulelearn.language.syntax import Rule
from rulelearn.learning.driver import learn

KB = Path(__file__).parents[3] / "kb"
FAMILY = (KB / "family.dl").read_text()
ANCESTOR = "true(X, Y) :- parent(X, Y). true(X, Y) :- parent(X, Z), true(Z, Y)."
TEXTBOOK = ["ancestor(X, Y) :- parent(X, Y).", "ancestor(X, Y) :- parent(X, Z), ancestor(Z, Y)."]


def knowledge_of(*texts):
    knowledge = Knowledge()
    for text in texts:
        knowledge.add_text(text)
    return knowledge


def answers(goal, *texts):
    return set(knowledge_of(*texts).query(goal))


def facts(template, tuples):
    return "".join(template.format(", ".join(map(str, each))) + ".\n" for each in sorted(tuples))


def labelled(name, universe, true):
    return facts(f"pos({name}({{}}))", set(universe) & true) + facts(f"neg({name}({{}}))", set(universe) - true)


def rules_of(model):
    return [each for each in parse_program(model.text) if isinstance(each, Rule)]


def learned(*texts, **options):
    return [show(rule) for rule in rules_of(learn(knowledge_of(*texts), **options))]


def trains(count, seed=0):
    draw = random.Random(seed)
    lines = []
    for train in range(count):
        for car in (f"c{train}_{place}" for place in range(draw.randint(1, 4))):
            lines.append(f"has_car(t{train}, {car}). weight({car}, {draw.randint(100, 199)}).")
            lines.append(f"colour({car}, {draw.choice(['red', 'green', 'blue'])}).")
            lines += [f"{name}({car})." for name in ("short", "closed", "dented") if draw.random() < 0.5]
    return "\n".join(lines), [(f"t{train}",) for train in range(count)]


@pytest.mark.parametrize(
    "planted",
    [
        "true(T) :- has_car(T, C), short(C), closed(C).",
        "true(T) :- has_car(T, C), colour(C, red), not dented(C).",
        "true(T) :- has_car(T, C), weight(C, W), W >= 163, short(C).",
        "true(T) :- has_car(T, C), weight(C, W), W >= 130, W <= 152.",
        "true(T) :- has_car(T, C), short(C), has_car(T, D), colour(D, blue).",
        "true(T) :- has_car(T, C), short(C), weight(C, W), has_car(T, D), closed(D), weight(D, V), W > V.",
        "true(T) :- has_car(T, C), short(C), colour(C, red). true(T) :- has_car(T, C), closed(C), dented(C).",
    ],
)
def test_planted_rules_are_found_and_are_no_longer(planted):
    background, universe = trains(500)
    true = answers("true(T)", background, planted)
    model = learn(knowledge_of(background, labelled("east", universe[:400], true)))

    assert len(answers("east(T)", background, model.text) ^ true) <= 1
    assert sum(len(rule.body) for rule in rules_of(model)) <= sum(len(rule.body) for rule in parse_program(planted))


def test_noise_adds_no_rules_and_each_comment_is_true():
    background, universe = trains(400)
    true = answers("true(T)", background, "true(T) :- has_car(T, C), short(C), closed(C).")
    noisy = true ^ set(random.Random(1).sample(universe, 30))
    model = learn(knowledge_of(background, labelled("east", universe, noisy)))

    assert answers("east(T)", background, model.text) == true
    assert f"% {len(true & noisy)} positive, {len(true - noisy)} wrong" in model.text


@pytest.mark.parametrize("seed", range(3))
def test_random_labels_give_no_rule(seed):
    background, universe = trains(120)
    assert learned(background, labelled("east", universe, set(random.Random(seed).sample(universe, 50)))) == []


def test_ancestor_from_examples_with_true_comments():
    examples = (KB / "ancestor_examples.dl").read_text()
    model = learn(knowledge_of(FAMILY, examples))

    assert [show(rule) for rule in rules_of(model)] == TEXTBOOK
    for rule, counts in zip(rules_of(model), re.findall(r"% (\d+) positive, (\d+) wrong", model.text), strict=True):
        body = ", ".join(map(show, rule.body))
        for label, count in zip(("pos", "neg"), counts, strict=True):
            counted = f"counted(X, Y) :- {label}({show(rule.head)}), {body}."
            assert len(answers("counted(X, Y)", FAMILY, examples, model.text, counted)) == int(count)


def test_ancestor_from_its_own_facts():
    pairs = answers("true(X, Y)", FAMILY, ANCESTOR)
    assert learned(FAMILY, facts("ancestor({})", pairs), target="ancestor/2") == TEXTBOOK


@pytest.mark.parametrize("seed", range(3))
def test_ancestor_from_a_sample_of_positives_alone(seed):
    pairs = sorted(answers("true(X, Y)", FAMILY, ANCESTOR))
    assert learned(FAMILY, facts("pos(ancestor({}))", random.Random(seed).sample(pairs, len(pairs) // 2))) == TEXTBOOK


def test_recursion_two_links_at_a_time():
    numbers = "zero(0).\n" + facts("succ({})", [(n, n + 1) for n in range(30)])
    model = learn(knowledge_of(numbers, labelled("even", [(n,) for n in range(20)], {(n,) for n in range(0, 20, 2)})))
    assert answers("even(N)", numbers, model.text) == {(n,) for n in range(0, 31, 2)}


def test_a_sparse_closed_world_still_rules_out_near_misses():
    draw = random.Random(0)
    parents = [(f"p{draw.randrange(child // 2, child)}", f"p{child}") for child in range(2, 900)]
    background = facts("parent({})", parents) + facts("male({})", [(f"p{n}",) for n in range(900) if n % 7])
    true = answers("true(X, Y)", background, "true(X, Y) :- male(X), parent(X, Z), parent(Z, Y).")
    model = learn(knowledge_of(background, facts("grandfather({})", true)), target="grandfather")
    assert answers("grandfather(X, Y)", background, model.text) == true


def test_constants_in_the_head():
    draw = random.Random(0)
    background = "".join(f"size({n}, {draw.randint(0, 3)}). kind({n}, {draw.choice('abc')}).\n" for n in range(60))
    planted = "true(X, keep) :- kind(X, a). true(X, sell) :- size(X, 2)."
    examples = labelled("fate", product(range(60), ["keep", "sell"]), answers("true(X, Y)", background, planted))
    assert sorted(learned(background, examples)) == ["fate(X, keep) :- kind(X, a).", "fate(X, sell) :- size(X, 2)."]


@pytest.mark.parametrize("options", [{}, {"learner": "optimal", "settings": {"effort": 0.5}}])
@pytest.mark.parametrize("is_closed", [False, True])
def test_a_label_that_no_fact_speaks_of_is_a_constant(options, is_closed):
    pairs = list(product(range(5), repeat=2))
    true = {(y, z, ["none", "one", "both"][(y > 0) + (z > 0)]) for y, z in pairs}
    universe = [(*pair, label) for pair in pairs for label in ("none", "one", "both")]
    examples = facts("m({})", true) if is_closed else labelled("m", universe, true)
    found = learned(facts("positive({})", zip(range(1, 5))), examples, target="m/3", **options)
    assert "m(X, Y, both) :- positive(X), positive(Y)." in found


@pytest.mark.parametrize("ending", ["marked(F)", "left(F, C)"])
def test_a_long_chain_that_gains_nothing_until_its_last_literal(ending):
    def world(seed):
        draw, nodes = random.Random(seed), range(600)
        links = [
            f"{name}(n{n}, n{n - n % 4 + draw.randrange(4) if is_near else draw.choice(nodes)})."
            for name, is_near in (("left", "left" in ending), ("right", "left" in ending), ("up", False))
            for n in nodes
        ]
        return "\n".join([*links, *(f"marked(n{n})." for n in nodes if draw.random() < 0.5)])

    planted = f"true(A) :- up(A, B), up(B, C), right(C, D), left(D, E), right(E, F), {ending}."
    universe = [(f"n{n}",) for n in range(600)]
    model = learn(knowledge_of(world(0), labelled("t", universe, answers("true(A)", world(0), planted))))
    assert answers("t(A)", world(1), model.text) == answers("true(A)", world(1), planted)


def test_words_in_context():
    draw = random.Random(0)
    words = [draw.choice(["mr", "the", "saw", "baker", "stone", "in", "may"]) for _ in range(150)]
    background = "".join(f"word({at}, {word}). next({at}, {at + 1}).\n" for at, word in enumerate(words))
    background += facts("capitalised({})", [(at,) for at in range(150) if draw.random() < 0.6])
    true = answers("true(P)", background, "true(P) :- capitalised(P), next(Q, P), word(Q, mr).")
    model = learn(knowledge_of(background, facts("name({})", true)), target="name/1")
    assert answers("name(P)", background, model.text) == true
    assert [len(rule.body) for rule in rules_of(model)] == [3]


def test_an_id_is_never_memorised():
    background = "".join(f"knows({n}, {(n * 7) % 30}). knows({n}, {(n * 11 + 3) % 30}).\n" for n in range(30))
    examples = labelled("chosen", [(n,) for n in range(30)], {(n,) for n in range(12)})
    assert not re.search(r"\b\d", "".join(learned(background, examples)))


def test_negation_can_be_turned_off():
    tennis = (KB / "tennis.dl").read_text()
    assert "not " in "".join(learned(tennis, target="play/1"))
    assert "not " not in "".join(learned(tennis, target="play/1", settings={"negation": False}))


def test_the_order_of_the_facts_does_not_matter():
    background, universe = trains(150)
    true = answers("true(T)", background, "true(T) :- has_car(T, C), colour(C, red), weight(C, W), W > 140.")
    lines = (background + "\n" + labelled("east", universe, true)).splitlines()
    assert learned("\n".join(lines)) == learned("\n".join(reversed(lines))) != []


def test_the_trace_shows_each_literal_with_its_gain(caplog):
    with caplog.at_level(logging.INFO, "rulelearn.trace"):
        learned((KB / "trains.dl").read_text())
    assert "add has_car(X, C): gain 0.00, 5 positive, 5 negative" in caplog.text
    assert re.search(r"add \w+\(C\): gain [1-9][\d.]+, 5 positive, 0 negative", caplog.text)


def test_a_timeout_is_reported():
    with pytest.warns(RulelearnWarning, match="timeout"):
        assert learned((KB / "trains.dl").read_text(), timeout=0) == []
