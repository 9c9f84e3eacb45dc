"""What the readers of SQLite and PostgreSQL share."""

import hashlib
import re
from collections.abc import Sequence

from rulelearn.errors import Origin, SourceError
from rulelearn.language.words import snake_case

SPELT_BLOB = re.compile(r"x'(sha256:)?[0-9a-f]*'")

_LONGEST_SPELT_BLOB = 32


def table_names(titles: Sequence[str], origin: Origin) -> dict[str, str]:
    """Each table's name, with what the database calls it."""
    named: dict[str, str] = {}
    for title in titles:
        name = snake_case(title) or "table"
        if name in named:
            raise SourceError(f"the tables {named[name]!r} and {title!r} have the same name, {name}", origin)
        named[name] = title
    return named


def spelt_blob(blob: bytes) -> str:
    """Equal BLOBs are equal symbols, so that binary keys join. A picture is not kept whole for that."""
    if len(blob) > _LONGEST_SPELT_BLOB:
        return f"x'sha256:{hashlib.sha256(blob).hexdigest()}'"
    return f"x'{blob.hex()}'"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
