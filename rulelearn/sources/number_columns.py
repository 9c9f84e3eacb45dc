"""A column's texts as numbers: their decimal mark, their unit, and the words among them."""

import re
import shlex
from collections import defaultdict
from collections.abc import Collection, Mapping
from decimal import Decimal

from rulelearn.errors import SourceError, warn
from rulelearn.sources.amounts import CURRENCIES, Amount, amount
from rulelearn.sources.clues import Clues
from rulelearn.sources.decimal_marks import DECIMAL_MARKS, marked_number
from rulelearn.sources.markers import is_marker
from rulelearn.sources.notation import Notation
from rulelearn.sources.spelling import has_leading_zero, narrowed, number
from rulelearn.sources.written import Written
from rulelearn.values import Number, canonical

_NUMBERS_A_WORD = 2
"""A column is numeric if it has more than so many distinct numbers for each distinct word."""
_DIGITS_AND_MARKS = re.compile(r"[0-9]+(?:[.,][0-9]+)+")
"""Beside `1.2.3` or `1,2,3`, such cells as `1.10` and `1,2` are no numbers."""


def read_numbers(column: Written, clues: Clues) -> tuple[Notation, dict[str, Number]] | None:
    """The number that each text spells, but for the words. None if the column is not numeric."""
    is_forced = clues.kind == "numeric"
    if not (is_forced or _may_be_numeric(column)):
        return None
    amounts = {text: found for text in column.texts if (found := _amount(text))}
    words = [text for text in column.texts if text and text not in amounts and not is_marker(text)]
    if not is_forced and (_are_codes(amounts, words, clues) or len(amounts) <= _NUMBERS_A_WORD * len(words)):
        return None
    unit, strays = _unit(column, amounts, clues)
    if strays and not is_forced and len(amounts) - len(strays) <= _NUMBERS_A_WORD * (len(words) + len(strays)):
        _warn_of_units(column, amounts)
        return None
    amounts = {text: each for text, each in amounts.items() if text not in strays}
    mark, numbers = _with_decimal_mark(column, amounts, clues)
    if unit == "%" and _takes_shares(clues):
        numbers |= {text: _hundredth(numbers[text]) for text, each in amounts.items() if each.unit}
        unit = None
    return Notation("numeric", mark, unit, _takes_shares(clues)), numbers


def not_a_number(column: Written, texts: Collection[str]) -> SourceError:
    text, origin = column.first(texts)
    message = f"column {column.header} must hold numbers, but has {text}"
    return SourceError(message, origin, "if that marks a missing value, say so with --missing")


def _may_be_numeric(column: Written) -> bool:
    sample = [each for each in column.sample if not is_marker(each)]
    return 3 * sum(_amount(each) is not None for each in sample) >= len(sample)


def _amount(text: str) -> Amount | None:
    text = narrowed(text)
    if number(text) is not None:
        return Amount(text, None)
    found = amount(text)
    return found if found and any(_number(found.numeral, mark) is not None for mark in DECIMAL_MARKS) else None


def _number(numeral: str, mark: str) -> Number | None:
    plain = number(numeral) if mark == "." else None
    return marked_number(numeral, mark) if plain is None else plain


def _are_codes(amounts: Mapping[str, Amount], words: list[str], clues: Clues) -> bool:
    has_zeros = clues.form != "numeral" and any(has_leading_zero(each.numeral) for each in amounts.values())
    return has_zeros or any(_DIGITS_AND_MARKS.fullmatch(each) or each.isdecimal() for each in words)


def _by_unit(amounts: Mapping[str, Amount]) -> dict[str | None, list[str]]:
    """Zero needs no unit."""
    texts = defaultdict(list)
    for text, (numeral, unit) in amounts.items():
        if unit or number(numeral) != 0:
            texts[unit].append(text)
    return texts


