"""Reading and writing whole text files, with failures turned into messages."""

import io
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from rulelearn.errors import LimitError, Origin, SourceError, did_you_mean

MAX_UNPACKED_BYTES = 1 << 30
PROGRAM_ENDINGS = {".dl", ".pl", ".bif", ".b", ".f", ".n"}
DATA_ENDINGS = {
    *(".csv", ".tsv", ".facts", ".arff", ".parquet", ".xlsx", ".sqlite", ".sqlite3", ".db", ".duckdb", ".nt", ".ttl"),
    *(".xls", ".xlsb", ".xlsm", ".ods", ".numbers", ".json", ".jsonl", ".ndjson", ".xml", ".feather", ".pkl"),
    *(".gz", ".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z"),
}


def read_bytes(path: Path) -> bytes:
    """A file's bytes, unpacked if its name ends in `.gz`."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from None
    return unpack(data, str(path)) if path.suffix.lower() == ".gz" else data


def unpack(data: bytes, source: str) -> bytes:
    import gzip
    import zlib

    unpacked = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(data)) as stream:
            while block := stream.read(1 << 20):
                check_unpacked_size(unpacked.tell() + len(block), source)
                unpacked.write(block)
    except (OSError, EOFError, zlib.error):
        raise SourceError("this file is damaged, or is not gzip", Origin(source)) from None
    return unpacked.getvalue()


def check_unpacked_size(size: int, source: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        message = f"this file unpacks to more than {MAX_UNPACKED_BYTES >> 20:,} MiB"
        raise LimitError(message, Origin(source), "a plain text file has no such limit")


def unreadable(path: Path, error: OSError) -> SourceError:
    """The message for a file that would not open, with the nearest name beside it if it is missing."""
    hint = ""
    if isinstance(error, FileNotFoundError):
        with suppress(OSError):
            hint = did_you_mean(path.name, (each.name for each in path.parent.iterdir()))
    return SourceError(f"cannot read {path}: {(error.strerror or str(error)).lower()}", hint=hint)


def read_text(path: Path) -> str:
    return decode_text(read_bytes(path), str(path))


def decode_text(data: bytes, source: str) -> str:
    """A program's text, which is always UTF-8."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SourceError("this file is not UTF-8 text", Origin(source, line), "save it as UTF-8") from None


def check_not_named_as_data(path: Path) -> None:
    """Text of another kind would destroy the data there, and under such a name could not be read back."""
    for each in (path, Path(os.path.realpath(path))):
        if (ending := each.suffix.lower()) in DATA_ENDINGS:
            verb = "overwrite" if os.path.lexists(path) else "write"
            raise SourceError(f"will not {verb} {path}: a {ending} file is for data", hint="give another name")


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A file to write to, which takes the place of `path` only once it is whole."""
    with drafting(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield file
        if draft.is_file():
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Where to write the file that is to take the place of `path`."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            yield path
            return
        target = path.resolve()
        draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
        try:
            draft.touch(exist_ok=False)
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SourceError(f"cannot write {path}: {(error.strerror or str(error)).lower()}") from None
