import re
from itertools import product

import pytest

import rulelearn as rl
from rulelearn.errors import LimitError
from tests.learners.trees.random_tables import BACKGROUND, random_columns
from tests.tasks.tables import csv_text


def table(folder, columns):
    (folder / "things.csv").write_text(csv_text(**columns))
    return rl.load(folder / "things.csv")


def learn(kb, **settings):
    return rl.learn(kb, target="kind", learner="genetic", **settings)


def wrong(model, kb):
    predicted = model.predict(kb)
    return sum(predicted[row] != kind for row, kind in kb.query("kind(R, K)"))


@pytest.fixture
def multiplexer(tmp_path):
    """The first bit says which of the next two is the class."""
    rows = list(product("ft", repeat=4)) * 2
    columns = dict(zip(("pick", "left", "right", "noise"), zip(*rows, strict=True), strict=True))
    return table(tmp_path, {**columns, "kind": [row[1 + (row[0] == "t")] for row in rows]})


@pytest.mark.parametrize("selection", ["tournament", "proportionate"])
@pytest.mark.parametrize("crossover", ["one_point", "two_point", "uniform"])
def test_the_textbook_algorithm_learns_a_multiplexer(selection, crossover, multiplexer):
    model = learn(multiplexer, selection=selection, crossover=crossover, mutation="bit", m=0.2, penalty=0)
    assert wrong(model, multiplexer) == 0
    assert "reached the threshold" in " ".join(str(model).replace("%", "").split())


def test_crossover_alone_improves_on_the_first_generation_and_selection_alone_cannot(tmp_path):
    kb = table(tmp_path, random_columns(0, 200))
    first = wrong(learn(kb, p=100, penalty=0, generations=0), kb)
    assert wrong(learn(kb, p=100, penalty=0, generations=30, m=0, r=0), kb) == first
    assert wrong(learn(kb, p=100, penalty=0, generations=30, m=0), kb) < first


def test_the_penalty_leaves_out_noise(multiplexer):
    model = learn(multiplexer, generations=90)
    assert wrong(model, multiplexer) == 0
    assert "noise(" not in str(model)


@pytest.mark.parametrize("seed", range(3))
def test_the_model_predicts_what_its_fitness_counted(seed, tmp_path):
    kb = table(tmp_path, random_columns(seed, 80))
    kb.add(BACKGROUND)
    model = learn(kb, seed=seed, p=20, generations=30, penalty=0)
    errors = wrong(model, kb)
    assert f"fitness is {(1 - errors / 80) ** 2:.4f}" in str(model)
    assert sum(map(int, re.findall(r"rows?, (\d+) wrong", str(model)))) == errors


@pytest.mark.parametrize(
    "cells", [[2**53 + each for each in range(8)], [f"v{each}" for each in range(66)], [-1e300, 0, 1e300], [7, ""]]
)
def test_so_it_does_on_awkward_columns(cells, tmp_path):
    kb = table(
        tmp_path, {"other": ["o"] * len(cells) * 4, "cell": cells * 4, "kind": list("ab" * 40)[: len(cells)] * 4}
    )
    model = learn(kb, p=20, generations=30, penalty=0)
    assert f"gets {wrong(model, kb)} wrong" in str(model)


@pytest.mark.parametrize(("r", "m"), [(0, 0), (1, 1)])
def test_the_smallest_population_runs_at_either_end_of_the_rates(r, m, multiplexer):
    assert len(learn(multiplexer, p=2, r=r, m=m, generations=20).predict(multiplexer)) == 32


def test_the_seed_decides_the_model(tmp_path):
    kb = table(tmp_path, random_columns(1, 80))
    rules = [str(learn(kb, seed=seed, p=10, generations=5)).partition(":- ordered")[2] for seed in (1, 1, 2)]
    assert rules[0] == rules[1] != rules[2]


def test_too_many_classes_are_refused(tmp_path):
    with pytest.raises(LimitError, match="at most 100 classes"):
        learn(table(tmp_path, {"size": [each % 3 for each in range(101)], "kind": range(101)}), task="classify")
