"""A table cut into text cells, which stay where they are in one buffer: no cell is a Python object."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Positions: TypeAlias = NDArray[np.signedinteger]
Mask: TypeAlias = NDArray[np.bool_]

BLANKS = b" \t\r"
_IS_BLANK = np.array([byte in BLANKS for byte in range(256)])
_BLOCK = 1 << 14
"""Cells handled at once: few enough to stay in the cache."""


@dataclass(frozen=True)
class Texts:
    """Cell i is the UTF-8 text `buffer[starts[i]:ends[i]]`. At least one byte follows each cell."""

    buffer: bytes
    starts: Positions
    ends: Positions

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice | Positions | Mask) -> "Texts":
        return Texts(self.buffer, self.starts[rows], self.ends[rows])

    @property
    def lengths(self) -> Positions:
        return self.ends - self.starts

    def blocks(self) -> Iterator["Texts"]:
        """The cells a few at a time, without the blanks around them."""
        return (self[first : first + _BLOCK].stripped() for first in range(0, len(self), _BLOCK))

    def stripped(self) -> "Texts":
        data = np.frombuffer(self.buffer, np.uint8)
        starts, ends = self.starts.astype(np.intp), self.ends.astype(np.intp)
        for edge, inside, step in ((starts, 0, 1), (ends, -1, -1)):
            rows = np.flatnonzero(data.take(edge + inside) <= ord(" "))
            while len(rows := rows[_IS_BLANK[data[edge[rows] + inside]] & (starts[rows] < ends[rows])]):
                edge[rows] += step
        return Texts(self.buffer, starts, ends)

    def spellings(self) -> list[bytes]:
        buffer = self.buffer
        return [buffer[start:end] for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]

    def characters(self, width: int) -> NDArray[np.uint8]:
        """Byte j of cell i at [j, i], and 0 past the cell's end."""
        places = np.arange(width)[:, None]
        found = np.frombuffer(self.buffer, np.uint8).take(self.starts + places, mode="clip")
        found *= places.astype(np.uint8) < self.lengths.astype(np.uint8)
        return found


@dataclass(frozen=True)
class Grid:
    """Cell j of row i lies strictly between `bounds[j, i]` and `bounds[j + 1, i]`."""

    buffer: bytes
    bounds: Positions
    lines: Positions
    """The line of the file on which each row begins."""

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice | Positions | Mask) -> "Grid":
        return Grid(self.buffer, self.bounds[:, rows], self.lines[rows])

    def column(self, position: int) -> Texts:
        return Texts(self.buffer, self.bounds[position] + 1, self.bounds[position + 1])

    def empty_rows(self) -> Positions:
        """The rows that hold nothing but separators and blanks."""
        first = self.column(0)
        rows = np.flatnonzero((np.frombuffer(self.buffer, np.uint8).take(first.starts) <= 32) | (first.lengths == 0))
        for position in range(len(self.bounds) - 1):
            if len(rows):
                cells = Texts(self.buffer, self.bounds[position, rows] + 1, self.bounds[position + 1, rows])
                rows = rows[cells.stripped().lengths == 0]
        return rows
