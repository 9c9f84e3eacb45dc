"""Literals that can never match."""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import combinations

from rulelearn.checking.domains import NUMBERS, Bindings, Domain, Domains, domain_of
from rulelearn.errors import RulelearnWarning, did_you_mean
from rulelearn.language.functions import reads_date
from rulelearn.language.printer import show
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Compound,
    Control,
    Expression,
    Literal,
    Negation,
    Operation,
    Variable,
)
from rulelearn.plurals import listed
from rulelearn.values import Value, sort_key

_ORDERS = ("<", "<=", ">", ">=")
_OUTCOMES = {"<": "<", "<=": "<=", "=": "=", "!=": "<>", ">=": "=>", ">": ">"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
_VALUES_COMPARED = 5000
_VALUES_LISTED = 5


def mismatches(body: Sequence[Literal], domains: Domains) -> Iterator[RulelearnWarning]:
    """Constants, joins and comparisons that the values of the predicates rule out."""
    positive = [literal for literal in body if isinstance(literal, Atom)]
    bindings = domains.bindings(positive)
    computed = domains.bindings(body) | bindings
    yield from _disjoint_joins([each for each in positive if not isinstance(each, Control)], domains)
    for literal in body:
        match literal:
            case Control() | Negation(Control()):
                pass  # its own rules are looked at
            case Atom() | Negation():
                yield from _absent_constants(literal.atom if isinstance(literal, Negation) else literal, domains)
            case Comparison():
                yield from _failing_comparison(literal, computed)
            case Aggregate():
                yield from mismatches(literal.body, domains)


def contradictions(body: Sequence[Literal]) -> Iterator[RulelearnWarning]:
    """Pairs of literals that cannot both hold, whatever the facts."""
    comparisons = [literal for literal in body if isinstance(literal, Comparison)]
    for first, second in combinations(comparisons, 2):
        if any(_exclude(one, other) for one in _both_ways(first) for other in _both_ways(second)):
            yield RulelearnWarning(f"{show(first)} and {show(second)} cannot both hold", second.origin)
    for literal in body:
        if isinstance(literal, Negation) and literal.atom in body:
            yield RulelearnWarning(f"{show(literal.atom)} and {show(literal)} cannot both hold", literal.atom.origin)
        elif isinstance(literal, Aggregate):
            yield from contradictions(literal.body)


def _absent_constants(atom: Atom, domains: Domains) -> Iterator[RulelearnWarning]:
    for place, (term, domain) in enumerate(zip(atom.terms, domains.of(atom.predicate), strict=True), 1):
        if not isinstance(term, Variable) and domain and term not in domain:
            message = f"{show(atom)} can never match: argument {place} of {atom.predicate} is never {show(term)}"
            yield RulelearnWarning(message, atom.origin, _instead_of(term, domain))


def _disjoint_joins(atoms: Sequence[Atom], domains: Domains) -> Iterator[RulelearnWarning]:
    earlier: dict[Variable, list[tuple[Atom, Domain]]] = {}
    for atom in atoms:
        for term, domain in zip(atom.terms, domains.of(atom.predicate), strict=True):
            if type(term) is Variable and not term.is_anonymous and domain:
                uses = earlier.setdefault(term, [])
                for other, theirs in uses:
                    if not domain & theirs:
                        message = f"no value of {term.name} fits both {show(other)} and {show(atom)}"
                        hint = f"the first has {_described(theirs)}, and the second {_described(domain)}"
                        yield RulelearnWarning(message, term.origin, hint)
                        return
                uses.append((atom, domain))


def _failing_comparison(comparison: Comparison, bindings: Bindings) -> Iterator[RulelearnWarning]:
    sides = comparison.left, comparison.right
    for operand in _numeric_operands(*sides):
        if (domain := domain_of(operand, bindings)) and not domain.has_numbers:
            message = f"{show(comparison)} does arithmetic on text"
            yield RulelearnWarning(message, comparison.origin, _what_is(operand, domain))
            return
    left, right = (domain_of(side, bindings) for side in sides)
    if not (left and right):
        return
    if not (left.has_numbers and right.has_numbers) and not (left.has_text and right.has_text):
        hint = "\n".join(_what_is(side, domain) for side, domain in zip(sides, (left, right), strict=True))
        yield RulelearnWarning(f"{show(comparison)} compares a number with text", comparison.origin, hint)
        return
    for each in _both_ways(comparison):
        if isinstance(each.left, Variable) and not isinstance(each.right, Variable | Operation):
            yield from _failing_test(comparison, each.operator, domain_of(each.left, bindings), each.right)
    if comparison.operator == "=" and all(isinstance(side, Variable) for side in sides) and not left & right:
        hint = f"the left side is {_described(left)}, and the right {_described(right)}"
        yield RulelearnWarning(f"{show(comparison)} can never hold", comparison.origin, hint)


def _failing_test(test: Comparison, operator: str, domain: Domain, constant: Value) -> Iterator[RulelearnWarning]:
    """A threshold that no value reaches is no slip: rules are often written for the exception."""
    if operator in _ORDERS:
        others = [each for each in domain.values if isinstance(each, str) != isinstance(constant, str)]
        if others and len(others) * 2 > len(domain.values):
            message = f"{show(test)} compares a number with text for most values"
            yield RulelearnWarning(message, test.origin, f"they are {_described(Domain(frozenset(others)))}")
    elif constant not in domain and (operator == "=" or isinstance(constant, str)):
        verdict = "can never hold" if operator == "=" else "always holds"
        yield RulelearnWarning(f"{show(test)} {verdict}", test.origin, _instead_of(constant, domain))


def _numeric_operands(*expressions: Expression) -> Iterator[Expression]:
    for each in expressions:
        if isinstance(each, Operation):
            yield from () if each.operator in ("min", "max") or reads_date(each) else each.operands
            yield from _numeric_operands(*each.operands)


def _both_ways(comparison: Comparison) -> tuple[Comparison, Comparison]:
    return comparison, Comparison(comparison.right, _MIRRORED[comparison.operator], comparison.left)


def _exclude(one: Comparison, other: Comparison) -> bool:
    """Whether two comparisons of one thing leave it no value."""
    if one.left != other.left or not isinstance(one.left, Variable | Operation):
        return False
    if isinstance(one.left, Compound) or isinstance(one.right, Compound):  # each _ in it is another
        return False
    if one.right == other.right:
        return set(_OUTCOMES[one.operator]).isdisjoint(_OUTCOMES[other.operator])
    if isinstance(one.right, Variable | Operation) or isinstance(other.right, Variable | Operation):
        return False
    low, high = (one, other) if sort_key(one.right) < sort_key(other.right) else (other, one)
    return low.operator in ("<", "<=", "=") and high.operator in (">", ">=", "=")


def _instead_of(value: Value, domain: Domain) -> str:
    known = map(show, nsmallest(_VALUES_COMPARED, domain.values, key=sort_key))
    by_text = {str(each).casefold(): each for each in sorted(domain.values, key=sort_key)}
    if (alike := by_text.get(str(value).casefold())) is not None:
        return f"did you mean {show(alike)}?"
    nearest = did_you_mean(show(value), known) if isinstance(value, str) and domain.has_text else ""
    return nearest or f"it has {_described(domain)}"


def _what_is(expression: Expression, domain: Domain) -> str:
    if isinstance(expression, Variable):
        return f"{expression.name} has {_described(domain)}"
    return f"{show(expression)} is {'a number' if domain.has_numbers else 'text'}"


def _described(domain: Domain) -> str:
    if domain.any_number or domain.any_text:
        return "numbers" if domain == NUMBERS else "many values"
    kind = "text" if not domain.has_numbers else "numbers" if not domain.has_text else "values"
    first = nsmallest(_VALUES_LISTED + 1, domain.values, key=sort_key)
    return f"{kind} ({listed(list(map(show, first)), _VALUES_LISTED)})"
