"""Numbers and dates into intervals. Interval i holds the values above cut i - 1, up to and including cut i."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.distributions import n_log_n
from rulelearn.language.printer import show
from rulelearn.models.parameters import FactTable
from rulelearn.moments import canonical_moment
from rulelearn.tasks.attributes import MISSING, Numeric
from rulelearn.tasks.bins import cut_places
from rulelearn.values import Value, sort_key

Numbers: TypeAlias = NDArray[np.float64]


def mdl_cuts(attribute: Numeric, classes: NDArray[np.integer]) -> list[Value]:
    """Fayyad and Irani (1993): cut where the classes' entropy falls most, and again, while a cut pays its way."""
    numbers = attribute.order
    known = np.flatnonzero(~np.isnan(numbers))
    order = known[np.argsort(numbers[known])]
    values, labels = numbers[order], classes[order]
    logs = n_log_n(np.arange(len(values) + 1))
    places, spans = [], [(0, len(values))]
    for start, stop in spans:
        if place := _paying_cut(values[start:stop], labels[start:stop], logs):
            places.append(start + place)
            spans += [(start, start + place), (start + place, stop)]
    return [attribute.threshold(float(values[place - 1]), float(values[place])) for place in sorted(places)]


def quantile_cuts(attribute: Numeric, bins: int) -> list[Value]:
    """At most `bins` intervals, each with about as many numbers as the next."""
    values, counts = np.unique(attribute.order[~np.isnan(attribute.order)], return_counts=True)
    return [attribute.threshold(*values[place - 1 : place + 1].tolist()) for place in cut_places(counts, bins)]


def intervals_of(attribute: Numeric, cuts: Sequence[Value]) -> NDArray[np.int32]:
    """The interval of each row, or MISSING."""
    ends, order = np.array([attribute.position(each) for each in cuts], float), attribute.order
    return np.where(np.isnan(order), MISSING, np.searchsorted(ends, order)).astype(np.int32)


def read_cuts(facts: FactTable, attribute: Numeric) -> list[Value]:
    """From the last argument of a model's facts."""
    is_dated = isinstance(attribute.origin, str)
    for row, cut in enumerate(facts.columns[-1]):
        if isinstance(cut, str) != is_dated or (isinstance(cut, str) and not canonical_moment(cut)):
            raise facts.fault(row, f"{show(cut)} is not a {'date' if is_dated else 'number'}")
    return sorted(facts.distinct(-1), key=sort_key)


def interval_names(cuts: Sequence[Value]) -> list[str]:
    """
    >>> interval_names([70, 82.5])
    ['<=70', '70..82.5', '>82.5']
    """
    return [f"<={cuts[0]}", *(f"{low}..{high}" for low, high in pairwise(cuts)), f">{cuts[-1]}"] if cuts else ["any"]


def _paying_cut(values: Numbers, labels: NDArray[np.integer], logs: Numbers) -> int:
    """How many of the sorted values lie below the best cut, or 0 if it saves fewer bits than it takes to state."""
    places = np.flatnonzero(values[1:] != values[:-1]) + 1
    if not len(places):
        return 0
    below, above = _bits(labels, logs), _bits(labels[::-1], logs)[::-1]
    place, size = int(places[(below[places] + above[places]).argmin()]), len(values)
    parts = ((labels, below[-1]), (labels[:place], below[place]), (labels[place:], above[place]))
    whole, low, high = (np.count_nonzero(np.bincount(part)) * bits / len(part) for part, bits in parts)
    class_sets = math.log2(3 ** int(np.count_nonzero(np.bincount(labels))) - 2)
    cost = math.log2(size - 1) + class_sets - (whole - low - high)
    return place if below[size] - below[place] - above[place] > cost else 0


def _bits(labels: NDArray[np.integer], logs: Numbers) -> Numbers:
    """For each n, n times the entropy of the first n labels, in time that does not grow with the number of classes."""
    sizes = np.bincount(labels)
    order = np.argsort(labels.astype(np.min_scalar_type(len(sizes))), kind="stable")
    earlier = np.empty(len(labels), np.intp)
    earlier[order] = np.arange(len(labels)) - np.repeat(sizes.cumsum() - sizes, sizes)
    growth = logs[earlier + 1] - logs[earlier]
    bits: Numbers = logs[: len(labels) + 1] - np.concatenate([[0.0], growth.cumsum()])
    return bits
