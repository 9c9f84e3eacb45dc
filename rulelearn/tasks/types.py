"""Argument types, read from the data: two columns have one type when they hold the same kind of thing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.core.relation import Relation
from rulelearn.language.syntax import Predicate
from rulelearn.moments import canonical_moment
from rulelearn.tasks.attributes import MOST_WORDS
from rulelearn.tasks.quantities import are_dates, are_numbers, stray_words
from rulelearn.values import Value, sort_key

_LEAST_SHARED = 0.1
"""Of the smaller column's values. Less than this is a coincidence of names."""

_LEAST_COMMON_RANGE = 0.4


class Place(NamedTuple):
    predicate: Predicate
    position: int


Entities: TypeAlias = Mapping[Place, str | None]
"""For columns that come from tables: whose rows they name, or None if they hold plain values."""


@dataclass(frozen=True)
class Domain:
    """The distinct values of a column."""

    codes: Codes
    rows: int
    is_numeric: bool
    is_fractional: bool
    is_dated: bool = False
    words: tuple[Value, ...] = ()
    """The few that stray among its numbers or dates."""

    @classmethod
    def of(cls, column: Codes, dictionary: Dictionary) -> "Domain":
        codes = np.unique(column)
        numbers = dictionary.numbers(codes)
        is_fractional = bool((numbers % 1 > 0).any())
        if not np.isnan(numbers).any():
            return cls(codes, len(column), True, is_fractional)
        first = dictionary.decode_all(codes[np.isnan(numbers)][: MOST_WORDS + 1])
        if len(first) > MOST_WORDS and not any(canonical_moment(str(each)) for each in first):
            return cls(codes, len(column), False, False)  # too many words, so the rest need no look
        values = sorted(dictionary.decode_all(codes), key=sort_key)
        is_numeric, is_dated = are_numbers(values), are_dates(values)
        if not (is_numeric or is_dated):
            return cls(codes, len(column), False, False)
        return cls(codes, len(column), is_numeric, is_fractional, is_dated, stray_words(values))

    @property
    def repeats(self) -> bool:
        return self.rows >= 2 * len(self.codes)


class Types:
    """A name for the type of each column. Columns that may be joined have the same."""

    def __init__(
        self,
        relations: Mapping[Predicate, Relation],
        dictionary: Dictionary,
        declared: Sequence[tuple[Place, str]] = (),
        entities: Entities | None = None,
    ) -> None:
        """The data type the columns that are not `declared`, and never merge two declared types.

        With nothing declared, each of the `entities` is a type, which no plain number joins.
        """
        self.domains = {
            Place(predicate, position): Domain.of(column, dictionary)
            for predicate, relation in relations.items()
            for position, column in enumerate(relation.columns)
        }
        groups = {place: [place] for place in self.domains}
        self._declared = [(place, name) for place, name in declared if place in groups]
        known = {} if self._declared else {p: name for p, name in (entities or {}).items() if p in groups}
        fixed = self._declared or [(place, name) for place, name in known.items() if name]
        plain = {place for place, name in known.items() if not name and self.domains[place].is_numeric}
        typed, holders = dict(fixed), {name: place for place, name in fixed}
        for place, name in fixed:
            _merge(groups, place, holders[name])
        links = _links(self.domains) if len(typed) < len(groups) else []
        if known:  # an untyped column goes with the table whose keys are most like its values
            keys = {name: self._union(groups[place]) for name, place in holders.items()}
            codes = {
                place: keys[typed[place]] if place in typed else each.codes for place, each in self.domains.items()
            }
            links.sort(key=lambda link: -_jaccard(codes[link[0]], codes[link[1]]))
        for first, second in links:
            if _may_merge(groups[first], groups[second], typed, plain):
                _merge(groups, first, second)
        self._names: dict[Place, str] = {}
        self._values: dict[str, Codes] = {}
        for place, group in groups.items():
            if place not in self._names:
                name = next((typed[each] for each in group if each in typed), f"{place.predicate}:{place.position + 1}")
                self._names.update(dict.fromkeys(group, name))
                self._values[name] = self._union(group)

    def name(self, place: Place) -> str:
        return self._names[place]

    def declared_names(self, place: Place) -> set[str]:
        return {name for each, name in self._declared if each == place}

    def values(self, place: Place) -> Codes:
        """Every value of the column's type, in any column."""
        return self._values[self._names[place]]

    def _union(self, places: Sequence[Place]) -> Codes:
        return np.unique(np.concatenate([self.domains[each].codes for each in places]))


def _may_merge(one: list[Place], other: list[Place], typed: Mapping[Place, str], plain: set[Place]) -> bool:
    is_typed = [not typed.keys().isdisjoint(group) for group in (one, other)]
    return not all(is_typed) and (not any(is_typed) or plain.isdisjoint([*one, *other]))


def _merge(groups: dict[Place, list[Place]], first: Place, second: Place) -> None:
    if groups[first] is not groups[second]:
        merged = groups[first] + groups[second]
        groups.update(dict.fromkeys(merged, merged))


def _links(domains: Mapping[Place, Domain]) -> list[tuple[Place, Place]]:
    """Shared symbols prove a link. Small integers are shared by chance, so their ranges must agree too."""
    links = []
    nearest: dict[Place, tuple[float, Place]] = {}
    for (first, one), (second, other) in combinations(domains.items(), 2):
        shared = _shared(one.codes, other.codes)
        if not shared.size or len(shared) < _LEAST_SHARED * min(len(one.codes), len(other.codes)):
            continue
        jaccard = len(shared) / (len(one.codes) + len(other.codes) - len(shared))
        if one.is_fractional or other.is_fractional:
            if jaccard >= 0.5:
                links.append((first, second))
        elif shared[0] < 0 or _common_range(one.codes, other.codes) >= _LEAST_COMMON_RANGE:
            links.append((first, second))
        else:
            # A list of integers that do not repeat, such as small/1, is a subset of some other column.
            for place, part, whole in ((first, one, second), (second, other, first)):
                if not part.repeats and len(shared) >= 0.8 * len(part.codes):
                    nearest[place] = max(nearest.get(place, (0.0, whole)), (jaccard, whole))
    linked = {place for link in links for place in link}
    return links + [(place, whole) for place, (_, whole) in nearest.items() if place not in linked]


def _jaccard(one: Codes, other: Codes) -> float:
    shared = len(_shared(one, other))
    return shared / (len(one) + len(other) - shared)


def _shared(one: Codes, other: Codes) -> Codes:
    few, many = sorted((one, other), key=len)
    shared: Codes = few[many[np.searchsorted(many, few).clip(max=len(many) - 1)] == few]
    return shared


def _common_range(one: Codes, other: Codes) -> float:
    """How far the ranges of two columns' natural numbers, which are their own codes, coincide."""
    lows = [int(codes[np.searchsorted(codes, 0)]) for codes in (one, other)]
    highs = [int(one[-1]), int(other[-1])]
    return (min(highs) - max(lows) + 1) / (max(highs) - min(lows) + 1)
