"""Symbols as text. A number may stand for its digits, but a text that is made is always a symbol."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from rulelearn.engine.builtins.store import Answers, Open, Solvers, Store
from rulelearn.values import Number

solves = Solvers()

_NUMBER = re.compile(
    r"([-+]?)(?:(0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+)|([0-9]+(?:_[0-9]+)*)|[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?)"
)
_SURROGATES = range(0xD800, 0xE000)


@solves("atom_length", 2)
def _length(store: Store, text: int, _length: Open) -> Answers:
    yield text, len(store.text(text))


def _recased(change: Callable[[str], str], store: Store, text: int, changed: Open) -> Answers:
    """One character for each, as in SWI-Prolog and DuckDB: `ß` stays as it is."""
    if (old := store.text(text)).isascii():
        new = change(old)
    else:
        new = "".join(other if len(other := change(each)) == 1 else each for each in old.replace("İ", change("İ")[0]))
    yield text, store.make_text(new, changed)


solves("upcase_atom", 2)(partial(_recased, str.upper))
solves("downcase_atom", 2)(partial(_recased, str.lower))


@solves("atom_concat", 3)
def _concat(store: Store, front: Open, back: Open, whole: Open) -> Answers:
    if whole is None:
        return [(front, back, store.make_text(store.text(front) + store.text(back)))]
    text = store.text(whole)
    if front is not None:
        places = range(cut := len(store.text(front)), cut + 1)
    elif back is not None:
        places = range(cut := max(len(text) - len(store.text(back)), 0), cut + 1)
    else:
        store.allow_answers(len(text) ** 2)
        places = range(len(text) + 1)
    return [(store.make_text(text[:at], front), store.make_text(text[at:], back), whole) for at in places]


def _joined(store: Store, parts: int, separator: str) -> str:
    texts = list(map(store.text, store.items(parts)))
    store.allow_text(sum(map(len, texts)) + len(separator) * (len(texts) - 1))
    return separator.join(texts)


def _texts(store: Store, texts: Iterable[str]) -> int:
    return store.make_list(list(map(store.encode, texts)))


@solves("atomic_list_concat", 2)
def _join(store: Store, parts: int, whole: Open) -> Answers:
    yield parts, store.make_text(_joined(store, parts, ""), whole)


@solves("atomic_list_concat", 3)
def _join_or_split(store: Store, parts: Open, separator: int, whole: Open) -> Answers:
    if parts is not None:
        yield parts, separator, store.make_text(_joined(store, parts, store.text(separator)), whole)
    elif store.text(separator):
        yield _texts(store, store.text(whole).split(store.text(separator))), separator, whole
    else:
        raise store.mismatch(separator, "a separator to split at")


@solves("split_string", 4)
def _split(store: Store, whole: int, separators: int, pad: int, _parts: Open) -> Answers:
    yield whole, separators, pad, _texts(store, _fields(store.text(whole), store.text(separators), store.text(pad)))


def _fields(text: str, separators: str, pad: str) -> Iterator[str]:
    """Padding is skipped first, so separators that are padding too leave no empty field between them."""
    text, start = text.strip(pad), 0
    while True:
        while start < len(text) and text[start] in pad:
            start += 1
        end = next((at for at in range(start, len(text)) if text[at] in separators), len(text))
        yield text[start:end].rstrip(pad)
        if (start := end + 1) > len(text):
            return


@solves("sub_atom", 5)
def _sub_atom(store: Store, whole: int, before: Open, length: Open, after: Open, part: Open) -> Answers:
    text = store.text(whole)
    start, size, left = (None if each is None else store.integer(each) for each in (before, length, after))
    if part is not None:
        size = len(sought := store.text(part))
    if part is not None and start is None and left is None:
        spans: Iterable[tuple[int, int]] = ((at, at + len(sought)) for at in _occurrences(sought, text))
    else:
        spans = _spans(store, len(text), start, size, None if left is None else len(text) - left)
    for first, end in spans:
        if 0 <= first <= end <= len(text):
            yield whole, first, end - first, len(text) - end, store.make_text(text[first:end], part)


def _occurrences(sought: str, text: str) -> Iterator[int]:
    at = -1
    while (at := text.find(sought, at + 1)) >= 0:
        yield at


def _spans(store: Store, total: int, start: int | None, size: int | None, end: int | None) -> Iterable[tuple[int, int]]:
    places = range(total + 1)
    if size is not None:
        start = end - size if start is None and end is not None else start
        return ((at, at + size) for at in (places if start is None else [start]))
    starts, ends = places if start is None else [start], places if end is None else [end]
    store.allow_answers(len(starts) * len(ends) * (1 + total / 100))  # with the characters of the parts
    return ((first, last) for first in starts for last in ends)


def _character(store: Store, code: int) -> str:
    """Of a character, or of its code point."""
    if store.is_symbol(code) and len(character := store.text(code)) == 1:
        return character
    if 0 <= code <= sys.maxunicode and code not in _SURROGATES:
        return chr(code)
    raise store.mismatch(code, "a character")


def _spelt(store: Store, characters: int) -> str:
    return "".join(_character(store, each) for each in store.items(characters))


def _characters(store: Store, text: str, as_codes: bool) -> int:
    store.allow_list(len(text))
    return store.make_list(list(map(ord, text))) if as_codes else _texts(store, text)


def _text_and_characters(as_codes: bool, store: Store, text: Open, characters: Open) -> Answers:
    if text is None:
        yield store.make_text(_spelt(store, characters)), characters
    else:
        yield text, _characters(store, store.text(text), as_codes)


def _number_and_characters(as_codes: bool, store: Store, number: Open, characters: Open) -> Answers:
    if characters is None:
        yield number, _characters(store, _digits(store, number), as_codes)
    elif (value := _number(_spelt(store, characters).lstrip())) is None:
        raise store.mismatch(characters, "the characters of a number")
    else:
        yield store.encode(value), characters


solves("atom_chars", 2)(partial(_text_and_characters, False))
solves("atom_codes", 2)(partial(_text_and_characters, True))
solves("number_chars", 2)(partial(_number_and_characters, False))
solves("number_codes", 2)(partial(_number_and_characters, True))


@solves("char_code", 2)
def _char_code(store: Store, character: Open, code: Open) -> Answers:
    if character is None:
        yield store.encode(_character(store, store.natural(code))), code
    elif len(text := store.text(character)) == 1:
        yield character, ord(text)
    else:
        raise store.mismatch(character, "a character")


@solves("atom_string", 2)
def _same_text(store: Store, one: Open, other: Open) -> Answers:
    if one is None:
        yield store.make_text(store.text(other)), other
    else:
        yield one, store.make_text(store.text(one), other)


@solves("atom_number", 2)
def _atom_number(store: Store, text: Open, number: Open) -> Answers:
    """A number passes as it is, since a table's cell of digits has been read as one."""
    if text is None:
        yield store.make_text(_digits(store, number)), number
    elif (value := _number(store.text(text))) is not None:
        yield text, store.encode(value)


@solves("number_string", 2)
def _number_string(store: Store, number: Open, text: Open) -> Answers:
    if text is None:
        yield number, store.make_text(_digits(store, number))
    elif (value := _number(store.text(text).strip())) is not None:
        yield store.encode(value), text


def _digits(store: Store, number: int) -> str:
    store.number(number)
    return store.text(number)


def _number(text: str) -> Number | None:
    """
    >>> [_number(each) for each in ("-007", "0x1A", "1_000", "1e3", "1.", "nan")]
    [-7, 26, 1000, 1000.0, None, None]
    """
    if not (match := _NUMBER.fullmatch(text)):
        return None
    try:
        return int(text, 0) if match[2] else int(text) if match[3] else float(text)
    except ValueError:  # `int` refuses thousands of digits
        raise OverflowError(f"a number of {len(text):,} digits") from None
