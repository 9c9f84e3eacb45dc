"""Which values have an order, numbers and dates, and which are only stray words among those."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import cast

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import pack
from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.engine.vectors import EXACT_BELOW
from rulelearn.moments import canonical_moment
from rulelearn.sources.cells import Cells
from rulelearn.tasks.attributes import EPOCH, MISSING, MOST_WORDS, Flag, Floats, Nominal, Numeric
from rulelearn.values import Number, Value, in_time_order

_VALUES_A_WORD = 2
"""With no more, the numbers are names like the words, as in a pack of cards."""
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:T[0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+)?)?")
_MICROSECONDS_A_DAY = 86_400_000_000


def are_numbers(values: Sequence[Value]) -> bool:
    """Whether distinct values, in the order of `sort_key`, are numbers but for a few words."""
    return _are_most(len(_numbers(values)), len(values))


def are_dates(values: Sequence[Value]) -> bool:
    """Whether distinct values, in the order of `sort_key`, are dates but for a few words."""
    if _numbers(values):
        return False
    with_digit = values[bisect_left(values, "0") : bisect_left(values, ":")]
    is_likely = _are_most(len(with_digit), len(values)) and any(map(_is_date, with_digit[: MOST_WORDS + 1]))
    return is_likely and _are_most(int(_date_mask(with_digit).sum()), len(values))


def stray_words(values: Sequence[Value]) -> tuple[Value, ...]:
    """Of values that `are_numbers` or `are_dates`, the others."""
    if numbers := _numbers(values):
        return tuple(values[len(numbers) :])
    return tuple(values[place] for place in np.flatnonzero(~_date_mask(values)).tolist())


def holds_dates(cells: Cells) -> bool:
    """Also if they were declared nominal: they still say when a row happened."""
    return (
        cells.kind == "nominal" and bool(cells.values) and bool(cells.notation.date_formats or are_dates(cells.values))
    )


def origin_of(values: Sequence[Value]) -> Value:
    """From where to count. Floats tell huge integers apart only by their distance from one of them."""
    if not (numbers := _numbers(values)):
        return EPOCH
    low, high = numbers[0], numbers[-1]
    return low if isinstance(low, int) and high - low < EXACT_BELOW <= max(-low, high) else 0


def column_quantity(name: str, cells: Cells, origin: Value | None = None) -> Numeric:
    """Counted from the origin that a model records, or else from the one that suits the cells."""
    if cells.kind == "numeric" and not origin:
        numbers = cells.numbers
        if np.count_nonzero(np.abs(numbers) < EXACT_BELOW) == np.count_nonzero(cells.filled):
            return Numeric(name, numbers)
    if origin is None:
        origin = EPOCH if cells.kind == "nominal" else origin_of(_numbers(cells.values) or [0])
    return quantity(Nominal(name, cells.values, cells.codes), origin)


def quantity(cells: Nominal, origin: Value, summary: str = "") -> Numeric:
    """The dates among the values if the origin is a date, and otherwise the numbers. All else is a word."""
    values, is_dated = cells.values, isinstance(origin, str)
    is_ordered = _date_mask(values) if is_dated else np.arange(len(values)) < len(_numbers(values))
    ordered, words = _part(cells, is_ordered), _part(cells, ~is_ordered)
    if isinstance(origin, str):
        ordered = _by_time(ordered)
        amounts = (_microseconds(ordered.values) - _microseconds([origin])) / _MICROSECONDS_A_DAY
    else:
        amounts = np.array([each - origin for each in _numbers(values)], np.float64)
    exact = ordered if origin or (np.abs(amounts) >= EXACT_BELOW).any() else None
    numbers = np.append(amounts, np.nan)[ordered.codes]
    return Numeric(cells.name, numbers, summary, origin, exact, words if words.values else None)


def word_flags(attribute: Numeric) -> Iterator[Flag]:
    """The commonest words as attributes, which makes each a value of its own to every learner."""
    if words := attribute.words:
        counts = np.bincount(words.codes[words.codes != MISSING], minlength=len(words.values))
        for place in np.sort(np.argsort(-counts, kind="stable")[:MOST_WORDS]).tolist():
            yield Flag(attribute.name, pack(words.codes == place), len(words.codes), (words.values[place],))


def comparable(codes: Codes, dictionary: Dictionary, as_text: bool) -> Floats:
    """Floats that order as the values do against a number, or against a date. NaN fails every comparison."""
    numbers = dictionary.numbers(codes)
    if not (as_text or (np.abs(numbers) >= EXACT_BELOW).any()):
        return numbers
    return np.where(np.isnan(numbers) == as_text, dictionary.levels(codes), np.nan)


def _are_most(ordered: int, total: int) -> bool:
    return total - ordered <= MOST_WORDS and ordered > _VALUES_A_WORD * (total - ordered)


def _numbers(values: Sequence[Value]) -> Sequence[Number]:
    return cast("Sequence[Number]", values[: bisect_left(values, True, key=lambda each: isinstance(each, str))])


def _is_date(value: Value) -> bool:
    return isinstance(value, str) and bool(canonical_moment(value))


def _date_mask(values: Sequence[Value]) -> NDArray[np.bool_]:
    """Nearly always, all that looks like a date is one, and NumPy confirms that for all at once."""
    texts = [in_time_order(each) if isinstance(each, str) else "" for each in values]
    alike = [each >= "0001" and bool(_DATE.fullmatch(each)) for each in texts]
    try:
        _microseconds(list(compress(texts, alike)))
    except ValueError:
        return np.array([_is_date(each) for each in values], bool)
    return np.array(alike, bool)


def _by_time(dates: Nominal) -> Nominal:
    """Facts may spell one moment in several ways."""
    spelt = [in_time_order(str(each)) for each in dates.values]
    if spelt == dates.values:
        return dates
    moments = sorted(set(spelt))
    return Nominal(dates.name, moments, replace(dates, values=spelt).recoded(moments))


def _microseconds(dates: Sequence[Value]) -> NDArray[np.int64]:
    return np.array(dates, "datetime64[us]").astype(np.int64)


def _part(cells: Nominal, is_kept: NDArray[np.bool_]) -> Nominal:
    places = np.append(np.where(is_kept, is_kept.cumsum() - 1, MISSING), MISSING).astype(np.int32)
    return Nominal(cells.name, [cells.values[each] for each in np.flatnonzero(is_kept).tolist()], places[cells.codes])
