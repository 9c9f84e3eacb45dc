"""Changes to the text of a rule: substitution, and names for a reader."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from rulelearn.language.names import FreshNames
from rulelearn.language.renaming import substituted, substituted_atom, with_named_blanks
from rulelearn.language.syntax import Atom, Comparison, Literal, Negation, Predicate, Rule, Term, Variable, variables
from rulelearn.search.refinement import ANYTHING
from rulelearn.tasks.bias import Bias


def substitute_in_rule(rule: Rule, terms: Mapping[Variable, Term]) -> Rule:
    named = {variable.name: term for variable, term in terms.items()}
    body = dict.fromkeys(substituted(literal, named) for literal in rule.body)
    return Rule(substituted_atom(rule.head, named), tuple(body))


def renamed(rule: Rule, predicate: Predicate, name: str) -> Rule:
    """With another name for one predicate, in the head and in the body."""

    def call(atom: Atom) -> Atom:
        return Atom(name, atom.terms) if atom.predicate == predicate else atom

    def literal(each: Literal) -> Literal:
        if isinstance(each, Negation):
            return Negation(call(each.atom))
        return call(each) if isinstance(each, Atom) else each

    return replace(rule, head=call(rule.head), body=tuple(map(literal, rule.body)))


def without_equalities(rule: Rule) -> Rule:
    """Write `p(X, red)` for `p(X, C), C = red`."""
    for literal in rule.body:
        match literal:
            case Comparison(Variable() as left, "=", Variable() | str() | int() | float() as right):
                rest = replace(rule, body=tuple(each for each in rule.body if each is not literal))
                return without_equalities(substitute_in_rule(rest, {left: right}))
    return rule


def is_safe(rule: Rule) -> bool:
    """Whether the positive atoms bind every variable, but for a `_` under `not`."""
    bound = set(variables(*(literal for literal in rule.body if isinstance(literal, Atom)))) - {ANYTHING}
    tested = variables(rule.head, *(each for each in rule.body if isinstance(each, Comparison)))
    negated = variables(*(each for each in rule.body if isinstance(each, Negation)))
    return bound.issuperset(tested) and (bound | {ANYTHING}).issuperset(negated)


def with_blanks(rule: Rule) -> Rule:
    """With `_` for each variable that stands once, in a positive atom."""
    uses = Counter(variables(rule.head, *rule.body))
    called = variables(*(each for each in rule.body if isinstance(each, Atom)))
    return substitute_in_rule(rule, {each: ANYTHING for each in called if uses[each] == 1})


def is_within(rule: Rule, bias: Bias, counts_blanks: bool = False) -> bool:
    """Whether a rule keeps to the limits of a bias. A `_` counts only if asked, and never under `not`."""
    uses = Counter(variables(rule.head, *with_named_blanks(rule.body)))
    named = sum(times > 1 or counts_blanks for each, times in uses.items() if each != ANYTHING)
    return len(rule.body) <= (bias.most_literals or math.inf) and named <= (bias.most_variables or math.inf)


def is_connected(rule: Rule) -> bool:
    """Whether every literal is linked to the head by a chain of shared variables."""
    return len(list(_linked(rule))) == len(rule.body)


def is_one_piece(rule: Rule) -> bool:
    """Whether the body's atoms are linked to each other. If not, its facts are a product, and can be very many."""
    calls = [each for each in rule.body if isinstance(each, Atom)]
    named = with_named_blanks(calls)
    return bool(calls) and is_connected(Rule(Atom(rule.head.name, tuple(variables(named[0]))), tuple(named)))


def readable(rule: Rule) -> Rule:
    """The rule with each test next to the atom that it is about, short names, and `_` for a lone variable."""
    rule = replace(rule, body=tuple(dict.fromkeys((*_linked(rule), *rule.body))))
    uses = Counter(variables(rule.head, *rule.body))
    names: dict[Variable, Term] = {each: ANYTHING for each, times in uses.items() if times == 1}
    fresh, plain = FreshNames(), iter("XYZWVU")
    for atom in (rule.head, *(literal for literal in rule.body if isinstance(literal, Atom))):
        is_link = atom is rule.head or any(each.name == rule.head.name for each in rule.body if isinstance(each, Atom))
        for term in variables(atom):
            if term not in names:
                is_plain = is_link or term != atom.terms[-1]
                names[term] = fresh.variable(next(plain, "X") if is_plain else atom.name.rpartition("_")[2][:1])
    return substitute_in_rule(rule, names)


def _linked(rule: Rule) -> Iterator[Literal]:
    """The literals that can be reached from the head, each as soon as it can be read."""
    known, left = set(variables(rule.head)), list(rule.body)
    bound: set[Variable] = set()
    while True:
        ready = [each for each in left if bound.issuperset(variables(each))]
        ready += [each for each in left if isinstance(each, Atom) and known.intersection(variables(each))]
        if not ready:
            return
        yield ready[0]
        left.remove(ready[0])
        bound.update(variables(ready[0]))
        known |= bound
