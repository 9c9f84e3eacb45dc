"""Which texts are numbers: the rule for one cell, and the same rule for a whole column at once."""

import math
import re
from collections.abc import Collection
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.sources.text import WIDEST, Mask, Texts
from rulelearn.values import EXACT_IN_A_FLOAT, Number, canonical

Numbers: TypeAlias = NDArray[np.int64] | NDArray[np.float64]

_INTEGER = re.compile(r"[+-]?[0-9]+")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_PLAIN = re.compile(r"0|-?(?:[1-9][0-9]*|(?:0|[1-9][0-9]*)\.[0-9]*[1-9])")
_LEADING_ZERO = re.compile(r"[+-]?0[0-9]")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}

_INTEGER_DIGITS = 18
"""So many digits always fit 64 bits."""
_EXACT_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])


def number(text: str) -> Number | None:
    """The number that a text spells in any way, unless it is too large to store."""
    if not _NUMBER.fullmatch(text):
        return None
    try:
        return canonical(int(text) if _INTEGER.fullmatch(text) else float(text))
    except (OverflowError, ValueError):
        return None


def plain_number(text: str) -> Number | None:
    """The number that a text spells with nothing to spare: `3.5`, but not `3.50`, `+3` or `03`."""
    return number(text) if _PLAIN.fullmatch(text) else None


def narrowed(text: str) -> str:
    """With ASCII for the full-width letters and digits of East Asian keyboards. NFKC would also make 102 of 10²."""
    return text if text.isascii() else text.translate(_FULL_WIDTH)


def has_leading_zero(text: str) -> bool:
    return bool(_LEADING_ZERO.match(text))


def column_of_numbers(texts: Texts, missing: Collection[bytes]) -> tuple[Numbers, Mask] | None:
    """The numbers and which cells are filled, or None if any cell needs the rule for one cell."""
    parts, filled = [], []
    for block in texts.blocks():
        if (parsed := _parse_block(block, missing)) is None:
            return None
        parts.append(parsed[0])
        filled.append(parsed[1])
    if not parts:
        return None
    numbers: NDArray[Any] = np.concatenate(parts)
    if numbers.dtype == np.float64 and not all(_fits_float(part) for part in parts if part.dtype == np.int64):
        return None
    return numbers, np.concatenate(filled)


def _parse_block(block: Texts, missing: Collection[bytes]) -> tuple[Numbers, Mask] | None:
    first = block.buffer[block.starts[0] : block.ends[0]].strip()
    if first and first not in missing and number(first.decode()) is None:
        return None
    if not any(mark.isdigit() for mark in missing) and (naturals := _short_naturals(block)) is not None:
        return naturals, block.lengths > 0
    block = block.stripped()
    if (width := 4 * math.ceil(block.lengths.max(initial=1) / 4)) > WIDEST:
        return None
    padded, filled = block.padded(width), block.lengths > 0
    for mark in missing:
        filled &= padded.view(f"S{width}")[:, 0] != mark
    characters = np.ascontiguousarray(padded.T) * filled
    numbers = _parse_characters(characters, filled)
    return None if numbers is None else (numbers, filled)


def _short_naturals(block: Texts) -> NDArray[np.int64] | None:
    """Cells of at most eight digits, as ids mostly are. Each is parsed as one 64-bit word, a digit to a byte."""
    if block.lengths.max() > 8:
        return None
    words: NDArray[np.uint64] = block.windows(8).view("<u8")[:, 0] ^ 0x3030303030303030
    has_leading_zeros = ((words.astype(np.uint8) == 0) & (block.lengths > 1)).any()
    words <<= (64 - 8 * block.lengths).astype(np.uint64)
    if has_leading_zeros or (words.view(np.uint8) > 9).any():
        return None
    # Neighbours merge: eight digits into four numbers below 100, then two below 10,000, then one.
    for digits, mask in ((1, 0x00FF00FF00FF00FF), (2, 0x0000FFFF0000FFFF), (4, 0x00000000FFFFFFFF)):
        words *= (10**digits << 8 * digits) + 1
        words >>= 8 * digits
        words &= mask
    return words.view(np.int64)


