"""A table cut into text cells, which stay where they are in one buffer: no cell is a Python object."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.repeats import Words, first_places, numbered, scrambled

Positions: TypeAlias = NDArray[np.signedinteger]
Mask: TypeAlias = NDArray[np.bool_]

BLANKS = b" \t\r"
_IS_BLANK = np.array([byte in BLANKS for byte in range(256)])
WIDEST = 64
"""Cells up to this many bytes are gathered into arrays of fixed width."""
_WORD = 8
_BLOCK = 1 << 14
"""Cells handled at once: few enough to stay in the cache."""


@dataclass(frozen=True)
class Texts:
    """Cell i is the UTF-8 text `buffer[starts[i]:ends[i]]`. At least one byte follows each cell."""

    buffer: bytes
    starts: Positions
    ends: Positions

    @classmethod
    def between_commas(cls, texts: Iterable[str]) -> "Texts":
        buffer = b"".join(f"{each},".encode() for each in texts)
        ends = np.flatnonzero(np.frombuffer(buffer, np.uint8) == ord(","))
        ends = ends.astype(np.int32 if len(buffer) < 2**31 else np.int64)
        return cls(buffer, np.insert(ends[:-1] + 1, 0, 0), ends)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice | Positions | Mask) -> "Texts":
        return Texts(self.buffer, self.starts[rows], self.ends[rows])

    @cached_property
    def lengths(self) -> Positions:
        return self.ends - self.starts

    def blocks(self) -> Iterator["Texts"]:
        return (self[first : first + _BLOCK] for first in range(0, len(self), _BLOCK))

    def stripped(self) -> "Texts":
        data = np.frombuffer(self.buffer, np.uint8)
        starts, ends = self.starts.astype(np.intp), self.ends.astype(np.intp)
        for edge, inside, step in ((starts, 0, 1), (ends, -1, -1)):
            rows = np.flatnonzero(data.take(edge + inside) <= ord(" "))
            while len(rows := rows[_IS_BLANK[data[edge[rows] + inside]] & (starts[rows] < ends[rows])]):
                edge[rows] += step
        return Texts(self.buffer, starts, ends)

    def spellings(self) -> list[bytes]:
        if (width := int(self.lengths.max(initial=1))) > WIDEST:
            return [self.buffer[start:end] for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]
        spellings: list[bytes] = self.padded(width).view(f"S{width}")[:, 0].tolist()
        return spellings

    def decoded(self) -> list[str]:
        return list(chain.from_iterable(map(bytes.decode, block.spellings()) for block in self.blocks()))

    def without_repeats(self) -> tuple["Texts", Positions]:
        """The distinct cells in order of first appearance, and each cell's place among them."""
        fingerprints, longest = np.empty(len(self), np.uint64), 0
        for start, block in zip(count(0, _BLOCK), self.blocks()):
            fingerprints[start : start + _BLOCK] = block._fingerprints()
            longest = max(longest, int(block.lengths.max()))
        firsts = first_places(fingerprints)
        if longest > _WORD:
            self._tell_apart(firsts)
        distinct, places = numbered(firsts)
        return self[distinct], places

    def _tell_apart(self, firsts: Positions) -> None:
        """Corrects the cells that share only their fingerprint with their supposed first."""
        seen: dict[bytes, int] = {}
        for start, block in zip(count(0, _BLOCK), self.blocks()):
            rows = np.flatnonzero(~block._equals(self[firsts[start : start + _BLOCK]])) + start
            firsts[rows] = list(map(seen.setdefault, self[rows].spellings(), rows.tolist()))

    def _words(self) -> Words:
        """A row for each cell, of its first `WIDEST` bytes."""
        width = int(np.clip(self.lengths.max(), 1, WIDEST))
        cut = self if width < WIDEST else Texts(self.buffer, self.starts, self.starts + self.lengths.clip(max=WIDEST))
        return cut.padded(width + -width % _WORD).view(np.uint64)

    def _fingerprints(self) -> Words:
        """Equal for equal cells, whatever their neighbours. That of a short cell is its bytes."""
        fingerprints, *earlier = self._words().T[::-1]
        for word in earlier:
            fingerprints = scrambled(fingerprints) ^ word
        return np.asarray(fingerprints)

    def _equals(self, other: "Texts") -> Mask:
        """Cell by cell. Those that are too long to compare count as different."""
        own, others = self._words(), Texts(self.buffer, other.starts, other.starts + self.lengths)._words()
        equal: Mask = (self.lengths == other.lengths) & (self.lengths <= WIDEST) & (own == others).all(axis=1)
        return equal

    def padded(self, width: int) -> NDArray[np.uint8]:
        """A row of `width` bytes for each cell, with zeros past the cell's end."""
        rows = self.windows(width)
        rows *= np.tri(width + 1, width, -1, np.uint8).take(self.lengths, axis=0)
        return rows

    def windows(self, width: int) -> NDArray[np.uint8]:
        """A row of `width` bytes for each cell, which runs on into whatever follows the cell."""
        buffer, starts = self.buffer, self.starts
        if starts.max(initial=0) + width > len(buffer):
            first = int(starts.min(initial=len(buffer)))
            buffer, starts = buffer[first:] + bytes(width), starts - first
        overlapping = np.ndarray((len(buffer) - width + 1,), f"V{width}", buffer, strides=(1,))
        return overlapping[starts].view(np.uint8).reshape(-1, width)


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
        first, data = self.column(0), np.frombuffer(self.buffer, np.uint8)
        doubtful = [(data.take(block.starts) <= ord(" ")) | (block.lengths == 0) for block in first.blocks()]
        rows = np.flatnonzero(np.concatenate([np.empty(0, bool), *doubtful]))
        for position in range(len(self.bounds) - 1):
            if len(rows):
                cells = Texts(self.buffer, self.bounds[position, rows] + 1, self.bounds[position + 1, rows])
                rows = rows[cells.stripped().lengths == 0]
        return rows
