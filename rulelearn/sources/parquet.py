"""Parquet files as tables, decoded by DuckDB."""

import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from rulelearn.errors import Origin, SourceError
from rulelearn.sources.arrays import Array, Labels, UnsupportedTypeError, from_numpy
from rulelearn.sources.table import Table
from rulelearn.sources.typed import typed_table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

_NUMBERS_AS_TEXT = ("decimal", "hugeint", "uhugeint")
"""NumPy would get these as floats, rounded."""
_TEXTS = ("varchar", "enum", "uuid", "time", "time_ns", "time with time zone")
_UNSUPPORTED = ("list", "array", "struct", "map", "union", "variant", "blob", "bit", "geometry")
UNNAMED_INDEX = "__index_level_"
"""How pandas calls such a column."""


def connect() -> "DuckDBPyConnection":
    """A database in memory that downloads nothing and prints nothing."""
    import duckdb

    connection = duckdb.connect(config={"autoinstall_known_extensions": False, "autoload_known_extensions": False})
    return connection.execute("SET enable_progress_bar = false")


def open_parquet(name: str, source: str, parts: Iterable[bytes]) -> Table:
    import duckdb

    # DuckDB reads a copy, since it would take some names for patterns, addresses or partitions.
    with tempfile.TemporaryDirectory() as folder, connect() as connection:
        copies = []
        for place, data in enumerate(parts):
            copies.append(Path(folder, f"{place}.parquet"))
            copies[-1].write_bytes(data)
        try:
            rows = connection.read_parquet([*map(str, copies)], hive_partitioning=False, union_by_name=len(copies) > 1)
            columns = [
                (header, partial(_read_column, rows, position))
                for position, (header, kind) in enumerate(zip(rows.columns, rows.types, strict=True))
                if not (header.startswith(UNNAMED_INDEX) and kind.id == "bigint")
            ]
            return typed_table(name, source, columns)
        except (duckdb.Error, UnicodeDecodeError):
            raise SourceError("this file is damaged, or is not Parquet", Origin(source)) from None
        except RuntimeError as error:
            if str(error) == "Query interrupted":  # all that DuckDB leaves of Ctrl-C
                raise KeyboardInterrupt from None
            raise


def _read_column(rows: "DuckDBPyRelation", position: int) -> Array:
    kind = rows.types[position]
    if kind.id in _UNSUPPORTED:
        raise UnsupportedTypeError(str(kind))
    is_text = kind.id in _TEXTS or kind.id in _NUMBERS_AS_TEXT
    cell = f"coalesce(#{position + 1}::VARCHAR, '')" if is_text else f"#{position + 1}"
    values = np.asanyarray(rows.project(f"{cell} AS cell").fetchnumpy()["cell"])
    if is_text:
        return Labels.of(values.tolist(), "text" if kind.id in _TEXTS else "numeral")
    return from_numpy(np.ma.getdata(values), ~np.ma.getmaskarray(values))
