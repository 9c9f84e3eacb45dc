"""One column as it is written, and messages that point at a cell of it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rulelearn.errors import Origin
from rulelearn.sources.text import Positions

_SAMPLE = 200


@dataclass(frozen=True)
class Written:
    header: str
    texts: Sequence[str]
    """Each once, with no blanks around it. The empty text is an empty cell."""
    counts: Sequence[int]
    """How many rows have each text."""
    locate: Callable[[list[int]], tuple[int, Origin]]
    """Of some places in `texts`, the one that comes first in the table, and where."""

    @classmethod
    def of_rows(
        cls, header: str, choices: Positions, texts: Sequence[str], origin: Callable[[int], Origin]
    ) -> "Written":
        """Row i holds `texts[choices[i]]`."""

        def locate(places: list[int]) -> tuple[int, Origin]:
            row = int(np.argmax(np.isin(choices, places)))
            return int(choices[row]), origin(row)

        return cls(header, texts, np.bincount(choices, minlength=len(texts)).tolist(), locate)

    def without(self, missing: Collection[str]) -> "Written":
        """With these texts as empty cells."""
        return replace(self, texts=["" if each in missing else each for each in self.texts]) if missing else self

    def filled_counts(self) -> dict[str, int]:
        return {text: count for text, count in zip(self.texts, self.counts, strict=True) if text}

    @property
    def sample(self) -> list[str]:
        """Enough of the filled texts to tell that a column holds words, without a look at all of them."""
        return list(filter(None, self.texts[:: len(self.texts) // _SAMPLE + 1]))

    def first(self, texts: Collection[str]) -> tuple[str, Origin]:
        """Which of these texts comes first in the file, cut short for a message, and where."""
        wanted = set(texts)
        place, origin = self.locate([place for place, text in enumerate(self.texts) if text in wanted])
        return repr(self.texts[place][:40]), origin

    def contrast(self, some: Collection[str], others: Collection[str]) -> tuple[str, Origin]:
        """The first cell of each of two sorts, for a message, and where the later one is."""
        (earlier, above), (later, origin) = sorted(map(self.first, (some, others)), key=lambda cell: cell[1].line)
        return (f"{later}, and {earlier} in line {above.line}" if above.line else f"{later} and {earlier}"), origin
