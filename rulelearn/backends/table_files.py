"""A CSV file's cells in an engine. The engine splits a plain file itself, and any other is first copied as one."""

import csv
import gzip
import io
import lzma
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import IO, cast

from sqlglot import exp

from rulelearn.backends.connection import NUMBER, Connection, EngineError
from rulelearn.backends.table_columns import unreadable_here
from rulelearn.backends.table_scans import Field, Scan, any_of, matches
from rulelearn.errors import Origin, SourceError
from rulelearn.files import unreadable
from rulelearn.sources.arrays import BLANKS
from rulelearn.sources.content import Content, format_of, table_name
from rulelearn.sources.delimited import ENCODING_HINT, open_csv, read_utf8
from rulelearn.sources.folders import is_incidental
from rulelearn.sources.options import TableOptions
from rulelearn.sources.splitting import Delimited
from rulelearn.sources.table import Table
from rulelearn.sql.operands import Dialect, Sql, name
from rulelearn.sql.reading import text_of

_HEAD_SIZE = 1 << 18
_ROWS_COMPARED = 50
_ODD_CELL = '(?s) +".*|.*[\\x00\r\N{REPLACEMENT CHARACTER}].*'


def split_file(connection: Connection, path: Path, options: TableOptions) -> tuple[Table, Scan]:
    """The table of the file's first rows, which settle its layout, and the cells of all its rows."""
    with _text_of(path, options.encoding) as text:
        start = _whole_lines(text.read(_HEAD_SIZE)).encode()
    content = Content(str(path), table_name(unzipped_name(path)), format_of(unzipped_name(path)), start)
    head = open_csv(content, replace(options, encoding="utf-8"))
    assert head.layout
    first_lines = Delimited(read_utf8(content, "utf-8"), str(path), head.layout.separator, head.layout.skipped)
    file = _TextFile(connection, path, options.encoding, head, first_lines)
    rows = file.split_as_it_is() or file.split_as_a_copy()
    for position in range(len(head.columns), file.width):
        if rows.has_row(_cell(position).is_(exp.null()).not_()):
            message = f"column {position + 1} has no header, but values"
            raise SourceError(message, Origin(str(path)), "name every column")
    return head, rows


@dataclass(frozen=True)
class _TextFile:
    connection: Connection
    path: Path
    encoding: str
    head: Table
    first_lines: Delimited

    @property
    def width(self) -> int:
        """With the spare cells that separators at the end of each line make."""
        return len(self.first_lines.sample(1)[0][1])

    def split_as_it_is(self) -> Scan | None:
        """None at any sign of what engines read in their own ways: blank lines, titles, line ends and quotes."""
        is_foreign = self.path != unzipped_name(self.path) or self.encoding not in ("utf-8", "utf-8-sig")
        if is_foreign or self.first_lines.skip or self.width == 1:
            return None
        try:
            rows = self._stored(self.path, self.first_lines.separator)
        except EngineError:
            return None
        if self._is_plain(rows):
            return rows
        self.connection.drop(rows.name)
        return None

    def split_as_a_copy(self) -> Scan:
        with tempfile.TemporaryDirectory(dir=self.connection.scratch) as folder:
            copy = Path(folder, "plain.csv")
            with copy.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(self._records())
            return self._stored(copy, ",")

    def _stored(self, path: Path, separator: str) -> Scan:
        """The engine keeps the cells, so that the text is cut only once however often the rules read it."""
        scan = self.connection.scan_csv(path, self.width, separator)
        cells = [*map(_cell, range(self.width))]
        is_odd = any_of([matches(each, _ODD_CELL) for each in cells])
        columns = [*(_stripped(each, self.connection.dialect).as_(each.name) for each in cells), is_odd.as_("is_odd")]
        stored = self.connection.store(exp.select(*columns, exp.Column(this=name(NUMBER))).from_(scan))
        fields = tuple(Field(each, "written") for each in cells[: len(self.head.columns)])
        return Scan(self.connection, stored, fields, lambda: stored)

    def _is_plain(self, rows: Scan) -> bool:
        if rows.has_empty_rows() or rows.has_row("is_odd"):
            return False
        number, cells = exp.Column(this=name(NUMBER)), rows.select(*map(_cell, range(self.width)))
        first = (tuple(each.strip(BLANKS) or None for each in record) for record in self._records())
        if rows.ask(cells.where(number <= _ROWS_COMPARED).order_by(number)) != [*islice(first, 1, _ROWS_COMPARED + 1)]:
            return False
        # Where a quote is never closed, Spark takes the rest of the file for one cell.
        return not any("\n" in (row[-1] or "") for row in rows.ask(cells.order_by(number.desc()).limit(1)))

    def _records(self) -> Iterator[list[str]]:
        """The header and the rows, as the embedded reader splits them."""
        separator, skip, width = self.first_lines.separator, self.first_lines.skip, self.width
        line, is_header = skip + 1, True
        with _text_of(self.path, self.encoding) as text:
            lines = islice(text, skip, None)
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", strict=True)
            try:
                for cells in reader:
                    written = "".join(cells)
                    if "\0" in written:
                        raise _not_text(self.path, self.encoding)
                    if written.strip(" \t\r") or (max(len(cells), 1) == width and not is_header):
                        if max(len(cells), 1) != width:
                            message = f"line {line} does not have the {width} cells of the first row"
                            raise SourceError(message, Origin(str(self.path), line), "quote a cell with a separator")
                        is_header = False
                        yield cells or [""]
                    line = skip + reader.line_num + 1
            except csv.Error:
                message = "a quote in this row is never closed, or text follows it"
                raise SourceError(message, Origin(str(self.path), line)) from None


