"""Two common waits beside DuckDB: a sum by key over a CSV file, and a proof along a chain."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.engine.systems import start_kernels
from benchmarks.measuring import Job, Measurement, measure
from benchmarks.suite import PRODUCT, Comparison, InputError, Options

NAMES = ("sum-by-key", "long-proof")
PEER = "DuckDB"

_ORDERS, _ORDERS_EACH, _LINKS, _FEWEST = 3_000_000, 15, 20_000, 300
_TOTALS = """total(C, N, S) :- customer(_, C),
    N = count { R : customer(R, C) }, S = sum { A, R : customer(R, C), amount(R, A) }."""
_TOTALS_SQL = """SELECT count(*) FROM (
    SELECT 1 FROM read_csv(?) GROUP BY customer HAVING count(*) > 10 AND sum(amount) > 4000)"""
_REACH = "r(X, Y) :- edge(X, Y).  r(X, Z) :- edge(X, Y), r(Y, Z)."
_WALK_SQL = """WITH RECURSIVE edge(x, y) AS MATERIALIZED (FROM read_csv(?, header = false)),
    r(y) AS (SELECT 0 UNION SELECT edge.y FROM r JOIN edge ON r.y = edge.x) SELECT max(y) FROM r"""


def compare(options: Options) -> Iterator[Comparison]:
    if options.facts:
        raise InputError("the everyday suite generates its data, and takes no --facts")
    workloads = {
        "sum-by-key": (_ORDERS, _write_orders, _sum_by_key, _TOTALS_SQL),
        "long-proof": (_LINKS, _write_chain, _prove, _WALK_SQL),
    }
    for name in options.names:
        base, write, own, sql = workloads[name]
        size = max(round(base * options.scale), _FEWEST)
        with TemporaryDirectory() as folder:
            path = write(Path(folder), size)
            ours, theirs = partial(own, path), partial(_ask_duckdb, sql, path)
            outcomes = {
                PRODUCT: measure(Job(partial(_warm_up, ours), ours, int)),
                PEER: measure(Job(theirs, theirs, int), options.time_limit),
            }
        answers = {each.summary for each in outcomes.values() if isinstance(each, Measurement)}
        yield Comparison(name, size, outcomes, "the answers differ" if len(answers) > 1 else None)


def _write_orders(folder: Path, size: int) -> Path:
    orders = np.random.default_rng(0).integers([size // _ORDERS_EACH, 500], size=(size, 2))
    np.savetxt(path := folder / "orders.csv", orders, "c%d,%d", header="customer,amount", comments="")
    return path


def _write_chain(folder: Path, size: int) -> Path:
    (path := folder / "edge.facts").write_text("".join(f"{node}\t{node + 1}\n" for node in range(size)))
    return path


def _warm_up(run: Callable[[], int]) -> None:
    start_kernels()
    run()


def _sum_by_key(path: Path) -> int:
    import rulelearn

    kb = rulelearn.load(path)
    kb.add(_TOTALS)
    return len(kb.query("total(C, N, S), N > 10, S > 4000"))


def _prove(path: Path) -> int:
    """The chain's last node, if it is proved to be reached. DuckDB only walks there, and keeps no proof."""
    import rulelearn

    kb, last = rulelearn.load(path), path.read_bytes().count(b"\n")
    kb.add(_REACH)
    return last if kb.why(f"r(0, {last})").holds else 0


def _ask_duckdb(sql: str, path: Path) -> int:
    import duckdb

    with duckdb.connect() as connection:
        connection.execute("SET enable_progress_bar = false")
        return int(connection.execute(sql, [str(path)]).fetchall()[0][0])
