"""Where the clauses that a goal needs are a Bayesian network, variable elimination answers it without grounding."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from rulelearn.errors import LimitError, ProgramError
from rulelearn.language.syntax import Atom, Choice, Literal, Negation, Predicate, Rule, Variable, atoms
from rulelearn.probability.elimination import log_probability, marginal, posterior
from rulelearn.probability.network import Network, nodes_of
from rulelearn.probability.nodes import Node
from rulelearn.probability.tabulation import program_nodes
from rulelearn.values import Value

if TYPE_CHECKING:
    from rulelearn.knowledge.base import Knowledge

_ROUNDING = 1e-9


def network_answers(
    knowledge: "Knowledge", goal: Sequence[Literal], observed: Sequence[Literal]
) -> dict[tuple[Value, ...], float] | None:
    """None, unless the goal is one variable or some states, and the evidence is states."""
    asked = _open_variable(goal)
    tested = () if asked else goal
    predicates = knowledge.dependencies.needed(each.predicate for each in atoms(*goal, *observed))
    if not all(map(_is_state, (*tested, *observed))) or any(each.arity > 1 for each in predicates):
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
    tests = list(_tests([*observed, *tested], states))
    nodes.update((test.name, test) for test in tests)
    seen = dict.fromkeys((test.name for test in tests[: len(observed)]), 0)
    if asked:
        return dict(zip(((each,) for each in states[asked]), posterior(nodes, asked.name, seen).tolist(), strict=True))
    if len(tested) == 1:
        return {(): float(posterior(nodes, tests[-1].name, seen)[0])}
    _, log_evidence = marginal(nodes, (), seen)
    return {(): math.exp(log_probability(nodes, dict.fromkeys((test.name for test in tests), 0)) - log_evidence)}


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
    return abs(sum(numbers) - 1) < _ROUNDING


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
