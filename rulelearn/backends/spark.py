"""Spark as an engine.

A stored table is Parquet in a scratch folder that every machine sees. That cuts its lineage, so plans do not grow
from round to round, and a worker that is lost takes nothing with it but the tasks that it was running.
"""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import accumulate
from pathlib import Path
from threading import Timer
from time import monotonic
from typing import Any

from py4j.protocol import Py4JError
from pyarrow import ArrowException, parquet
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame
from sqlglot import exp

from rulelearn.backends.connection import NUMBER, Connection, EngineError
from rulelearn.backends.spark_session import session
from rulelearn.errors import Origin, SourceError
from rulelearn.files import drafting
from rulelearn.sources.content import parts_of

WORKER_SECONDS = 120
_CSV = {"escape": '"', "multiLine": True, "mode": "FAILFAST", "unescapedQuoteHandling": "RAISE_ERROR"}
_SCRATCH_HINT = "name a folder that every machine has at the same path, as in spark://host:7077?scratch=/shared/tmp"


class SparkConnection(Connection):
    dialect = "spark"

    def __init__(self, url: str, scratch: Path | None = None) -> None:
        super().__init__()
        self._schemas: dict[str, Any] = {}
        """Of the stored tables."""
        with ExitStack() as resources, _failures():
            self.scratch = Path(resources.enter_context(_scratch_folder(scratch))).resolve()
            self._spark = resources.enter_context(session(url))
            self._spark.addTag(self.scratch.name)
            resources.callback(self._cancel_jobs)
            if not url.startswith("local"):
                self._check_workers()
            self._resources = resources.pop_all()

    def close(self) -> None:
        with _failures():
            self._resources.close()

    def rows(self, query: exp.Query) -> Iterator[tuple[Any, ...]]:
        with _failures():
            yield from map(tuple, self._frame(query).toLocalIterator())

    def store(self, query: exp.Query) -> str:
        name = self._new_name()
        with _failures():
            frame = self._frame(query)
            frame.write.parquet(self._address(name))
            self._schemas[name] = frame.schema
            self._read_stored(name)
        return name

    def append(self, name: str, other_name: str) -> None:
        with _failures():
            for part in _parts(self.scratch / other_name):
                shutil.copyfile(part, self.scratch / name / f"{self._new_name()}.parquet")
            self._read_stored(name)

    def count(self, rows: str | exp.Query) -> int:
        if isinstance(rows, str) and rows in self._schemas:
            return sum(map(_size, _parts(self.scratch / rows)))
        return super().count(rows)

    def drop(self, name: str) -> None:
        with _failures():
            del self._schemas[name]
            self._spark.catalog.dropTempView(name)
            shutil.rmtree(self.scratch / name)

    def view(self, name: str, query: exp.Query) -> None:
        with _failures():
            self._spark.sql(f"CREATE OR REPLACE TEMPORARY VIEW {self._quoted(name)} AS {query.sql(self.dialect)}")

    def write(self, query: exp.Query, path: Path) -> None:
        name = self._new_name()
        with drafting(path) as draft, _failures():
            self._frame(query).coalesce(1).write.parquet(self._address(name))
            [part] = (self.scratch / name).glob("part-*")
            with part.open("rb") as source, draft.open("wb") as target:
                shutil.copyfileobj(source, target)
            part.unlink()

    def scan_parquet(self, path: Path, numbered: bool = False) -> str:
        name, parts = self._new_name(), parts_of(path)
        with _failures():
            frame = self._spark.read.parquet(self._link(name, parts, ".parquet"), mergeSchema=len(parts) > 1)
            if numbered:
                starts = ", ".join(f"{start}L" for start in accumulate(map(_size, parts), initial=1))
                start = f"array({starts})[int(substring_index(_metadata.file_name, '.', 1))]"
                frame = frame.selectExpr("*", f"{start} + _metadata.row_index AS {self._quoted(NUMBER)}")
            frame.createTempView(name)
        return name

    def scan_csv(self, path: Path, columns: int, separator: str) -> str:
        name, number = self._new_name(), self._quoted(NUMBER)
        schema = ", ".join(f"c{position} STRING" for position in range(columns))
        with _failures():
            # Since a cell may hold a line break, one task reads the whole file, and so its ids have no gaps.
            link = self._link(name, [path], ".csv.gz" if path.suffix.lower() == ".gz" else ".csv")
            frame = self._spark.read.csv(link, schema, separator, header=True, **_CSV)
            frame.selectExpr("*", f"monotonically_increasing_id() + 1 AS {number}").createTempView(name)
        return name

    def scan_table(self, name: str) -> str:
        view = self._new_name()
        with _failures():
            database = self._quoted(self._spark.catalog.currentDatabase())
            self._spark.table(f"{database}.{self._quoted(name)}").createTempView(view)
        return view

    def catalog(self) -> list[str]:
        with _failures():
            return sorted(row.tableName for row in self._spark.sql("SHOW TABLES").collect() if not row.isTemporary)

    def columns(self, name: str) -> list[tuple[str, exp.DataType]]:
        with _failures():
            types = self._spark.table(self._quoted(name)).dtypes
        return [(header, exp.DataType.build(kind, self.dialect, udt=True)) for header, kind in types]

    def _frame(self, query: exp.Query) -> DataFrame:
        return self._spark.sql(query.sql(self.dialect))

    def _address(self, name: str) -> str:
        return f"file://{self.scratch / name}"

    def _read_stored(self, name: str) -> None:
        self._spark.read.schema(self._schemas[name]).parquet(self._address(name)).createOrReplaceTempView(name)

    def _link(self, name: str, files: list[Path], suffix: str) -> str:
        """A folder of links with plain names. Spark takes some names for patterns, and passes over others."""
        (self.scratch / name).mkdir()
        for position, file in enumerate(files):
            (self.scratch / name / f"{position}{suffix}").symlink_to(file.resolve())
        return self._address(name)

    def _cancel_jobs(self) -> None:
        self._spark.interruptTag(self.scratch.name)

    def _check_workers(self) -> None:
        """Spark would wait for ever for a worker, and one that wrote to a disk of its own would lose rows."""
        started, deadline = monotonic(), Timer(WORKER_SECONDS, self._cancel_jobs)
        deadline.start()
        try:
            name = self.store(exp.select("id").from_("range(8)"))
        except EngineError:
            if monotonic() - started < WORKER_SECONDS:
                raise
            message = f"Spark gave this job no worker in {WORKER_SECONDS} seconds"
            raise EngineError(message, hint="check that the master has workers, with cores and memory free") from None
        finally:
            deadline.cancel()
        if self.count(name) != 8:
            raise EngineError(f"Spark's workers do not share the folder {self.scratch.parent}", hint=_SCRATCH_HINT)


def _scratch_folder(parent: Path | None) -> tempfile.TemporaryDirectory[str]:
    try:
        return tempfile.TemporaryDirectory(prefix="rulelearn-", dir=parent, ignore_cleanup_errors=True)
    except OSError as error:
        raise SourceError(f"cannot write in {parent}: {str(error.strerror).lower()}", hint=_SCRATCH_HINT) from None


def _parts(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.parquet"))


def _size(part: Path) -> int:
    """Its number of rows, which is in its footer, and so costs no job."""
    try:
        return int(parquet.read_metadata(part).num_rows)
    except ArrowException:
        raise SourceError("this file is damaged, or is not Parquet", Origin(str(part))) from None


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except (PySparkException, Py4JError, OSError) as error:
        raise EngineError(f"Spark failed: {_cause(str(error))}") from None


def _cause(trace: str) -> str:
    """The innermost message in Java's chain of exceptions."""
    causes = re.findall(r"^(?:Caused by)?: [\w.$]+: (.+)", trace, re.MULTILINE)
    return str(causes[-1] if causes else trace.strip().partition("\n")[0])[:300]
