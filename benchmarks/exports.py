"""An exported query with windows, beside the embedded engine, and beside itself on a tenth of the rows.

The ten shops stay the same, so ten times the sales would be a hundred times the pairs.
"""

import csv
import math
import sqlite3
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.measuring import Job, Measurement, measure
from benchmarks.suite import PRODUCT, Comparison, InputError, Options

NAMES = ("windows-duckdb", "windows-sqlite")
PEER = "embedded"

_SALES, _FEWEST, _SHOPS = 200_000, 1000, 10
_PAST = "shop(S, Shop), minute(S, Then), Then < Now"
_PROGRAM = f"""
    recent(R, N) :- shop(R, Shop), minute(R, Now), N = sum {{ A, S : {_PAST}, Then >= Now - 50000, amount(S, A) }}.
    last(R, N) :-
        shop(R, Shop), minute(R, Now), Since = latest(5) {{ Then : {_PAST} }},
        N = mean {{ A, S : {_PAST}, Then >= Since, amount(S, A) }}."""
_GOAL = "recent(R, A), last(R, B)"


def compare(options: Options) -> Iterator[Comparison]:
    if options.facts:
        raise InputError("the exports suite generates its data, and takes no --facts")
    size = max(round(_SALES * options.scale), _FEWEST)
    with TemporaryDirectory() as large, TemporaryDirectory() as small:
        paths = _write_sales(Path(large), size), _write_sales(Path(small), size // 10)
        peer = measure(Job(int, partial(run_embedded, paths[0]), _total), options.time_limit)
        for workload in options.names:
            dialect = workload.removeprefix("windows-")
            own, smaller = (
                measure(Job(int, partial(run_sql, x, dialect, _exported(x, dialect)), _total)) for x in paths
            )
            totals = [each.summary for each in (own, peer) if isinstance(each, Measurement)]
            fault = "the answers differ" if totals and not math.isclose(totals[0], totals[-1]) else None
            yield Comparison(workload, size, {PRODUCT: own, PEER: peer}, fault, smaller)


def _write_sales(folder: Path, size: int) -> Path:
    random = np.random.default_rng(0)
    columns = (
        random.integers(_SHOPS, size=size),
        random.integers(10**6, size=size),
        random.uniform(1, 99, size).round(2),
    )
    with (path := folder / "sales.csv").open("w") as file:
        rows = zip(range(1, size + 1), *(each.tolist() for each in columns), strict=True)
        csv.writer(file).writerows([("id", "shop", "minute", "amount"), *rows])
    return path


def _knowledge(path: Path) -> Any:
    from rulelearn.api import open_knowledge
    from rulelearn.sources.options import TableOptions

    knowledge = open_knowledge([path], TableOptions())
    knowledge.add_text(_PROGRAM)
    return knowledge


def _exported(path: Path, dialect: Any) -> str:
    from rulelearn.export.sql import goal_sql
    from rulelearn.language.parser import parse_goal

    return goal_sql(_knowledge(path), parse_goal(_GOAL), dialect)


def run_embedded(path: Path) -> Any:
    return list(_knowledge(path).query(_GOAL))


def run_sql(path: Path, dialect: str, sql: str) -> Any:
    import duckdb

    if dialect == "duckdb":
        return duckdb.connect().execute("CREATE TABLE sales AS FROM read_csv(?)", [str(path)]).execute(sql).fetchall()
    connection = sqlite3.connect(":memory:")
    with path.open() as file:
        rows = csv.reader(file)
        connection.execute(f"CREATE TABLE sales ({', '.join(next(rows))})")
        connection.executemany("INSERT INTO sales VALUES (?, ?, ?, ?)", rows)
    return connection.execute(sql).fetchall()


def _total(answers: Any) -> float:
    return math.fsum(row * (recent + last) for row, recent, last in answers)
