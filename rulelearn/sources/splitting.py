"""Cutting delimited UTF-8 text into a grid of cells: by NumPy, or by the csv module where quotes need it."""

import csv
import io
from array import array
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rulelearn.errors import Origin, SourceError
from rulelearn.sources.text import BLANKS, Grid, Positions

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

    def first_record(self) -> tuple[int, list[str]] | None:
        """The line and the cells of the first record that is not blank."""
        return next((record for record in self._records() if not _is_blank(record[1])), None)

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
        capacity = self.data.count(b"\n", start)
        bounds, lines = _allocate(self.data, (width + 1, capacity)), _allocate(self.data, (capacity,))
        count, line = 0, self.skip + 1
        for offset, marks in _marks(self.data, start, self.separator):
            breaks = np.flatnonzero(np.frombuffer(self.data, np.uint8, offset=offset).take(marks) == _NEWLINE)
            marks = np.concatenate([[-1], marks]) + offset
            firsts = np.concatenate([[0], breaks[:-1] + 1])
            whole = breaks - firsts == width - 1
            for row in np.flatnonzero(~whole).tolist():
                text = self.data[marks[firsts[row]] + 1 : marks[breaks[row] + 1]].decode()
                self._require_blank(text.split(self.separator), line + row, width)
            rows = np.flatnonzero(whole)
            bounds[:, count : count + len(rows)] = marks.take(firsts.take(rows) + np.arange(width + 1)[:, None])
            lines[count : count + len(rows)] = rows + line
            count, line = count + len(rows), line + len(breaks)
        return Grid(self.data, bounds[:, :count], lines[:count])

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

    def _records(self) -> Iterator[tuple[int, list[str]]]:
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
            hint = "quote a cell that holds the separator; pass over a title with --skip" if self.has_quoting else ""
            raise SourceError(
                f"line {line} has {len(cells)} {'cell' if len(cells) == 1 else 'cells'}, but the first row has {width}",
                Origin(self.source, line),
                hint,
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


def _marks(data: bytes, start: int, separator: str) -> Iterator[tuple[int, Positions]]:
    """For each block of whole lines, its offset and the places in it of separators and line breaks."""
    while start < len(data):
        end = data.find(b"\n", start + _BLOCK_BYTES) + 1 or len(data)
        block = np.frombuffer(data, np.uint8, end - start, start)
        yield start, np.flatnonzero((block == ord(separator)) | (block == _NEWLINE))
        start = end


def _allocate(buffer: bytes, shape: tuple[int, ...]) -> Positions:
    return np.empty(shape, np.int32 if len(buffer) < 2**31 else np.int64)
