"""The tables of a program that is a Bayesian network.

A predicate of one argument is a variable whose states are its arguments, and just one of its clauses must apply in each
case. A predicate of none is `true` or `false`, and its clauses are independent causes: a noisy-or.
"""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np

from rulelearn.errors import Origin, ProgramError, did_you_mean, warn
from rulelearn.language.printer import show
from rulelearn.language.syntax import (
    Atom,
    Choice,
    Directive,
    Evidence,
    Expression,
    Facts,
    Negation,
    Operation,
    Outcome,
    Predicate,
    Rule,
    Statement,
    Variable,
    atoms,
)
from rulelearn.probability.factors import Table
from rulelearn.probability.nodes import Node, Nodes, check_distinct, check_table_sizes, describe_row

NAMING = Predicate("network_variable", 2)

_TRUTH = ("true", "false")
_ROUNDING = 1e-5
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_SHAPE = "a network has clauses such as 0.1::lung(yes); 0.9::lung(no) :- smoke(yes). or 0.9::alarm :- fire, not flood."


def program_nodes(statements: Iterable[Statement]) -> list[Node]:
    labels: dict[object, str] = {}
    clauses: dict[Predicate, list[Choice]] = {}
    for choice in _choices(statements):
        head = choice.outcomes[0].atom
        if head.predicate == NAMING:
            labels[head.terms[0]] = str(head.terms[1])
        else:
            _check_shape(choice)
            clauses.setdefault(head.predicate, []).append(choice)
    if not clauses:
        _refuse("it has no clauses", None)
    names = {predicate: labels.get(predicate.name, predicate.name) for predicate in clauses}
    check_distinct(names.values(), "the variables", None)
    nodes = {names[predicate]: _declared(own, names) for predicate, own in clauses.items()}
    check_table_sizes(nodes)
    return [_tabulated(nodes[names[predicate]], own, nodes, names) for predicate, own in clauses.items()]


def _refuse(reason: str, origin: Origin | None, hint: str = _SHAPE) -> NoReturn:
    raise ProgramError(f"this program is not a Bayesian network: {reason}", origin, hint)


def _choices(statements: Iterable[Statement]) -> Iterator[Choice]:
    for each in statements:
        match each:
            case Choice():
                yield each
            case Rule():
                yield Choice((Outcome(1, each.head),), each.body, each.origin)
            case Facts(predicate=(name, _, label)):
                for line, *terms in zip(each.lines, *each.columns, strict=True):
                    yield Choice((Outcome(1, Atom(name, tuple(terms), label)),), (), Origin(each.source, line))
            case Evidence():
                warn("a network holds no evidence, so this is left out", each.origin)
            case Directive(name="model") if "reads" in each.options:
                _refuse("it is a classifier", each.origin, "if it has a network, that is load_model(path).network")
            case Directive(name="load" | "include" | "consult" | "ensure_loaded" | "ordered"):
                _refuse(f"it uses {each.name}", each.origin)


def _check_shape(choice: Choice) -> None:
    heads = [outcome.atom for outcome in choice.outcomes]
    for literal in (*heads, *choice.body):
        atom = literal.atom if isinstance(literal, Negation) else literal
        if not isinstance(atom, Atom) or atom.label or len(atom.terms) > 1 or Variable in map(type, atom.terms):
            _refuse(f"{show(literal)} is no state of a variable", choice.origin)
    if len(heads) > 1 and not all(head.terms and head.name == heads[0].name for head in heads):
        _refuse("these outcomes are not states of one variable", choice.origin)


def _declared(clauses: Sequence[Choice], names: Mapping[Predicate, str]) -> Node:
    """A node without its table."""
    parents: dict[str, None] = {}
    for choice in clauses:
        for atom in atoms(*choice.body):
            if atom.predicate not in names:
                hint = did_you_mean(str(atom.predicate), map(str, names))
                raise ProgramError(f"nothing defines {show(atom.predicate)}", atom.origin or choice.origin, hint)
            parents[names[atom.predicate]] = None
    values = dict.fromkeys(term for choice in clauses for outcome in choice.outcomes for term in outcome.atom.terms)
    name = names[clauses[0].outcomes[0].atom.predicate]
    return Node(name, tuple(map(str, values)) or _TRUTH, tuple(parents), np.empty(0), clauses[0].origin)


