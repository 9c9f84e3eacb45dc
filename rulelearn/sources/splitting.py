"""Cutting delimited UTF-8 text into a grid of cells: by NumPy, or by the csv module where quotes need it."""

import csv
import io
from array import array
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import Origin, SourceError
from rulelearn.sources.text import BLANKS, Grid, Positions

Record: TypeAlias = tuple[int, list[str]]
"""The line on which a row begins, and its cells."""

_BLOCK_BYTES = 1 << 18
_NEWLINE = ord("\n")


@dataclass(frozen=True)
class Delimited:
    """Text that ends with a line break and holds no NUL. Its first `skip` lines are no part of the table."""

    data: bytes
    source: str
    separator: str
    skip: int = 0
    has_quoting: bool = True

    def first_record(self) -> Record | None:
        """The line and the cells of the first record that is not blank."""
        return next((record for record in self._records() if not _is_blank(record[1])), None)

    def sample(self, count: int) -> list[Record]:
        """The first records that are not blank, as far as the quotes are in order."""
        records: list[Record] = []
        with suppress(SourceError):
            records.extend(islice((record for record in self._records() if not _is_blank(record[1])), count))
        return records

    def split(self, width: int) -> Grid:
        """All records, of which each must have `width` cells or be a blank line."""
        has_quotes = self.has_quoting and b'"' in self.data
        has_lone_returns = b"\r" in self.data and self.data.count(b"\r") != self.data.count(b"\r\n")
        if has_quotes or has_lone_returns or not self.separator.isascii():
            return self.split_by_records(width)
        return self.split_by_bytes(width)

    def split_by_bytes(self, width: int) -> Grid:
        """Only for text in which every separator and line break ends a cell."""
        start = 0
        for _ in range(self.skip):
            start = self.data.index(b"\n", start) + 1
        blocks = list(_blocks(self.data, start))
        heights = [int(np.count_nonzero(block == _NEWLINE)) for block in blocks]
        bounds, lines = _allocate(self.data, (width + 1, sum(heights))), _allocate(self.data, (sum(heights),))
        count, line = 0, self.skip + 1
        for block, height in zip(blocks, heights, strict=True):
            rows, befores, ends = self._split_block(block, height, width, line)
            part = slice(count, count + len(rows))
            bounds[0, part], bounds[1:, part], lines[part] = befores + start, ends.T + start, rows + line
            count, line, start = count + len(rows), line + height, start + len(block)
        return Grid(self.data, bounds[:, :count], lines[:count])

    def _split_block(
        self, block: NDArray[np.uint8], height: int, width: int, line: int
    ) -> tuple[Positions, Positions, Positions]:
        """Which of the block's lines are rows, the place before each, and the ends of its cells."""
        marks = np.flatnonzero((block == ord(self.separator)) | (block == _NEWLINE))
        breaks = marks[width - 1 :: width]
        if len(marks) == height * width and (block.take(breaks) == _NEWLINE).all():
            return np.arange(height), np.append(-1, breaks[:-1]), marks.reshape(height, width)
        lasts = np.flatnonzero(block.take(marks) == _NEWLINE)
        widths, breaks = np.diff(lasts, prepend=-1), np.append(-1, marks[lasts])
        for row in np.flatnonzero(widths != width).tolist():
            text = block[breaks[row] + 1 : breaks[row + 1]].tobytes().decode()
            self._require_blank(text.split(self.separator), line + row, width)
        rows = np.flatnonzero(widths == width)
        return rows, breaks[rows], marks[np.repeat(widths == width, widths)].reshape(-1, width)

    def split_by_records(self, width: int) -> Grid:
        """Copies the cells, unquoted, to a buffer in which a NUL ends each."""
        copy, lines = io.BytesIO(), array("q")
        for line, cells in self._records():
            if len(cells) == width:
                copy.write("\0".join(cells).encode() + b"\0")
                lines.append(line)
            else:
                self._require_blank(cells, line, width)
        buffer = copy.getvalue()
        marks, count = _allocate(buffer, (len(lines) * width + 1,)), 1
        marks[0] = -1
        for offset in range(0, len(buffer), _BLOCK_BYTES):
            found = np.flatnonzero(np.frombuffer(buffer[offset : offset + _BLOCK_BYTES], np.uint8) == 0)
            marks[count : count + len(found)] = found + offset
            count += len(found)
        bounds = np.lib.stride_tricks.sliding_window_view(marks, width + 1)[::width].T
        return Grid(buffer, bounds, np.array(lines, np.int64))

    def _records(self) -> Iterator[Record]:
        stream = io.TextIOWrapper(io.BytesIO(self.data), "utf-8", newline="")
        if not all(stream.readline() for _ in range(self.skip)):
            return
        reader = csv.reader(
            stream,
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.has_quoting else csv.QUOTE_NONE,
            skipinitialspace=self.separator != " ",
            strict=True,
        )
        line = self.skip + 1
        try:
            for cells in reader:
                yield line, cells or [""]
                line = self.skip + reader.line_num + 1
        except csv.Error as error:
            raise _misquoted(error, Origin(self.source, line)) from None

    def _require_blank(self, cells: list[str], line: int, width: int) -> None:
        if not _is_blank(cells):
            hint = "quote a cell that holds the separator, name another with --sep, or pass over a title with --skip"
            raise SourceError(
                f"line {line} has {len(cells)} {'cell' if len(cells) == 1 else 'cells'}, but the first row has {width}",
                Origin(self.source, line),
                hint if self.has_quoting else "",
            )


def _is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip(BLANKS.decode())


def _misquoted(error: csv.Error, origin: Origin) -> SourceError:
    hint = 'a quoted cell ends at its closing quote, and a quote inside it is doubled: "a ""b"" c"'
    if "field limit" in str(error):
        limit = csv.field_size_limit()
        return SourceError(f"a quote is not closed, or a cell is longer than {limit:,} characters", origin, hint)
    if "end of data" in str(error):
        return SourceError("a quote in this row is never closed", origin, hint)
    return SourceError("text follows a closing quote in this row", origin, hint)


def _blocks(data: bytes, start: int) -> Iterator[NDArray[np.uint8]]:
    """Whole lines, few enough to stay in the cache."""
    while start < len(data):
        end = data.find(b"\n", start + _BLOCK_BYTES) + 1 or len(data)
        yield np.frombuffer(data, np.uint8, end - start, start)
        start = end


def _allocate(buffer: bytes, shape: tuple[int, ...]) -> Positions:
    return np.empty(shape, np.int32 if len(buffer) < 2**31 else np.int64)
