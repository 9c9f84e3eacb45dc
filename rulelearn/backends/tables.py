"""Opens tables where they lie. The head of a file settles its layout, and the engine reads the rest."""

import gzip
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from io import BufferedIOBase
from pathlib import Path
from typing import NoReturn

from sqlglot import exp

from rulelearn.backends.connection import NUMBER, Connection, EngineError
from rulelearn.backends.table_columns import unreadable_here
from rulelearn.backends.table_scans import Field, Scan, any_of, stripped, typed_field
from rulelearn.backends.table_shapes import matches
from rulelearn.backends.table_views import EngineTable
from rulelearn.errors import Origin, SourceError, did_you_mean
from rulelearn.export.sql.operands import labelled, name
from rulelearn.files import unreadable
from rulelearn.knowledge.base import Knowledge
from rulelearn.knowledge.draft import Resolver
from rulelearn.knowledge.task_files import popper_files
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.content import STANDARD_INPUT, Content, format_of, parts_of, table_name
from rulelearn.sources.delimited import named_columns, open_csv, read_utf8
from rulelearn.sources.opening import is_database_folder, is_table, open_folder, with_options
from rulelearn.sources.options import TableOptions
from rulelearn.sources.parquet import UNNAMED_INDEX
from rulelearn.sources.splitting import Delimited
from rulelearn.sources.table import Table
from rulelearn.sources.text import Grid

_HEAD_BYTES = 1 << 18
_ROWS_COMPARED = 50
_BLANKS = " \t\r\N{NO-BREAK SPACE}"
_CONVERT = "save it as Parquet or CSV"


class Warehouse:
    """The tables of one connection."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def open(
        self, sources: Sequence[object], options: TableOptions | None = None, resolver: Resolver | None = None
    ) -> Knowledge:
        """As `Knowledge.load`, where a name that is no file may be that of a table in the engine's catalog."""
        knowledge = Knowledge(resolver, self._tables)
        knowledge.load(*sources, options=options)
        return knowledge

    def bind(self, catalog: Catalog) -> None:
        """Makes each table's view now, so that a column which cannot be read is refused before any work."""
        for table in catalog.tables:
            assert isinstance(table, EngineTable)
            _ = table.view

    def positions(self, table: Table) -> exp.Query | None:
        """Each key with its row's NUMBER in the file. None if the keys themselves give the order."""
        assert isinstance(table, EngineTable)
        if table.key is None or table.title:
            return None
        key = labelled(table.cells(table.key).typing.value.sql, "key")
        return table.scan.numbered_rows([key], NUMBER, keeps_empty=False)

    def _tables(self, source: object, options: TableOptions) -> list[Table] | None:
        if not isinstance(source, str | os.PathLike):
            raise SourceError(f"an engine cannot read a {type(source).__name__}", hint=f"{_CONVERT}, or use no engine")
        path = Path(source)
        if path == STANDARD_INPUT:
            raise unreadable_here("standard input", "<stdin>", "save it to a file")
        if not os.path.lexists(path):
            return self._named_in_catalog(path, options)
        if path.resolve() in (each.resolve() for each in self._connection.files):
            return self._whole_catalog(path, options)
        if not is_table(path) or popper_files(path):
            return None
        if is_database_folder(path):
            return open_folder(path, lambda file: [_ready(self._file(file, options), options, has_short_names=False)])
        return [_ready(self._file(path, options), options, has_short_names=True)]

    def _named_in_catalog(self, path: Path, options: TableOptions) -> list[Table] | None:
        titles = self._connection.catalog()
        if path.name in titles:
            return [_ready(self._catalog_table(path.name), options, has_short_names=True)]
        if titles and not path.suffix:
            hint = did_you_mean(path.name, titles) or f"the engine's tables include {', '.join(titles[:5])}"
            raise SourceError(f"there is no file or table named {path}", hint=hint)
        return None

    def _whole_catalog(self, path: Path, options: TableOptions) -> list[Table]:
        if not (titles := self._connection.catalog()):
            raise SourceError("this database has no tables in its schema main", Origin(str(path)))
        return [_ready(self._catalog_table(each), options, has_short_names=False) for each in titles]

    def _file(self, path: Path, options: TableOptions) -> Table:
        form = format_of(path)
        if form in (".csv", ".tsv"):
            return self._text_file(path, options)
        if path.suffix.lower() != ".parquet":
            raise unreadable_here(f"{'packed ' * (form == '.parquet')}{form} files", str(path), _CONVERT)
        for part in parts_of(path):
            if not _start(part).startswith(b"PAR1"):
                raise SourceError("this file is damaged, or is not Parquet", Origin(str(part)))
        numbered = partial(self._connection.scan_parquet, path, numbered=True)
        return self._typed(table_name(path), str(path), self._connection.scan_parquet(path), numbered)

    def _catalog_table(self, title: str) -> Table:
        scan = self._connection.scan_table(title)

        def numbered() -> str:
            """The catalog keeps rows in no order, so they are sorted by all columns."""
            order = [exp.Ordered(this=exp.Column(this=name(each))) for each, _ in self._connection.columns(scan)]
            number = exp.Window(this=exp.RowNumber(), order=exp.Order(expressions=order), over="OVER")
            return self._connection.store(exp.select("*", labelled(number, NUMBER)).from_(exp.Table(this=name(scan))))

        return replace(self._typed(table_name(Path(f"{title}.table")), title, scan, numbered), title=title)

    def _typed(self, title: str, source: str, scan: str, numbered: Callable[[], str]) -> Table:
        origin, types = Origin(source), self._connection.columns(scan)
        types = [
            (each, kind) for each, kind in types if not (each.startswith(UNNAMED_INDEX) and kind.is_type("bigint"))
        ]
        columns = named_columns([header for header, _ in types], origin)
        fields = tuple(typed_field(self._connection, scan, header, kind, origin) for header, kind in types)
        rows = Scan(self._connection, scan, fields, cache(numbered))
        return EngineTable(title, source, columns, partial(_refuse_rows, source), scan=rows)

    def _text_file(self, path: Path, options: TableOptions) -> Table:
        source = str(path)
        if options.encoding not in ("utf-8", "utf-8-sig", "ascii"):
            raise unreadable_here(f"text in {options.encoding}", source, "save it as UTF-8")
        start = Content(source, table_name(path), format_of(path), _whole_lines(_start(path)))
        head = open_csv(start, options)
        assert head.layout
        text = Delimited(read_utf8(start, options.encoding), source, head.layout.separator, head.layout.skipped)
        _, headers = text.sample(1)[0]
        if any("\n" in each or "\r" in each for each in headers):
            raise unreadable_here("a header of several lines", source, "write it on one line")
        first_rows = head.read_grid()[:_ROWS_COMPARED]
        above = (
            text.skip if self._connection.counts_empty_lines else sum(map(bool, text.data.splitlines()[: text.skip]))
        )
        scan = self._connection.scan_csv(path, len(headers), text.separator, above + 1, numbered=True)
        rows = self._split(scan, source, len(head.columns), len(headers))
        _check_last_quote(rows, path)
        _check_first_rows(rows, first_rows, source)
        refuse = partial(_refuse_rows, source)
        return EngineTable(
            head.name, source, head.columns, refuse, layout=head.layout, decimal=head.decimal, scan=rows, head=head
        )

    def _split(self, scan: str, source: str, width: int, with_spare: int) -> Scan:
        """The engine keeps the cells, so that the text is cut only once however often the rules read it."""
        cells = [exp.column(f"c{position}") for position in range(with_spare)]
        is_odd = any_of([matches(each, '(?s) +".*|.*[\\x00\N{REPLACEMENT CHARACTER}].*') for each in cells])
        columns = [*(stripped(each, _BLANKS).as_(each.name) for each in cells), is_odd.as_("is_odd")]
        try:
            stored = self._connection.store(exp.select(*columns, exp.Column(this=name(NUMBER))).from_(scan))
        except EngineError as error:
            hint = f"an engine needs UTF-8 text, one kind of line break, and {with_spare} cells in every row"
            raise EngineError(error.message, Origin(source), error.hint or hint) from None
        rows = Scan(self._connection, stored, tuple(Field(each, "written") for each in cells[:width]), lambda: stored)
        if rows.ask(rows.select("1").where("is_odd").limit(1)):
            what = "a space before an opening quote, or bytes that are no UTF-8 text"
            raise unreadable_here(what, source, "save the file again as plain CSV in UTF-8")
        for position, cell in enumerate(cells[width:], width + 1):
            if rows.ask(rows.select("1").where(cell.is_(exp.null()).not_()).limit(1)):
                raise SourceError(f"column {position} has no header, but values", Origin(source), "name every column")
        return rows


