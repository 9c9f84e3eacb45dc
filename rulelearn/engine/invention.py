"""Which rules invent numbers, and whether anything in a recursion could make them stop."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple, TypeAlias

from rulelearn.engine.goals import Condition
from rulelearn.engine.reals import ROUNDINGS
from rulelearn.language.scheduling import names_in
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Expression,
    Literal,
    Operation,
    Predicate,
    Rule,
    Variable,
    variables,
)

Column: TypeAlias = tuple[Predicate, int]
Keys: TypeAlias = Mapping[Predicate, list[int]]
"""For each predicate of a recursion, the columns that take no invented numbers."""

_LEVELLING = ("mod", "div", "//", "min", "max", "rem", "gcd", "sign", *ROUNDINGS)
"""What can keep a number within a range."""


class Unbounded(NamedTuple):
    """A rule that computes numbers from its own results and tests none of them, so only its keys can end it."""

    rule: Rule
    keys: Keys


def invents_numbers(rule: Rule) -> bool:
    """Whether the head takes a value that was computed, and not found in a relation."""
    return not names_in(*rule.head.terms) <= _found(rule) and any(map(_computes, rule.body))


def find_unbounded(rules: Sequence[Rule], predicates: Sequence[Predicate]) -> Unbounded | None:
    """Among the rules of one recursion."""
    invented = invented_columns(rules, predicates)
    flows = [flow for rule in rules if not (flow := _Flow(rule, invented)).is_bounded()]
    leads_to: defaultdict[Column, set[Column]] = defaultdict(set)
    for flow in flows:
        for start, end in flow.steps():
            leads_to[start].add(end)
    for flow in flows:
        if invents_numbers(flow.rule) and any(start in _reached(end, leads_to) for start, end in flow.steps()):
            keys = {each: [n for n in range(each.arity) if (each, n) not in invented] for each in predicates}
            return Unbounded(flow.rule, keys)
    return None


def invented_columns(rules: Sequence[Rule], predicates: Sequence[Predicate]) -> set[Column]:
    """Those that are computed from the recursion's own rows, and those to which their values are passed."""
    own = {(each, place) for each in predicates for place in range(each.arity)}
    invented = {
        (predicate, place)
        for rule in filter(invents_numbers, rules)
        for _, (predicate, place) in _Flow(rule, own).steps()
        if not names_in(rule.head.terms[place]) <= _found(rule)
    }
    while more := {end for rule in rules for _, end in _Flow(rule, invented).steps()} - invented:
        invented |= more
    return invented


class _Flow:
    """Where the values of some columns go in a rule."""

    def __init__(self, rule: Rule, columns: Set[Column]) -> None:
        self.rule = rule
        self._sources: defaultdict[str, set[Column]] = defaultdict(set)
        for atom in (each for each in rule.body if isinstance(each, Atom)):
            for place, term in enumerate(atom.terms):
                if isinstance(term, Variable) and (atom.predicate, place) in columns:
                    self._sources[term.name].add((atom.predicate, place))
        self._tests = [each for each in rule.body if isinstance(each, Comparison)]
        self._formulas: list[Expression] = []
        known = set(_found(rule))
        while ready := [(test, found) for test in self._tests if (found := Condition(test).assignment(known))]:
            test, (name, formula) = ready[0]
            self._tests.remove(test)
            known.add(name)
            self._sources[name] = self._sources_of(formula)
            if self._sources[name]:
                self._formulas.append(formula)

    def steps(self) -> Iterator[tuple[Column, Column]]:
        """From a column that the body reads to one of the head that depends on it."""
        for place, term in enumerate(self.rule.head.terms):
            yield from ((start, (self.rule.head.predicate, place)) for start in self._sources_of(term))

    def is_bounded(self) -> bool:
        """Whether the rule might reject one of those values, or level it."""
        others = [each for each in self.rule.body if not isinstance(each, Comparison)]
        looked_up = Counter(variables(*others))
        found = _found(self.rule)
        is_joined = any(self._sources_of(each) and uses > (each.name in found) for each, uses in looked_up.items())
        is_levelled = any(isinstance(part, Operation) and part.operator in _LEVELLING for part in self._parts())
        return is_joined or is_levelled or any(map(self._may_end_it, self._tests))

    def _may_end_it(self, test: Comparison) -> bool:
        """`X < Y` does not if both come from one column, nor `X > 0` where the rule only adds."""
        match test:
            case Comparison(Variable(), ">" | ">=", int(floor) | float(floor)) if floor >= 0 and self._only_adds():
                return False
            case Comparison(Variable(), _, Variable()):
                return self._sources_of(test.left) != self._sources_of(test.right)
        return bool(self._sources_of(test.left, test.right))

    def _only_adds(self) -> bool:
        def raises(part: Expression) -> bool:
            if isinstance(part, Operation):
                return part.operator == "+"
            return bool(self._sources_of(part)) or (isinstance(part, int | float) and part >= 0)

        return bool(self._formulas) and all(map(raises, self._parts()))

    def _parts(self) -> list[Expression]:
        parts = list(self._formulas)
        for part in parts:
            parts += part.operands if isinstance(part, Operation) else ()
        return parts

    def _sources_of(self, *expressions: Expression) -> set[Column]:
        return {column for name in names_in(*expressions) for column in self._sources[name]}


def _reached(start: Column, leads_to: Mapping[Column, set[Column]]) -> set[Column]:
    reached = {start}
    while more := {end for each in reached for end in leads_to.get(each, ())} - reached:
        reached |= more
    return reached


def _found(rule: Rule) -> frozenset[str]:
    return names_in(*(term for literal in rule.body if isinstance(literal, Atom) for term in literal.terms))


def _computes(literal: Literal) -> bool:
    if isinstance(literal, Comparison):
        return literal.operator == "=" and (isinstance(literal.left, Operation) or isinstance(literal.right, Operation))
    return isinstance(literal, Aggregate)
