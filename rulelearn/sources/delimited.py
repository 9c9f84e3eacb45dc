"""CSV, TSV and Soufflé's `.facts` files as tables."""

import codecs
from functools import cache

from rulelearn.errors import Origin, SourceError
from rulelearn.language.words import snake_case
from rulelearn.sources.content import Content
from rulelearn.sources.layout import extent, find_layout
from rulelearn.sources.options import TableOptions
from rulelearn.sources.splitting import Delimited
from rulelearn.sources.table import Column, Layout, Table
from rulelearn.sources.text import Grid

_OTHER_SEPARATORS = {";": "';'", "\t": "tab", "|": "'|'", ",": "','"}
ENCODING_HINT = "name its encoding, for example --encoding cp1252 or --encoding utf-16"


class EmptyFileError(SourceError):
    """A file without a single row, so that not even its arity is known."""


def open_csv(file: Content, options: TableOptions) -> Table:
    separator = options.sep or ("\t" if file.format == ".tsv" else ",")
    text = Delimited(read_utf8(file, options.encoding), file.source, separator, options.skip)
    text = find_layout(text, is_separator_given=options.sep is not None)
    line, headers = _first_record(text)
    origin = Origin(text.source, line)
    if options.sep is None:
        _check_separator(headers, text.separator, origin)
    width = extent(headers)
    columns = named_columns(headers[:width], origin)

    @cache
    def read_grid() -> Grid:
        grid = text.split(len(headers))
        return _without_spare_columns(grid[int(grid.lines.searchsorted(line, side="right")) :], width, origin)

    return Table(
        file.name,
        text.source,
        columns,
        read_grid,
        layout=Layout(text.separator, line - 1),
        decimal=options.decimal,
        date_format=options.date_format,
    )


def open_facts(file: Content, options: TableOptions) -> Table:
    text = Delimited(read_utf8(file, options.encoding), file.source, "\t", has_quoting=False)
    width = len(_first_record(text)[1])
    columns = tuple(Column(str(place + 1), f"column_{place + 1}", place) for place in range(width))
    return Table(file.name, text.source, columns, cache(lambda: text.split(width)), has_header=False)


def read_utf8(file: Content, encoding: str) -> bytes:
    data = file.data
    if encoding != "utf-8" or not data.isascii():
        try:
            data = data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8)
        except UnicodeError as error:
            before = data[: error.start].decode(encoding, "replace") if isinstance(error, UnicodeDecodeError) else ""
            origin = Origin(file.source, (before.count("\n") or before.count("\r")) + 1)
            raise SourceError(f"this file is not {encoding.upper()} text", origin, ENCODING_HINT) from None
    if (place := data.find(b"\0")) >= 0:
        origin = Origin(file.source, data.count(b"\n", 0, place) + 1)
        raise SourceError(f"this file is not {encoding.upper()} text: it has a NUL byte", origin, ENCODING_HINT)
    return data if data.endswith(b"\n") else data + b"\n"


def _first_record(text: Delimited) -> tuple[int, list[str]]:
    if (record := text.first_record()) is None:
        after = f" after line {text.skip}" if text.skip else ""
        raise EmptyFileError(f"this file is empty{after}", Origin(text.source))
    return record


def _without_spare_columns(grid: Grid, width: int, origin: Origin) -> Grid:
    """Separators at the end of each line make columns with no header, which must be empty."""
    for position in range(width, len(grid.bounds) - 1):
        if (lengths := grid.column(position).stripped().lengths).any():
            message = f"column {position + 1} has no header, but a value in line {grid.lines[(lengths > 0).argmax()]}"
            raise SourceError(message, origin, "name every column; pass over a title with --skip")
    return Grid(grid.buffer, grid.bounds[: width + 1], grid.lines)


def _check_separator(headers: list[str], separator: str, origin: Origin) -> None:
    """With the wrong separator a file would pass for a single column."""
    for other, spelt in _OTHER_SEPARATORS.items():
        if len(headers) == 1 and other != separator and other in headers[0]:
            message = f"the header seems to be separated by {spelt}, not by {_OTHER_SEPARATORS[separator]}"
            raise SourceError(message, origin, f"say which with --sep, as in --sep {spelt}")


def named_columns(headers: list[str], origin: Origin) -> tuple[Column, ...]:
    """Only the first header may be empty, as it is over the index of a saved data frame."""
    columns: dict[str, Column] = {}
    for position, header in enumerate(map(str.strip, headers)):
        if position and not header:
            hint = "name every column; pass over a title with --skip"
            raise SourceError(f"column {position + 1} has no header", origin, hint)
        name = snake_case(header) or f"column_{position + 1}"
        if name in columns:
            both = f"columns {columns[name].position + 1} and {position + 1}"
            message = f"{both} ({columns[name].header!r} and {header!r}) have the same name, {name}"
            raise SourceError(message, origin, "rename one of them")
        columns[name] = Column(header or name, name, position)
    return tuple(columns.values())
