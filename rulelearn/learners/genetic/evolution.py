"""The genetic algorithm: select, cross over, mutate and evaluate, until some rule list is fit enough."""

from random import Random
from typing import NamedTuple

from rulelearn.learners.genetic.crossover import CROSSOVERS
from rulelearn.learners.genetic.fitness import FitnessEvaluator
from rulelearn.learners.genetic.genome import MOST_RULES, BitString, Genome
from rulelearn.learners.genetic.mutation import Mutator
from rulelearn.learners.genetic.selection import SELECTIONS
from rulelearn.learners.genetic.settings import GeneticSettings
from rulelearn.progress import status, trace
from rulelearn.search.budget import Run


class Elite(NamedTuple):
    """The fittest string so far, and the generation in which it arose."""

    string: BitString
    fitness: float
    born: int


class Outcome(NamedTuple):
    best: Elite
    generations: int
    reason: str


class Evolution:
    def __init__(self, genome: Genome, evaluator: FitnessEvaluator, settings: GeneticSettings, run: Run) -> None:
        self._width, self._evaluator, self._settings, self._run = genome.width, evaluator, settings, run
        self._chance = Random(run.seed)
        self._select, self._cross = SELECTIONS[settings.selection], CROSSOVERS[settings.crossover]
        self._mutator = Mutator(genome, self._chance, only_bits=settings.mutation == "bit")

    def evolve(self) -> Outcome:
        population = [self._mutator.random_string() for _ in range(self._settings.p)]
        best, generation = Elite((), -1.0, 0), 0
        while True:
            fitness = self._evaluator.fitness(population)
            if (highest := max(fitness)) > best.fitness:
                best = Elite(population[fitness.index(highest)], highest, generation)
                self._take_note(best)
            if reason := self._reason_to_stop(best, generation):
                return Outcome(best, generation, reason)
            population = self.next_generation(population, fitness)
            generation += 1

    def next_generation(self, population: list[BitString], fitness: list[float]) -> list[BitString]:
        """The fittest lives on unchanged, in one of the places that crossover does not fill."""
        p, r, m = self._settings.p, self._settings.r, self._settings.m
        born = min(round(r * p), p - 1)
        survivors = [population[each] for each in self._select(fitness, p - 1 - born, self._chance)]
        parents = [population[each] for each in self._select(fitness, born + born % 2, self._chance)]
        pairs = zip(parents[::2], parents[1::2], strict=True)
        children = [child for one, other in pairs for child in self._cross(one, other, self._width, self._chance)]
        members = survivors + children[:born]
        for each in self._chance.sample(range(p - 1), min(round(m * p), p - 1)):
            members[each] = self._mutator.mutated(members[each])
        return [population[fitness.index(max(fitness))], *(member[:MOST_RULES] for member in members)]

    def _take_note(self, best: Elite) -> None:
        mistakes = self._evaluator.mistakes(best.string)
        if len(mistakes):
            self._mutator.wanting = mistakes
        status.info("generation %d: fitness %.4f", best.born, best.fitness)
        trace.info(
            "generation %d: fitness %.4f, length %d, %d wrong", best.born, best.fitness, len(best.string), len(mistakes)
        )

    def _reason_to_stop(self, best: Elite, generation: int) -> str:
        if best.fitness >= self._settings.threshold:
            return "the fitness reached the threshold"
        if generation >= self._settings.generations:
            return "that is the limit, which --set generations raises"
        if generation - best.born > self._settings.generations / 3:
            return f"the last {generation - best.born} brought no gain"
        return "time ran out" if self._run.is_overdue else ""
