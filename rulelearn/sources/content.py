"""The bytes of a source, from a file or standard input, and which format they are in."""

import os
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

from rulelearn.errors import Origin, SourceError
from rulelearn.files import read_bytes, unpack, unreadable
from rulelearn.language.words import snake_case

STANDARD_INPUT = Path("-")

_SIGNATURES = {b"PAR1": ".parquet", b"PK\x03\x04": ".xlsx"}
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
        return cls(str(path), table_name(path), format_of(path), read_bytes(path), is_packed=path != _without_gz(path))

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


def format_of(path: Path) -> str:
    return _without_gz(path).suffix.lower()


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
