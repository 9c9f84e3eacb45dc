"""A rule list as the groups into which it divides the rows, each with the sums that its loss needs."""

from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import Bitset, pack, unpack
from rulelearn.learners.rules.losses import Loss
from rulelearn.tasks.attributes import Condition, Floats, RowNumbers

Body: TypeAlias = tuple[Condition, ...]


@dataclass(frozen=True)
class Partition:
    loss: Loss
    bodies: tuple[Body, ...]
    """The last is empty."""
    covers: tuple[Bitset, ...]
    """The rows that pass each body, whether or not they reach it."""
    places: NDArray[np.intp]
    """For each row, the first rule that it passes."""
    sums: Floats

    @classmethod
    def whole(cls, loss: Loss, size: int) -> Self:
        """Just the default."""
        places = np.zeros(size, np.intp)
        return cls(loss, ((),), (pack(places == 0),), places, loss.sums(np.arange(size), places, 1))

    def plus(self, place: int, body: Body, cover: Bitset) -> Self:
        rows = self._members(cover)
        rows = rows[self.places[rows] >= place]
        taken = self.loss.sums(rows, self.places, len(self.bodies))
        places = self.places + (self.places >= place)
        places[rows] = place
        bodies = (*self.bodies[:place], body, *self.bodies[place:])
        covers = (*self.covers[:place], cover, *self.covers[place:])
        sums = np.insert(self.sums - taken, place, taken.sum(axis=1), axis=1)
        return replace(self, bodies=bodies, covers=covers, places=places, sums=sums)

    def minus(self, place: int) -> Self:
        """The rule's rows fall through to later rules."""
        bodies = (*self.bodies[:place], *self.bodies[place + 1 :])
        covers = (*self.covers[:place], *self.covers[place + 1 :])
        rows, places = np.flatnonzero(self.places == place), self.places - (self.places > place)
        for later in reversed(range(place, len(bodies))):
            places[rows[unpack(covers[later], len(places))[rows]]] = later
        sums = np.delete(self.sums, place, axis=1) + self.loss.sums(rows, places, len(bodies))
        return replace(self, bodies=bodies, covers=covers, places=places, sums=sums)

    def gains(self, cover: Bitset) -> Floats:
        """For each place, the bits that a rule put there would save. -inf if it or another would be unworthy.

        It would take what it covers of that place's rows, and of all later ones'.
        """
        taken = self.loss.sums(self._members(cover), self.places, len(self.bodies))
        own, rest = _from_here_on(taken), self.sums - taken
        gains = _from_here_on(self.bits(self.sums) - self.bits(rest)) - self.bits(own)
        is_spoilt = taken.any(axis=0) & ~self.loss.is_worthy(rest)
        is_spoilt[-1] = not rest[:, -1].any()
        return np.where((_from_here_on(is_spoilt) == 0) & self.loss.is_worthy(own), gains, -np.inf)

    @property
    def unworthy(self) -> int:
        """How many rules the settings would not allow, given the rows that reach them."""
        return int(np.count_nonzero(~self.loss.is_worthy(self.sums[:, :-1])))

    def gain_over(self, other: Self) -> float:
        return float(self.bits(other.sums).sum() - self.bits(self.sums).sum())

    def bits(self, sums: Floats) -> Floats:
        return self.loss.bits(sums, self.sums)

    def _members(self, rows: Bitset) -> RowNumbers:
        return np.flatnonzero(unpack(rows, len(self.places)))


def _from_here_on(terms: Floats | NDArray[np.bool_]) -> Floats:
    return np.asarray(terms[..., ::-1].cumsum(axis=-1)[..., ::-1], float)