def _parse_characters(characters: NDArray[np.uint8], filled: Mask) -> Numbers | None:
    """Byte j of cell i is `characters[j, i]`. There is a multiple of four of them, padded with zeros."""
    digits = characters - np.uint8(ord("0"))
    is_digit, is_point = digits < 10, characters == ord(".")
    negative = characters[0] == ord("-")
    signed = negative | (characters[0] == ord("+"))
    if (((digits[0] == 0) & is_digit[1]) | (signed & (digits[1] == 0) & is_digit[2])).any():
        return None
    digit_count, point_count = _count(is_digit), _count(is_point)
    is_decimal = (digit_count + point_count + signed == _count(characters > 0)) & (point_count <= 1)
    significant_count = _count(is_digit & _from_first(is_digit & (digits > 0)))
    is_short = is_decimal & (significant_count <= _INTEGER_DIGITS) & ((digit_count > 0) | ~filled)
    mantissas: NDArray[np.int64] = _mantissas(digits, is_digit) * (1 - 2 * negative.astype(np.int64))
    if is_short.all() and not point_count.any():
        return mantissas
    if (is_decimal & (point_count == 0) & (~is_short | (np.abs(mantissas) > EXACT_IN_A_FLOAT))).any():
        return None
    numbers, is_certain = _quotients(mantissas, _count(is_digit & _from_first(is_point)))
    if (others := ~(is_short & is_certain)).any():
        if (floats := _floats(characters[:, others])) is None:
            return None
        numbers[others] = floats
    return numbers


def _quotients(mantissas: NDArray[np.int64], decimals: NDArray[np.uint8]) -> tuple[NDArray[np.float64], Mask]:
    """Each `mantissa / 10**decimals`, and whether it is certain to be the float nearest to that."""
    if _fits_float(mantissas) and decimals.max() < len(_EXACT_POWERS_OF_TEN):
        return mantissas / _EXACT_POWERS_OF_TEN.take(decimals), np.ones(len(mantissas), bool)
    # Wider floats err by far less than a float's spacing. Where a platform has none, few results are certain.
    quotients = mantissas / (np.longdouble(10) ** np.arange(WIDEST + 1)).take(decimals)
    error = 4 * np.finfo(np.longdouble).eps
    low, high = ((quotients * factor).astype(np.float64) for factor in (1 - error, 1 + error))
    return low, low == high


def _mantissas(digits: NDArray[np.uint8], is_digit: Mask) -> NDArray[np.int64]:
    """Each cell's digits read as one integer: merged four at a time in narrow types, then by Horner's rule."""
    groups: NDArray[Any] = digits * is_digit
    factors: NDArray[Any] = is_digit * np.uint8(9) + np.uint8(1)
    for wide_enough in (np.uint8, np.uint16):
        following = factors[1::2].astype(wide_enough)
        groups, factors = groups[::2] * following + groups[1::2], factors[::2] * following
    total = np.zeros(digits.shape[1], np.int64)
    for group, factor in zip(groups, factors, strict=True):
        total *= factor
        total += group
    return total


def _floats(characters: NDArray[np.uint8]) -> NDArray[np.float64] | None:
    """Exponents, and the rare decimals that are left. Over this alphabet, float() accepts just what `number` does."""
    texts = np.ascontiguousarray(characters.T).view(f"S{len(characters)}")[:, 0]
    if texts.tobytes().translate(None, b"0123456789+-.eE\0"):
        return None
    try:
        floats = np.fromiter(map(float, texts.tolist()), np.float64, len(texts))
    except ValueError:
        return None
    return floats if np.isfinite(floats).all() else None


def _from_first(marks: Mask) -> Mask:
    seen = marks.copy()
    for place in range(1, len(seen)):
        seen[place] |= seen[place - 1]
    return seen


def _count(marks: Mask) -> NDArray[np.uint8]:
    counts: NDArray[np.uint8] = marks.view(np.uint8).sum(axis=0, dtype=np.uint8)
    return counts


def _fits_float(integers: Numbers) -> bool:
    return bool(np.abs(integers).max() <= EXACT_IN_A_FLOAT)
