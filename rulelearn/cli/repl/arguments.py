"""What follows a command: words, and options written KEY=VALUE."""

import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rulelearn.errors import ParseError, SettingError
from rulelearn.sources.address import Location, located

_SHARED_OPTIONS = ("learner", "bias", "use", "ignore", "as_of", "outcome", "seed", "timeout")
LEARN_OPTIONS = (*_SHARED_OPTIONS, "pin")
EVALUATE_OPTIONS = (*_SHARED_OPTIONS, "folds", "holdout", "test", "group", "split", "model")

_OPTION = re.compile(r"([a-z_]+)=(.*)", re.DOTALL)
_LISTS = ("use", "ignore", "outcome", "test")
_NUMBERS = {"seed": int, "folds": int, "holdout": float, "timeout": float}


class Arguments(NamedTuple):
    words: list[str]
    options: dict[str, str]


def split(text: str) -> Arguments:
    """Split at blanks outside quotes. A backslash is kept, since it may be part of a path.

    >>> split('"my data.csv" key=id')
    Arguments(words=['my data.csv'], options={'key': 'id'})
    """
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    try:
        words = list(lexer)
    except ValueError:
        raise ParseError(f"a quote is not closed in {text}") from None
    arguments = Arguments([], {})
    for word in words:
        if word.startswith("--") or word == "=":
            raise ParseError(f"{word} is not understood here", hint="an option is written KEY=VALUE, with no blanks")
        if not (option := _OPTION.fullmatch(word)):
            arguments.words.append(word)
        elif arguments.options.setdefault(option[1], option[2]) != option[2]:
            raise ParseError(f"{option[1]} is given twice", hint="join several values with commas")
    return arguments


def request(text: str, own: tuple[str, ...]) -> dict[str, Any]:
    """The keywords for learning or evaluation. An option that is not the command's `own` is a learner's setting."""
    words, options = split(text)
    settings = {key: value for key, value in options.items() if key not in own}
    keywords = {key: _value(key, value) for key, value in options.items() if key in own}
    return {"target": " ".join(words) or None, "settings": settings, **keywords}


def table_options(options: Mapping[str, str]) -> dict[str, object]:
    """Commas part several values, unless the comma is the value."""
    return {key: value.split(",") if "," in value.strip(",") else value for key, value in options.items()}


def path(word: str) -> Path:
    if not word or "\0" in word:
        raise ParseError(f"{word!r} is not the name of a file")
    return Path(os.path.expanduser(word))  # noqa: PTH111 - this one never raises


def source(word: str) -> Location:
    return found if not isinstance(found := located(word), Path) else path(word)


def _value(key: str, text: str) -> object:
    if key in ("bias", "pin"):
        return path(text)
    if key in _LISTS:
        return text.split(",")
    try:
        return _NUMBERS.get(key, str)(text)
    except ValueError:
        kind = "a whole number" if _NUMBERS[key] is int else "a number"
        raise SettingError(f"{key} takes {kind}, not {text!r}") from None
