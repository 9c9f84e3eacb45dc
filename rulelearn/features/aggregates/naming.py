"""A name for a feature that says what it is, such as `has_electronics_order_with_faulty_return`."""

import re

from rulelearn.features.aggregates.feature import Feature, Filter
from rulelearn.language.words import snake_case

OPERATOR_WORDS = {"<": "under", "<=": "at_most", ">": "over", ">=": "at_least", "=": "is", "!=": "not"}
_MOST_WORDS, _LONGEST_VALUE = 3, 32
_SAYS_NOTHING = re.compile(r"yes|no|true|false|.?|[^a-z].*")


def feature_name(feature: Feature) -> str:
    window = f"_in_last_{value_words(feature.window.size)}_{feature.window.unit}" if feature.window else ""
    per = f"_per_{feature.aggregation.per.name}" if feature.aggregation.per else ""
    return f"{'change_in_' * feature.is_change}{_aggregate_name(feature)}{per}{window}"


def _aggregate_name(feature: Feature) -> str:
    function, place, field = feature.aggregation[:3]
    is_plural = function not in ("exists", "value")
    things = [_things(feature, each, is_plural and each == place) for each in range(len(feature.chain.places))]
    if function == "exists":
        return f"has_{'_with_'.join(things)}"
    subject = "_of_".join(["_with_".join(things[place:]), *reversed(things[:place])])
    if field is None:
        return f"{ {'count': 'number_of', 'share': 'share_of', 'since': 'days_since'}[function] }_{subject}"
    return f"{field.wording.get(function, function + '_{}').format(field.name)}_of_{subject}"


def value_words(value: object) -> str:
    words = snake_case(re.sub(r"^-", "minus_", str(value))).split("_")
    return "_".join(words[:_MOST_WORDS])[:_LONGEST_VALUE]


def _things(feature: Feature, place: int, is_plural: bool) -> str:
    tests, reached = feature.filters_at(place), feature.chain.places[place]
    before = [_adjective(each) for each in tests]
    after = [_phrase(each) for each in tests if not _adjective(each)]
    return "_".join(filter(None, [*before, reached.plural if is_plural else reached.noun, *after]))


def _adjective(test: Filter) -> str:
    if test.operator != "=":
        return ""
    word = value_words(test.value)
    return test.field.name if test.value == "" else "" if _SAYS_NOTHING.fullmatch(word) else word


def _phrase(test: Filter) -> str:
    if test.value == "":
        return f"without_{test.field.name}"
    phrase = test.field.wording.get(test.operator, f"{{}}_{OPERATOR_WORDS[test.operator]}_{{}}")
    return phrase.format(test.field.name, value_words(test.value))
