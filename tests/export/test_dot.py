"""The graph against the model's own predictions."""

import itertools
import operator
import random
import re

import pytest

from rulelearn.export.dot import to_dot
from rulelearn.learning.driver import learn
from rulelearn.models.model import SavedModel
from tests.cli.running import output_of, rulelearn
from tests.learners.trees.random_tables import random_columns
from tests.tasks.tables import csv_text, knowledge_of

HEADER = """\
:- model(version=1, defines=predicted_kind/2, target=kind, columns=[numeric(x), numeric(y), nominal(c)]).
:- ordered(predicted_kind/2).
"""
COMPARE = {"<=": operator.le, ">": operator.gt, "<": operator.lt, ">=": operator.ge}


def dot_of(text):
    return "".join(to_dot(SavedModel(text)))


def labels(dot):
    return dict(re.findall(r'^  (n\d+) \[.*?label="(.*)"\];$', dot, re.MULTILINE))


def follow(dot, row):
    texts = labels(dot)
    edges = {(start, answer): end for start, end, answer in re.findall(r"(n\d+) -> (n\d+) \[label=(\w+)", dot)}
    node = "n0"
    while (node, "yes") in edges:
        name, test, value = texts[node].split()
        passed = row[name] == value if test == "=" else row[name] != "" and COMPARE[test](row[name], int(value))
        node = edges[node, "yes" if passed else "no"]
    return texts[node]


def random_rule(generator, number):
    body = [f"c(R, {generator.choice('pq')})"] * (generator.random() < 0.5)
    for name in generator.sample("xy", generator.randint(0 if body else 1, 2)):
        body.append(f"{name}(R, {name.upper()})")
        for _ in range(generator.randint(1, 2)):
            body.append(f"{name.upper()} {generator.choice(list(COMPARE))} {generator.randint(0, 3)}")
    return f"predicted_kind(R, k{number}) :- {', '.join(body)}.\n"


@pytest.mark.parametrize("seed", range(15))
def test_the_graph_of_any_list_decides_as_the_list_does(tmp_path, seed):
    generator = random.Random(seed)
    text = HEADER + "".join(random_rule(generator, number) for number in range(12))
    rows = list(itertools.product([0, 1, 2, 3, ""], [0, 1, 2, 3, ""], "pqr"))
    table = csv_text(**dict(zip("xyc", zip(*rows, strict=True), strict=True)))
    predicted, dot = SavedModel(text).predict(knowledge_of(tmp_path, things=table)), dot_of(text)
    for number, row in enumerate(rows, 1):
        assert follow(dot, dict(zip("xyc", row, strict=True))) == predicted.get(number, "(no prediction)")


def test_a_bound_on_a_date_is_a_threshold_that_words_fail():
    dot = dot_of(
        HEADER
        + """predicted_kind(R, a) :- c(R, D), D > "2024-05-28 12:00", D <= "2024-07-01".
        predicted_kind(R, b) :- c(R, D), D > "2024-05-28T06:00:00", not c(R, never)."""
    )
    asked = [each.replace('\\"', "") for each in labels(dot).values() if each.startswith("c")]
    assert asked == ["c > 2024-05-28T06:00:00", "c > 2024-05-28 12:00", "c <= 2024-07-01"]


def test_a_bound_that_lets_a_word_pass_is_a_question_of_its_own():
    rule = 'predicted_kind(R, {}) :- c(R, D), D > "2024-05-28"{}.\n'
    dot = dot_of(HEADER + rule.format("a", ", not c(R, never)") + rule.format("b", ""))
    assert {r"c > \"2024-05-28\"", r"c(R, D), D > \"2024-05-28\""} <= set(labels(dot).values())


def test_the_rules_of_a_tree_give_a_tree(tmp_path):
    knowledge = knowledge_of(tmp_path, things=csv_text(**random_columns(0, 200)))
    model = learn(knowledge, target="kind", learner="tree", settings={"prune": "none"})
    dot, leaves = dot_of(model.text), model.text.count("predicted_kind(R")
    assert dot.count("style=filled") == leaves > 5
    assert dot.count("->") == len(labels(dot)) - 1 == 2 * (leaves - 1)


def test_literals_that_share_a_variable_are_one_question():
    dot = dot_of(HEADER + "predicted_kind(R, a) :- x(R, X), c(R, p), y(R, Y), X < Y.\n")
    assert list(labels(dot).values())[:2] == ["x(R, X), y(R, Y), X < Y", "c = p"]


def test_text_stays_text():
    dot = dot_of(HEADER + r'predicted_kind(R, "\"]; evil [x=\"\\N &lt;\n") :- row(R).')
    assert labels(dot) == {"n0": r"\"\\\"]; evil [x=\\\"\\\\N &amp;lt;\\n\""}


def test_other_clauses_are_listed():
    dot = dot_of(":- model(version=1, defines=above/2).\nabove(X, Y) :- on(X, Y).\n")
    assert r'clauses [shape=note, label="above(X, Y) :- on(X, Y).\l"];' in dot


def test_the_command_writes_the_graph_and_spares_its_input(tmp_path):
    model = tmp_path / "model.dl"
    model.write_text(text := HEADER + "predicted_kind(R, a) :- c(R, p).\n")
    assert output_of("export", model, "--to", "dot") == dot_of(text)
    assert "will not overwrite" in rulelearn("export", model, "--to", "dot", "-o", model).err
    assert rulelearn("export", model, "--to", "png").code == 2
