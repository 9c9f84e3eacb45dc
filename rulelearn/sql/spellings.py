"""The texts that a column of the user's may have in a database, with what each means."""

import re

from rulelearn.sources.arrays import BLANKS
from rulelearn.sources.cells import EMPTY
from rulelearn.sources.spelling import number
from rulelearn.sources.table import Column, Table
from rulelearn.values import Value, sort_key

_MOST_CODES = 100
_TRUTHS = ({"true", "t", "yes", "y"}, {"false", "f", "no", "n"})
_TIME_OF_DAY = re.compile(r"[0-9]{1,2}:[0-9]{2}(:[0-9]{2})?")


def known_meanings(table: Table, column: Column) -> dict[str, Value | None]:
    """Its own texts, those that a model or an option names, and what a loader that guesses types makes of them."""
    cells = table.cells(column)
    values = cells.values
    written = dict(zip(table.texts(column), cells.codes.tolist(), strict=True))
    meanings = {text.strip(BLANKS): None if code == EMPTY else values[code] for text, code in written.items()}
    meanings.pop("", None)
    meanings = (meanings or {str(each): each for each in values}) | dict(cells.respellings)  # numbers have no texts
    named = [
        *(column.trained.values if column.trained else ()),
        *(() if cells.notation.is_ordered else column.mentioned),
    ]
    trained = {str(each): each for each in sorted(named, key=sort_key)}
    meanings = trained | meanings | dict.fromkeys(filter(None, table.missing))
    respelt = _as_truths(meanings) | _as_times(meanings)
    is_coded = not cells.notation.is_ordered and not any(number(text) is None for text in meanings)
    for text in meanings if is_coded and len(meanings) <= _MOST_CODES else filter(None, table.missing):
        if (found := number(text)) is not None:
            respelt |= dict.fromkeys((str(found), str(float(found))), meanings[text])
    return respelt | meanings


def _as_truths(meanings: dict[str, Value | None]) -> dict[str, Value | None]:
    """A column of yes and no may be BOOLEAN, which in SQLite is 1 and 0."""
    filled = {text.lower(): value for text, value in meanings.items() if value is not None}
    if not filled.keys() <= _TRUTHS[0] | _TRUTHS[1]:
        return {}
    found = {"true" if text in _TRUTHS[0] else "false": value for text, value in filled.items()}
    digits = {digit: found[word] for digit, word in (("1", "true"), ("0", "false")) if word in filled}
    return {**found, **digits}


def _as_times(meanings: dict[str, Value | None]) -> dict[str, Value | None]:
    """A column of times of day may be TIME, which writes 9:30 as 09:30:00."""
    filled = {text: value for text, value in meanings.items() if value is not None}
    if not all(map(_TIME_OF_DAY.fullmatch, filled)):
        return {}
    return {(text if text.count(":") > 1 else f"{text}:00").zfill(8): value for text, value in filled.items()}