def _tabulated(node: Node, clauses: Sequence[Choice], nodes: Nodes, names: Mapping[Predicate, str]) -> Node:
    parents = [nodes[name] for name in node.parents]
    cases = [_cases(choice, parents, names) for choice in clauses]
    tabulate = _one_clause_a_case if clauses[0].outcomes[0].atom.terms else _noisy_or
    return replace(node, cpt=tabulate(node, parents, zip(clauses, cases, strict=True)))


def _cases(choice: Choice, parents: Sequence[Node], names: Mapping[Predicate, str]) -> Any:
    """An index for the rows in which the body holds."""
    by_name = {parent.name: parent for parent in parents}
    required: dict[str, set[int]] = {name: set() for name in by_name}
    excluded: dict[str, set[int]] = {name: set() for name in by_name}
    for literal in choice.body:
        (atom,) = atoms(literal)
        name = names[atom.predicate]
        place = by_name[name].place(_state(atom), atom.origin or choice.origin)
        (excluded if isinstance(literal, Negation) else required)[name].add(place)
    allowed = [
        set() if len(required[name]) > 1 else (required[name] or set(range(len(parent.states)))) - excluded[name]
        for name, parent in by_name.items()
    ]
    return np.ix_(*map(sorted, allowed))


def _noisy_or(_: Node, parents: Sequence[Node], clauses: Iterable[tuple[Choice, Any]]) -> Table:
    true, false = (np.full([len(parent.states) for parent in parents], start) for start in (0.0, 1.0))
    for choice, cases in clauses:
        chance = _probability(choice.outcomes[0], choice.origin)
        true[cases] += false[cases] * chance
        false[cases] *= 1 - chance
    return np.stack([true, false], axis=-1)


def _one_clause_a_case(node: Node, parents: Sequence[Node], clauses: Iterable[tuple[Choice, Any]]) -> Table:
    shape, name = [len(parent.states) for parent in parents], show(node.name)
    cpt, is_given = np.empty((*shape, len(node.states))), np.zeros(shape, bool)
    hint = "just one clause of a variable applies to each combination of its parents' states"
    for choice, cases in clauses:
        if is_given[cases].any():
            _refuse(f"this clause of {name} overlaps an earlier one", choice.origin, hint)
        cpt[cases], is_given[cases] = _row(node, choice), True
    if not is_given.all():
        given = describe_row(parents, map(int, np.unravel_index(is_given.argmin(), shape)))
        _refuse(f"{name} has no clause{given}", node.origin, hint)
    return cpt


def _row(node: Node, choice: Choice) -> list[float]:
    row = dict.fromkeys(node.states, 0.0)
    for outcome in choice.outcomes:
        row[_state(outcome.atom)] += _probability(outcome, choice.origin)
    if abs((total := sum(row.values())) - 1) > _ROUNDING:
        _refuse(f"these probabilities sum to {total:g}, not 1", choice.origin, "a variable is always in some state")
    return list(row.values())


def _state(atom: Atom) -> str:
    return str(atom.terms[0]) if atom.terms else "true"


def _probability(outcome: Outcome, origin: Origin | None) -> float:
    if not 0 <= (chance := _number(outcome.probability)) <= 1:
        _refuse(f"{show(outcome.probability)} is no probability", origin, "write a number from 0 to 1, or a fraction")
    return chance


def _number(expression: Expression) -> float:
    """NaN, unless it is plain arithmetic with a result."""
    match expression:
        case int() | float():
            return float(expression)
        case Operation(sign, (left, right)) if sign in _OPERATORS:
            with np.errstate(all="ignore"):
                return float(_OPERATORS[sign](np.float64(_number(left)), _number(right)))
    return np.nan
