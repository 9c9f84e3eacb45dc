"""From a table to the fittest rule list, as a model."""

from rulelearn.core.bitset import count
from rulelearn.errors import LimitError
from rulelearn.language.syntax import Atom, Directive, Rule
from rulelearn.learners.contract import Biases, Hypothesis, Learner
from rulelearn.learners.genetic.evolution import Evolution
from rulelearn.learners.genetic.fitness import Entry, Judge
from rulelearn.learners.genetic.genome import Genome
from rulelearn.learners.genetic.settings import GeneticSettings
from rulelearn.plurals import counted
from rulelearn.search.budget import Run
from rulelearn.tasks.attributes import ROW
from rulelearn.tasks.tabular import TabularTask

_MOST_CLASSES = 100


def fit_table(task: TabularTask, settings: GeneticSettings, run: Run) -> Hypothesis:
    if (number := len(task.classes.values)) > _MOST_CLASSES:
        message = f"{task.classes.name} has {number} values, and genetic takes at most {_MOST_CLASSES} classes"
        raise LimitError(message, hint="group the values into a few classes")
    genome = Genome(task.view, task.classes)
    judge = Judge(genome, settings.penalty)
    best, generations, reason = Evolution(genome, judge, settings, run).evolve()
    entries = judge.entries(best.string)
    wrong = sum(int(count(entry.wrong)) for entry in entries)
    notes = (
        f"Learned from {counted(len(task.view), 'row')}, of which it gets {wrong} wrong.",
        f"Its fitness is {best.fitness:.4f}. Evolution stopped after {counted(generations, 'generation')}: {reason}.",
    )
    rules = (_as_rule(task, genome, entry) for entry in entries)
    return Hypothesis((Directive("ordered", (task.defines,)), *rules), notes)


def _as_rule(task: TabularTask, genome: Genome, entry: Entry) -> Rule:
    head = Atom(task.defines.name, (ROW, task.classes.values[genome.label(entry.rule)]))
    comment = f"{counted(int(count(entry.rows)), 'row')}, {count(entry.wrong)} wrong"
    return Rule(head, task.body(genome.conditions(entry.rule)), comment=comment)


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
