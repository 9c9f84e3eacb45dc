"""What is said of the files in a folder or an archive that are not read."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePath

from rulelearn.errors import Origin, warn

_INCIDENTAL = re.compile(
    r"\.[^.].*|~\$.*|.*(\.lock|-wal|-shm|-journal)|__MACOSX|Thumbs\.db|desktop\.ini|_SUCCESS"
    r"|(README|LICEN[CS]E)(\.(md|rst|txt))?",
    re.IGNORECASE | re.DOTALL,
)
_NAMED_OF_A_KIND = 10


def is_incidental(name: str) -> bool:
    """Whether a file is hidden, a lock, a program's note to itself, or a folder's description."""
    return _INCIDENTAL.fullmatch(name) is not None


def warn_of_unread(names: Sequence[str], source: str) -> None:
    """A folder of pictures should not fill the screen, so many files with one ending are counted."""
    by_ending: dict[str, list[str]] = defaultdict(list)
    for name in names:
        by_ending[PurePath(name).suffix].append(name)
    listed = [
        ", ".join(alike) if len(alike) <= _NAMED_OF_A_KIND else f"{alike[0]} and {len(alike) - 1:,} more like it"
        for alike in by_ending.values()
    ]
    if listed:
        warn(f"passed over {', '.join(listed)}", Origin(source))
