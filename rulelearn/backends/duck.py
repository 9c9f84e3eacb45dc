"""DuckDB as an engine: one machine, within a limit of memory, spilling to disk past it."""

import re
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import duckdb
from sqlglot import exp

from rulelearn.backends.connection import NUMBER, Connection, EngineError
from rulelearn.errors import SettingError
from rulelearn.files import drafting, unreadable
from rulelearn.sources.content import parts_of
from rulelearn.sources.parquet import connect

_BATCH_ROWS = 10_000
_Result = TypeVar("_Result")


class DuckConnection(Connection):
    """Works in a database of its own, to which the user's is attached for reading only."""

    dialect = "duckdb"

    def __init__(self, database: Path | None = None, memory_limit: str | None = None) -> None:
        super().__init__()
        self.files = (database,) if database else ()
        self._threads = ThreadPoolExecutor()
        with ExitStack() as resources, _failures():
            self.scratch = Path(resources.enter_context(tempfile.TemporaryDirectory(prefix="rulelearn-")))
            self._database = resources.enter_context(connect())
            self._run(f"SET GLOBAL temp_directory = {_text(str(self.scratch))}")
            if memory_limit is not None:
                self._limit_memory(memory_limit)
            self._attached = self._attach(database) if database else None
            self._resources = resources.pop_all()

    def close(self) -> None:
        self._resources.close()

    def rows(self, query: exp.Query) -> Iterator[tuple[Any, ...]]:
        """Each stream has its own cursor, since one forgets a result when it starts on the next."""
        statement = f"SET enable_progress_bar = false; {query.sql(self.dialect)}"
        with _failures(), self._database.cursor() as cursor:
            self._awaited(cursor, lambda: cursor.execute(statement))
            while batch := self._awaited(cursor, lambda: cursor.fetchmany(_BATCH_ROWS)):
                yield from batch

    def store(self, query: exp.Query) -> str:
        name = self._new_name()
        self._run(f"CREATE TABLE {name} AS {query.sql(self.dialect)}")
        return name

    def append(self, name: str, other_name: str) -> None:
        self._run(f"INSERT INTO {self._quoted(name)} FROM {self._quoted(other_name)}")

    def drop(self, name: str) -> None:
        self._run(f"DROP TABLE {self._quoted(name)}")

    def view(self, name: str, query: exp.Query) -> None:
        self._run(f"CREATE OR REPLACE VIEW {self._quoted(name)} AS {query.sql(self.dialect)}")

    def write(self, query: exp.Query, path: Path) -> None:
        with drafting(path) as draft:
            self._run(f"COPY ({query.sql(self.dialect)}) TO {_text(str(draft))} (FORMAT parquet, USE_TMP_FILE 0)")

    def scan_parquet(self, path: Path, numbered: bool = False) -> str:
        files = [_text(_pattern(each)) for each in parts_of(path)]
        options = f"hive_partitioning = false, union_by_name = {len(files) > 1}"
        return self._scan(f"read_parquet([{', '.join(files)}], {options})", numbered)

    def scan_csv(self, path: Path, columns: int, separator: str) -> str:
        cells = ", ".join(f"c{position}: 'VARCHAR'" for position in range(columns))
        options = f"columns = {{{cells}}}, delim = {_text(separator)}, header = true"
        fixed = """auto_detect = false, quote = '"', escape = '"', hive_partitioning = false"""
        return self._scan(f"read_csv({_text(_pattern(path))}, {options}, {fixed})", numbered=True)

    def scan_table(self, name: str) -> str:
        return self._scan(f"{self._quoted(self._attached or 'memory')}.main.{self._quoted(name)}", numbered=False)

    def catalog(self) -> list[str]:
        tables = self._run("SELECT table_catalog, table_schema, table_name FROM information_schema.tables")
        return sorted(name for database, schema, name in tables if (database, schema) == (self._attached, "main"))

    def columns(self, name: str) -> list[tuple[str, exp.DataType]]:
        described = self._run(f"DESCRIBE FROM {self._quoted(name)}")
        return [(header, exp.DataType.build(kind, self.dialect, udt=True)) for header, kind, *_ in described]

    def _scan(self, source: str, numbered: bool) -> str:
        name = self._new_name()
        number = f", row_number() OVER () AS {self._quoted(NUMBER)}" if numbered else ""
        self._run(f"CREATE VIEW {name} AS SELECT *{number} FROM {source}")
        return name

    def _limit_memory(self, limit: str) -> None:
        try:
            self._database.execute(f"SET memory_limit = {_text(limit)}")
        except duckdb.Error:
            raise SettingError(f"memory_limit cannot be {limit!r}", hint="give a size, such as 500MB or 4GB") from None

    def _attach(self, database: Path) -> str:
        try:
            database.open("rb").close()
        except OSError as error:
            raise unreadable(database, error) from None
        self._run(f"ATTACH {_text(str(database.resolve()))} (TYPE duckdb, READ_ONLY)")
        [(name,)] = self._run("SELECT database_name FROM duckdb_databases() WHERE path IS NOT NULL")
        return str(name)

    def _run(self, statement: str) -> list[tuple[Any, ...]]:
        with _failures():
            return self._awaited(self._database, lambda: self._database.execute(statement).fetchall())

    def _awaited(self, cursor: duckdb.DuckDBPyConnection, work: Callable[[], _Result]) -> _Result:
        """Another thread does the work, since one that is inside DuckDB may not notice Ctrl-C for minutes."""
        job = self._threads.submit(work)
        try:
            return job.result()
        finally:
            while not job.done():
                cursor.interrupt()
                wait([job], timeout=0.05)


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException:
        hint = "give it more, as in duckdb::memory:?memory_limit=8GB, or make room in the temporary folder"
        raise EngineError("DuckDB ran out of memory", hint=hint) from None
    except duckdb.Error as error:
        raise EngineError(f"DuckDB failed: {str(error).splitlines()[0]}") from None


def _text(text: str) -> str:
    return exp.Literal.string(text).sql("duckdb")


def _pattern(path: Path) -> str:
    """DuckDB takes every path for a pattern."""
    return re.sub(r"[*?\[]", r"[\g<0>]", str(path.resolve()))
