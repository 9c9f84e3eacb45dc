"""What a learner sees when the target is a predicate: examples, background relations and a bias."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rulelearn.core.dictionary import Dictionary
from rulelearn.core.relation import Relation
from rulelearn.errors import LimitError, TaskError, did_you_mean
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate, Rule
from rulelearn.sources.row_numbers import numbers_the_rows
from rulelearn.tasks.bias import Bias, Mode, infer_bias
from rulelearn.tasks.declarations import Declarations, declared_background, narrowed
from rulelearn.tasks.entities import entities
from rulelearn.tasks.examples import Examples, Negatives, as_function, stated_examples, with_drawn_negatives
from rulelearn.tasks.procedures import Procedure, Runnable, Runner, infer_procedures, target_signature
from rulelearn.tasks.tabulation import Tabulated, tabulate
from rulelearn.tasks.targets import statements_of
from rulelearn.tasks.types import Place, Types

_MOST_ARGUMENTS = 32
_MOST_COUNTEREXAMPLES = 1000


@dataclass(frozen=True)
class RelationalTask:
    target: Predicate
    examples: Examples
    relations: Mapping[Predicate, Relation]
    """The background, in the order of its names."""
    bias: Bias
    knowledge: Knowledge
    """A view in which the target has no facts and no rules, for evaluating candidates."""
    runnable: Runnable | None = None
    """If some of the background needs an argument bound. Then `relations` has at most a part of that."""

    @property
    def dictionary(self) -> Dictionary:
        return self.knowledge.dictionary

    def with_counterexamples(self, rules: Sequence[Rule], seed: int) -> "RelationalTask | None":
        """The task with more negatives: what the rules derive that a closed world denies. None if there is nothing.

        Negatives drawn at random are mostly too easy to tell a right rule from one that is nearly right.
        """
        if self.examples.source is not Negatives.CLOSED_WORLD or not rules:
            return None
        try:
            derived = self.knowledge.view(rules=rules).relation(self.target)
        except LimitError:
            return None
        examples = self.examples.with_negatives(derived.columns, _MOST_COUNTEREXAMPLES, self.dictionary, seed)
        return replace(self, examples=examples) if len(examples) > len(self.examples) else None


def relational_task(
    knowledge: Knowledge,
    target: Predicate,
    *,
    use: Sequence[str] = (),
    ignore: Sequence[str] = (),
    seed: int = 0,
    declared: Declarations | None = None,
) -> RelationalTask:
    if not 0 < target.arity <= _MOST_ARGUMENTS:
        raise TaskError(f"{target} cannot be learned: a target has from 1 to {_MOST_ARGUMENTS} arguments")
    examples = stated_examples(knowledge, target)
    if declared and declared.is_functional and examples.source is not Negatives.CLOSED_WORLD:
        examples = as_function(examples, declared.inputs_of(target), knowledge.dictionary, seed)
    allowed = _background(knowledge, target, use, ignore)
    if declared and declared.callable_by(target):
        left_out = set(_background(knowledge, target, (), ())) - set(allowed)
        allowed = [each for each in declared_background(declared, knowledge, target) if each not in left_out]
    view = knowledge.view(hide=[target])  # an earlier model's helpers go with it
    allowed = [each for each in allowed if view.defines(each) or not knowledge.defines(each)]
    background = {each: knowledge.relation(each) for each in allowed if knowledge.is_listable(each)}
    background = {predicate: relation for predicate, relation in background.items() if len(relation)}
    procedures, tabulated = list[Procedure](), dict[Predicate, Tabulated]()
    if not all(map(knowledge.is_listable, allowed)):
        runner, values = Runner(view), np.unique(examples.columns).tolist()
        procedures = infer_procedures(runner, allowed, values, declared)
        tabulated = tabulate(runner, allowed, [examples.columns, *(each.columns for each in background.values())])
        background = dict(sorted((background | {each: its.rows for each, its in tabulated.items()}).items()))
    if not (background or procedures):
        raise TaskError(f"there is nothing to learn {target} from", hint="load facts that describe the examples")
    relations = {target: Relation(examples.columns), **background}
    types = Types(relations, knowledge.dictionary, declared.types if declared else (), entities(knowledge, relations))
    bias = infer_bias(target, relations, types)
    bias = narrowed(bias, declared, types) if declared else bias
    bias = replace(bias, body=tuple(_with_inputs(each, tabulated.get(each.predicate)) for each in bias.body))
    if examples.source is not Negatives.GIVEN:
        world = [types.values(Place(target, position)) for position in range(target.arity)]
        examples = with_drawn_negatives(examples, world, knowledge.dictionary, seed)
    if not examples.negatives and target.arity == 1:
        # Nothing links the positives to other things, as with bird/1 beside cat/1: the world is all that has a kind.
        things = np.unique(np.hstack([each.columns for each in relations.values() if each.arity == 1]))
        examples = with_drawn_negatives(examples, [things], knowledge.dictionary, seed)
    if not examples.negatives and not (procedures and target.arity > 1):  # a function's outputs say enough
        message = f"{target} has no negative examples, and holds of everything that could be one"
        raise TaskError(message, hint=f"add some as neg({target.name}(...)).")
    if not procedures:
        return RelationalTask(target, examples, background, bias, view)
    listed = view.view(hide=tabulated, facts={each: its.rows for each, its in tabulated.items()})
    signature = target_signature(target, examples.columns, knowledge.dictionary, declared)
    return RelationalTask(target, examples, background, bias, listed, Runnable(view, procedures, signature))


def _with_inputs(mode: Mode, tabulated: Tabulated | None) -> Mode:
    inputs = tabulated.inputs if tabulated else ()
    slots = (replace(slot, takes_new_variable=False) if at in inputs else slot for at, slot in enumerate(mode.slots))
    return Mode(mode.predicate, tuple(slots))


def _background(knowledge: Knowledge, target: Predicate, use: Sequence[str], ignore: Sequence[str]) -> list[Predicate]:
    """The predicates that a rule may call: none that would give the answer away."""
    names = _names(knowledge)
    answers = knowledge.dependencies.dependents(statements_of(knowledge, target))
    used = _chosen(names, use) if use else set(names) - _row_numbers(knowledge)
    if use and (leaks := sorted((used & answers) - {target})):
        raise TaskError(f"{leaks[0]} depends on {target}, so {target} cannot be learned from it")
    return sorted(used - _chosen(names, ignore) - answers)


def _row_numbers(knowledge: Knowledge) -> set[Predicate]:
    catalog, links = knowledge.catalog, {(link.table, link.column) for link in knowledge.links}
    columns = ((table, column) for table in catalog.tables for column in table.columns)
    return {catalog.name_of(*each) for each in columns if each not in links and numbers_the_rows(*each)}


def _names(knowledge: Knowledge) -> dict[Predicate, set[str]]:
    """Each predicate once, with all that a user may call it."""
    catalog = knowledge.catalog
    of_tables = set(catalog.predicates())
    names: dict[Predicate, set[str]] = {
        each: set() for each in knowledge.predicates() if each.arity and not each.label and each not in of_tables
    }
    for table in catalog.tables:
        if not table.has_header:
            names[Predicate(table.name, len(table.columns))] = set()
            continue
        if len(table.columns) == 2 and table.key is None:
            names[Predicate(table.name, 2)] = set()  # A list of pairs is a relation as it stands.
        if len(table.columns) > 1:
            names[catalog.name_of(table)] = {table.name}
        else:
            names[Predicate(table.name, 1)] = set()
        for column in table.columns:
            if column != table.key:
                aliases = {column.header, column.name, f"{table.name}.{column.name}", f"{table.name}_{column.name}"}
                names[catalog.name_of(table, column)] = aliases | {table.name}
    return {predicate: aliases | {predicate.name, str(predicate)} for predicate, aliases in names.items()}


def _chosen(names: Mapping[Predicate, set[str]], wanted: Sequence[str]) -> set[Predicate]:
    known = set().union(*names.values())
    for name in wanted:
        if name not in known:
            raise TaskError(f"there is no column or predicate {name}", hint=did_you_mean(name, known))
    return {predicate for predicate, aliases in names.items() if aliases.intersection(wanted)}
