"""The bayes_net learner: a program of choices from a table, or with a target a classifier."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from rulelearn.errors import TaskError
from rulelearn.language.syntax import Choice
from rulelearn.learners.bayes_net import arcs, variables
from rulelearn.learners.bayes_net.classifier import TARGET, NetworkClassifier
from rulelearn.learners.bayes_net.facts import classifier_facts, read_classifier
from rulelearn.learners.bayes_net.induction import Induced, induce
from rulelearn.learners.bayes_net.sample import tally
from rulelearn.learners.bayes_net.settings import NetworkSettings
from rulelearn.learners.bayes_net.variables import Variable, as_network
from rulelearn.learners.contract import Biases, Hypothesis, Learner
from rulelearn.models.parameters import Parameters
from rulelearn.probability.conversion import network_program
from rulelearn.probability.network import Network, nodes_of
from rulelearn.search.budget import Run
from rulelearn.tasks.attributes import MISSING, Attribute
from rulelearn.tasks.tabular import RowsTask, TabularTask


def _fit_rows(task: RowsTask, settings: NetworkSettings, run: Run) -> Hypothesis:
    columns = variables.observed(task.view, task.headers, None, settings.bins)
    if not columns:
        raise TaskError("the table has no column with values to make a variable of")
    known, induced = _induce(columns, None, settings, run)
    program = network_program(nodes_of(as_network(known, induced.structure, induced.tables)))
    first = next(each for each in program if isinstance(each, Choice))
    return Hypothesis(tuple(program), induced.notes, defines=first.outcomes[0].atom.predicate)


def _fit_table(task: TabularTask, settings: NetworkSettings, run: Run) -> Hypothesis:
    classes = task.classes
    target = Variable(classes.name, task.headers.get(classes.name, classes.name), classes.narrowed().values)
    columns = variables.observed(task.view, task.headers, classes, settings.bins)
    known, induced = _induce({classes: target, **columns}, TARGET, settings, run)
    facts = classifier_facts(task.defines, NetworkClassifier(known, induced.structure, induced.tables))
    return Hypothesis(tuple(facts), induced.notes, reads=task.view.only(list(columns)))


def _induce(
    columns: Mapping[Attribute, Variable], target: int | None, settings: NetworkSettings, run: Run
) -> tuple[list[Variable], Induced]:
    if settings.score == "auto":  # BIC looks for the true graph; to predict, more arcs are worth their cost
        settings = replace(settings, score="bic" if target is None else "aic")
    hidden = variables.hidden(settings.hidden, list(columns.values()))
    known = [*columns.values(), *hidden]
    codes = np.array([variable.codes(attribute) for attribute, variable in columns.items()], np.int32)
    codes = np.pad(codes, ((0, len(hidden)), (0, 0)), constant_values=MISSING)
    sample = tally(tuple(len(variable.states) for variable in known), codes)
    return known, induce(sample, arcs.constraints(known, settings, target), settings, run)


def _network(parameters: Parameters) -> Network:
    classifier = read_classifier(parameters)
    return as_network(classifier.variables, classifier.structure, classifier.tables)


BAYES_NET = Learner(
    name="bayes_net",
    summary="a Bayesian network over a table's columns; with a target, a classifier",
    biases=Biases(
        language="a directed acyclic graph with a table on each variable; numbers are cut into intervals",
        search="over orderings of the variables, with restarts; EM for missing cells and hidden variables",
        overfitting="an arc must pay for its parameters in the score, and a prior smooths the tables",
    ),
    settings=NetworkSettings,
    fit_table=_fit_table,
    fit_rows=_fit_rows,
    predictor=read_classifier,
    network=_network,
)
