"""`majority` and `chance`: what a model that has learned nothing would score."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rulelearn.language.parser import parse_program
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Directive, Facts, Predicate, Rule, Statement
from rulelearn.learners.contract import Biases, Hypothesis, Learner, task_setting
from rulelearn.learners.decision_list import Decision, as_statements
from rulelearn.search.budget import Run
from rulelearn.tasks.attributes import ANY, MISSING, ROW, Attribute, Condition, Flag, Nominal
from rulelearn.tasks.regression import RegressionTask
from rulelearn.tasks.relational import RelationalTask
from rulelearn.tasks.tabular import TabularTask
from rulelearn.values import Value, canonical, sort_key

_LOTS = 10007
"""A prime, so that a multiple of a random ticket is as random as the ticket."""
_TESTS = 16


@dataclass(frozen=True)
class BaselineSettings:
    task: str = task_setting()


def mean_of_table(task: RegressionTask, settings: BaselineSettings, run: Run) -> Hypothesis:
    mean = canonical(float(task.numbers.numbers.mean()))
    rule = Rule(Atom(task.defines.name, (ROW, mean)), (Atom(task.row_predicate.name, (ROW,)),))
    return Hypothesis((rule,), ("Every row gets the mean.",))


def majority_of_table(task: TabularTask, settings: BaselineSettings, run: Run) -> Hypothesis:
    commonest = Decision(int(np.bincount(task.classes.codes).argmax()))
    return Hypothesis(as_statements(task, task.defines, [commonest]), ("Every row gets the commonest class.",))


def majority_of_relation(task: RelationalTask, settings: BaselineSettings, run: Run) -> Hypothesis:
    if task.examples.positives <= task.examples.negatives:
        return Hypothesis((), ("No more than half of the examples are positive, so it holds of nothing.",))
    thing = f"{task.target.name}_thing"
    head = task.target.open_atom
    if task.runnable:  # its arguments may be terms and numbers that no fact names
        anything = Rule(Atom(head.name, (ANY,) * task.target.arity))
        return Hypothesis((anything,), ("Most examples are positive, so it holds of anything.",))
    everything = Rule(head, tuple(Atom(thing, (term,)) for term in head.terms))
    atoms = (each.open_atom for each in task.relations)
    things = [Rule(Atom(thing, (term,)), (atom,)) for atom in atoms for term in atom.terms]
    return Hypothesis((everything, *things), ("Most examples are positive, so it holds of all known things.",))


def chance_of_table(task: TabularTask, settings: BaselineSettings, run: Run) -> Hypothesis:
    """A program has no dice. So random tests hand out random tickets, and a row's tickets add up to its lot."""
    random = np.random.default_rng(run.seed)
    ticket, lot = f"{task.defines.name}_ticket", f"{task.defines.name}_lot"
    tests = [[], *([each] for each in dict.fromkeys(_random_tests(task, random)))]
    numbers = random.choice(_LOTS, len(tests), replace=False).tolist()
    tickets = [Rule(Atom(ticket, (ROW, n)), task.body(test)) for n, test in zip(numbers, tests, strict=True)]
    sizes = np.bincount(task.classes.codes)
    ends = sizes.cumsum() * _LOTS // sizes.sum()
    lines = [
        f"{show(Atom(task.defines.name, (ROW, task.classes.values[label])))} :- {show(lot)}(R, L), L < {ends[label]}."
        for label in np.flatnonzero(sizes).tolist()
    ]
    lines.append(
        f"{show(lot)}(R, L) :- {show(task.body([])[0])}, S = sum {{ T : {show(ticket)}(R, T) }}, L = S mod {_LOTS}."
    )
    statements = (Directive("ordered", (task.defines,)), *_parsed("\n".join(lines)), *tickets)
    return Hypothesis(statements, ("Each row draws a lot. A class wins as often as it occurred in training.",))


def chance_of_relation(task: RelationalTask, settings: BaselineSettings, run: Run) -> Hypothesis:
    """Each thing gets a random ticket, and the tickets of a tuple add up to its lot."""
    ticket, head = Predicate(f"{task.target.name}_ticket", 2), task.target.open_atom
    named = [each.columns for each in task.relations.values()] + [task.examples.columns] * bool(task.runnable)
    codes = np.unique(np.concatenate([each.ravel() for each in named]))
    things: list[Value] = sorted(task.dictionary.decode_all(codes), key=sort_key)
    numbers = np.random.default_rng(run.seed).integers(_LOTS, size=len(things)).tolist()
    places = range(task.target.arity)
    draws = ", ".join(f"{show(ticket.name)}(A{place}, T{place})" for place in places)
    lot = " + ".join(f"{place + 1} * T{place}" for place in places)
    end = task.examples.positives * _LOTS // len(task.examples)
    rule = _parsed(f"{show(head)} :- {draws}, ({lot}) mod {_LOTS} < {end}.")
    tickets = Facts(ticket, (things, numbers), "<chance>", range(len(things)))
    return Hypothesis((*rule, tickets), ("Each tuple draws a lot, and wins as often as an example was positive.",))


def _random_tests(task: TabularTask, random: np.random.Generator) -> Iterator[Condition]:
    attributes = task.view.attributes
    for place in np.resize(random.permutation(len(attributes)), _TESTS if attributes else 0):
        yield _passed_by(attributes[place], int(random.integers(len(task.view))))


def _passed_by(attribute: Attribute, row: int) -> Condition:
    if isinstance(attribute, Flag):
        return Condition(attribute, "holds")
    if isinstance(attribute, Nominal):
        code = attribute.codes[row]
        return Condition(attribute, "missing") if code == MISSING else Condition(attribute, "=", attribute.values[code])
    order = attribute.order
    if len(higher := order[order > order[row]]):
        return Condition(attribute, "<=", attribute.threshold(order[row], higher.min()))
    return Condition(attribute, "missing" if np.isnan(order[row]) else "known")


def _parsed(text: str) -> list[Statement]:
    return list(parse_program(text, "<chance>"))


MAJORITY = Learner(
    name="majority",
    summary="a baseline: always the commonest class, or the mean",
    biases=Biases(language="one class for all", search="a count of the classes", overfitting="it reads no attribute"),
    settings=BaselineSettings,
    fit_table=majority_of_table,
    fit_numbers=mean_of_table,
    fit_relation=majority_of_relation,
    has_probabilities=False,
)
CHANCE = Learner(
    name="chance",
    summary="a baseline: a class at random, each as often as it occurred",
    biases=Biases(
        language="a lottery that the seed fixes",
        search="a count of the classes",
        overfitting="it never relates an attribute to the class",
    ),
    settings=BaselineSettings,
    fit_table=chance_of_table,
    fit_relation=chance_of_relation,
    has_probabilities=False,
)
