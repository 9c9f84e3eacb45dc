"""Fitness on bitsets, against the engine running the same strings as clauses."""

from collections import Counter
from random import Random

import pytest

from rulelearn.language.syntax import Atom, Rule
from rulelearn.learners.genetic import fitness
from rulelearn.learners.genetic.fitness import FitnessEvaluator
from rulelearn.learners.genetic.genome import Genome
from rulelearn.learners.genetic.mutation import Mutator
from rulelearn.tasks.attributes import MISSING, ROW
from tests.learners.trees.random_tables import BACKGROUND, random_columns, task_of


def rows_passing(task, genome, rule):
    if any(genome.fields[index].conditions(bits) is None for index, bits in genome.constraints(rule)):
        return set()
    clause = Rule(Atom(task.defines.name, (ROW, "yes")), task.body(genome.conditions(rule)))
    return {row for row, code in enumerate(task.derived([clause], task.defines).codes) if code != MISSING}


def rows_right(task, genome, string):
    left, right, classes = set(range(len(task.view))), 0, task.classes.codes
    for rule in string:
        taken = left & rows_passing(task, genome, rule)
        right += sum(classes[row] == genome.label(rule) for row in taken)
        left -= taken
    return right + max(Counter(classes[row] for row in left).values(), default=0)


@pytest.mark.parametrize("seed", range(3))
def test_fitness_is_the_squared_accuracy_of_the_clauses(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(fitness, "_BATCH_WORDS", 16)
    _, task = task_of(tmp_path, random_columns(seed, 70), BACKGROUND)
    genome = Genome(task.view, task.classes)
    mutator, evaluator = Mutator(genome, Random(seed), only_bits=False), FitnessEvaluator(genome, penalty=0)
    strings = [mutator.random_string() for _ in range(10)]
    for _ in range(12):
        strings = [mutator.mutated(string) for string in strings]
    right = [rows_right(task, genome, string) for string in strings]
    assert evaluator.fitness(strings) == pytest.approx([(each / 70) ** 2 for each in right])
    assert [len(evaluator.mistakes(string)) for string in strings] == [70 - each for each in right]


@pytest.mark.parametrize(
    ("bits", "allowed"),
    [
        (0b1111, "abc-"),
        (0b0111, "abc"),
        (0b0101, "ac"),
        (0b0010, "b"),
        (0b1010, "b-"),
        (0b1000, "-"),
        (0b0000, ""),
    ],
)
def test_a_field_allows_the_values_whose_bits_are_set(bits, allowed, tmp_path):
    _, task = task_of(tmp_path, {"letter": ["a", "b", "c", ""] * 2, "kind": list("xyxyxyxy")})
    genome = Genome(task.view, task.classes)
    rule = genome.with_field(genome.unconditional(0), 0, bits)
    assert rows_passing(task, genome, rule) == {row for row, each in enumerate("abc-" * 2) if each in allowed}


def test_each_condition_costs_the_penalty(tmp_path):
    _, task = task_of(tmp_path, {"letter": list("abcd" * 2), "kind": list("xxyy" * 2)})
    genome = Genome(task.view, task.classes)
    neither_c_nor_d = genome.with_field(genome.unconditional(0), 0, 0b0011)
    assert FitnessEvaluator(genome, penalty=1).fitness([(neither_c_nor_d,)]) == [(6 / 8) ** 2]
