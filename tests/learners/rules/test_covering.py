from typing import NamedTuple

from rulelearn.learners.rules.covering import cover


class Rule(NamedTuple):
    covers: set
    performance: float


class Positives(frozenset):
    def has_positives(self):
        return bool(self)

    def without(self, rule):
        return Positives(self - rule.covers)


RULES = [Rule({1, 2}, 0.7), Rule({2, 3}, 0.9), Rule({4}, 0.5), Rule({5}, 1.0)]


def first_useful(examples):
    return next((rule for rule in RULES if rule.covers & examples), None)


def test_rules_are_learned_on_what_is_left_and_sorted():
    assert cover(Positives({1, 2, 3}), first_useful, 0.5) == [RULES[1], RULES[0]]
    assert cover(Positives({1, 2}), first_useful, 0.5) == [RULES[0]]


def test_it_stops_at_the_threshold_or_when_no_rule_is_found():
    assert cover(Positives({1, 4, 5}), first_useful, 0.5) == [RULES[0]]
    assert cover(Positives({1, 6}), first_useful, 0.5) == [RULES[0]]
