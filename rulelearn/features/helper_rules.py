"""The rules that define a feature in a model: that a body holds of an example, or an aggregate of what it binds."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rulelearn.features.aggregates.feature import Feature
from rulelearn.features.aggregates.writing import RESULT, aggregate_body, bindings
from rulelearn.language.names import FreshNames
from rulelearn.language.renaming import substituted, substituted_atom
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Literal,
    Rule,
    Term,
    Variable,
    lone_variables,
    outer_variables,
    variables,
)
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
    rule = Rule(Atom(name, (*chain.head, RESULT)), tuple(aggregate_body(feature)))
    return [_readable(rule, _result_name(feature))]


def _result_name(feature: Feature) -> str:
    function, _, field, per = feature.aggregation
    if feature.is_change or per or not field:
        return "Change" if feature.is_change else {"count": "N", "since": "Days"}.get(function, function)
    return f"{function}_{field.number.name.partition(' ')[0]}"


def _bound(body: Sequence[Literal]) -> Iterator[Variable]:
    return variables(*(each for each in body if isinstance(each, Atom)))


def _readable(rule: Rule, result: str = "N") -> Rule:
    """A lone variable becomes `_`. Any other is called after the first word of its name: the rest told it apart.

    The variables inside one pair of braces mean nothing in another, so each pair takes the same names.
    """
    lone = lone_variables(rule)

    def named(found: Iterable[Variable], taken: dict[str, Term]) -> dict[str, Term]:
        names = FreshNames(each.name for each in variables(*taken.values()))
        stems = {each: result if each == RESULT else each.name.partition(" ")[0] for each in found}
        new = {each: stem for each, stem in stems.items() if each.name not in taken}
        return taken | {each.name: ANY if each in lone or each == ANY else names.variable(new[each]) for each in new}

    outer = named([*variables(rule.head), *outer_variables(*rule.body)], {})
    body = (substituted(each, named(variables(each), outer)) for each in rule.body)
    return Rule(substituted_atom(rule.head, outer), tuple(body))
