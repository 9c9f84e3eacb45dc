import logging
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.tree import DecisionTreeClassifier

from rulelearn.errors import LimitError
from rulelearn.knowledge import Knowledge
from rulelearn.language.parser import parse_program
from rulelearn.language.printer import show
from rulelearn.language.syntax import Rule
from rulelearn.learners.decision_list import first_passed
from rulelearn.learners.rules.rule_list import learn_list
from rulelearn.learners.rules.settings import RuleSettings
from rulelearn.learning.driver import learn
from rulelearn.search.budget import Run
from rulelearn.tasks.tabular import tabular_task
from rulelearn.tasks.targets import resolve_target
from tests.tasks.tables import csv_text, knowledge_of

TENNIS = Path(__file__).parents[3] / "kb/tennis.csv"

# These tables are made so that a column decides the class, which draws a warning.
pytestmark = pytest.mark.filterwarnings("ignore:.*(unique in every row|away):rulelearn.errors.RulelearnWarning")


def rules_of(model):
    return [each for each in parse_program(model.text) if isinstance(each, Rule)]


def learned(folder, settings=None, **columns):
    model = learn(knowledge_of(folder, data=csv_text(**columns)), target="y", settings=settings or {})
    return [" ".join(show(replace(rule, numbers=())).split()) for rule in rules_of(model)]


def messy_knowledge(folder, random, size=60):
    """Every kind of attribute, with missing values, and three classes that are mostly noise."""

    def column(choices):
        return [("" if random.random() < 0.2 else each) for each in random.choice(choices, size)]

    table = csv_text(
        colour=column(["red", "Dark Blue", "7", "it's"]),
        rate=column(random.normal(size=20).round(3)),
        stamp=column([2**60 + step * 100 for step in range(20)]),
        y=random.choice(["a", "B", "3"], size),
    )
    rows = range(1, size + 5)
    facts = [f"wet({row})." for row in rows if random.random() < 0.4]
    facts += [f"tag({row}, {tag})." for row in rows for tag in "pq" if random.random() < 0.4]
    facts += [f"bid({row}, {bid})." for row in rows for bid in range(4) if random.random() < 0.3]
    return knowledge_of(folder, " ".join(facts) + " twice(R, T) :- rate(R, X), T = 2 * X.", data=table)


@pytest.mark.parametrize("seed", range(12))
def test_the_text_predicts_and_counts_what_the_learner_computed(tmp_path, seed):
    knowledge, pruning = messy_knowledge(tmp_path, np.random.default_rng(seed)), seed % 2 / 2
    task = tabular_task(knowledge, resolve_target(knowledge, "y"))
    decisions = learn_list(task, RuleSettings(pruning=pruning), Run())
    places = first_passed(decisions, len(task.view))
    model = learn(knowledge, target="y", settings={"pruning": pruning})
    rules = [rule for rule in rules_of(model) if rule.head.name == "predicted_y"]
    comments = re.findall(r"% (\d+) rows?, (\d+) wrong", model.text)
    truth, expected = dict(knowledge.query("y(R, Y)")), {}
    assert len(rules) > 3
    for place, (rule, comment) in enumerate(zip(rules, comments, strict=True)):
        fired = knowledge.dictionary.decode_all(knowledge.solve(rule.body, rule.head.terms[:1]).columns[0])
        reached, label = set(fired) - set(expected), rule.head.terms[1]
        assert reached == set(np.flatnonzero(places == place) + 1)
        assert comment == (str(len(reached)), str(sum(truth[row] != label for row in reached)))
        expected |= dict.fromkeys(reached, label)
    assert model.predict(knowledge) == expected


@pytest.mark.parametrize("seed", range(6))
def test_a_row_of_weight_two_is_a_repeated_row(tmp_path, seed):
    random = np.random.default_rng(seed)
    knowledge, settings = messy_knowledge(tmp_path, random), RuleSettings(pruning=0.5)
    task = tabular_task(knowledge, resolve_target(knowledge, "y"))
    times = random.integers(1, 4, len(task.view))
    repeated = task.take(np.arange(len(times)).repeat(times))

    def bodies(task, weights):
        return [
            (label, task.body(conditions))
            for label, conditions in learn_list(replace(task, weights=weights), settings, Run())
        ]

    weighted = bodies(task, times * 1.0)
    assert weighted == bodies(repeated, np.ones(times.sum()))
    assert weighted != bodies(task, np.ones(len(times)))


def test_play_tennis_with_a_trace(caplog):
    knowledge = Knowledge()
    knowledge.load(TENNIS)
    with caplog.at_level(logging.INFO, "rulelearn.trace"):
        model = learn(knowledge, target="play")
    assert len(rules_of(model)) == 3
    assert model.predict(knowledge) == dict(knowledge.query("play(R, P)"))
    # Four of the five days without play are among the seven humid ones: 4 * log2((4/7) / (5/14)).
    assert "try humidity(R, high): gain 2.71, 4 right, 3 wrong" in caplog.text


@pytest.mark.parametrize(("size", "limit"), [(100, 60), (20_000, 12_345)])
def test_one_threshold_is_found_exactly_however_many_numbers_there_are(tmp_path, size, limit):
    x = np.arange(1, size + 1)
    assert learned(tmp_path, x=x, y=np.where(x > limit, "big", "small")) == [
        f"predicted_y(R, big) :- x(R, X), X > {limit}.",
        "predicted_y(R, small) :- row(R).",
    ]


