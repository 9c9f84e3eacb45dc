"""From a table to the fittest rule list, as a model."""

from rulelearn.learners.contract import Biases, Hypothesis, Learner
from rulelearn.learners.decision_list import Decision, as_hypothesis, check_classes, tallied
from rulelearn.learners.genetic.evolution import Evolution
from rulelearn.learners.genetic.fitness import FitnessEvaluator
from rulelearn.learners.genetic.genome import Genome
from rulelearn.learners.genetic.settings import GeneticSettings
from rulelearn.plurals import counted
from rulelearn.search.budget import Run
from rulelearn.tasks.tabular import TabularTask

_MOST_CLASSES = 100


def fit_table(task: TabularTask, settings: GeneticSettings, run: Run) -> Hypothesis:
    check_classes(task.classes, "genetic", _MOST_CLASSES)
    genome = Genome(task.view, task.classes)
    evaluator = FitnessEvaluator(genome, settings.penalty)
    best, generations, reason = Evolution(genome, evaluator, settings, run).evolve()
    note = f"Its fitness is {best.fitness:.4f}. Evolution stopped after {counted(generations, 'generation')}: {reason}."
    decisions = [
        Decision(genome.label(rule), tuple(genome.conditions(rule))) for rule, _, _ in evaluator.entries(best.string)
    ]
    return as_hypothesis(task, tallied(decisions, task.classes), note)


GENETIC = Learner(
    name="genetic",
    summary="a genetic algorithm: an ordered rule list, bred as a bit string",
    biases=Biases(
        language="lists of conjunctions of tests on values and ranges",
        search="random, over whole lists: selection by fitness, crossover and mutation",
        overfitting="each condition lowers the fitness",
    ),
    settings=GeneticSettings,
    fit_table=fit_table,
)