def _unit(column: Written, amounts: Mapping[str, Amount], clues: Clues) -> tuple[str | None, set[str]]:
    """The unit of the column, and the texts with another, which are words. A currency sign is often left out."""
    texts = _by_unit(amounts)
    units = [each for each in texts if each]
    if len(currencies := [each for each in units if each in CURRENCIES]) > 1:
        cells, origin = column.contrast(texts[currencies[0]], texts[currencies[1]])
        hint = f"convert them to one currency; {_keep(column)}"
        raise SourceError(f"column {column.header} mixes currencies: it has {cells}", origin, hint)
    if clues.trained and clues.kind == "numeric":
        return _trained_unit(column, texts, clues), set()
    if len(units) == 1 and (currencies or None not in texts or clues.kind == "numeric"):
        return units[0], set()
    return None, {text for unit in units for text in texts[unit]}


def _trained_unit(column: Written, texts: Mapping[str | None, list[str]], clues: Clues) -> str | None:
    assert clues.trained
    trained = clues.trained.unit
    for unit, spelt in texts.items():
        is_money = trained is None and unit in CURRENCIES
        if unit == "%" and _takes_shares(clues):
            return unit
        if unit not in (None, trained) and not is_money and not set(spelt) <= set(clues.trained.values):
            text, origin = column.first(spelt)
            learned = f"in {trained}" if trained else "with no unit"
            message = f"column {column.header} has {text}, but the model learned it {learned}"
            raise SourceError(message, origin, "convert the column, or learn the model again")
    return trained


def _takes_shares(clues: Clues) -> bool:
    return bool(clues.trained and clues.trained.takes_shares and clues.form == "sheet")


def _hundredth(percent: Number) -> Number:
    return canonical(float(Decimal(repr(percent)).scaleb(-2)))


def _warn_of_units(column: Written, amounts: Mapping[str, Amount]) -> None:
    cells, origin = column.contrast(*list(_by_unit(amounts).values())[:2])
    message = f"column {column.header} has no one unit, so it is not numeric: it has {cells}"
    warn(message, origin, f"convert them to one unit; {_keep(column)}")


def _with_decimal_mark(
    column: Written, amounts: Mapping[str, Amount], clues: Clues
) -> tuple[str | None, dict[str, Number]]:
    """The mark, if it made any difference, and the numbers."""
    readings = {
        mark: {text: value for text, each in amounts.items() if (value := _number(each.numeral, mark)) is not None}
        for mark in DECIMAL_MARKS
    }
    point, comma = readings.values()
    is_plain = all(number(each.numeral) is not None for each in amounts.values())
    marks = [mark for mark in DECIMAL_MARKS if len(readings[mark]) == len(amounts)]
    if not marks:
        cells, origin = column.contrast(point.keys() - comma.keys(), comma.keys() - point.keys())
        hint = f"use one decimal mark throughout; {_keep(column)}"
        raise SourceError(f"column {column.header} has two decimal marks: it has {cells}", origin, hint)
    if len(marks) == 1:
        return (None if is_plain and clues.decimal != "." else marks[0]), readings[marks[0]]
    ambiguous = [text for text in amounts if point[text] != comma[text]]
    is_typed = clues.form == "numeral" or (is_plain and not (clues.separator or clues.decimal))
    if not ambiguous or is_typed:
        return ("." if clues.decimal == "." else None), point
    mark = clues.decimal or (clues.trained and clues.trained.decimal) or _evident_mark(column, ambiguous, clues)
    return mark, readings[mark]


def _evident_mark(column: Written, ambiguous: list[str], clues: Clues) -> str:
    """For texts such as `1,234`. Where the currency comes first, as in English, that comma parts thousands."""
    others = [mark for mark in DECIMAL_MARKS if mark in clues.settled_elsewhere()]
    if others == ["."] or (others == [","] and clues.separator != ","):
        return others[0]
    has_comma = any("," in each for each in ambiguous)
    if all(re.search(r"[$£¥₹]|^\W*€.*,", each) and "R$" not in each for each in ambiguous):
        return "."
    text, origin = column.first([each for each in ambiguous if "," in each] or ambiguous)
    message = f"column {column.header} has {text}, whose mark could stand before decimals or between thousands"
    hint = "name the decimal mark, with --decimal . or --decimal ,"
    if has_comma or others or clues.separator == ";":
        raise SourceError(message, origin, hint)
    if clues.separator != ",":
        warn(f"{message}; it is read as a decimal point", origin, hint)
    return "."


def _keep(column: Written) -> str:
    return f"to keep the cells as they are, say --nominal {shlex.quote(column.header)}"
