"""A short name for a feature, such as `driver_mean_points_last_5`. The comment above its rule says the rest."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rulelearn.features.aggregates.feature import Feature, Filter, Window
from rulelearn.language.words import snake_case

OPERATOR_WORDS = {"<": "under", "<=": "at_most", ">": "over", ">=": "at_least", "=": "is", "!=": "not"}
_LONGEST, _TOLERATED = 34, 6
"""A few letters more are better than a name that tells of no filter."""
_MOST_WORDS, _LONGEST_VALUE = 3, 32
_SAYS_NOTHING = re.compile(r"yes|no|true|false|.?|[^a-z].*")
_OPENINGS = {"exists": "has", "count": "number_of", "share": "share_of", "since": "days_since"}


class _Detail(NamedTuple):
    """What a name tells."""

    bounds: bool = True
    """A threshold, or just `high` and `low`."""
    route: bool = True
    """The tables that are only passed through."""
    most_filters: int = 4
    nouns: bool = True
    """The tables, where a column or a filter says enough."""


_DETAILS = (
    _Detail(),
    _Detail(bounds=False),
    *(_Detail(False, False, most, nouns) for most in (2, 1) for nouns in (True, False)),
)
_BAREST = _Detail(False, False, 0, False)


def feature_name(feature: Feature) -> str:
    """The fullest that is short enough. It depends on the feature alone, so learning again gives the same name."""
    names = [_name(feature, each) for each in _DETAILS]
    shortest = min(names, key=len)
    if len(shortest) > _LONGEST + _TOLERATED:
        return min(shortest, _name(feature, _BAREST), key=len)
    return next((each for each in names if len(each) <= _LONGEST), shortest)


def value_words(value: object) -> str:
    words = snake_case(re.sub(r"^-", "minus_", str(value))).split("_")
    return "_".join(words[:_MOST_WORDS])[:_LONGEST_VALUE]


def _name(feature: Feature, detail: _Detail) -> str:
    (function, place, field, per), chain, window = feature.aggregation, feature.chain, feature.window
    told = sorted(feature.filters, key=lambda each: not _adjective(each))[: detail.most_filters]
    things = {at: _things(feature, at, told, detail) for at in range(chain.shared, len(chain.places))}
    below = "_with_".join(filter(None, (each for at, each in things.items() if at >= place or function == "exists")))
    above = (each for at, each in reversed(things.items()) if at < place and function != "exists")
    subject = "_of_".join(filter(None, [below, *above]))
    owner = chain.places[chain.shared - 1].noun if chain.shared else ""
    subject = subject.replace(f"{owner}_", "", 1) if owner else subject
    if feature.filters and not told:
        subject = "_".join(filter(None, ["some", subject]))
    is_latest = window == (1, "rows") and function == "mean"
    if field:
        measure = f"{field.name}_per_{per.name}" if per else field.wording.get(function, f"{function}_{{}}")
        measure = f"last_{field.name}" if is_latest else measure if per else measure.format(field.name)
        stem = f"{measure}_{'if' if told and not detail.nouns else 'of'}_{subject}" if subject else measure
    else:
        stem = f"{_OPENINGS[function]}_{subject}"
    span = _span(window, detail) if window and not is_latest else ""
    return "_".join(filter(None, [owner, stem, "change" * feature.is_change, span]))


def _span(window: Window, detail: _Detail) -> str:
    if window.unit == "rows":
        return f"last_{window.size}"
    size, unit = (window.size * 24, "hours") if window.size < 1 else (window.size, "days")
    return value_words(f"{size:g}") + (f"_{unit}" if detail.nouns else unit[0])


def _things(feature: Feature, at: int, told: list[Filter], detail: _Detail) -> str:
    (function, place, field, _), reached = feature.aggregation, feature.chain.places[at]
    tests = [each for each in told if each.field.place == at]
    if not (tests or at == place or detail.route):
        return ""
    noun = reached.plural if at == place and function not in ("exists", "value", "since") else reached.noun
    is_needed = detail.nouns or (at == place and not field and not (told and function in ("share", "since")))
    before, after = _words(tests, detail)
    return "_".join(filter(None, [*before, noun * bool(is_needed), *after]))


def _words(tests: list[Filter], detail: _Detail) -> tuple[list[str], list[str]]:
    """Those that stand before the noun, and after it."""
    before, after = [], []
    for test in tests:
        if adjective := _adjective(test):
            before.append(adjective)
        elif test.is_bound and not detail.bounds:
            before.extend(_vague(test, tests))
        else:
            after.append(_phrase(test))
    return before, after


def _vague(test: Filter, tests: list[Filter]) -> Iterator[str]:
    is_interval = sum(each.field is test.field for each in tests) > 1
    if "<=" in test.field.wording:  # a date
        yield from [] if is_interval and test.operator == "<=" else ["recent" if test.operator == "<=" else "old"]
    elif not is_interval or test.operator == ">":
        yield f"{'mid' if is_interval else 'low' if test.operator == '<=' else 'high'}_{test.field.name}"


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