def _check_first_rows(rows: Scan, expected: Grid, source: str) -> None:
    """Engines have their own ideas about blank lines, titles and quotes."""
    number = exp.Column(this=name(NUMBER))
    found = rows.ask(rows.select(*(each.sql for each in rows.fields)).where(number <= _ROWS_COMPARED).order_by(number))
    columns = (expected.column(position).spellings() for position in range(len(rows.fields)))
    for place, cells in enumerate(zip(*columns, strict=True)):
        row = found[place] if place < len(found) else (None,) * len(cells)  # empty rows at the end count for nothing
        if tuple(each.decode().strip(_BLANKS) or None for each in cells) != row:
            remedy = "remove blank lines and whatever stands above the header"
            raise unreadable_here(f"line {expected.lines[place]} as it is written", source, remedy)


def _check_last_quote(rows: Scan, path: Path) -> None:
    """Where a quote is never closed, Spark takes the rest of the file for one cell."""
    last = rows.select(rows.fields[-1].sql).order_by(exp.Column(this=name(NUMBER)).desc()).limit(1)
    if any("\n" in (cell or "") for (cell,) in rows.ask(last)):
        with _opened(path) as file:
            file.seek(max(file.seek(0, os.SEEK_END) - _HEAD_BYTES, 0))
            end = file.read().rstrip(b"\r\n \t,;|")
        if (len(end) - len(end.rstrip(b'"'))) % 2 == 0:
            raise SourceError(
                "a quote is opened and never closed", Origin(str(path)), "`rulelearn check` finds its line"
            )


def _ready(table: Table, options: TableOptions, has_short_names: bool) -> Table:
    table = with_options(table, options, has_short_names)
    table.check()
    return table


def _start(path: Path) -> bytes:
    with _opened(path) as file:
        return file.read(_HEAD_BYTES)


@contextmanager
def _opened(path: Path) -> Iterator[BufferedIOBase]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise SourceError("this file is damaged, or is not gzip", Origin(str(path))) from None
    except OSError as error:
        raise unreadable(path, error) from None


def _whole_lines(start: bytes) -> bytes:
    """Up to the last line break that is outside quotes, unless this is all of the file."""
    if len(start) < _HEAD_BYTES:
        return start
    end = quotes = place = 0
    for line in start.splitlines(keepends=True)[:-1]:
        quotes, place = quotes + line.count(b'"'), place + len(line)
        end = end if quotes % 2 else place
    return start[: end or place]


def _refuse_rows(source: str) -> NoReturn:
    message = "this needs all of the table's rows in memory, but they are in the engine"
    raise SourceError(message, Origin(source), "leave out --engine")
