"""Where one entry ends and the next begins, at a keyboard or in a pipe."""

import re
from collections.abc import Iterable, Iterator

_QUOTE_OR_COMMENT = re.compile(r"""(["'])(?:\\.|[^\\\n])*?\1|%.*|/\*[\s\S]*?\*/""")
_TAKE_CLAUSES = (":assert", ":retract", ":why")


def code_of(entry: str) -> str:
    """The entry without its comments and the text in its quotes.

    >>> code_of('says(X, "a :- b").  % or :- c')
    'says(X, "").'
    """
    return _QUOTE_OR_COMMENT.sub(lambda found: '""' if found[1] else " ", entry).strip()


def is_command(entry: str) -> bool:
    return entry.lstrip().startswith(":") and not entry.lstrip().startswith(":-")


def is_complete(entry: str) -> bool:
    """A rule goes on to its full stop, and a goal past a final comma or opening bracket.

    An empty line ends either.
    """
    code = code_of(entry)
    if is_command(entry) and entry.split()[0] not in _TAKE_CLAUSES:
        return True
    if "/*" in code:
        return False
    if not entry.rpartition("\n")[2].strip() or code.endswith("."):
        return True
    return ":-" not in code and not code.endswith((",", "(", "{"))


def piped_entries(lines: Iterable[str]) -> Iterator[str]:
    entry = ""
    for line in lines:
        line = line.removeprefix("\ufeff").rstrip("\r\n")
        if entry and is_command(line):
            yield entry
            entry = ""
        entry = f"{entry}\n{line}" if entry else line
        if is_complete(entry):
            yield entry
            entry = ""
    if entry:
        yield entry
