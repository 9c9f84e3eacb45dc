"""How a single name, symbol or number is written and read."""

import re
import unicodedata

from rulelearn.values import GroundTerm, Number, Value, canonical

_ESCAPE = r"""\\(?:x[0-9a-fA-F]{1,6}\\|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)"""
_LETTER_ESCAPES = {"a": "\a", "b": "\b", "e": "\x1b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_SHORT_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}


class SpellingError(ValueError):
    """A fault at `offset` characters into a word. The caller knows where the word is."""

    def __init__(self, message: str, hint: str, offset: int, length: int) -> None:
        super().__init__(message)
        self.message, self.hint, self.offset, self.length = message, hint, offset, length


def is_variable(name: str) -> bool:
    return name[0] == "_" or name[0].istitle()  # title case takes in upper case


def is_name_part(character: str) -> bool:
    return character.isalnum() or character == "_" or unicodedata.category(character).startswith("M")


def is_bare(symbol: str) -> bool:
    """Whether a symbol reads back the same without quotes.

    >>> [is_bare(each) for each in ("york", "müller", "हिन्दी", "York", "2", "new york", "")]
    [True, True, True, False, False, False, False]
    """
    if not symbol[:1].isalpha() or is_variable(symbol):
        return False
    return symbol.replace("_", "").isalnum() or all(map(is_name_part, symbol))


def spell(value: Value, mark: str = '"') -> str:
    """A number, a ground term, or a symbol with quotes if it needs them."""
    if isinstance(value, GroundTerm):
        return str(value)
    if isinstance(value, str):
        return value if is_bare(value) else quote(value, mark)
    return repr(canonical(value))


def quote(symbol: str, mark: str = '"') -> str:
    return mark + printable(symbol.replace("\\", "\\\\").replace(mark, "\\" + mark)) + mark


def printable(text: str) -> str:
    r"""The text with an escape for each character that could end a line or command a terminal.

    >>> print(printable("a\nb\x1b[0m"))
    a\nb\u001b[0m
    """
    return text if text.isprintable() else "".join(each if each.isprintable() else _escape(each) for each in text)


def _escape(character: str) -> str:
    code = ord(character)
    return _SHORT_ESCAPES.get(character) or (f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}")


def unquote(word: str) -> str:
    """The symbol that a quoted word stands for."""
    mark, inside = word[0], word[1:-1]
    if "\\" not in inside:
        return inside.replace(mark * 2, mark)
    return re.sub(f"{mark}{mark}|{_ESCAPE}", _unescape, inside)


def _unescape(match: re.Match[str]) -> str:
    written = match[0]
    if len(written) > 2:
        code = int(written[2:].rstrip("\\"), 16)
        if code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF:
            return chr(code)
    elif written[1] in "\\'\"`":
        return written[1]
    elif written[1] in _LETTER_ESCAPES:
        return _LETTER_ESCAPES[written[1]]
    hint = r"write a backslash as \\, and a path with /"
    raise SpellingError(f"{printable(written)} stands for no character", hint, match.start() + 1, len(written))


def read_number(word: str) -> Number:
    try:
        return canonical(int(word) if word.lstrip("-").isdigit() else float(word))
    except (OverflowError, ValueError):  # `int` itself refuses thousands of digits
        hint = "integers have 64 bits and other numbers end near 1.8e308; put an identifier in quotes"
        raise SpellingError("this number is out of range", hint, 0, len(word)) from None
