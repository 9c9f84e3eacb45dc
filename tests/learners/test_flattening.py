"""Table learners on relational tasks, against the concept that made the labels."""

import itertools
import random
import re

import pytest

import rulelearn


def trains(seed, concept, size=40):
    """The facts of random trains, their examples, and the trains of which the concept holds."""
    chance, facts, examples, true = random.Random(seed), [], [], set()
    for train in (f"t{seed}_{number}" for number in range(size)):
        cars = [
            (chance.choice(["short", "long"]), chance.choice(["open", "closed"])) for _ in range(chance.randint(1, 5))
        ]
        for place, (length, roof) in enumerate(cars):
            facts.append(f"has_car({train}, {train}c{place}). {length}({train}c{place}). {roof}({train}c{place}).")
        examples.append(f"{'pos' if concept(cars) else 'neg'}(east({train})).")
        true |= {(train,)} if concept(cars) else set()
    return "\n".join(facts), "\n".join(examples), true


def base(*texts):
    kb = rulelearn.load()
    kb.add("\n".join(texts))
    return kb


def has_short_closed(cars):
    return ("short", "closed") in cars


@pytest.mark.parametrize(
    ("learner", "concept"),
    [
        ("tree", has_short_closed),
        ("naive_bayes", has_short_closed),
        pytest.param("knn", has_short_closed, marks=pytest.mark.slow),
        ("tree", lambda cars: not has_short_closed(cars)),
        ("tree", lambda cars: sum(length == "long" for length, _ in cars) >= 2),
    ],
)
def test_the_saved_text_classifies_trains_never_seen(learner, concept, tmp_path):
    rulelearn.learn(base(*trains(1, concept)[:2]), learner=learner).save(tmp_path / "model.dl")
    facts, _, true = trains(2, concept)
    predicted = set(rulelearn.load_model(tmp_path / "model.dl").predict(base(facts)))
    assert len(predicted ^ true) <= (0 if learner == "tree" else 4)


def test_a_handful_of_examples_still_gets_a_helper():
    facts, examples, true = trains(0, lambda cars: len(cars) >= 3, size=6)
    assert set(rulelearn.learn(base(facts, examples), learner="tree").predict(base(facts))) == true


def test_a_total_over_a_link_of_three_arguments_is_found():
    def school(seed):
        chance = random.Random(seed)
        marks = {f"s{seed}_{n}": [chance.randint(1, 9) for _ in range(chance.randint(1, 5))] for n in range(80)}
        facts = [f"mark({who}, c{course}, {mark})." for who in marks for course, mark in enumerate(marks[who])]
        return " ".join(facts), {who: sum(each) > 15 for who, each in marks.items()}

    (facts, passed), (unseen, truth) = school(1), school(2)
    examples = [f"{'pos' if each else 'neg'}(passes({who}))." for who, each in passed.items()]
    model = rulelearn.learn(base(facts, *examples), learner="tree")
    assert len(set(model.predict(base(unseen))) ^ {(who,) for who in truth if truth[who]}) <= 4


def test_only_the_helpers_in_use_are_kept():
    text = str(rulelearn.learn(base(*trains(1, has_short_closed)[:2]), learner="tree"))
    row, clause = re.findall(r"(?m)^east_\w+", text)
    assert row == "east_row"
    assert set(clause.split("_")) == {"east", "has", "car", "short", "closed"}


def test_a_helper_takes_no_name_of_the_knowledge_base():
    facts, examples, true = trains(1, has_short_closed)
    kb = base(facts, examples, "east_row(elsewhere).")
    model = rulelearn.learn(kb, learner="tree")
    assert "east_row(" not in str(model)
    assert set(model.predict(kb)) == true


def test_what_is_ignored_is_in_no_helper():
    text = str(rulelearn.learn(base(*trains(1, has_short_closed)[:2]), learner="tree", ignore=["short", "long"]))
    assert not re.search("short|long", text)


def test_a_tree_learns_a_recursive_relation():
    def chain(name, size):
        return " ".join(f"next({name}{n}, {name}{n + 1})." for n in range(size - 1))

    pairs = itertools.product(range(7), repeat=2)
    examples = [f"{'pos' if a < b else 'neg'}(before(a{a}, a{b}))." for a, b in pairs]
    model = rulelearn.learn(base(chain("a", 7), *examples), learner="tree")
    expected = {(f"b{a}", f"b{b}") for a, b in itertools.combinations(range(12), 2)}
    assert set(model.predict(base(chain("b", 12)))) == expected
