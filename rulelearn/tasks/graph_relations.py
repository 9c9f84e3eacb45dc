"""Which predicates make the graph that links are learned from, and which of them are the targets."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rulelearn.errors import TaskError
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate
from rulelearn.tasks.graph import GraphTask, graph_of
from rulelearn.tasks.selection import called
from rulelearn.tasks.targets import resolve_target

_AS_A_GRAPH = "load triples, or facts such as born_in(ada, london)."


def graph_task(knowledge: Knowledge, target: str | None, use: Sequence[str], ignore: Sequence[str]) -> GraphTask:
    """With no target every relation is one. A target is part of the graph, whatever `use` and `ignore` say."""
    own = knowledge.view(hide=knowledge.models) if knowledge.models else knowledge
    learned = {*knowledge.models, *knowledge.predicates()}.difference(set(own.predicates()) - set(knowledge.models))
    of_models = {*learned, *knowledge.dependencies.dependents(learned)}

    def objection(predicate: Predicate) -> str:
        if predicate.arity != 2:
            return "it does not have two arguments"
        if predicate in of_models:
            return "it comes from a model"
        if (claim := own.catalog.find(predicate)) and claim.role == "cell":
            return "it is a column of a table"
        if predicate in own.uncertain:
            return "it depends on a probabilistic choice"
        if not own.is_listable(predicate):
            return "it needs an argument bound"
        return "" if own.defines(predicate) and len(own.relation(predicate)) else "it has no facts"

    def relation_among(named: Sequence[Predicate]) -> Predicate:
        found = min(named, key=lambda each: each.arity != 2)
        if reason := objection(found):
            raise TaskError(f"{found} is no relation of a graph: {reason}")
        return found

    wanted = [] if target is None else [relation_among([_predicate_called(knowledge, target)])]
    ignored = {each for name in ignore for each in called(knowledge, None, name)}
    offered = [relation_among(called(knowledge, None, name)) for name in use] or own.predicates()
    relations = sorted({*wanted, *(x for x in offered if not (x.label or x in ignored or objection(x)))})
    if not relations:
        hint = "--ignore leaves none" if ignore else _AS_A_GRAPH
        raise TaskError("there is no predicate of two arguments, with facts, to learn links of", hint=hint)
    return GraphTask(graph_of(own, relations), tuple(map(relations.index, wanted or relations)), own)


def without_leaks(task: GraphTask) -> Iterator[GraphTask]:
    """A task for each graph that is needed. What is derived from a target would give away each fact that is hidden."""
    knowledge, relations = task.knowledge, task.graph.relations
    groups: defaultdict[tuple[Predicate, ...], list[Predicate]] = defaultdict(list)
    for target in (relations[each] for each in task.targets):
        barred = set(knowledge.dependencies.dependents([target])) - {target}
        groups[tuple(each for each in relations if each not in barred)].append(target)
    for usable, targets in groups.items():
        graph = task.graph if usable == relations else graph_of(knowledge, usable)
        yield GraphTask(graph, tuple(map(usable.index, targets)), knowledge)


def _predicate_called(knowledge: Knowledge, target: str) -> Predicate:
    if not isinstance(goal := resolve_target(knowledge, target), Predicate):
        raise TaskError(f"links are learned for relations, and {goal} is a column", hint=_AS_A_GRAPH)
    return goal
