"""What the driver asks of an engine. An engine adds only this and its dialect."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, Self

from sqlglot import exp

from rulelearn.errors import RulelearnError
from rulelearn.sql.operands import Dialect
from rulelearn.sql.tables import aliased

NUMBER = "rulelearn row"
"""The column in which a scan numbers its rows, from 1, in the order of the file."""


class EngineError(RulelearnError):
    """An engine that cannot be reached, or that failed at its work."""


class Connection(ABC):
    """Nothing done through it changes a user's table, and all that it makes goes when it closes."""

    dialect: Dialect
    files: tuple[Path, ...] = ()
    """Those that hold the user's catalog, which no result may overwrite."""
    scratch: Path
    """A folder that all of the engine can read, and which goes when it closes."""

    def __init__(self) -> None:
        self._serials = count(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def rows(self, query: exp.Query) -> Iterator[tuple[Any, ...]]:
        """Streamed. Other queries may run while it is being read."""

    @abstractmethod
    def store(self, query: exp.Query) -> str:
        """The name of a new temporary table, which no longer depends on what the query read."""

    @abstractmethod
    def append(self, name: str, other_name: str) -> None:
        """Add the rows of the second stored table to the first. Their columns have the same types."""

    @abstractmethod
    def drop(self, name: str) -> None:
        """Free a stored table."""

    @abstractmethod
    def view(self, name: str, query: exp.Query) -> None:
        """Make or replace a temporary view. It hides a user's table of that name, except from `scan_table`."""

    @abstractmethod
    def write(self, query: exp.Query, path: Path) -> None:
        """One Parquet file, which replaces `path` only once it is whole."""

    @abstractmethod
    def scan_parquet(self, path: Path, numbered: bool = False) -> str:
        """The name of a view of a file, or of a folder of parts."""

    @abstractmethod
    def scan_csv(self, path: Path, columns: int, separator: str) -> str:
        """The name of a view of the rows under the header, with NUMBER. Cells c0, c1... are text, or NULL if empty."""

    @abstractmethod
    def scan_table(self, name: str) -> str:
        """The name of a view of a table in the catalog."""

    @abstractmethod
    def catalog(self) -> list[str]:
        """The user's tables and views."""

    @abstractmethod
    def columns(self, name: str) -> list[tuple[str, exp.DataType]]: ...

    def count(self, rows: str | exp.Query) -> int:
        [(size,)] = self.rows(exp.select("COUNT(*)").from_(aliased(rows, "counted")))
        return int(size)

    def _new_name(self) -> str:
        return f"rulelearn_{next(self._serials)}"

    def _quoted(self, name: str) -> str:
        return exp.to_identifier(name, quoted=True).sql(self.dialect)
