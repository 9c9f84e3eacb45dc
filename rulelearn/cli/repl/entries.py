"""Where one entry ends and the next begins, at a keyboard or in a pipe."""

import re
from collections.abc import Iterable, Iterator

_QUOTE_OR_COMMENT = re.compile(r"""(["'])(?:\\.|[^\\\n])*?\1|%.*|/\*[\s\S]*?\*/""")
_GIVEN = re.compile(r"""(?<=[\w)"}\]])(?<!\bnot)\s+given(?:\s+(?=[\w"\\])|\s*\.?\s*\Z)""")
_EVIDENCE = re.compile(r"evidence\(.*\)\s*\.\Z", re.DOTALL)
_TAKE_CLAUSES = (":assert", ":retract", ":why", ":rank")


def code_of(entry: str) -> str:
    """The entry without its comments and the text in its quotes.

    >>> code_of('says(X, "a :- b").  % or :- c')
    'says(X, "").'
    """
    return _QUOTE_OR_COMMENT.sub(lambda found: '""' if found[1] else " ", entry).strip()


def comments_of(text: str) -> list[str]:
    return [found[0].rstrip() for found in _QUOTE_OR_COMMENT.finditer(text) if not found[1]]


def is_command(entry: str) -> bool:
    return entry.lstrip().startswith(":") and not entry.lstrip().startswith(":-")


def is_addition(code: str) -> bool:
    """Whether an entry can only be clauses, and not a goal."""
    return ":-" in code or "::" in code or _EVIDENCE.match(code) is not None


def goal_and_condition(entry: str) -> tuple[str, str | None]:
    """The two sides of the word `given`.

    >>> goal_and_condition('says(X, "a given b") given not rain')
    ('says(X, "a given b")', 'not rain')
    """
    masked = _QUOTE_OR_COMMENT.sub(lambda found: ('"' if found[1] else " ") * len(found[0]), entry)
    word = _GIVEN.search(masked)
    return (entry[: word.start()], entry[word.end() :]) if word else (entry, None)


def is_complete(entry: str) -> bool:
    """A rule or a choice goes on to its full stop, and a goal past a final comma, `;`, `->` or opening bracket.

    An empty line ends either.
    """
    code = code_of(entry)
    if is_command(entry) and entry.split()[0] not in _TAKE_CLAUSES:
        return True
    if "/*" in code:
        return False
    if not entry.rpartition("\n")[2].strip() or code.endswith("."):
        return True
    return ":-" not in code and "::" not in code and not code.endswith((",", "(", "{", "[", "|", ";", "->"))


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
