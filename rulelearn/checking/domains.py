"""Which values each argument of a predicate could have, found without a single join."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from rulelearn.errors import RulelearnError
from rulelearn.knowledge.program import Program
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Compound,
    Directive,
    Expression,
    Literal,
    Operation,
    Predicate,
    Rule,
    Variable,
)
from rulelearn.values import Value

_ROUNDS = 10


@dataclass(frozen=True)
class Domain:
    """Some values, and perhaps all numbers or all symbols too. It may hold too much, but never too little."""

    values: frozenset[Value] = frozenset()
    any_number: bool = False
    any_text: bool = False

    @cached_property
    def has_numbers(self) -> bool:
        return self.any_number or not all(isinstance(each, str) for each in self.values)

    @cached_property
    def has_text(self) -> bool:
        return self.any_text or any(isinstance(each, str) for each in self.values)

    def __bool__(self) -> bool:
        return bool(self.values) or self.any_number or self.any_text

    def __contains__(self, value: Value) -> bool:
        return value in self.values or (self.any_text if isinstance(value, str) else self.any_number)

    def __or__(self, other: "Domain") -> "Domain":
        values = self.values if other.values <= self.values else self.values | other.values
        return Domain(values, self.any_number or other.any_number, self.any_text or other.any_text)

    def __and__(self, other: "Domain") -> "Domain":
        if ANYTHING in (self, other):
            return other if self == ANYTHING else self
        values = self.values & other.values
        for listed, wide in ((self, other), (other, self)):
            if wide.any_number or wide.any_text:
                values |= {each for each in listed.values if each in wide}
        return Domain(values, self.any_number and other.any_number, self.any_text and other.any_text)


NOTHING = Domain()
NUMBERS = Domain(any_number=True)
TERMS = Domain(any_text=True)
"""A term counts as text."""
ANYTHING = Domain(any_number=True, any_text=True)

Bindings = dict[Variable, Domain]


def domain_of(expression: Expression, bindings: Bindings) -> Domain:
    if isinstance(expression, Compound):
        return TERMS
    if isinstance(expression, Variable):
        return bindings.get(expression, ANYTHING)
    if isinstance(expression, Operation):
        return ANYTHING if expression.operator in ("min", "max") else NUMBERS
    return Domain(frozenset([expression]))


class Domains:
    def __init__(
        self, program: Program, wanted: Iterable[Predicate], may_be_unread: Callable[[Predicate], bool]
    ) -> None:
        self._program, self._may_be_unread = program, may_be_unread
        self._known: dict[Predicate, Sequence[Domain]] = {}
        for predicate in program.dependencies.needed(wanted):
            if predicate not in self._known:
                self._settle(program.dependencies.stratum(predicate))

    def of(self, predicate: Predicate) -> Sequence[Domain]:
        """A domain for each argument."""
        return self._known[predicate]

    def bindings(self, body: Iterable[Literal]) -> Bindings:
        """What each variable could be where the body holds."""
        found: Bindings = {}
        for literal in sorted(body, key=lambda each: not isinstance(each, Atom)):
            for term, domain in self._constraints(literal, found):
                if type(term) is Variable and not term.is_anonymous:
                    found[term] = domain_of(term, found) & domain
        return found

    def _constraints(self, literal: Literal, found: Bindings) -> Iterable[tuple[Expression, Domain]]:
        match literal:
            case Atom():
                return zip(literal.terms, self.of(literal.predicate), strict=True)
            case Comparison(left, "=", right):
                return [(left, domain_of(right, found)), (right, domain_of(left, found))]
            case Aggregate(left, "=", "count" | "sum" | "mean"):
                return [(left, NUMBERS)]
        return []

    def _settle(self, stratum: Sequence[Predicate]) -> None:
        """Widens the domains of facts by what the rules add, until they add nothing."""
        self._known.update((each, self._stated(each)) for each in stratum)
        for _ in range(_ROUNDS):
            before = [self._known[each] for each in stratum]
            for predicate in stratum:
                self._known[predicate] = reduce(self._widened, self._program.rules(predicate), self._known[predicate])
            if not self._program.dependencies.is_recursive(stratum[0]) or before == [self._known[p] for p in stratum]:
                return
        self._known.update((each, [ANYTHING] * each.arity) for each in stratum)

    def _widened(self, domains: Sequence[Domain], rule: Rule) -> list[Domain]:
        bindings = self.bindings(rule.body)
        return [domain | domain_of(term, bindings) for domain, term in zip(domains, rule.head.terms, strict=True)]

    def _stated(self, predicate: Predicate) -> list[Domain]:
        try:
            if not self._is_open(predicate):
                decode = self._program.dictionary.decode_all
                return [Domain(frozenset(decode(np.unique(each)))) for each in self._program.facts(predicate).columns]
        except RulelearnError:
            pass  # an ambiguous name or a faulty table, which has its own error
        return [ANYTHING] * predicate.arity

    def _is_open(self, predicate: Predicate) -> bool:
        """Whether it may have facts that are not in sight."""
        definition = self._program.definitions.get(predicate)
        parts = [part for part, *_ in definition.entries] if definition else []
        return (
            any(isinstance(part, Directive) and part.name == "dynamic" for part in parts)
            or self._may_be_unread(predicate)
            or predicate in self._program.functions
            or not self._program.defines(predicate)
        )
