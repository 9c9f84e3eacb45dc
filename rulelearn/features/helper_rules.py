"""The rules that define a feature in a model: that a body holds of an example, or an aggregate of what it binds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulelearn.features.aggregates.feature import Feature
from rulelearn.language.names import FreshNames
from rulelearn.language.renaming import substituted, substituted_atom
from rulelearn.language.syntax import Aggregate, Atom, Comparison, Literal, Rule, Variable, lone_variables, variables
from rulelearn.tasks.attributes import ANY

_RESULT = Variable("N of the aggregate")


def clause_helper(head: Atom, domain: Sequence[Literal], body: Sequence[Literal]) -> Rule:
    """The domain is left out if the body binds all that it would."""
    is_needless = set(_bound(body)).issuperset(variables(*domain))
    return _readable(Rule(head, tuple(body) if is_needless else (*domain, *body)))


def aggregate_helper(
    head: Atom, domain: Sequence[Literal], function: str, terms: Sequence[Variable], body: Sequence[Literal]
) -> Rule:
    aggregate = Aggregate(_RESULT, "=", function, tuple(terms), tuple(body))
    return _readable(Rule(replace(head, terms=(*head.terms, _RESULT)), (*domain, aggregate)))


def helper_rules(feature: Feature, stem: str, names: FreshNames) -> list[Rule]:
    """They give in the engine the values that the feature's join gave. The first is the feature itself."""
    chain, (function, place, field) = feature.chain, feature.aggregation[:3]
    head, body, thing = Atom(names.fresh(stem), chain.head), list(_body(feature)), chain.places[place].variable
    terms = [field.number] if field else [thing]
    if function in ("exists", "value"):
        return [clause_helper(Atom(head.name, (*chain.head, *terms)) if field else head, chain.domain, body)]
    if function not in ("sum", "mean"):
        return [aggregate_helper(head, chain.domain, function, terms, body)]
    if len(chain.places) == 1 and not any(each.field.extreme for each in feature.filters):
        terms = [each for each in dict.fromkeys([*terms, thing, *_bound(body)]) if each not in chain.head]
        return [aggregate_helper(head, chain.domain, function, terms, body)]
    listed = Atom(names.fresh(f"{head.name}_terms"), (*chain.head, thing, *terms))  # a thing counts once
    total = aggregate_helper(head, chain.domain, function, [*terms, thing], [listed])
    return [total, clause_helper(listed, chain.domain, body)]


def _body(feature: Feature) -> Iterator[Literal]:
    """The literals that lead along the chain, through its filters, to the number that is aggregated."""
    field = feature.aggregation.field
    for at, place in enumerate(feature.chain.places):
        tests = [literal for each in feature.filters_at(at) for literal in each.literals]
        number = field.literals if field and field.place == at else ()
        literals = list(dict.fromkeys([*place.literals, *tests, *number]))
        atoms = [each for each in literals if isinstance(each, Atom)]
        if len(atoms) == 1:
            literals[1:1] = place.existence
        yield from (each for each in literals if not any(_is_implied(each, by) for by in atoms))


def _is_implied(literal: Literal, by: Atom) -> bool:
    """As `atom(M, A, _)` is by `atom(M, A, carbon)`."""
    if not isinstance(literal, Atom) or literal == by or literal.predicate != by.predicate:
        return False
    return all(term in (ANY, other) for term, other in zip(literal.terms, by.terms, strict=True))


def _bound(body: Sequence[Literal]) -> Iterator[Variable]:
    return variables(*(each for each in body if isinstance(each, Atom)))


def _readable(rule: Rule) -> Rule:
    """A lone variable becomes `_`. Any other is called after the first word of its name: the rest told it apart."""
    unread = lone_variables(rule)  # such as the moment, where no date is tested
    rule = replace(rule, body=tuple(x for x in rule.body if not (isinstance(x, Comparison) and x.left in unread)))
    names, lone = FreshNames(), lone_variables(rule)
    found = dict.fromkeys(variables(rule.head, *rule.body))
    terms = {each.name: ANY if each in lone else names.variable(each.name.partition(" ")[0]) for each in found}
    return Rule(substituted_atom(rule.head, terms), tuple(substituted(each, terms) for each in rule.body))
