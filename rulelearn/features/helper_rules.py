"""The rules that define a feature in a model: that a body holds of an example, or an aggregate of what it binds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulelearn.features.aggregates.feature import Feature
from rulelearn.features.aggregates.writing import RESULT, aggregate_body, bindings
from rulelearn.language.names import FreshNames
from rulelearn.language.renaming import substituted, substituted_atom
from rulelearn.language.syntax import Aggregate, Atom, Comparison, Literal, Rule, Variable, lone_variables, variables
from rulelearn.tasks.attributes import ANY


def clause_helper(head: Atom, domain: Sequence[Literal], body: Sequence[Literal]) -> Rule:
    """The domain is left out if the body binds all that it would."""
    is_needless = set(_bound(body)).issuperset(variables(*domain))
    return _readable(Rule(head, tuple(body) if is_needless else (*domain, *body)))


def aggregate_helper(
    head: Atom, domain: Sequence[Literal], function: str, terms: Sequence[Variable], body: Sequence[Literal]
) -> Rule:
    aggregate = Aggregate(RESULT, "=", function, tuple(terms), tuple(body))
    return _readable(Rule(replace(head, terms=(*head.terms, RESULT)), (*domain, aggregate)))


def helper_rules(feature: Feature, stem: str, names: FreshNames) -> list[Rule]:
    """They give in the engine the values that the feature's join gave. The first is the feature itself."""
    chain, name, (function, _, field, _) = feature.chain, names.fresh(stem), feature.aggregation
    if function in ("exists", "value"):
        head = Atom(name, (*chain.head, field.number) if field else chain.head)
        return [clause_helper(head, chain.domain, bindings(feature, feature.filters, field))]
    return [_readable(Rule(Atom(name, (*chain.head, RESULT)), tuple(aggregate_body(feature))))]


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
