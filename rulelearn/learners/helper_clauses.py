"""The helper rules that some conditions bring into a model, for which a learner pays as for its own rules."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import TypeAlias

from rulelearn.models.assembly import used_helpers
from rulelearn.tasks.attributes import ANY, Attribute, Condition
from rulelearn.tasks.view import AttributeView

HelperCounter: TypeAlias = Callable[[Iterable[Condition]], int]


def helper_counter(view: AttributeView) -> HelperCounter:
    """A helper counts once, however many conditions read it."""

    @cache
    def helpers(attribute: Attribute) -> list[int]:
        return [id(each) for each in used_helpers(view.helpers, [attribute.atom(ANY).predicate])]

    def count(conditions: Iterable[Condition]) -> int:
        return len({each for condition in conditions for each in helpers(condition.attribute)}) if view.helpers else 0

    return count
