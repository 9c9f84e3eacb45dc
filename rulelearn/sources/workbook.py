"""The sheets of an xlsx workbook as tables. Each is spelt as CSV, so that it is read by the same rules."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

import numpy as np

from rulelearn.errors import Origin, SourceError
from rulelearn.language.words import snake_case
from rulelearn.sources.content import Content
from rulelearn.sources.delimited import EmptyFileError, open_csv
from rulelearn.sources.options import TableOptions
from rulelearn.sources.parquet import connect
from rulelearn.sources.table import Table
from rulelearn.sources.text import Grid
from rulelearn.sources.xlsx import as_shown

if TYPE_CHECKING:
    from fastexcel import ExcelReader

_DAMAGE = (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, EOFError, KeyError, RuntimeError, ValueError)
_MOMENT = re.compile(r"(?:1899-12-31 (\d\d:\d\d:\d\d)|(\d{4}-\d\d-\d\d) 00:00:00)")
"""A time without a date, or a date without a time."""


def open_workbook(file: Content, options: TableOptions) -> list[Table]:
    """The visible sheets that hold anything. Alone, a sheet takes the file's name."""
    import fastexcel

    try:
        book = fastexcel.read_excel(as_shown(file, options.decimal or "."))
        sheets = {name: rows for name in book.sheet_names if (rows := _read_sheet(book, name, options.decimal))}
    except (fastexcel.FastExcelError, *_DAMAGE):
        message = "this file is damaged, has a password, or is not an xlsx workbook"
        raise SourceError(message, Origin(file.source)) from None
    if not sheets:
        raise EmptyFileError("this workbook is empty", Origin(file.source))
    if len(sheets) == 1:
        return [_open_sheet(file.source, file.name, rows, options) for rows in sheets.values()]
    return [
        replace(_open_sheet(f"{file.source}[{name}]", snake_case(name) or f"sheet_{place}", rows, options), title=name)
        for place, (name, rows) in enumerate(sheets.items(), 1)
    ]


def _read_sheet(book: "ExcelReader", name: str, decimal: str | None) -> list[tuple[str, ...]]:
    """Every row from the first, without the columns that are wholly empty."""
    texts = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    if texts.visible != "visible" or not texts.width:
        return []
    # As text, a number is cut to nine decimals. As a float, the text `007` is 7. Only numbers and truth values
    # can be read as truth values, which tells the two apart.
    floats = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="float")
    truths = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="boolean")
    with connect() as connection:
        views = [connection.from_arrow(each).fetchnumpy().values() for each in (texts, floats, truths)]
    columns = (list(_spell_column(decimal or ".", *column)) for column in zip(*views, strict=True))
    return list(zip(*filter(any, columns), strict=True))


def _spell_column(decimal: str, texts: Any, floats: Any, truths: Any) -> Iterator[str]:
    for text, number, truth in zip(texts.tolist(), floats.tolist(), truths.tolist(), strict=True):
        if truth is None:
            moment = _MOMENT.fullmatch(text or "")
            yield (moment[1] or moment[2]) if moment else text or ""
        elif text in ("true", "false"):
            yield text.upper()
        else:
            spelt = np.format_float_positional(number, trim="-") if abs(number) < 2**63 else repr(number)
            yield spelt.replace(".", decimal)


def _open_sheet(source: str, name: str, rows: list[tuple[str, ...]], options: TableOptions) -> Table:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    table = open_csv(
        Content(source, name, ".csv", text.getvalue().encode()), replace(options, sep=",", encoding="utf-8")
    )
    heights = [len(f"[{','.join(row)}]".encode().splitlines()) for row in rows]
    first_lines = np.cumsum([1, *heights])

    @cache
    def read_grid() -> Grid:
        """A cell with a line break takes several lines of the text, but one row of the sheet."""
        grid = table.read_grid()
        return replace(grid, lines=first_lines.searchsorted(grid.lines, side="right"))

    return replace(table, read_grid=read_grid, layout=None)