def test_one_comparison_also_classifies_numbers_outside_those_seen(tmp_path):
    x = np.arange(1, 101)
    table = csv_text(x=[*x, -5, 1000], y=[*np.where(x > 50, "big", "small"), "", ""])
    knowledge = knowledge_of(tmp_path, data=table)
    model = learn(knowledge, target="y")
    assert [len(rule.body) for rule in rules_of(model)] == [2, 1]
    assert [model.predict(knowledge)[row] for row in (50, 51, 101, 102)] == ["small", "big", "small", "big"]


def test_balance_gives_a_rule_to_a_class_that_is_nowhere_the_majority(tmp_path):
    columns = {"c": [*"a" * 100, *"b" * 900], "y": [*"y" * 30, *"n" * 965, *"y" * 5]}
    assert learned(tmp_path, {"ranking": False}, **columns) == ["predicted_y(R, n) :- row(R)."]
    assert learned(tmp_path, {"balance": 1}, **columns) == [
        "predicted_y(R, y) :- c(R, a).",
        "predicted_y(R, n) :- row(R).",
    ]


def test_a_class_that_one_rule_describes_goes_first_although_it_is_the_commonest(tmp_path):
    a, b, c = np.random.default_rng(0).integers(0, 10, (3, 600))
    rules = learned(tmp_path, a=a, b=b, c=c, y=np.where(a > 4, "plain", np.where(b > c, "over", "under")))
    assert rules[0] == "predicted_y(R, plain) :- a(R, A), A > 4."
    assert not any("a(R" in rule for rule in rules[1:])


def test_an_interval_shares_one_variable(tmp_path):
    x = np.arange(100)
    rules = learned(tmp_path, x=x, y=np.where((x > 20) & (x <= 45), "in", "out"))
    assert rules[0] == "predicted_y(R, in) :- x(R, X), X > 20, X <= 45."


def test_negation_can_be_turned_off(tmp_path):
    columns = {"c": [*"aaaaaabcd"] * 9, "y": [*"nnnnnnyyy"] * 9}
    assert learned(tmp_path, **columns)[0] == "predicted_y(R, y) :- row(R), not c(R, a)."
    assert sorted(learned(tmp_path, {"negation": False}, **columns))[1:] == [
        f"predicted_y(R, y) :- c(R, {value})." for value in "bcd"
    ]


def test_a_missing_value_can_be_the_test(tmp_path):
    rules = learned(tmp_path, x=["", 1, 2, 3] * 9, y=[*"ynnn"] * 9)
    assert rules[0] == "predicted_y(R, y) :- row(R), not x(R, _)."


def test_exclusive_or_although_no_first_condition_gains(tmp_path):
    knowledge = knowledge_of(tmp_path, data=csv_text(a=[*"ttff"] * 9, b=[*"tftf"] * 9, y=[*"nyyn"] * 9))
    assert learn(knowledge, target="y").predict(knowledge) == dict(knowledge.query("y(R, Y)"))


def test_min_coverage_rules_out_small_rules(tmp_path):
    columns = {"c": [*"a" * 9, *"b" * 3, *"c" * 20, *"d" * 20], "y": [*"y" * 12, *"n" * 40]}
    assert len(learned(tmp_path, {"negation": False}, **columns)) == 3
    assert len(learned(tmp_path, {"negation": False, "min_coverage": 4}, **columns)) == 2


def test_noise_in_the_labels_is_not_learned(tmp_path):
    random = np.random.default_rng(0)
    a, b, c, d = random.integers(0, 100, (4, 3000))
    y = ((a > 60) & (b <= 50)) ^ (random.random(3000) < 0.1)
    rules = learned(tmp_path, a=a, b=b, c=c, d=d, y=y.astype(int))
    assert len(rules) == 2
    assert set(re.findall(r"[A-D] [<>]=? \d+", rules[0])) == {"A > 60", "B <= 50"}


def test_as_accurate_as_a_tree_on_unseen_wines(tmp_path):
    x, y = load_wine(return_X_y=True)
    ours = theirs = 0
    for fold in range(4):
        unseen = np.arange(len(y)) % 4 == fold
        columns = {f"x{place}": column for place, column in enumerate(x.T)}
        knowledge = knowledge_of(tmp_path, data=csv_text(**columns, y=np.where(unseen, "", y.astype(str))))
        predicted = learn(knowledge, target="y").predict(knowledge)
        ours += sum(predicted[row + 1] == y[row] for row in np.flatnonzero(unseen))
        theirs += (
            DecisionTreeClassifier(random_state=0).fit(x[~unseen], y[~unseen]).predict(x[unseen]) == y[unseen]
        ).sum()
    assert ours >= theirs - 0.03 * len(y)


@pytest.mark.parametrize(
    "columns",
    [
        {"x": [1], "y": "a"},
        {"x": [1, 2], "y": "aa"},
        {"y": "aba"},
        {"x": "kkk", "y": "aba"},
        {"x": [5] * 3, "y": "aba"},
    ],
)
def test_with_nothing_to_tell_rows_apart_there_is_only_the_default(tmp_path, columns):
    assert learned(tmp_path, **columns) == ["predicted_y(R, a) :- row(R)."]


def test_a_measurement_is_refused_as_a_class(tmp_path):
    with pytest.raises(LimitError, match="1001 different values"):
        learned(tmp_path, {"task": "classify"}, x=range(1001), y=range(1001))
