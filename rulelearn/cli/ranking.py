"""Which predicted rows to show first, and how many."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import SettingError, did_you_mean
from rulelearn.plurals import listed
from rulelearn.values import Value

if TYPE_CHECKING:
    from rulelearn.models.probabilities import Distributions

Row: TypeAlias = tuple[Value, ...]


class Ranking(NamedTuple):
    label: str | None
    top: int | None
    cut_off: float | None

    def of_chances(self, rows: Sequence[Row], found: "Distributions") -> list[Row]:
        if self.cut_off is not None and not 0 <= self.cut_off <= 1:
            raise SettingError(f"--cut-off takes a chance between 0 and 1, not {self.cut_off:g}")
        return self._best(rows, found.probabilities[:, self._place(found)]) if rows else []

    def of_quantities(self, rows: Sequence[Row]) -> list[Row]:
        if self.label is not None:
            raise SettingError(
                "this model predicts a quantity, so --rank has no class to name", hint="--top N sorts it"
            )
        return self._best(rows, np.array([-np.inf if isinstance(row[-1], str) else row[-1] for row in rows]))

    def _place(self, found: "Distributions") -> int:
        names = list(map(str, found.classes))
        fitting = [each for each in names if each == self.label]
        fitting = fitting or [each for each in names if each.casefold() == (self.label or "").casefold()]
        if len(fitting) != 1:
            message = f"the model has no class {self.label}" if self.label else "--rank must say which class to rank by"
            raise SettingError(
                message, hint=did_you_mean(self.label or "", names) or f"its classes are {listed(names)}"
            )
        return names.index(fitting[0])

    def _best(self, rows: Sequence[Row], scores: NDArray[np.float64]) -> list[Row]:
        """Rows that tie stay in their order."""
        order = np.argsort(-scores, kind="stable")
        order = order if self.cut_off is None else order[scores[order] >= self.cut_off]
        return [rows[place] for place in order[: self.top].tolist()]