def _stripped(text: Sql, dialect: Dialect) -> Sql:
    """Few cells have blanks around them, and looking costs less than stripping."""
    return exp.case().when(matches(text, f"(?s)[^{BLANKS}](.*[^{BLANKS}])?"), text).else_(text_of(text, dialect))


def _cell(position: int) -> exp.Column:
    return exp.column(f"c{position}")


def unzipped_name(path: Path) -> Path:
    """`flights.csv.zip` holds `flights.csv`."""
    return path.with_suffix("") if path.suffixes[-2:-1] and path.suffix.lower() == ".zip" else path


@contextmanager
def _only_file_in(path: Path) -> Iterator[IO[bytes]]:
    with zipfile.ZipFile(path) as archive:
        files = [each for each in archive.infolist() if not each.is_dir()]
        files = [each for each in files if not any(map(is_incidental, Path(each.filename).parts))]
        if len(files) != 1 or files[0].flag_bits & 1:
            raise unreadable_here("an archive of several files, or with a password", str(path), "unpack it first")
        with archive.open(files[0]) as file:
            yield file


@contextmanager
def unpacked(path: Path) -> Iterator[IO[bytes]]:
    ending = path.suffix.lower()
    try:
        with (
            _only_file_in(path) if ending == ".zip" else gzip.open(path) if ending == ".gz" else path.open("rb") as file
        ):
            yield cast(IO[bytes], file)
    except (gzip.BadGzipFile, zipfile.BadZipFile, EOFError, zlib.error, lzma.LZMAError, NotImplementedError):
        message = f"this file is damaged, or is not {'gzip' if ending == '.gz' else 'zip'}"
        raise SourceError(message, Origin(str(path))) from None
    except OSError as error:
        raise unreadable(path, error) from None


@contextmanager
def _text_of(path: Path, encoding: str) -> Iterator[IO[str]]:
    try:
        with unpacked(path) as file:
            yield io.TextIOWrapper(file, "utf-8-sig" if encoding == "utf-8" else encoding, newline="")
    except UnicodeError:
        raise _not_text(path, encoding) from None


def _not_text(path: Path, encoding: str) -> SourceError:
    return SourceError(f"this file is not {encoding.upper()} text", Origin(str(path)), ENCODING_HINT)


def _whole_lines(start: str) -> str:
    """Up to the last line break that is outside quotes, unless this is all of the file."""
    if len(start) < _HEAD_SIZE:
        return start
    end = quotes = place = 0
    for line in io.StringIO(start, newline="").readlines()[:-1]:
        quotes, place = quotes + line.count('"'), place + len(line)
        end = end if quotes % 2 else place
    return start[: end or place]
