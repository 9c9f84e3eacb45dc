"""Sequential covering: the outer loop of the `rules` learner, for tables and relations alike."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, Protocol, Self, TypeVar


class ScoredRule(Protocol):
    @property
    def performance(self) -> float:
        """How good the rule is on the examples that it was learned from, between 0 and 1."""


Rule = TypeVar("Rule", bound=ScoredRule)
Covering = TypeVar("Covering", contravariant=True)


class Examples(Protocol[Covering]):
    def has_positives(self) -> bool: ...

    def without(self, rule: Covering, /) -> Self:
        """The examples that are left to explain once the rule is kept."""


Left = TypeVar("Left", bound=Examples[Any])


def cover(examples: Left, learn_one_rule: Callable[[Left], Rule | None], threshold: float) -> list[Rule]:
    """Learn one rule at a time, each on the positives that the earlier ones left. The best rule comes first.

    `learn_one_rule` returns a rule that covers at least one positive, or None to end the search.
    """
    rules = []
    while examples.has_positives():
        rule = learn_one_rule(examples)
        if rule is None or rule.performance <= threshold:
            break
        rules.append(rule)
        examples = examples.without(rule)
    return sorted(rules, key=attrgetter("performance"), reverse=True)
