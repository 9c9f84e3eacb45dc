"""Weka's ARFF files, dense or sparse, as tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache

import numpy as np

from rulelearn.errors import Origin, SourceError, did_you_mean, warn
from rulelearn.language.words import snake_case
from rulelearn.sources.arff_header import Attribute, parse_header, unquoted
from rulelearn.sources.arrays import Labels, spelling
from rulelearn.sources.clues import Form
from rulelearn.sources.content import Content
from rulelearn.sources.delimited import read_utf8
from rulelearn.sources.options import TableOptions
from rulelearn.sources.spelling import number
from rulelearn.sources.table import Table
from rulelearn.sources.typed import TypedTable

_FORMS: dict[str, Form] = {"numeric": "numeral", "date": "moment"}
_DATA = re.compile(r"^[ \t]*@data\b", re.IGNORECASE | re.MULTILINE)
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%.*|[^\s,{}%'"][^\s,{}%]*|['"].*|\S""")
_NEEDS_TOKENS = re.compile(r"""[\s'"{}%]""")
_CLOSED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^'"].*""")


@dataclass
class _Entries:
    """The cells that the file states for one attribute."""

    attribute: Attribute
    rows: list[int] = field(default_factory=list)
    choices: list[int] = field(default_factory=list)
    places: dict[str, int] = field(default_factory=dict)
    spellings: list[str] = field(default_factory=list)

    def add(self, row: int, token: str, origin: Origin) -> None:
        if token not in self.places:
            self.places[token] = len(self.spellings)
            self.spellings.append("" if token in ("?", "") else self._spelling(token, origin))
        self.rows.append(row)
        self.choices.append(self.places[token])

    def labels(self, height: int) -> Labels:
        choices = np.full(height, len(self.spellings), np.int32)
        choices[self.rows] = self.choices
        form: Form = "text" if self.attribute.lacks_century else _FORMS.get(self.attribute.type, "label")
        return Labels(choices, [*self.spellings, self.attribute.omitted], form)

    def _spelling(self, token: str, origin: Origin) -> str:
        if not _CLOSED.fullmatch(token):
            raise SourceError("a quote in this row is never closed", origin)
        attribute, text = self.attribute, unquoted(token).strip()
        if attribute.type == "nominal" and text not in attribute.declared:
            hint = did_you_mean(text, attribute.labels)
            raise SourceError(f"attribute {attribute.name} does not declare the value {text[:40]!r}", origin, hint)
        if attribute.type == "numeric" and number(text) is None:
            raise SourceError(f"attribute {attribute.name} must hold numbers, but has {text[:40]!r}", origin)
        return self._date(text, origin) if attribute.type == "date" else text

    def _date(self, text: str, origin: Origin) -> str:
        pattern = self.attribute.date_format
        try:
            moment = datetime.strptime(text, pattern) if pattern else datetime.fromisoformat(text)
        except (ValueError, re.error):
            message = f"attribute {self.attribute.name} must hold dates as it declares, but has {text[:40]!r}"
            raise SourceError(message, origin) from None
        # Left open, the century is settled by the whole column, as in any other table.
        return f"{moment:%d-%b-%y} {moment.time()}" if self.attribute.lacks_century else spelling(moment)


def open_arff(file: Content, options: TableOptions) -> Table:
    text = read_utf8(file, options.encoding).decode().replace("\r\n", "\n").replace("\r", "\n")
    if not (start := _DATA.search(text)):
        raise SourceError("this file is not ARFF: it has no @data line", Origin(file.source))
    columns = [_Entries(each) for each in parse_header(text[: start.start()], file.source)]
    lines: list[int] = []
    for line, record in enumerate(
        map(str.strip, text[start.end() :].split("\n")), text.count("\n", 0, start.end()) + 1
    ):
        if record and not record.startswith("%"):
            origin = Origin(file.source, line)
            for position, token in (_sparse if record.startswith("{") else _dense)(record, len(columns), origin):
                columns[position].add(len(lines), token, origin)
            lines.append(line)
    headers = _distinct_headers([each.attribute.name for each in columns], Origin(file.source))
    read_array = cache(lambda position: columns[position].labels(len(lines)))
    return TypedTable.of(file.name, Origin(file.source), headers, np.array(lines, np.int64), read_array)


def _dense(record: str, width: int, origin: Origin) -> Iterator[tuple[int, str]]:
    cells = _values(record, origin) if _NEEDS_TOKENS.search(record) else record.split(",")
    if len(cells) != width:
        message = f"line {origin.line} has {len(cells)} values, but the header declares {width}"
        raise SourceError(message, origin, "quote a value that holds a comma or a blank, and write ? for a missing one")
    return enumerate(cells)


def _sparse(record: str, width: int, origin: Origin) -> Iterator[tuple[int, str]]:
    words, previous = _values(record[1:], origin, closing="}"), -1
    for index, token in zip(words[::2], [*words[1::2], None], strict=False):
        if token is None or not re.fullmatch("[0-9]{1,9}", index) or not previous < int(index) < width:
            message = f"a sparse row is pairs of an index and a value, with indexes that rise from 0 to {width - 1}"
            raise SourceError(message, origin)
        yield (previous := int(index)), token


def _values(record: str, origin: Origin, closing: str = "") -> list[str]:
    """Commas and blanks both part values, as in Weka."""
    tokens = [each for each in _TOKEN.findall(record) if each != "," and not each.startswith("%")]
    if "{" in tokens:
        raise SourceError("this row has a weight, and weights are not supported", origin, "remove it")
    if closing and (not tokens or tokens.pop() != closing):
        raise SourceError("this sparse row does not end with }", origin)
    return tokens


def _distinct_headers(names: list[str], origin: Origin) -> list[str]:
    """The words of a text are often attributes, and `pain` and `pain;` would be one predicate."""
    headers, taken, renamed = [], set(), []
    for place, name in enumerate(names, 1):
        header = name
        while snake_case(header) and snake_case(header) in taken:
            header = f"{header} {place}"
        if header != name:
            renamed.append(f"{name!r} is {snake_case(header)}")
        taken.add(snake_case(header))
        headers.append(header)
    if renamed:
        more = f", and {len(renamed) - 3} more" if len(renamed) > 3 else ""
        warn(f"attributes with an earlier one's name have their place added: {', '.join(renamed[:3])}{more}", origin)
    return headers
