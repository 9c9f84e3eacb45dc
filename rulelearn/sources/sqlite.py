"""The tables of a SQLite file, with the keys and foreign keys that it declares. The file is only read."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import count, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from rulelearn.errors import Origin, SourceError, warn
from rulelearn.language.words import snake_case
from rulelearn.sources.arrays import Array, from_numpy
from rulelearn.sources.content import Content
from rulelearn.sources.databases import quoted, spelt_blob, table_names
from rulelearn.sources.delimited import EmptyFileError
from rulelearn.sources.table import Reference, Table
from rulelearn.sources.typed import typed_table
from rulelearn.values import EXACT_IN_A_FLOAT

_SIGNATURE = b"SQLite format 3\0"
_TABLES = r"SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite\_%' ESCAPE '\'"
"""Virtual tables are left out: reading one would run code that the file names."""
_VIEWS = "SELECT name FROM pragma_table_list WHERE type = 'view' ORDER BY name"
_LEAST_SIZE = 100_000
_STEPS_A_BYTE, _STEPS_A_CALL = 100, 10_000
_FOREIGN_KEYS = 'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id, seq'


def open_sqlite(file: Content) -> list[Table]:
    origin = Origin(file.source)
    if file.is_packed:
        raise SourceError("cannot read a packed SQLite file", origin, "unpack it first")
    if file.data and not file.data.startswith(_SIGNATURE):
        raise SourceError("this file is encrypted, or is not a SQLite database", origin)
    try:
        with closing(sqlite3.connect(_address(file), uri=True)) as connection:
            connection.execute("BEGIN")  # all tables are read as of one moment
            titles = sorted(title for (title,) in connection.execute(_TABLES))
            sources = {title.lower(): f"{file.source}[{title}]" for title in titles}
            tables = [
                _read_table(connection, title, name, sources) for name, title in table_names(titles, origin).items()
            ]
            tables += _views(connection, file, sources, {each.name for each in tables})
    except sqlite3.Error as error:
        raise SourceError(f"cannot read this database: {error}", origin) from None
    except UnicodeDecodeError:
        raise SourceError("the name of a table or column is not UTF-8 text", origin, "rename it") from None
    if not tables:
        raise EmptyFileError("this database has no tables", origin)
    return tables


def _views(connection: sqlite3.Connection, file: Content, sources: dict[str, str], names: set[str]) -> list[Table]:
    """A view may never end, so its work and its size are bounded by the size of the database."""
    [(size,)] = connection.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
    size, views = max(size, _LEAST_SIZE), []
    connection.execute("PRAGMA trusted_schema = OFF")
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, min(size, connection.getlimit(sqlite3.SQLITE_LIMIT_LENGTH)))
    for (title,) in connection.execute(_VIEWS).fetchall():
        name, source = snake_case(title) or "table", f"{file.source}[{title}]"
        try:
            if name in names:
                raise SourceError(f"another table is also called {name}")
            views.append(_read_view(connection, title, name, source, sources, size))
            names.add(name)
        except (sqlite3.Error, SourceError) as error:
            is_cut_short = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT
            reason = "it takes too long" if is_cut_short else getattr(error, "message", error)
            warn(f"this view is passed over: {reason}", Origin(source), "to read it, store its rows as a table")
    return views


def _read_view(
    connection: sqlite3.Connection, title: str, name: str, source: str, sources: dict[str, str], size: int
) -> Table:
    read, calls = {(source, "")}, count()

    def note(action: int, table: str | None, column: str | None, *_: object) -> int:
        if action == sqlite3.SQLITE_READ and table and column and table.lower() in sources:
            read.add((sources[table.lower()], column.strip()))
        return sqlite3.SQLITE_OK

    connection.set_authorizer(note)
    connection.set_progress_handler(lambda: next(calls) * _STEPS_A_CALL > _STEPS_A_BYTE * size, _STEPS_A_CALL)
    cursor, rows, room = connection.execute(f"SELECT * FROM {quoted(title)}"), [], _STEPS_A_BYTE * size
    for row in cursor:
        rows.append(row)
        room -= sum(map(sys.getsizeof, (row, *row)))
        if room < 0:
            raise SourceError("it is far larger than the database")
    table = _table_of(name, source, [each[0] for each in cursor.description], rows)
    return replace(table, title=title, derived_from=frozenset(read))


def _table_of(name: str, source: str, headers: list[str], rows: list[tuple[Any, ...]]) -> Table:
    cells = np.array(rows, object).reshape(-1, len(headers))
    columns = [(header, partial(_array, values)) for header, values in zip(headers, cells.T, strict=True)]
    return typed_table(name, source, columns)


def _address(file: Content) -> str:
    """Even a reader leaves two files beside a database in WAL mode. With no log to read, it needs neither."""
    path = Path(file.source).resolve()
    is_at_rest = file.data[18:19] == b"\2" and not Path(f"{path}-wal").exists()
    return f"{path.as_uri()}?mode=ro{'&immutable=1' if is_at_rest else ''}"


def _read_table(connection: sqlite3.Connection, title: str, name: str, sources: dict[str, str]) -> Table:
    source = sources[title.lower()]
    headers, rows = _fetch(connection, title, source)
    table = _table_of(name, source, headers, rows)
    primary = connection.execute("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", [title]).fetchall()
    key = table.columns[headers.index(primary[0][0])] if len(primary) == 1 else None
    references = tuple(_references(connection, title, headers, sources))
    together = tuple(headers.index(each) for (each,) in primary) if len(primary) > 1 else ()
    return replace(table, title=title, declared_key=key, compound_key=together, references=references)


def _fetch(connection: sqlite3.Connection, title: str, source: str) -> tuple[list[str], list[tuple[Any, ...]]]:
    everything = f"SELECT * FROM {quoted(title)} NOT INDEXED"
    cursor = connection.execute(everything)
    headers = [each[0] for each in cursor.description]
    try:
        return headers, cursor.fetchall()
    except sqlite3.OperationalError:
        connection.text_factory = bytearray  # which tells text from a BLOB
        for row, cells in enumerate(connection.execute(everything), 1):
            for header, cell in zip(headers, cells, strict=True):
                if isinstance(cell, bytearray) and (text := cell.decode(errors="replace")).encode() != cell:
                    message = f"column {header} is not UTF-8 text in row {row}: {text[:40]!r}"
                    raise SourceError(message, Origin(source, row), "store that cell again as UTF-8") from None
        raise


def _references(
    connection: sqlite3.Connection, title: str, headers: list[str], sources: dict[str, str]
) -> Iterator[Reference]:
    """SQLite's names ignore case."""
    spelt = "SELECT name FROM pragma_table_info(?) WHERE name = ? COLLATE NOCASE"
    for (_, parent), group in groupby(connection.execute(_FOREIGN_KEYS, [title]).fetchall(), itemgetter(0, 1)):
        if parent.lower() in sources:
            own, its = zip(*(each[2:] for each in group), strict=True)
            key = tuple(name for each in its for (name,) in connection.execute(spelt, [parent, each]))
            yield Reference(tuple(map(headers.index, own)), sources[parent.lower()], key)


def _array(values: Any) -> Array:
    """SQLite types each cell, not each column."""
    filled = (values != None) & (values != "")  # noqa: E711 - compares each cell
    types = set(map(type, values[filled]))
    if bytes in types:
        values = np.array([spelt_blob(each) if isinstance(each, bytes) else each for each in values], object)
    if types <= {int, float}:
        numbers = np.where(filled, values, 0).astype(np.float64 if float in types else np.int64)
        if len(types) < 2 or np.abs(numbers).max() < EXACT_IN_A_FLOAT:
            return from_numpy(numbers, filled)
    return from_numpy(values, filled, text_form=None)
