"""How each system solves a workload. Each is imported only in the process that measures it."""

import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from benchmarks.engine.inputs import CLAUSES
from benchmarks.engine.workloads import Workload
from benchmarks.suite import PRODUCT

_COLUMNS = {"x": "INTEGER", "y": "INTEGER"}


class Digest(NamedTuple):
    facts: int
    checksum: int


class System(NamedTuple):
    name: str
    solve: Callable[[Workload, Path], Any]
    """Reads the files, and derives and keeps the whole answer."""
    digest: Callable[[Any], Digest]


def digest(columns: Iterable[ArrayLike]) -> Digest:
    """The same for the same rows in any order."""
    hashes = np.ones(1, np.uint64)
    for column in columns:
        hashes = (hashes + np.asarray(column).astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    return Digest(len(hashes), int(hashes.sum()))


def start_kernels() -> None:
    """Does enough work to turn to compiled kernels, so that numba does not start in the middle of a measurement."""
    import rulelearn

    while "numba" not in sys.modules:
        kb = rulelearn.load()
        kb.add("".join(f"next({node}, {node + 1}). " for node in range(700)))
        kb.add("less(X, Y) :- next(X, Y).  less(X, Z) :- less(X, Y), next(Y, Z).")
        kb.query("less(X, Y)")


def warm_up_rulelearn(workload: Workload, folder: Path) -> None:
    """The input itself decides which kernels to load."""
    start_kernels()
    _solve_rulelearn(workload, folder)


def _solve_rulelearn(workload: Workload, folder: Path) -> Any:
    import rulelearn

    files = [CLAUSES] if workload.as_clauses else [f"{name}.facts" for name in workload.reads]
    kb = rulelearn.load(*(folder / file for file in files))
    kb.add(workload.rules)
    answers = kb.query(f"{workload.answer}({', '.join('XYZ'[: workload.arity])})")
    len(answers)
    return answers


def _digest_rulelearn(answers: Any) -> Digest:
    # A natural number is its own code, and to iterate would sort and decode for longer than the run took.
    return digest(answers._relation.columns)


def _solve_duckdb(workload: Workload, folder: Path) -> Any:
    import duckdb

    database = duckdb.connect()
    database.execute("SET enable_progress_bar = false; SET preserve_insertion_order = false")
    for name in workload.reads:
        rows = database.read_csv(str(folder / f"{name}.facts"), sep="\t", header=False, columns=_COLUMNS)
        rows.distinct().create(name)
    database.execute(str(workload.sql))
    while workload.sql_round and database.execute("FROM delta LIMIT 1").fetchall():
        database.execute(workload.sql_round)
    return database, workload.answer


def _digest_duckdb(solved: Any) -> Digest:
    database, answer = solved
    return digest(database.table(answer).fetchnumpy().values())


def _solve_clingo(workload: Workload, folder: Path) -> Any:
    import clingo

    control = clingo.Control(["--warn=none"])
    control.load(str(folder / CLAUSES))
    control.add(workload.rules.replace("count {", "#count {"))
    control.ground()  # which leaves nothing to solve, as the program is stratified
    return control, workload


def _digest_clingo(solved: Any) -> Digest:
    import clingo

    control, workload = solved
    control.add("show", [], f"#show {workload.answer}/{workload.arity}.")
    control.ground([("show", [])])
    with control.solve(yield_=True) as models:
        # One call for all the text costs much less than one for each argument.
        cells = re.findall(r"\d+", str(clingo.Tuple_(next(iter(models)).symbols(shown=True))))
    return digest(np.array(cells, np.int64).reshape(-1, workload.arity).T)


RULELEARN = System(PRODUCT, _solve_rulelearn, _digest_rulelearn)
DUCKDB = System("DuckDB", _solve_duckdb, _digest_duckdb)
CLINGO = System("clingo", _solve_clingo, _digest_clingo)
