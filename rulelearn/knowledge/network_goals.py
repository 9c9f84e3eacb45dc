"""Where the clauses that a goal needs are a Bayesian network, variable elimination answers it without grounding."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rulelearn.errors import LimitError, ProgramError
from rulelearn.knowledge.base import Knowledge
from rulelearn.language.syntax import Atom, Choice, Literal, Negation, Predicate, Rule, Variable, atoms
from rulelearn.probability.elimination import log_probability, marginal, most_probable, posterior
from rulelearn.probability.ground import GroundChoice, chances
from rulelearn.probability.network import Network, nodes_of
from rulelearn.probability.nodes import Node, Observed, ancestral
from rulelearn.probability.tabulation import program_nodes
from rulelearn.values import Value

_ROUNDING = 1e-9


class _Question(NamedTuple):
    """A network with a further node for each literal of a goal and of the evidence, observed to hold."""

    nodes: dict[str, Node]
    states: dict[Predicate, list[Value]]
    goal: Observed
    evidence: Observed


def network_answers(
    knowledge: Knowledge, goal: Sequence[Literal], observed: Sequence[Literal]
) -> dict[tuple[Value, ...], float] | None:
    """None, unless the goal is one variable or some states, and the evidence is states."""
    asked = _open_variable(goal)
    if (question := _question(knowledge, () if asked else goal, observed, asked)) is None:
        return None
    nodes, states, tests, evidence = question
    if asked:
        shares = posterior(nodes, asked.name, evidence).tolist()
        return {(state,): share for state, share in zip(states[asked], shares, strict=True)}
    if len(tests) == 1:
        return {(): float(posterior(nodes, next(iter(tests)), evidence)[0])}
    _, log_evidence = marginal(nodes, (), evidence)
    return {(): math.exp(log_probability(nodes, {**evidence, **tests}) - log_evidence)}


def network_proof(
    knowledge: Knowledge, goal: Sequence[Literal], observed: Sequence[Literal]
) -> list[tuple[GroundChoice, int]] | None:
    """The draws of the most probable proof. Where each clause is one row of a table, they fix every ancestor."""
    if (question := _question(knowledge, goal, observed)) is None:
        return None
    nodes, states, tests, evidence = question
    above = {node.name: node for node in ancestral(nodes, list(tests))}
    rows = {each: knowledge.choices(each) for each in states if each.name in above}
    if not all(each.arity and _is_a_table(own, above[each.name]) for each, own in rows.items()):
        return None
    bearing = {name: 0 for name in evidence if nodes[name].parents[0] in above}
    best = most_probable(above | {name: nodes[name] for name in bearing}, {**tests, **bearing})
    if log_probability(nodes, {**best, **evidence}) == -math.inf:
        return None
    true = {Atom(each.name, (states[each][best[each.name]],)) for each in rows}
    return [_drawn(row, true) for own in rows.values() for row in own if true.issuperset(row.body)]


def _is_a_table(rows: Sequence[Choice], node: Node) -> bool:
    return len(rows) == math.prod(node.cpt.shape[:-1]) and all(
        len(row.body) == len(node.parents) and Negation not in map(type, row.body) for row in rows
    )


def _drawn(row: Choice, true: set[Atom]) -> tuple[GroundChoice, int]:
    given = [each.probability for each in row.outcomes if isinstance(each.probability, int | float)]
    return GroundChoice(row, {}, chances(given, row.origin)), [each.atom in true for each in row.outcomes].index(True)


def _question(
    knowledge: Knowledge, goal: Sequence[Literal], observed: Sequence[Literal], asked: Predicate | None = None
) -> _Question | None:
    named = [each.predicate for each in atoms(*goal, *observed)]
    predicates = knowledge.dependencies.needed([*named, asked] if asked else named)
    if not all(map(_is_state, (*goal, *observed))) or any(each.arity > 1 or each.label for each in predicates):
        return None
    if any(knowledge.is_ordered(each) or len(knowledge.facts(each)) for each in predicates):
        return None
    clauses: list[Rule | Choice] = [rule for each in predicates for rule in knowledge.rules(each)]
    clauses += (choice for each in predicates for choice in knowledge.choices(each))
    states = _states(clauses)
    if set(states) != set(predicates) or not all(map(_is_exhaustive, clauses)):
        return None
    try:
        nodes = dict(nodes_of(Network(program_nodes(clauses))))
    except (ProgramError, LimitError):
        return None
    if any(len(nodes[each.name].states) != len(states[each]) for each in predicates if each.arity):
        return None  # 2 and "2" would be one state
    tests = {test.name: test for test in _tests([*goal, *observed], states)}
    names = list(tests)
    return _Question(nodes | tests, states, dict.fromkeys(names[: len(goal)], 0), dict.fromkeys(names[len(goal) :], 0))


def _open_variable(goal: Sequence[Literal]) -> Predicate | None:
    match goal:
        case [Atom(terms=[Variable(is_anonymous=False)]) as atom]:
            return atom.predicate
    return None


def _is_state(literal: Literal) -> bool:
    return isinstance(literal, Atom | Negation) and not any(
        isinstance(term, Variable) for atom in atoms(literal) for term in atom.terms
    )


def _is_exhaustive(clause: Rule | Choice) -> bool:
    """A network would scale a row that just misses 1, where a program leaves the rest to no outcome."""
    if isinstance(clause, Rule) or not clause.outcomes[0].atom.terms:
        return True
    numbers = [each.probability for each in clause.outcomes if isinstance(each.probability, int | float)]
    return len(numbers) == len(clause.outcomes) and abs(sum(numbers) - 1) < _ROUNDING


def _states(clauses: Sequence[Rule | Choice]) -> dict[Predicate, list[Value]]:
    """In the order of a node's states."""
    found: dict[Predicate, dict[Value, None]] = {}
    for rule in (rule for each in clauses for rule in (each.rules if isinstance(each, Choice) else [each])):
        values = (term for term in rule.head.terms if not isinstance(term, Variable))
        found.setdefault(rule.head.predicate, {}).update(dict.fromkeys(values))
    return {predicate: list(values) for predicate, values in found.items()}


def _tests(literals: Sequence[Literal], states: dict[Predicate, list[Value]]) -> Iterator[Node]:
    """For each literal, a node whose first state says that it holds."""
    for place, (literal, atom) in enumerate(zip(literals, atoms(*literals), strict=True)):
        matches = np.array([(each,) == atom.terms for each in states[atom.predicate]] or [True, False])
        holds = matches != isinstance(literal, Negation)
        yield Node(f"\0{place}", ("holds", "fails"), (atom.name,), np.stack([holds, ~holds], axis=1).astype(float))
