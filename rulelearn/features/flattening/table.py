"""From a relational task to a table of its examples, with the helper rules that define the columns."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.dictionary import Codes
from rulelearn.core.relation import Relation
from rulelearn.errors import TaskError, warn
from rulelearn.features.flattening.candidates import listing
from rulelearn.features.flattening.features import Writer
from rulelearn.features.flattening.proposals import ProgramLearner, proposed
from rulelearn.features.flattening.surroundings import links, surrounding
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Atom, Predicate, Rule, Variable
from rulelearn.search.budget import Run
from rulelearn.sources.catalog import Catalog
from rulelearn.tasks.coverage import matches, with_examples
from rulelearn.tasks.declarations import Declarations
from rulelearn.tasks.quantities import comparable
from rulelearn.tasks.relational import RelationalTask, relational_task
from rulelearn.tasks.targets import statements_of
from rulelearn.tasks.unary import UnaryTask, unary_task

_MOST_SURROUNDING = 24
_VALUE = Variable("Value")


class Feature(NamedTuple):
    rules: Sequence[Rule]
    facts: Relation
    """The number of each example that it holds of, with any value."""
    numbers: NDArray[np.float64]
    """For each example: 0 or 1, or a number that orders as its value does, or NaN."""

    @property
    def name(self) -> str:
        return self.rules[0].head.name


def table_of_examples(
    knowledge: Knowledge,
    target: Predicate,
    use: Sequence[str],
    ignore: Sequence[str],
    declared: Declarations | None,
    learn: ProgramLearner,
    run: Run,
) -> UnaryTask:
    """Facts that describe each individual by itself are a table already, and get no helpers."""
    try:
        task = relational_task(knowledge, target, use=use, ignore=ignore, seed=run.seed, declared=declared)
    except TaskError:
        if declared or target.arity != 1:
            raise
        return unary_task(knowledge, target, use=use, ignore=ignore)
    if target.arity > 1 or links(task.bias):
        return _flattened(task, learn, run)
    return unary_task(knowledge, target, use=list(map(str, task.relations)) if declared else use, ignore=ignore)


def _flattened(task: RelationalTask, learn: ProgramLearner, run: Run) -> UnaryTask:
    """A row for each example. With several arguments the rows are numbered, and a model of them must be widened."""
    writer, head = Writer(task.knowledge, task.target), _arguments(task.target)
    rows = listing(task, writer, head)
    knowledge = with_examples(task.knowledge.view(rules=rows), task.examples)
    searching, gathering = _within(run, 0.5), _within(run, 0.75)
    found = [_feature(knowledge, task, rules) for rules in proposed(task, writer, learn, searching)]
    is_cut_short = searching.is_overdue
    in_time = takewhile(lambda _: not gathering.is_overdue, surrounding(task, writer, head))
    near = [_feature(knowledge, task, [rule]) for rule in in_time]
    if is_cut_short or gathering.is_overdue:
        warn("the timeout ended the search for helpers, so another run may differ")
    near.sort(key=lambda each: -_relevance(each.numbers, task.examples.is_positive))
    features = list(_distinct([*found, *list(_distinct(near))[:_MOST_SURROUNDING]]))
    helpers = (*rows, *(rule for each in features for rule in each.rules))
    stated, names = _of_individuals(task, helpers) if len(head) == 1 else _of_numbers(task, features)
    if not (names := [*names, *(each.name for each in features)]):
        raise TaskError(f"there is nothing to learn {task.target} from", hint="no fact tells its examples apart")
    unary = unary_task(stated, Predicate(task.target.name, 1), use=names, ignore=(), rows=Predicate(writer.rows, 1))
    return replace(unary, helpers=helpers)


def _within(run: Run, share: float) -> Run:
    """A part of the time that is left, so that the learner itself gets some."""
    now = time.monotonic()
    return replace(run, deadline=now + share * (run.deadline - now))


def _arguments(target: Predicate) -> list[Variable]:
    return [Variable(f"Arg{place + 1}" if target.arity > 3 else "XYZ"[place]) for place in range(target.arity)]


def _feature(numbered: Knowledge, task: RelationalTask, rules: Sequence[Rule]) -> Feature:
    goal, value = task.target.open_atom, [_VALUE] * (rules[0].head.predicate.arity - task.target.arity)
    facts = matches(numbered.view(rules=rules), goal, [Atom(rules[0].head.name, (*goal.terms, *value))], *value)
    numbers = np.full(len(task.examples), np.nan if value else 0.0)
    numbers[facts.columns[0]] = _positions(facts.columns[1], task) if value else 1
    return Feature(rules, facts, numbers)


def _positions(codes: Codes, task: RelationalTask) -> NDArray[np.float64]:
    are_dates = bool(np.isnan(task.dictionary.numbers(codes)).all())
    return comparable(codes, task.dictionary, are_dates)


def _relevance(numbers: NDArray[np.float64], is_positive: NDArray[np.bool_]) -> float:
    """How closely the feature's ranks go with the class. A missing value ranks last."""
    ranks = np.searchsorted(np.sort(numbers), numbers)
    return round(abs(float(np.corrcoef(ranks, is_positive)[0, 1])), 9) if np.ptp(ranks) else 0.0


def _distinct(features: Iterable[Feature]) -> Iterator[Feature]:
    """Those that tell some examples apart, and not just as an earlier one does."""
    seen = set()
    for each in features:
        if len(np.unique(each.numbers)) > 1 and (key := each.numbers.tobytes()) not in seen:
            seen.add(key)
            yield each


def _of_individuals(task: RelationalTask, helpers: Sequence[Rule]) -> tuple[Knowledge, list[str]]:
    """The knowledge with the helpers, and those of its own predicates that are attributes of the examples."""
    examples, linking = task.examples.columns, links(task.bias)
    knowledge = task.knowledge.view(hide=statements_of(task.knowledge, task.target), rules=helpers)
    own = [
        str(mode.predicate)
        for mode in task.bias.body
        if mode not in linking and np.isin(task.relations[mode.predicate].columns[0], examples).any()
    ]
    return knowledge.view(facts=_labels(task, examples)), own


def _of_numbers(task: RelationalTask, features: Sequence[Feature]) -> tuple[Knowledge, list[str]]:
    """Nothing but the features and the labels, as facts about the examples' numbers."""
    facts = {Predicate(each.name, each.facts.arity): each.facts for each in features}
    facts |= _labels(task, np.arange(len(task.examples), dtype=np.int32)[None])
    return task.knowledge.view(hide=task.knowledge.predicates(), catalog=Catalog(()), facts=facts), []


def _labels(task: RelationalTask, rows: NDArray[np.int32]) -> dict[Predicate, Relation]:
    chosen = {"pos": task.examples.is_positive, "neg": ~task.examples.is_positive}
    return {Predicate(task.target.name, 1, label): Relation(rows[:, each]) for label, each in chosen.items()}
