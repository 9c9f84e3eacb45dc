"""What a column's texts mean. Every source and every engine is typed here, so the same data gives the same facts."""

import shlex
from collections.abc import Mapping

from rulelearn.errors import SourceError
from rulelearn.language.printer import show
from rulelearn.moments import canonical_moment
from rulelearn.plurals import listed
from rulelearn.sources.categories import FEW_CATEGORIES, MOST_SPELLINGS, trained_spellings, usual_spellings
from rulelearn.sources.clues import Clues
from rulelearn.sources.date_columns import not_a_date, read_dates
from rulelearn.sources.dates import ISO
from rulelearn.sources.markers import is_marker
from rulelearn.sources.notation import Notation, Typing
from rulelearn.sources.number_columns import not_a_number, read_numbers
from rulelearn.sources.spelling import has_leading_zero, number, plain_number
from rulelearn.sources.written import Written
from rulelearn.values import Value

_SIZEABLE = 20
"""So many rows have some trained value, unless they are in another code."""


def type_column(written: Written, clues: Clues) -> Typing:
    """Dates, else numbers, else symbols."""
    column = written.without(clues.missing)
    if clues.form == "moment" and clues.kind != "numeric":
        return Typing(Notation("nominal", date_formats=(ISO,)), [each or None for each in column.texts])
    if clues.may_hold_dates and (dates := read_dates(column, clues)):
        return _with_words(column, clues, *dates)
    if _may_be_numeric(written, column, clues) and (numbers := read_numbers(column, clues)):
        return _with_words(column, clues, *numbers)
    return _as_symbols(column, clues)


def _may_be_numeric(written: Written, column: Written, clues: Clues) -> bool:
    if clues.kind:
        return clues.kind == "numeric"
    if clues.is_key:
        numbers = [plain_number(each.removesuffix(".0")) for each in column.texts if each]  # as a data frame saves them
        return None not in numbers and len(set(numbers)) == len(numbers)
    if clues.form == "fact":
        return all(number(each) is not None and not has_leading_zero(each) for each in column.texts if each)
    if clues.form == "text":  # with nothing but numbers, it is text because someone wanted it so
        return not all(number(each) is not None for each in written.texts if each)
    return clues.form != "label"


def _with_words(column: Written, clues: Clues, notation: Notation, read: Mapping[str, Value]) -> Typing:
    """Among numbers or dates a marker is an empty cell, and any other word a value of its own."""
    others = {text: count for text, count in column.filled_counts().items() if text not in read}
    words = {text: count for text, count in others.items() if not is_marker(text)}
    if words and not clues.takes_words:
        formats = notation.date_formats
        raise not_a_date(column, words, formats[0]) if formats else not_a_number(column, words)
    respellings: dict[str, Value | None] = {**dict.fromkeys(others.keys() - words), **_respellings(words, clues)}
    meanings = {"": None, **respellings}
    return Typing(
        notation, [read[each] if each in read else meanings.get(each, each) for each in column.texts], respellings
    )


def _as_symbols(column: Written, clues: Clues) -> Typing:
    """A number that is written plainly is that number in any column, so that keys join."""
    is_verbatim = clues.is_key or bool(clues.trained.is_verbatim if clues.trained else clues.is_verbatim)
    may_respell = not is_verbatim and (len(column.texts) <= MOST_SPELLINGS or clues.known_values)
    respellings = _respellings(column.filled_counts() if may_respell else {}, clues)
    respellings |= _mentioned_moments(column, clues)
    meanings = [each if each >= ":" else _symbol(each) for each in column.texts]  # digits and signs sort before it
    if respellings:
        meanings = [respellings.get(text, meaning) for text, meaning in zip(column.texts, meanings, strict=True)]
    typing = Typing(Notation("nominal", is_verbatim=is_verbatim), meanings, respellings)
    _check_code(column, typing, clues)
    return typing


def _mentioned_moments(column: Written, clues: Clues) -> dict[str, Value]:
    """A moment has no twin, so it is matched even in a verbatim column."""
    moments = {each for each in clues.mentioned if isinstance(each, str) and canonical_moment(each) == each}
    spelt = ((text, canonical_moment(text)) for text in column.texts if moments and text not in clues.mentioned)
    return {text: moment for text, moment in spelt if moment and moment in moments}


def _symbol(text: str) -> Value | None:
    return text or None if (found := plain_number(text)) is None else found


def _respellings(counts: Mapping[str, int], clues: Clues) -> dict[str, Value]:
    """What a model knows settles a spelling, so that a row's value does not depend on the other new rows."""
    spellings: dict[str, Value] = {} if clues.trained else {**usual_spellings(counts)}
    if clues.known_values:
        spellings |= trained_spellings(counts, clues.known_values)
    return {text: value for text, value in spellings.items() if value != _symbol(text)}


def _check_code(column: Written, typing: Typing, clues: Clues) -> None:
    trained = clues.trained.values if clues.trained and not (clues.takes_new_values or clues.is_key) else ()
    if not 0 < len(trained) <= FEW_CATEGORIES or not set(clues.known_values).isdisjoint(typing.meanings):
        return
    filled = column.filled_counts()
    if sum(filled.values()) >= _SIZEABLE:
        found = listed([show(each) for each in dict.fromkeys(typing.meanings) if each is not None])
        known = listed([show(each) for each in dict.fromkeys(trained)])
        message = f"column {column.header} has {found}, and none of the values that the model knows: {known}"
        hint = f"recode the column; to go on as it is, say --new-values {shlex.quote(column.header)}"
        raise SourceError(message, column.first(filled)[1], hint)
