"""The stretch of a rule's bits that speaks of one attribute: a bit for each value or interval that the rule allows.

All ones is no constraint. If some row has no value, one more bit, the highest, allows that.
"""

from abc import ABC, abstractmethod
from random import Random

import numpy as np
from numpy.typing import NDArray

from rulelearn.features.discretisation import intervals_of, mdl_cuts, quantile_cuts
from rulelearn.tasks.attributes import MISSING, Attribute, Condition, Flag, Nominal, Numeric
from rulelearn.values import sort_key

_MOST_VALUES = 64
_QUANTILES = 6


class Field(ABC):
    def __init__(self, attribute: Attribute, places: NDArray[np.int32], size: int) -> None:
        """`places` has each row's bit among the `size` of the values: MISSING if it has no value."""
        self.attribute, self.places, self.size = attribute, places, size
        self.width = size + int(MISSING in places)
        self.ones, self.known = (1 << self.width) - 1, (1 << size) - 1

    def conditions(self, bits: int) -> list[Condition] | None:
        """What the bits ask of a row. None if they allow nothing."""
        if bits == self.ones:
            return []
        if not bits & self.known:
            return [Condition(self.attribute, "missing")] if bits else None
        return self._allowing(bits & self.known, or_missing=self.width == self.size or bits > self.known)

    def around(self, row: int, chance: Random) -> int:
        """Some bits that the row passes, and most likely others do not."""
        place = int(self.places[row])
        return 1 << self.size if place == MISSING else self._around(place, chance)

    def _around(self, place: int, chance: Random) -> int:
        return 1 << place

    @abstractmethod
    def _allowing(self, values: int, or_missing: bool) -> list[Condition]: ...


class FlagField(Field):
    def __init__(self, flag: Flag) -> None:
        super().__init__(flag, flag.truths.astype(np.int32), 2)

    def _allowing(self, values: int, or_missing: bool) -> list[Condition]:
        return [Condition(self.attribute, "holds" if values == 0b10 else "fails")]


class ValuesField(Field):
    """Only the commonest values have a bit. The others pass wherever values are excluded, as unseen ones do."""

    def __init__(self, nominal: Nominal) -> None:
        common = nominal.narrowed(_MOST_VALUES)
        self.values = common.values
        common.codes[(common.codes == MISSING) & (nominal.codes != MISSING)] = len(self.values)
        super().__init__(nominal, common.codes, len(self.values))

    def _around(self, place: int, chance: Random) -> int:
        return 1 << place if place < self.size else self.ones

    def _allowing(self, values: int, or_missing: bool) -> list[Condition]:
        wants_missing = or_missing and self.width > self.size
        if values.bit_count() == 1 and not wants_missing:
            return [Condition(self.attribute, "=", self.values[values.bit_length() - 1])]
        excluded = [value for place, value in enumerate(self.values) if not values >> place & 1]
        known = [] if or_missing else [Condition(self.attribute, "known")]
        return [*known, *(Condition(self.attribute, "!=", value) for value in excluded)]


class IntervalsField(Field):
    """A clause cannot say "or", so the bits allow the whole range from their lowest interval to their highest."""

    def __init__(self, numeric: Numeric, classes: Nominal) -> None:
        cuts = {*mdl_cuts(numeric, classes.codes), *quantile_cuts(numeric, _QUANTILES)}
        self.cuts = sorted(cuts, key=sort_key)
        super().__init__(numeric, intervals_of(numeric, self.cuts), len(self.cuts) + 1)

    def _around(self, place: int, chance: Random) -> int:
        """Everything above some cut, or everything below."""
        if not self.cuts:
            return self.known
        cut = chance.randrange(len(self.cuts))
        below = (2 << cut) - 1
        return below if place <= cut else self.known ^ below

    def _allowing(self, values: int, or_missing: bool) -> list[Condition]:
        lowest, highest = (values & -values).bit_length() - 1, values.bit_length() - 1
        above = [Condition(self.attribute, ">", self.cuts[lowest - 1])] if lowest else []
        below = [Condition(self.attribute, "<=", self.cuts[highest])] if highest < len(self.cuts) else []
        return above + below or ([] if or_missing else [Condition(self.attribute, "known")])


def field_of(attribute: Attribute, classes: Nominal) -> Field:
    if isinstance(attribute, Numeric):
        return IntervalsField(attribute, classes)
    return ValuesField(attribute) if isinstance(attribute, Nominal) else FlagField(attribute)
