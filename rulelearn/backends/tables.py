"""Opens tables where they lie. The head of a file settles its layout, and the engine reads the rest."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NoReturn

from sqlglot import exp

from rulelearn.backends.connection import NUMBER, Connection
from rulelearn.backends.table_columns import unreadable_here
from rulelearn.backends.table_files import split_file, unpacked, unzipped_name
from rulelearn.backends.table_scans import Scan, typed_field
from rulelearn.backends.table_views import EngineTable
from rulelearn.errors import Origin, SourceError, did_you_mean
from rulelearn.knowledge.base import Knowledge
from rulelearn.knowledge.draft import Resolver
from rulelearn.knowledge.task_files import popper_files
from rulelearn.sources.address import Address
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.content import STANDARD_INPUT, format_of, parts_of, table_name
from rulelearn.sources.delimited import named_columns
from rulelearn.sources.opening import is_database_folder, is_table, open_folder, with_options
from rulelearn.sources.options import TableOptions
from rulelearn.sources.parquet import UNNAMED_INDEX
from rulelearn.sources.table import Table
from rulelearn.sql.operands import Kind, labelled, name

_CONVERT = "save it as Parquet or CSV"


class TableOpener:
    """Opens sources as tables of one connection."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def open(
        self, sources: Sequence[object], options: TableOptions | None = None, resolver: Resolver | None = None
    ) -> Knowledge:
        """As `Knowledge.load`, where a name that is no file may be that of a table in the engine's catalog."""
        knowledge = Knowledge(resolver, self._tables)
        knowledge.load(*sources, options=options)
        return knowledge

    def _tables(self, source: object, options: TableOptions) -> list[Table] | None:
        if isinstance(source, Address):
            raise SourceError("an engine cannot read PostgreSQL", Origin(source.place), "leave out --engine")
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
        form = format_of(unzipped_name(path))
        if form in (".csv", ".tsv"):
            return self._text_file(path, options)
        if path.suffix.lower() != ".parquet":
            raise unreadable_here(
                "packed .parquet files" if form == ".parquet" else f"{form} files", str(path), _CONVERT
            )
        for part in parts_of(path):
            with unpacked(part) as file:
                signature = file.read(4)
            if signature != b"PAR1":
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
        fields = tuple(typed_field(self._connection, header, kind, origin) for header, kind in types)
        rows = Scan(self._connection, scan, fields, cache(numbered))
        return EngineTable(title, source, columns, partial(_refuse_rows, source), scan=rows)

    def _text_file(self, path: Path, options: TableOptions) -> Table:
        head, rows = split_file(self._connection, path, options)
        refuse = partial(_refuse_rows, head.source)
        return EngineTable(
            head.name,
            head.source,
            head.columns,
            refuse,
            layout=head.layout,
            decimal=head.decimal,
            date_format=head.date_format,
            scan=rows,
        )


def make_views(catalog: Catalog) -> None:
    """Now, so that a column which cannot be read is refused before any work."""
    for table in catalog.tables:
        assert isinstance(table, EngineTable)
        _ = table.view


def positions(table: Table) -> exp.Query | None:
    """Each key as read and as written, with its row's NUMBER. None if the keys themselves give the order."""
    assert isinstance(table, EngineTable)
    if table.key is None or table.title:
        return None
    key, field = table.cells(table.key).typed, table.scan.fields[table.key.position]
    is_respelt = key.value.kind is Kind.DATE and (table.layout or field.form == "text")
    columns = [labelled(key.value.sql, "key"), labelled(field.sql if is_respelt else key.value.sql, "written")]
    return table.scan.numbered_rows(columns, NUMBER, keeps_empty=False)


def _ready(table: Table, options: TableOptions, has_short_names: bool) -> Table:
    table = with_options(table, options, has_short_names)
    assert isinstance(table, EngineTable)
    table = table.without_totals()
    table.check()
    return table


def _refuse_rows(source: str) -> NoReturn:
    message = "this needs all of the table's rows in memory, but they are in the engine"
    raise SourceError(message, Origin(source), "leave out --engine")
