"""The first line of a file that `:save` writes, which tells whether the file may be written again."""

import os
import zlib
from pathlib import Path

from rulelearn.cli.repl.entries import comments_of
from rulelearn.errors import Origin, SourceError
from rulelearn.files import read_bytes

_MARK = "% Written by :save, which may replace this file."


def signed(text: str) -> str:
    return f"{_signature(text)}\n{text}"


def check_replaceable(path: Path, text: str) -> None:
    """The file must be one of `:save`, with no comment that was added since and that the new text lacks."""
    if not os.path.lexists(path):
        return
    old = read_bytes(path).decode("utf-8-sig", "replace") if path.is_file() else ""
    if not old.startswith(_MARK):
        raise SourceError(f"will not overwrite {path}, which :save did not write", hint="give another name")
    first, _, rest = old.partition("\n")
    kept = set(comments_of(text))
    lost = [each for each in comments_of(rest) if each not in kept]
    if lost and first.rstrip() != _signature(rest):
        message = f"will not overwrite {path}, whose comments would be lost"
        raise SourceError(message, Origin(str(path)), "give another name")


def _signature(text: str) -> str:
    """A model comes with comments of its own. Their checksum tells them from the user's."""
    comments = "\n".join(comments_of(text))
    return f"{_MARK} ({zlib.crc32(comments.encode(errors='replace')):08x})" if comments else _MARK
