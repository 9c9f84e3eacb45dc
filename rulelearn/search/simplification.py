"""Finishing a rule: exact thresholds, and no literal that does nothing."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations

import numpy as np

from rulelearn.language.renaming import with_named_blanks
from rulelearn.language.syntax import Atom, Comparison, Negation, Rule, Variable, variables
from rulelearn.search.bounds import Bound, bound_positions
from rulelearn.search.coverage import Coverage
from rulelearn.search.mdl import Goal
from rulelearn.search.refinement import ANYTHING
from rulelearn.search.rewriting import is_connected, is_safe, is_within, substitute_in_rule, with_blanks
from rulelearn.tasks.bias import Bias


def simplified(rule: Rule, goal: Goal, coverage: Coverage) -> Rule:
    """Move each threshold to its best place, then shorten the rule for as long as it saves no less."""
    saving = partial(coverage.saving, goal=goal)
    while True:
        for position in bound_positions(rule):
            rule = max(_with_best_threshold(rule, position, goal, coverage), rule, key=saving)
        candidates = (each for each in _shorter(rule) if _orders_only_quantities(each, coverage.task.bias))
        shorter = max(candidates, key=saving, default=None)
        if shorter is None or saving(shorter) < saving(rule):
            return _cautious(rule, coverage)
        rule = shorter


def _cautious(rule: Rule, coverage: Coverage) -> Rule:
    """`not colour(X, red)` also holds if X has no colour. Unless an example bears that out, the rule asks for one."""
    for literal in rule.body:
        if not isinstance(literal, Negation) or not set(variables(literal)) <= set(variables(rule.head)):
            continue
        slots, terms = coverage.task.bias.slots[literal.atom.predicate], literal.atom.terms
        fixed = [slot for slot, term in zip(slots, terms, strict=True) if not isinstance(term, Variable)]
        if not fixed or not all(slot.takes_new_variable for slot in fixed):
            continue
        has_any = Atom(literal.atom.name, tuple(term if isinstance(term, Variable) else ANYTHING for term in terms))
        lacking, longer = (
            coverage.covered(Rule(rule.head, (Negation(has_any),))),
            Rule(rule.head, (*rule.body, has_any)),
        )
        is_implied = any(isinstance(each, Atom) and each.predicate == has_any.predicate for each in rule.body)
        is_untested = lacking.any() and not (lacking & coverage.covered(rule)).any()
        if is_untested and not is_implied and is_within(longer, coverage.task.bias):
            rule = longer
    return rule


def _shorter(rule: Rule) -> Iterator[Rule]:
    """The rule less one literal, or with two calls of one predicate made one."""
    candidates = [_without(rule, position) for position in reversed(range(len(rule.body)))]
    rule = replace(rule, body=with_named_blanks(rule.body))
    for first, second in permutations((each for each in rule.body if isinstance(each, Atom)), 2):
        if first.predicate == second.predicate:
            local = set(variables(second)) - set(variables(rule.head))
            pairs = zip(second.terms, first.terms, strict=True)
            terms = {old: new for old, new in pairs if isinstance(old, Variable) and old in local}
            candidates.append(with_blanks(substitute_in_rule(rule, terms)))
    return (each for each in candidates if len(each.body) < len(rule.body) and is_safe(each) and is_connected(each))


def _orders_only_quantities(rule: Rule, bias: Bias) -> bool:
    """Dropping the atom that made a variable a number would leave a comparison that meets symbols."""
    calls = (rule.head, *(each for each in rule.body if isinstance(each, Atom)))
    arguments = (pair for atom in calls for pair in zip(atom.terms, bias.slots[atom.predicate], strict=True))
    orderings = (each for each in rule.body if isinstance(each, Comparison) and each.operator != "!=")
    return {term for term, slot in arguments if slot.is_quantity}.issuperset(variables(*orderings))


def _without(rule: Rule, position: int) -> Rule:
    return replace(rule, body=rule.body[:position] + rule.body[position + 1 :])


def _with_best_threshold(rule: Rule, position: int, goal: Goal, coverage: Coverage) -> Rule:
    bound = Bound(rule, position, coverage)
    sides = (goal.positives, ~coverage.task.examples.is_positive)
    right, wrong = (bound.reach[each] for each in sides)
    cuts = np.unique(right[np.isfinite(right)])
    if not len(cuts):
        return rule
    passed = np.searchsorted(cuts, bound.reach, "right")
    totals = (
        np.bincount(passed, each if goal.weights is None else each * goal.weights, len(cuts) + 1) for each in sides
    )
    rights, wrongs = (each[::-1].cumsum()[::-1][1:].tolist() for each in totals)
    cut = float(cuts[np.argmax([goal.saving(some, others, 0) for some, others in zip(rights, wrongs, strict=True)])])
    return bound.moved(cut, wrong[wrong < cut].max(initial=-np.inf))
