"""The files in a zip archive."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rulelearn.errors import Origin, SourceError
from rulelearn.files import check_unpacked_size
from rulelearn.sources.content import START, Content, format_of, table_name
from rulelearn.sources.folders import is_incidental, warn_of_unread

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)


def unzipped(file: Content, is_readable: Callable[[str], bool]) -> dict[str, Content]:
    """The files whose format `is_readable`, by their names without the ending. Nothing is written to disk."""
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            entries = [
                each
                for each in sorted(archive.infolist(), key=lambda each: each.filename)
                if not each.is_dir() and not any(map(is_incidental, Path(each.filename).parts))
            ]
            names = {each: _name(each, file, is_alone=len(entries) == 1) for each in entries}
            tables = [each for each in entries if _is_table(names[each], _start(archive, each), is_readable)]
            check_unpacked_size(sum(each.file_size for each in tables), file.source)
            contents = [(names[each], _read(archive, each)) for each in tables]
    except _DAMAGE:
        message = "this file is damaged, has a password, or is not a zip archive that can be read"
        raise SourceError(message, Origin(file.source), "unpack it first") from None
    unread = [each.filename for each in entries if each not in tables]
    if not tables:
        hint = f"it holds {unread[0]}{' and more' if unread[1:] else ''}; unpack it first" if unread else ""
        raise SourceError("this archive has no tables", Origin(file.source), hint)
    warn_of_unread(unread, file.source)
    found: dict[str, Content] = {}
    for name, data in contents:
        content = Content(f"{file.source}[{name}]", table_name(name), format_of(name, data), data, is_packed=True)
        if twin := next((each for each in found.values() if each.name == content.name), None):
            message = f"{twin.source} and {content.source} have the same name, {content.name}"
            raise SourceError(message, Origin(file.source), "unpack it, and name the files to read")
        found[name.stem] = replace(content, source=file.source) if len(contents) == 1 else content
    return found


def _name(entry: zipfile.ZipInfo, file: Content, is_alone: bool) -> Path:
    """As with `.gz`, the one file in `flights.csv.zip` is `flights.csv`, unless it says that it is another kind."""
    own, outer = Path(entry.filename), Path(Path(file.source).stem)
    return outer if is_alone and outer.suffix and own.suffix.lower() in ("", ".zip", outer.suffix.lower()) else own


def _is_table(name: Path, start: bytes, is_readable: Callable[[str], bool]) -> bool:
    is_part = any(each.suffix.lower() == ".parquet" for each in name.parents)
    return name.suffix.lower() != ".gz" and is_readable(format_of(name, start)) and not is_part


def _start(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """A fault matters only in a table, where it shows when the whole is read."""
    with suppress(*_DAMAGE), archive.open(entry) as stream:
        return stream.read(START)
    return b""


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with archive.open(entry) as stream:
        return stream.read(entry.file_size + 1)  # with no bound, an entry that understates its size is unpacked whole
