"""One column as it is written, and messages that point at a cell of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rulelearn.errors import Origin
from rulelearn.sources.cells import Cells


@dataclass(frozen=True)
class Written:
    header: str
    cells: Cells
    """The column typed as nominal, which loses no spelling."""
    origin_of_row: Callable[[int], Origin]

    @cached_property
    def texts(self) -> list[str]:
        """The spelling of each of `cells.values`."""
        return [np.format_float_positional(v) if isinstance(v, float) else str(v) for v in self.cells.values]

    @cached_property
    def counts(self) -> dict[str, int]:
        """How many rows have each text."""
        counts = np.bincount(self.cells.codes[self.cells.filled], minlength=len(self.texts))
        return dict(zip(self.texts, counts.tolist(), strict=True))

    def first(self, texts: list[str]) -> tuple[str, Origin]:
        """Which of these texts comes first in the file, cut short for a message, and where."""
        wanted = set(texts)
        row = int(np.argmax(np.array([*(each in wanted for each in self.texts), False])[self.cells.codes]))
        return repr(self.texts[self.cells.codes[row]][:40]), self.origin_of_row(row)
