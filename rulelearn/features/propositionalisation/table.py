"""From a relational task to a table of its examples, with the helper rules that define the columns."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from rulelearn.core.dictionary import NO_CODE
from rulelearn.core.relation import Relation
from rulelearn.errors import TaskError, warn
from rulelearn.features.aggregates.naming import feature_name
from rulelearn.features.aggregates.selection import best_aggregates, sample_of
from rulelearn.features.helper_rules import helper_rules
from rulelearn.features.propositionalisation.chains import joins, links
from rulelearn.features.propositionalisation.domain import domain_rules
from rulelearn.features.propositionalisation.proposals import ProgramLearner, proposed
from rulelearn.knowledge import Knowledge
from rulelearn.language.names import FreshNames
from rulelearn.language.syntax import Atom, Predicate, Rule, Variable, variables
from rulelearn.search.budget import Run
from rulelearn.search.residuals import Residuals
from rulelearn.sources.catalog import Catalog
from rulelearn.tasks.coverage import matches, with_examples
from rulelearn.tasks.declarations import Declarations
from rulelearn.tasks.relational import RelationalTask, relational_task
from rulelearn.tasks.rows import Rows
from rulelearn.tasks.unary import UnaryTask, unary_task

_Columns = dict[Predicate, Relation]
"""For each attribute, the number of each example that it holds of, with any value."""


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
    if task.runnable and target.arity > 1 and not any(each.arity > 1 for each in task.relations):
        message = f"the background of {target} needs arguments bound, so it cannot be made a table"
        raise TaskError(message, hint="the rules learner can run it")
    if target.arity > 1 or links(task.bias):
        return _propositionalised(task, learn, run)
    return unary_task(knowledge, target, use=list(map(str, task.relations)) if declared else use, ignore=ignore)


def _propositionalised(task: RelationalTask, learn: ProgramLearner, run: Run) -> UnaryTask:
    """The rows are the examples' numbers. A model of a target with several arguments must then be widened."""
    names, head = FreshNames(each.name for each in task.knowledge.predicates()), _arguments(task.target)
    domain = Atom(names.fresh(f"{task.target.name}_row"), head)
    helpers, linking = domain_rules(task, domain, names), links(task.bias)
    own = _columns(task, (), (mode.predicate for mode in task.bias.body if len(head) == 1 and mode not in linking))
    for_clauses, for_aggregates = _within(run, 0.5), _within(run, 0.75)
    features = list(proposed(task, domain.name, names, learn, for_clauses))
    is_cut_short = for_clauses.is_overdue
    features += _aggregates(task, head, domain, own, names, for_aggregates)
    if is_cut_short or for_aggregates.is_overdue:
        warn("the timeout ended the search for helpers, so another run may differ")
    helpers += [rule for rules in features for rule in rules]
    columns = own | dict(_distinct(_columns(task, helpers, (rules[0].head.predicate for rules in features)), task))
    if not columns:
        raise TaskError(f"there is nothing to learn {task.target} from", hint="no fact tells its examples apart")
    target, rows = Predicate(task.target.name, 1), Predicate(domain.name, 1)
    numbers, is_positive = np.arange(len(task.examples), dtype=np.int32)[None], task.examples.is_positive
    listed = {rows: numbers, target._replace(label="pos"): numbers[:, is_positive]}
    listed[target._replace(label="neg")] = numbers[:, ~is_positive]
    facts = columns | {predicate: Relation(each) for predicate, each in listed.items()}
    stated = task.knowledge.view(hide=task.knowledge.predicates(), catalog=Catalog(()), facts=facts)
    unary = unary_task(stated, target, use=list(map(str, columns)), ignore=(), rows=rows)
    return replace(unary, helpers=tuple(helpers))


def _aggregates(
    task: RelationalTask, head: tuple[Variable, ...], domain: Atom, own: _Columns, names: FreshNames, run: Run
) -> list[list[Rule]]:
    """The clauses are not taken as known: they were fitted to these very examples, and may leave no residual."""
    examples = task.examples
    sample = sample_of(examples.is_positive.astype(np.intp), max(map(len, task.relations.values())), run)
    sampled = replace(examples, columns=examples.columns[:, sample], positives=int(examples.is_positive[sample].sum()))
    rows = Rows(sample.astype(np.int32), task.dictionary)
    known = (each for predicate, facts in own.items() for each in rows.attributes(predicate.name, facts))
    in_time = takewhile(lambda _: not run.is_overdue, joins(replace(task, examples=sampled), head, domain))
    residuals = Residuals(sampled.is_positive.astype(np.float64), is_quantity=False)
    found = best_aggregates(in_time, residuals, known, run, at_least_one=True)
    return [helper_rules(each, f"{task.target.name}_{feature_name(each)}", names) for each in found]


def _within(run: Run, share: float) -> Run:
    """A part of the time that is left, so that the learner itself gets some."""
    now = time.monotonic()
    return replace(run, deadline=now + share * (run.deadline - now))


def _arguments(target: Predicate) -> tuple[Variable, ...]:
    return tuple(Variable(f"Arg{place + 1}" if target.arity > 3 else "XYZ"[place]) for place in range(target.arity))


def _columns(task: RelationalTask, helpers: Sequence[Rule], predicates: Iterable[Predicate]) -> _Columns:
    numbered, arity = with_examples(task.knowledge.view(rules=helpers), task.examples), task.target.arity
    columns = {}
    for atom in (each.open_atom for each in predicates):
        facts = matches(numbered, task.target.open_atom, [atom], *list(variables(atom))[arity:])
        if len(facts):
            columns[Predicate(atom.name, facts.arity)] = facts
    return columns


def _distinct(columns: _Columns, task: RelationalTask) -> Iterator[tuple[Predicate, Relation]]:
    """Those that tell some examples apart, and not just as an earlier one does."""
    seen = set()
    for predicate, facts in columns.items():
        codes = np.full(len(task.examples), NO_CODE if facts.arity > 1 else 0, np.int32)
        codes[facts.columns[0]] = facts.columns[1] if facts.arity > 1 else 1
        if (codes != codes[0]).any() and (key := codes.tobytes()) not in seen:
            seen.add(key)
            yield predicate, facts
