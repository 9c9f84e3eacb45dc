"""What a column stands for, judged by its values and the words of its name, and so what may be done with it."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rulelearn.sources.cells import Cells
from rulelearn.sources.links import Link
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import Attribute, Numeric
from rulelearn.tasks.quantities import holds_dates

Role: TypeAlias = Literal["amount", "date", "year", "date part", "id", "code", "name"]
"""Only an amount can be added up. A code is a category, and a name is a proper name or free text."""

_YEARS, _RECENT_YEARS = (1000, 2999), (1800, 2100)
_YEAR_WORDS = {"year", "yr", "season", "yyyy"}
_DATE_PARTS = {
    **dict.fromkeys(("weekday", "dow", "wday", "dayofweek"), 7),
    **dict.fromkeys(("minute", "second"), 59),
    "year": 99,
    "quarter": 4,
    "month": 12,
    "week": 53,
    "day": 31,
    "hour": 24,
}
"""With the greatest value of each."""
_SPANS = {"per", "a", "last", "this", "next", "past", "prev", "previous", "in", "since"}
"""Before a unit of time, these make it the span of an amount: calls per day."""
_ID_WORDS = {"id", "key", "ref", "uuid", "guid", "pk", "fk"}
_NUMBER_WORDS = {"number", "no", "nr"}
_CODE_WORDS = {"code", "cd", "zip", "zipcode", "postcode", "type", "kind", "category", "status", "sku", "phone"}
_NAME_WORDS = {"name", "title", "alias", "description", "comment", "comments", "notes", "text", "url", "email"}
_PERSONAL_NAMES = {"surname", "forename", "nickname", "firstname", "lastname", "fullname"}
_OF_PERSONS = {"first", "last", "given", "middle", "family", "maiden"}
_LEVELS = {
    *("rank", "position", "rate", "ratio", "percent", "pct", "average", "avg", "mean", "age", "temperature"),
    *("latitude", "longitude", "lat", "lon", "lng"),
}
_OF_LIVES = {"birth", "born", "death", "died"}
_FEW_VALUES = 32
"""With no more, names and ids serve as categories."""
_WORDS_OF_PROSE = 6
_ROWS_A_PARENT = 5


def role_of(table: Table, column: Column) -> Role:
    cells, words = table.cells(column), column.name.split("_")
    if holds_dates(cells):
        return "date"
    if cells.kind != "numeric":
        is_label = len(table.columns) == 2 and table.key not in (None, column)  # the words for a list of codes
        return "code" if is_label and not _is_personal(words) else _role_of_text(words, cells)
    role = role_of_numbers(column.name, cells.numbers)
    return "id" if role == "amount" and table.name == f"{column.name}s" and _is_serial(cells) else role


def role_of_numbers(name: str, numbers: NDArray[np.float64]) -> Role:
    """Of a column, or of any other predicate. NaN stands for no value.

    >>> [role_of_numbers(name, np.array([3, 7, 12])) for name in ("month", "calls_per_month", "store_id", "zip")]
    ['date part', 'amount', 'id', 'code']
    >>> role_of_numbers("year_id", np.array([1871, 1990])), role_of_numbers("built", np.array([1956, 2004, 2013]))
    ('year', 'year')
    """
    known, words = numbers[~np.isnan(numbers)], name.split("_")
    if not len(known) or (known != np.floor(known)).any() or (known.min() >= 0 and known.max() <= 1):
        return "amount"
    if _are_years(words, known):
        return "year"
    if _are_date_parts(words, known):
        return "date part"
    if words[-1] in _ID_WORDS or words[0] == "id" or (words[-1] in _NUMBER_WORDS and known.min() >= 0):
        return "id"
    return "code" if words[-1] in _CODE_WORDS | {"text", "label", "name"} else "amount"


def meaningless_summaries(name: str, attribute: Attribute) -> tuple[str, ...]:
    """Of `sum` and `mean`. Ranks and rates have a mean, but no total."""
    if isinstance(attribute, Numeric) and role_of_numbers(name, attribute.numbers) != "amount":
        return "sum", "mean"
    return () if _LEVELS.isdisjoint(name.split("_")) else ("sum",)


def is_worth_testing(table: Table, column: Column) -> bool:
    """In a database, where among so many columns some first name or birthday would fit the target by chance."""
    role, cells = role_of(table, column), table.cells(column)
    if role == "date part":
        return _OF_LIVES.isdisjoint(column.name.split("_"))
    if role == "id":
        return len(cells.values) <= _FEW_VALUES or is_coarse(cells)
    return role != "name" and (role != "date" or cells.notation.is_ordered)


def is_worth_naming(link: Link, links: Sequence[Link]) -> bool:
    """Whether to test which row a link of one column points to. What describes that row is preferred to its id."""
    cells, parent = link.table.cells(link.columns[0]), link.parent
    if holds_dates(cells) or not 0 < len(cells.values) * _ROWS_A_PARENT <= cells.filled.sum():
        return False
    keys = {*link.parent_columns, *(column for each in links if each.table is parent for column in each.columns)}
    described = [parent.cells(each) for each in parent.columns if each not in keys and is_worth_testing(parent, each)]
    has_label = any(not each.notation.is_ordered and len(each.values) == len(parent) for each in described)
    return not described or (is_coarse(cells) and not (has_label and cells.kind == "numeric"))


def is_coarse(cells: Cells) -> bool:
    """Whether each value has more rows than there are values, so that it names a kind of row and not a few rows."""
    return len(cells.values) ** 2 <= int(cells.filled.sum())


def _role_of_text(words: list[str], cells: Cells) -> Role:
    if _is_personal(words):
        return "name"
    if len(cells.values) <= _FEW_VALUES or words[-1] in ("type", "kind", "category", "status"):
        return "code"
    if words[-1] in _ID_WORDS:
        return "id"
    some = cells.values[:: max(len(cells.values) // 100, 1)]
    is_prose = np.median([len(str(each).split()) for each in some]) >= _WORDS_OF_PROSE
    is_called_so = words[-1] in _NAME_WORDS or words[0] == "name"
    if (is_prose or is_called_so) and not is_coarse(cells):
        return "name"
    return "id" if len(cells.values) > 0.9 * cells.filled.sum() else "code"


def _is_personal(words: list[str]) -> bool:
    return not _PERSONAL_NAMES.isdisjoint(words) or ("name" in words and not _OF_PERSONS.isdisjoint(words))


def _is_serial(cells: Cells) -> bool:
    """Many whole numbers with few gaps: the `route` of routes, but not the `payment` of payments."""
    known = np.unique(cells.numbers[~np.isnan(cells.numbers)])
    return bool(len(known) > _FEW_VALUES**2 and len(known) > np.ptp(known) / 4 and (known % 1 == 0).all())


def _are_years(words: list[str], known: NDArray[np.float64]) -> bool:
    if _YEAR_WORDS.isdisjoint(words):
        return bool(_RECENT_YEARS[0] <= known.min() and known.max() <= _RECENT_YEARS[1])
    return bool(((known >= _YEARS[0]) & (known <= _YEARS[1])).mean() > 0.9)  # 0 and 9999 may stand for none


def _are_date_parts(words: list[str], known: NDArray[np.float64]) -> bool:
    words = [each for each in words if each not in _ID_WORDS | _NUMBER_WORDS] or words
    if known.min() < 0 or not _SPANS.isdisjoint(words[:-1]):
        return False
    if words[-1] == "time":  # 515 for a quarter past five
        return bool(100 <= known.max() <= 2400 and (known % 100 < 60).all())
    if "of" in words[1:]:
        return words[words.index("of", 1) - 1] in _DATE_PARTS
    return bool(known.max() <= _DATE_PARTS.get(words[-1], -1))
