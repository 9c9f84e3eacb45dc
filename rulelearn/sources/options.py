"""What a user may say about how tables are read."""

import codecs
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from rulelearn.errors import SettingError, did_you_mean
from rulelearn.sources.dates import is_date_format
from rulelearn.sources.decimal_marks import DECIMAL_MARKS


@dataclass(frozen=True)
class TableOptions:
    """A column is named by its header or its predicate, and `table.column` limits that to one table."""

    key: tuple[str, ...] = ()
    encoding: str = "utf-8"
    sep: str | None = None
    decimal: str | None = None
    date_format: str | None = None
    skip: int = 0
    missing: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    new_values: tuple[str, ...] = ()
    triples: str | None = None
    """`true`, `false`, or `auto` for just the delimited files that have three columns."""

    @property
    def seeks_triples(self) -> bool:
        return self.triples in ("true", "auto")

    def for_learner(self, *learners: object) -> "TableOptions":
        """Where links are learned or predicted, three columns are triples unless the user says otherwise."""
        return replace(self, triples="auto") if "links" in learners and self.triples is None else self

    @classmethod
    def parse(cls, options: Mapping[str, object]) -> "TableOptions":
        """Options as Python, the command line or `:- load` gives them. None stands for the default."""
        for name in options:
            if name not in _PARSERS:
                hint = did_you_mean(name, _PARSERS) or f"the options are {', '.join(_PARSERS)}"
                raise SettingError(f"there is no table option {name}", hint=hint)
        return cls(**{name: _PARSERS[name](name, value) for name, value in options.items() if value is not None})


def _texts(name: str, value: object) -> tuple[str, ...]:
    items = list(value) if isinstance(value, list | tuple | set | frozenset) else [value]
    if not all(isinstance(each, str | int | float) and not isinstance(each, bool) for each in items):
        raise SettingError(f"{name} takes a text or a list of texts, not {value!r}")
    return tuple(sorted({str(each).strip() for each in items}))


def _encoding(name: str, value: object) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), str(value))  # unlike lookup, this refuses codecs such as hex
        return codecs.lookup(str(value)).name
    except (LookupError, ValueError):
        raise SettingError(f"there is no {name} {value}", hint="common ones are utf-8, cp1252 and utf-16") from None


def _separator(name: str, value: object) -> str:
    separator = "\t" if value in ("tab", "\\t") else value
    if not isinstance(separator, str) or len(separator) != 1 or separator in '"\r\n\0':
        raise SettingError(f"{name} takes one character that is no quote or line break, or `tab`, not {value!r}")
    return separator


def _decimal(name: str, value: object) -> str:
    if value not in DECIMAL_MARKS:
        raise SettingError(f"{name} takes '.' or ',', not {value!r}")
    return str(value)


def _date_format(name: str, value: object) -> str:
    if not isinstance(value, str) or not is_date_format(value):
        hint = "write %d for the day, %m or %b for the month and %Y or %y for the year, as in %d/%m/%Y"
        raise SettingError(f"{name} takes a format with a day, a month and a year, not {value!r}", hint=hint)
    return value


def _count(name: str, value: object) -> int:
    if not str(value).isdecimal():
        raise SettingError(f"{name} takes a number of lines, not {value!r}")
    return int(str(value))


def _triples(name: str, value: object) -> str:
    if (word := str(value).lower()) not in ("true", "false", "auto"):
        raise SettingError(f"{name} takes true, false or auto, not {value!r}")
    return word


_PARSERS: dict[str, Callable[[str, object], Any]] = {
    "key": _texts,
    "encoding": _encoding,
    "sep": _separator,
    "decimal": _decimal,
    "date_format": _date_format,
    "skip": _count,
    "missing": _texts,
    "nominal": _texts,
    "numeric": _texts,
    "new_values": _texts,
    "triples": _triples,
}
