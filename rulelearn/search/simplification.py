"""Finishing a rule: exact thresholds, and no literal that does nothing."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

import numpy as np

from rulelearn.language.syntax import Atom, Comparison, Negation, Rule, Variable, variables
from rulelearn.search.beam import Aim
from rulelearn.search.bindings import Mask
from rulelearn.search.bounds import Bound, bound_positions
from rulelearn.search.coverage import Judge
from rulelearn.search.refinement import ANYTHING
from rulelearn.search.rewriting import is_connected, is_safe, is_within, substitute_in_rule
from rulelearn.tasks.bias import Bias


def worth(rule: Rule, positives: Mask, aim: Aim, judge: Judge) -> float:
    covered = judge.covered(rule)
    return float(aim.worth(int((covered & positives).sum()), judge.count(covered)[1], judge.costs.of_rule(rule)))


def polish(rule: Rule, positives: Mask, aim: Aim, judge: Judge) -> Rule:
    """Move each threshold to its best place, then shorten the rule for as long as it is worth no less."""
    while True:
        for position in bound_positions(rule):
            rule = _with_best_threshold(rule, position, positives, aim, judge)
        candidates = (each for each in _shorter(rule) if _orders_only_quantities(each, judge.task.bias))
        shorter = max(candidates, key=lambda each: worth(each, positives, aim, judge), default=None)
        if shorter is None or worth(shorter, positives, aim, judge) < worth(rule, positives, aim, judge):
            return _cautious(rule, judge)
        rule = shorter


def _cautious(rule: Rule, judge: Judge) -> Rule:
    """`not colour(X, red)` also holds if X has no colour. Unless an example bears that out, the rule asks for one."""
    for literal in rule.body:
        if not isinstance(literal, Negation) or not set(variables(literal)) <= set(variables(rule.head)):
            continue
        slots, terms = judge.task.bias.slots[literal.atom.predicate], literal.atom.terms
        fixed = [slot for slot, term in zip(slots, terms, strict=True) if not isinstance(term, Variable)]
        if not fixed or not all(slot.takes_new_variable for slot in fixed):
            continue
        has_any = Atom(literal.atom.name, tuple(term if isinstance(term, Variable) else ANYTHING for term in terms))
        lacking, longer = judge.covered(Rule(rule.head, (Negation(has_any),))), Rule(rule.head, (*rule.body, has_any))
        is_implied = any(isinstance(each, Atom) and each.predicate == has_any.predicate for each in rule.body)
        is_untested = lacking.any() and not (lacking & judge.covered(rule)).any()
        if is_untested and not is_implied and is_within(longer, judge.task.bias):
            rule = longer
    return rule


def _shorter(rule: Rule) -> Iterator[Rule]:
    """The rule less one literal, or with two calls of one predicate made one."""
    candidates = [_without(rule, position) for position in reversed(range(len(rule.body)))]
    for first, second in permutations((each for each in rule.body if isinstance(each, Atom)), 2):
        if first.predicate == second.predicate:
            local = set(variables(second)) - set(variables(rule.head))
            pairs = zip(second.terms, first.terms, strict=True)
            terms = {old: new for old, new in pairs if isinstance(old, Variable) and old in local}
            candidates.append(substitute_in_rule(rule, terms))
    return (each for each in candidates if len(each.body) < len(rule.body) and is_safe(each) and is_connected(each))


def _orders_only_quantities(rule: Rule, bias: Bias) -> bool:
    """Dropping the atom that made a variable a number would leave a comparison that meets symbols."""
    calls = (rule.head, *(each for each in rule.body if isinstance(each, Atom)))
    arguments = (pair for atom in calls for pair in zip(atom.terms, bias.slots[atom.predicate], strict=True))
    orderings = (each for each in rule.body if isinstance(each, Comparison) and each.operator != "!=")
    return {term for term, slot in arguments if slot.is_quantity}.issuperset(variables(*orderings))


def _without(rule: Rule, position: int) -> Rule:
    return replace(rule, body=rule.body[:position] + rule.body[position + 1 :])


def _with_best_threshold(rule: Rule, position: int, positives: Mask, aim: Aim, judge: Judge) -> Rule:
    bound = Bound(rule, position, judge)
    right, wrong = np.sort(bound.reach[positives]), np.sort(bound.reach[judge.labels.positives :])
    cuts = np.unique(right[np.isfinite(right)])
    if not len(cuts):
        return rule
    counts = (len(each) - np.searchsorted(each, cuts).astype(float) for each in (right, wrong))
    cut = float(cuts[np.argmax(aim.worth(next(counts), next(counts), 0.0))])
    moved = bound.moved(cut, wrong[wrong < cut].max(initial=-np.inf))
    return max(moved, rule, key=lambda each: worth(each, positives, aim, judge))
