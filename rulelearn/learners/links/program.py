"""A model of links as rules, and back.

predicted_born_in(X, Y) :- lives_in(X, Y) with confidence=0.6, weight=2.1.     % proposes, and weighs
adjusts_born_in(X, _) :- born_in(X, _) with weight=-3.                         % only weighs
missing_link(born_in, X, Y) :- predicted_born_in(X, Y), not born_in(X, Y).
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from rulelearn.errors import Origin, TaskError
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import (
    Atom,
    Comparison,
    Compound,
    Directive,
    Facts,
    Negation,
    Predicate,
    Rule,
    Statement,
    Term,
    Variable,
    variables,
)
from rulelearn.learners.links.grounding import LONGEST_PATH
from rulelearn.learners.links.shapes import ANY, Constant, Mined, Path, Sameness, Shape, Trait
from rulelearn.tasks.graph import Graph, GraphTask
from rulelearn.values import Value, significant

MISSING_LINK = Predicate("missing_link", 3)
PROPOSING, ADJUSTING = "predicted_", "adjusts_"

_X, _Y, _BLANK = Variable("X"), Variable("Y"), Variable("_")
_SUREST = 0.999999


class Weighted(NamedTuple):
    rule: Rule
    weight: float
    proposes: bool


def check_names(task: GraphTask) -> None:
    """A model's own predicates must be free. A rule that it would borrow must not read as one of its own."""
    knowledge, relations = task.knowledge, task.graph.relations
    own = [Predicate(prefix + relations[each].name, 2) for each in task.targets for prefix in (PROPOSING, ADJUSTING)]
    alike = filter(is_own, sorted(knowledge.dependencies.needed(relations)))
    for each in (MISSING_LINK, *own, *filter(knowledge.rules, alike)):
        if knowledge.defines(each) and (knowledge.rules(each) or len(knowledge.facts(each))):
            origin = next((rule.origin for rule in knowledge.rules(each)), None)
            raise TaskError(f"{each} is defined here, and a model of links needs that name", origin, "rename it")


def as_rules(graph: Graph, relation: int, found: Sequence[Mined]) -> Iterator[Rule | Directive]:
    """Those that propose come first, by how much they add."""
    name, entities = graph.relations[relation].name, graph.values
    own = Atom(name, (_X, _Y))
    yield Rule(Atom(MISSING_LINK.name, (name, _X, _Y)), (Atom(PROPOSING + name, own.terms), Negation(own)))
    if all(each.confidence is None for each in found):
        yield Directive("dynamic", (Predicate(PROPOSING + name, 2),))
    for shape, weight, confidence, _ in sorted(found, key=lambda each: (each.confidence is None, -each.merit)):
        terms, body = _written(shape, graph.relations, entities)
        numbers = [] if confidence is None else [("confidence", significant(confidence, 2))]
        head = Atom((PROPOSING if numbers else ADJUSTING) + name, terms)
        yield Rule(head, body, numbers=(*numbers, ("weight", weight)))


