"""The bytes of a source, from a file or standard input, and which format they are in."""

import csv
import gzip
import os
import re
import sys
import zlib
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from rulelearn.errors import Origin, SourceError
from rulelearn.files import read_bytes, unpack, unreadable
from rulelearn.language.words import snake_case

STANDARD_INPUT = Path("-")
START = 1 << 16
"""So many bytes show what a file is."""

_SIGNATURES = {b"PAR1": ".parquet", b"PK\x03\x04": ".xlsx"}
PLAIN_TEXT = (".txt", ".asc", ".dat", ".tab", ".psv", ".dsv")
_LINES_SEEN = 60
_TERM = re.compile(rb"\s*(?:[0-9.]+\s*::\s*)?[a-z]\w*\(")
_FIRST_STATEMENT = re.compile(rb"^[ \t]*[^%\s].*", re.MULTILINE)
_CLAUSE = re.compile(rb"^\s*/\*|:-|\?-|\)\s*\.\s*(?:%|$)|^\w+\.\s*$")


@dataclass(frozen=True)
class Content:
    source: str
    name: str
    """What its table is called."""
    format: str
    """The ending that a file of its kind has, such as `.csv`."""
    data: bytes = field(repr=False)
    is_packed: bool = False
    """Whether the file at `source` holds the data in a packed form."""

    @classmethod
    def of_file(cls, path: Path) -> "Content":
        data = read_bytes(path)
        return cls(str(path), table_name(path), format_of(path, data), data, is_packed=path != _without_gz(path))

    @classmethod
    def of_standard_input(cls) -> "Content":
        source = "<stdin>"
        data = sys.stdin.buffer.read() if sys.stdin else b""
        if data.startswith(b"\x1f\x8b"):
            data = unpack(data, source)
        if not data:
            raise SourceError("standard input is empty", Origin(source), "it can be read only once")
        return cls(source, "stdin", _evident_format(data), data)


def table_name(path: Path) -> str:
    return snake_case(_without_gz(path).stem) or "table"


def format_of(path: Path, start: bytes | None = None) -> str:
    """By its ending. If that says only that it is text, the `start` of the file, given or read, may show a table."""
    ending = _without_gz(path).suffix.lower()
    fewest = 2 if ending == ".txt" else 1  # a lone line is a header, except where it may well be a note
    if ending in PLAIN_TEXT and _is_delimited((_start_of(path) if start is None else start)[:START], fewest):
        return ".csv"
    return ending


def _start_of(path: Path) -> bytes:
    """Nothing of a pipe, which could not be read again. A fault is reported when the whole is read."""
    with suppress(OSError, EOFError, zlib.error):
        if path.is_file():
            with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
                return bytes(file.read(START))
    return b""


def _is_delimited(start: bytes, fewest_lines: int) -> bool:
    """Whether it is no program, and one separator gives most lines the same number of cells."""
    data = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    lines = [each for each in data.decode("latin-1").replace("\r", "\n").split("\n") if each.strip()][:_LINES_SEEN]
    statements = [each.encode("latin-1") for each in lines if not each.lstrip().startswith("%")]
    if len(statements) < fewest_lines or _CLAUSE.search(statements[0]) or _TERM.match(statements[0]):
        return False
    for separator in ",;|\t":
        with suppress(csv.Error):
            widths = [len(each) for each in csv.reader(lines, delimiter=separator)]
            [(width, times)] = Counter(widths).most_common(1)
            if width > 1 and times > len(widths) / 2:
                return True
    return False


def is_in_parts(path: Path) -> bool:
    """Whether it is a folder that holds one table, as Spark writes Parquet."""
    return path.suffix.lower() == ".parquet" and os.path.isdir(path)  # noqa: PTH112 - this one never raises


def parts_of(path: Path) -> list[Path]:
    """The files of a Parquet table, in order. Those whose names begin with `_` or `.` are a writer's notes."""
    if not is_in_parts(path):
        return [path]
    try:
        parts = [each for each in sorted(path.iterdir()) if not each.name.startswith(("_", "."))]
    except OSError as error:
        raise unreadable(path, error) from None
    if stray := next((each for each in parts if each.suffix.lower() != ".parquet" or is_in_parts(each)), None):
        hint = (
            "a table in parts holds only .parquet files: write it without partitions, or put it in an engine's catalog"
        )
        raise SourceError(f"{stray.name} is no part of a table", Origin(str(path)), hint)
    if not parts:
        raise SourceError("this folder has no parts of a table", Origin(str(path)))
    return parts


def _without_gz(path: Path) -> Path:
    return Path(path.stem) if path.suffix.lower() == ".gz" else path


def _evident_format(data: bytes) -> str:
    """Bytes that have no name are told by their start, or by the first line that is no comment."""
    for signature, ending in _SIGNATURES.items():
        if data.startswith(signature) and b"\0" in data:
            return ending
    found = _FIRST_STATEMENT.search(data.removeprefix(b"\xef\xbb\xbf"))
    line = found[0].strip() if found else b""
    if line.lower().startswith(b"@relation"):
        return ".arff"
    return ".dl" if _CLAUSE.search(line) else ".csv"
