"""Everything that rulelearn raises or warns of, and how it points at the cause."""

import difflib
import re
import warnings
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

_EXCERPT_WIDTH = 100
_LOGIN = re.compile(
    r"""(\bpostg\w*(?:\+\w+)?(?::/*+|//))(?=\S*(?:[@=]|:[^\d\s:])|\S*:\d.*@).*"""
    r"""|(://?)(?=[^\s/]*:.*@).*|([?&]\w*pass\w*=|\bpassword=)(?!["\s]).*""",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Origin:
    """A place in a file. Lines and columns count from 1, and 0 means unknown."""

    source: str
    line: int = 0
    column: int = 0
    length: int = 1
    text: str = ""
    """The whole line, where it is at hand."""

    def __str__(self) -> str:
        return f"{self.source}:{self.line}" if self.line else self.source

    def excerpt(self) -> list[str]:
        """The place, then the line with carets under the fault."""
        if not self.column:
            return [str(self), self.text[:_EXCERPT_WIDTH]] if self.text else [str(self)]
        fault = self.column - 1
        start = 0 if fault < _EXCERPT_WIDTH * 3 // 4 else fault - _EXCERPT_WIDTH // 2
        shown = "".join(each if each.isprintable() else " " for each in self.text[start : start + _EXCERPT_WIDTH])
        carets = "^" * max(1, min(self.length, len(shown) - (fault - start)))
        return [f"{self}:{self.column}", shown.rstrip(), " " * (fault - start) + carets]


class _Diagnostic(Exception):  # noqa: N818 - it is the base of warnings too
    def __init__(self, message: str, origin: Origin | None = None, hint: str = "") -> None:
        message = without_passwords(message)
        if origin and (text := without_passwords(origin.text)) != origin.text:
            origin = replace(origin, text=text, column=min(origin.column, len(text)))
        super().__init__(message, origin, hint)
        self.message, self.origin, self.hint = message, origin, hint

    def __str__(self) -> str:
        details = [*(self.origin.excerpt() if self.origin else []), *self.hint.splitlines()]
        return "\n  ".join([self.message, *details])


class RulelearnError(_Diagnostic):
    """A fault in the input. Its text names the cause, the place and, where it can, the remedy."""


class RulelearnWarning(_Diagnostic, UserWarning):
    """Something that is probably a mistake, but does not stop the work."""


class ParseError(RulelearnError):
    """Text that is not in the language."""


class ProgramError(RulelearnError):
    """A program without a meaning: an unsafe rule, a cycle through negation, an undefined predicate."""


class SourceError(RulelearnError):
    """A file or table that cannot be read or written as it is."""


class EvaluationError(RulelearnError):
    """A rule whose result cannot be represented."""


class LimitError(RulelearnError):
    """Input or work past a documented limit."""


class TaskError(RulelearnError):
    """A target, examples or a model that cannot be learned from or applied."""


class SettingError(RulelearnError):
    """An unknown learner, setting or option, or a value that it does not take."""


def without_passwords(text: str) -> str:
    """Cuts each line at a URL that may hold a password. In a mistyped one, nothing shows where the password ends.

    >>> without_passwords(':- load("postgresql://ann:s3cret@db/shop").')
    ':- load("postgresql://...'
    """
    return _LOGIN.sub(r"\1\2\3...", text)


def warn(message: str, origin: Origin | None = None, hint: str = "") -> None:
    warnings.warn(RulelearnWarning(message, origin, hint), stacklevel=2)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A hint that gives the nearest known name, or nothing if none is near.

    >>> did_you_mean("parnet/2", ["person/1", "parent/2"])
    'did you mean parent/2?'
    """
    by_folded = {each.casefold(): each for each in sorted(known, reverse=True)}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=1)
    return f"did you mean {by_folded[nearest[0]]}?" if nearest else ""


def quietly() -> AbstractContextManager[object]:
    """For proofs and searches, which try parts of rules on values that they were never meant for."""
    return warnings.catch_warnings(action="ignore", category=RulelearnWarning)
