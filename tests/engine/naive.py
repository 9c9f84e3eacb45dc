"""The language's meaning, as plainly as it can be written: nested loops over Python sets until nothing changes."""

from collections import defaultdict
from contextlib import suppress
from fractions import Fraction

from rulelearn.engine import arithmetic
from rulelearn.language.parser import parse_program
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Directive,
    Facts,
    Negation,
    Rule,
    Variable,
    atoms,
    outer_variables,
    variables,
)
from rulelearn.values import order_key


def total(values):
    exact = sum(map(Fraction, values))
    return float(exact) if any(isinstance(each, float) for each in values) else int(exact)


def latest(values, rank):
    lowest = sorted(set(map(order_key, values)))[-rank:][0]
    return min(each for each in values if order_key(each) == lowest)


REDUCE = {
    "sum": total,
    "min": lambda values: min(values, key=lambda each: (order_key(each), each)),
    "max": lambda values: max(values, key=lambda each: (order_key(each), each)),
    "mean": lambda values: arithmetic.divide(total(values), len(values)),
    "count": len,
}


def evaluate(text):
    """Every predicate's facts."""
    facts, rules, ordered = defaultdict(set), [], set()
    for statement in parse_program(text):
        if isinstance(statement, Facts):
            facts[statement.predicate].update(zip(*statement.columns, strict=True))
        elif isinstance(statement, Rule):
            rules.append(statement)
        elif isinstance(statement, Directive) and statement.name == "ordered":
            ordered.update(statement.arguments)
    levels = levels_of(rules, ordered)
    for level in sorted(set(levels.values())):
        while any([apply(rule, facts, ordered) for rule in rules if levels[rule.head.predicate] == level]):  # noqa: C419
            pass
    return facts


def levels_of(rules, ordered):
    levels = defaultdict(int)
    for _ in range(len(rules) + 1):
        for rule in rules:
            head = rule.head.predicate
            for literal in rule.body:
                step = head in ordered or not isinstance(literal, Atom)
                levels[head] = max([levels[head], *(levels[atom.predicate] + step for atom in atoms(literal))])
    return levels


def apply(rule, facts, ordered):
    known = facts[rule.head.predicate]
    outer = {variable.name for variable in outer_variables(*rule.body)}
    found = {values_of(rule.head.terms, binding) for binding in solve(rule.body, {}, facts, outer)}
    if rule.head.predicate in ordered:
        found = {row for row in found if row[:-1] not in {each[:-1] for each in known}}
    new = found - known
    known |= new
    return bool(new)


def values_of(terms, binding):
    return tuple(binding[term.name] if isinstance(term, Variable) else term for term in terms)


def solve(body, binding, facts, outer):
    """Takes the first literal that can run."""
    if not body:
        yield binding
    for place, literal in enumerate(body):
        if inputs(literal, binding, outer) <= binding.keys():
            for extended in extend(literal, binding, facts, outer):
                yield from solve(body[:place] + body[place + 1 :], extended, facts, outer)
            return


def inputs(literal, binding, outer):
    names = {variable.name for variable in variables(literal)}
    if isinstance(literal, Atom):
        return set()
    names &= outer if isinstance(literal, Aggregate) else names
    is_assignment = binds(literal, binding) and [*variables(literal)].count(literal.left) == 1
    return names - {literal.left.name} if is_assignment else names


def binds(literal, binding):
    is_equation = not isinstance(literal, Negation) and literal.operator == "="
    return is_equation and isinstance(literal.left, Variable) and literal.left.name not in binding


def extend(literal, binding, facts, outer):
    if isinstance(literal, Atom):
        for row in list(facts[literal.predicate]):
            extended = dict(binding)
            if all(unify(term, value, extended) for term, value in zip(literal.terms, row, strict=True)):
                yield extended
    elif isinstance(literal, Negation):
        if not list(extend(literal.atom, binding, facts, outer)):
            yield binding
    elif isinstance(literal, Aggregate):
        values = members(literal, binding, facts, outer)
        if values or literal.function in ("count", "sum"):
            result = latest(values, literal.rank) if literal.rank else REDUCE[literal.function](values)
            yield from extend(Comparison(literal.left, literal.operator, result), binding, facts, outer)
    else:
        with suppress(arithmetic.UndefinedError):
            if binds(literal, binding):
                yield {**binding, literal.left.name: arithmetic.evaluate(literal.right, binding)}
            elif arithmetic.holds(literal, binding):
                yield binding


def members(aggregate, binding, facts, outer):
    """A value for each solution, or for each distinct tuple. Where `facts` has a list, its repeated rows count."""
    tuples = [values_of(aggregate.terms or [1], inner) for inner in solve(aggregate.body, binding, facts, outer)]
    listed = [each.name for each in variables(*aggregate.terms) if each.name not in binding]
    own = {each.name for each in variables(*aggregate.body) if each.name not in binding}
    has_blank = any(isinstance(each, Atom) and Variable("_") in each.terms for each in aggregate.body)
    is_complete = len(aggregate.terms) == 1 or (sorted(listed) == sorted(own) and not has_blank)
    takes_all = is_complete if aggregate.function in ("sum", "mean") else not aggregate.terms
    return [each[0] for each in (tuples if takes_all else set(tuples))]


def unify(term, value, binding):
    if isinstance(term, Variable):
        return term.is_anonymous or binding.setdefault(term.name, value) == value
    return term == value