def _written(
    shape: Shape, relations: Sequence[Predicate], entities: Sequence[Value]
) -> tuple[tuple[Term, Term], tuple[Atom | Comparison, ...]]:
    def step(label: int, start: Term, end: Term) -> Atom:
        return Atom(relations[label // 2].name, (end, start) if label % 2 else (start, end))

    match shape:
        case Path(labels):
            stops = [_X, *map(Variable, "ABCD"[: len(labels) - 1]), _Y]
            return (_X, _Y), tuple(step(label, *ends) for label, ends in zip(labels, pairwise(stops), strict=True))
        case Constant(side, entity, label, end):
            body = (step(label, _X if side else _Y, _BLANK if end == ANY else entities[end]),)
            return (_X, entities[entity]) if side else (entities[entity], _Y), body
        case Trait(side, label):
            return (_BLANK, _Y) if side else (_X, _BLANK), (step(label, _Y if side else _X, _BLANK),)
        case Sameness(is_same):
            return (_X, _Y), (Comparison(_X, "=" if is_same else "!=", _Y),)


def weighted_rules(statements: Sequence[Statement]) -> dict[Predicate, list[Weighted]]:
    """For each relation that the model predicts."""
    found: dict[Predicate, list[Weighted]] = {}
    for rule in _clauses(statements):
        name = rule.head.name
        if rule.head.predicate == MISSING_LINK and isinstance(relation := rule.head.terms[0], str):
            found.setdefault(Predicate(relation, 2), [])
        for prefix in (PROPOSING, ADJUSTING):
            if name.startswith(prefix) and len(rule.head.terms) == 2:
                own = found.setdefault(Predicate(name.removeprefix(prefix), 2), [])
                own.append(Weighted(rule, _weight(rule), prefix == PROPOSING))
    return found


def _clauses(statements: Sequence[Statement]) -> Iterator[Rule]:
    for each in statements:
        if isinstance(each, Rule):
            yield each
        elif isinstance(each, Facts) and is_own(each.predicate):
            for line, *row in zip(each.lines, *each.columns, strict=True):
                yield Rule(Atom(each.predicate.name, tuple(row)), origin=Origin(each.source, line))


def is_own(predicate: Predicate) -> bool:
    """Whether it is one that a model of links defines."""
    name, arity, label = predicate
    return predicate == MISSING_LINK or (arity == 2 and not label and name.startswith((PROPOSING, ADJUSTING)))


def loaded_rules(knowledge: Knowledge) -> list[Rule]:
    """Those of the model of links among the sources, with any that were since added, and none that were retracted."""
    own = [x for x in knowledge.predicates() if is_own(x) and (x == MISSING_LINK or x not in knowledge.models)]
    stated = [Rule(Atom(each.name, row)) for each in own for row in dict.fromkeys(knowledge.stated_facts(each))]
    return [*(rule for each in own for rule in knowledge.rules(each)), *stated]


def _weight(rule: Rule) -> float:
    """With none stated, that which adds confidences as a noisy-or does. With no numbers a rule is all but certain."""
    numbers = dict(rule.numbers)
    if unknown := [each for each in numbers if each not in ("confidence", "weight")]:
        raise TaskError(
            f"a rule for links has no number {unknown[0]}", rule.origin, "as in with confidence=0.6, weight=2"
        )
    if not 0 < (confidence := numbers.get("confidence", 1)) <= 1 and "weight" not in numbers:
        raise TaskError("a confidence is above 0, and at most 1", rule.origin)
    confidence = min(max(confidence, 1 - _SUREST), _SUREST)
    return numbers.get("weight", -math.log(1 - confidence))


def shape_of(rule: Rule, labels: Mapping[Predicate, int], entities: Mapping[Value, int]) -> Shape | None:
    """None for a rule of another shape, as a person may write. `labels` are those from subject to object."""
    uses = Counter(variables(rule.head, *rule.body))
    head = [_BLANK if isinstance(each, Variable) and uses[each] == 1 else each for each in rule.head.terms]
    if any(
        isinstance(term, Compound) for each in (rule.head, *rule.body) if isinstance(each, Atom) for term in each.terms
    ):
        return None
    match rule.body:
        case [Comparison(Variable() as left, "=" | "!=" as sign, Variable() as right)] if [left, right] in (
            head,
            head[::-1],
        ):
            return Sameness(sign == "=") if left != right else None
    steps = [each for each in rule.body if isinstance(each, Atom) and each.predicate in labels]
    if len(steps) < len(rule.body) or not 0 < len(steps) <= LONGEST_PATH or any(times > 2 for times in uses.values()):
        return None
    named = [side for side, term in enumerate(head) if isinstance(term, Variable) and term != _BLANK]
    if not named or (walked := _walked(head[named[0]], steps, labels)) is None:
        return None
    (path, end), other = walked, head[1 - named[0]]
    if len(named) == 2:
        return Path(path) if end == other else None
    is_open = isinstance(end, Variable)
    if len(path) > 1 or (other == _BLANK and not is_open):
        return None
    if isinstance(other, Variable):
        return Trait(named[0], path[0])
    return Constant(1 - named[0], entities[other], path[0], ANY if isinstance(end, Variable) else entities[end])


def _walked(start: Term, steps: Sequence[Atom], labels: Mapping[Predicate, int]) -> tuple[tuple[int, ...], Term] | None:
    """The labels of the steps as a chain from this variable, and where it ends. None if they are no chain."""
    left, path = list(steps), []
    while left:
        step = next((each for each in left if start in each.terms), None)
        if step is None or step.terms[0] == step.terms[1] or not isinstance(start, Variable) or start == _BLANK:
            return None
        left.remove(step)
        is_back = step.terms[1] == start
        path.append(labels[step.predicate] + is_back)
        start = step.terms[not is_back]
    return tuple(path), start
