"""Argument types, read from the data: two columns have one type when they hold the same kind of thing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.core.relation import Relation
from rulelearn.language.syntax import Predicate

_LEAST_SHARED = 0.1
"""Of the smaller column's values. Less than this is a coincidence of names."""

_LEAST_COMMON_RANGE = 0.4


class Place(NamedTuple):
    predicate: Predicate
    position: int


@dataclass(frozen=True)
class Domain:
    """The distinct values of a column."""

    codes: Codes
    rows: int
    is_numeric: bool
    is_fractional: bool

    @classmethod
    def of(cls, column: Codes, dictionary: Dictionary) -> "Domain":
        codes = np.unique(column)
        numbers = dictionary.numbers(codes)
        is_numeric = not np.isnan(numbers).any()
        return cls(codes, len(column), is_numeric, is_numeric and bool((numbers % 1).any()))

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
    ) -> None:
        """The data type the columns that are not `declared`, and never merge two declared types."""
        self.domains = {
            Place(predicate, position): Domain.of(column, dictionary)
            for predicate, relation in relations.items()
            for position, column in enumerate(relation.columns)
        }
        groups = {place: [place] for place in self.domains}
        self._declared = [(place, name) for place, name in declared if place in groups]
        typed, holders = dict(self._declared), {name: place for place, name in self._declared}
        for place, name in self._declared:
            _merge(groups, place, holders[name])
        for first, second in _links(self.domains) if len(typed) < len(groups) else []:
            if typed.keys().isdisjoint(groups[first]) or typed.keys().isdisjoint(groups[second]):
                _merge(groups, first, second)
        self._names: dict[Place, str] = {}
        self._values: dict[str, Codes] = {}
        for place, group in groups.items():
            if place not in self._names:
                name = next((typed[each] for each in group if each in typed), f"{place.predicate}:{place.position + 1}")
                self._names.update(dict.fromkeys(group, name))
                self._values[name] = np.unique(np.concatenate([self.domains[each].codes for each in group]))

    def name(self, place: Place) -> str:
        return self._names[place]

    def declared_names(self, place: Place) -> set[str]:
        return {name for each, name in self._declared if each == place}

    def values(self, place: Place) -> Codes:
        """Every value of the column's type, in any column."""
        return self._values[self._names[place]]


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
        likeness = len(shared) / (len(one.codes) + len(other.codes) - len(shared))
        if one.is_fractional or other.is_fractional:
            if likeness >= 0.5:
                links.append((first, second))
        elif shared[0] < 0 or _common_range(one.codes, other.codes) >= _LEAST_COMMON_RANGE:
            links.append((first, second))
        else:
            # A list of integers that do not repeat, such as small/1, is a subset of some other column.
            for place, part, whole in ((first, one, second), (second, other, first)):
                if not part.repeats and len(shared) >= 0.8 * len(part.codes):
                    nearest[place] = max(nearest.get(place, (0.0, whole)), (likeness, whole))
    linked = {place for link in links for place in link}
    return links + [(place, whole) for place, (_, whole) in nearest.items() if place not in linked]


def _shared(one: Codes, other: Codes) -> Codes:
    few, many = sorted((one, other), key=len)
    shared: Codes = few[many[np.searchsorted(many, few).clip(max=len(many) - 1)] == few]
    return shared


def _common_range(one: Codes, other: Codes) -> float:
    """How far the ranges of two columns' natural numbers, which are their own codes, coincide."""
    lows = [int(codes[np.searchsorted(codes, 0)]) for codes in (one, other)]
    highs = [int(one[-1]), int(other[-1])]
    return (min(highs) - max(lows) + 1) / (max(highs) - min(lows) + 1)
