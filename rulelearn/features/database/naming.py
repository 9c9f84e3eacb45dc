"""A name for a feature that says what it is, such as `has_electronics_order_with_faulty_return`."""

import re

from rulelearn.features.database.feature import Childless, Feature, Filter, Step, place_of
from rulelearn.language.words import snake_case

_WORDS = {"<=": "at_most", ">": "over", "=": "is", "!=": "not"}
_MOST_WORDS, _LONGEST_VALUE = 3, 32
_SAYS_NOTHING = re.compile(r"yes|no|true|false|.?|[^a-z].*")


def feature_name(feature: Feature) -> str:
    function, place, field = feature.summary
    is_plural = function in ("count", "sum", "mean", "min", "max")
    rows = [_rows(feature, each, is_plural and each == place) for each in range(len(feature.path))]
    if function == "exists":
        return f"has_{'_with_'.join(rows)}"
    subject = "_of_".join(["_with_".join(rows[place:]), *reversed(rows[:place])])
    if field is None:
        return f"number_of_{subject}"
    if field.is_date:
        which = {"min": "last_", "max": "first_", "value": ""}[function]
        return f"days_since_{which}{field.column.name}_of_{subject}"
    return f"{function}_{field.column.name}_of_{subject}".removeprefix("value_")


def singular(noun: str) -> str:
    """Right for the regular nouns of English.

    >>> [singular(each) for each in ("orders", "cities", "addresses", "status", "purchases")]
    ['order', 'city', 'address', 'status', 'purchase']
    """
    return re.sub(r"(?:(?<=ss|sh|ch)e|(?<=x)e|(?<=[^siu]))s$", "", re.sub(r"(?<=..)ies$", "y", noun))


def _rows(feature: Feature, place: int, is_plural: bool) -> str:
    tests = [each for each in feature.filters if place_of(each) == place]
    before = [_word(each) for each in tests if isinstance(each, Filter) and _is_adjective(each)]
    after = [_phrase(each) for each in tests if not (isinstance(each, Filter) and _is_adjective(each))]
    return "_".join([*before, _noun(feature.path[place], is_plural), *after])


def _noun(step: Step, is_plural: bool) -> str:
    """Within one table, the link's column tells a manager from those whom they manage."""
    noun = step.end.name if is_plural else singular(step.end.name)
    if step.start is not step.end:
        return noun
    role = step.link.column.name.removesuffix("_id")
    return f"{noun}_by_{role}" if step.is_down else role


def _is_adjective(test: Filter) -> bool:
    return test.operator == "=" and not _SAYS_NOTHING.fullmatch(_word(test))


def _word(test: Filter) -> str:
    words = snake_case(re.sub(r"^-", "minus_", str(test.value))).split("_")
    return "_".join(words[:_MOST_WORDS])[:_LONGEST_VALUE]


def _phrase(test: Filter | Childless) -> str:
    if isinstance(test, Childless):
        return f"without_{singular(test.link.table.name)}"
    column = test.field.column.name
    if test.operator == "missing":
        return f"without_{column}"
    if test.field.is_date:
        return f"{column}_{'within' if test.operator == '<=' else 'before'}_{_word(test)}_days"
    return f"{column}_{_WORDS[test.operator]}_{_word(test)}"
