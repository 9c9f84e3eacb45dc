"""The same model and the same recursive program on the embedded engine, DuckDB and Spark, from files to a file.

Each is a whole command, start-up included. The memory of Spark's JVM, which is another process, is not counted.
"""

import hashlib
import io
from collections.abc import Iterator, Sequence
from contextlib import redirect_stderr
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.database import write_shop
from benchmarks.measuring import Failure, Job, Measurement, measure
from benchmarks.suite import PRODUCT, Comparison, InputError, Options

NAMES = ("shop", "ancestors", "past-memory")

_CUSTOMERS, _PEOPLE, _VISITS = 10_000, 20_000, 25_000_000
_FEWEST, _GENERATIONS = 1000, 8
_LIMIT = "150MB"
_PATIENCE = 300
_ANCESTORS = """ancestor(X, Y) :- parent(X, Y).
ancestor(X, Y) :- parent(X, Z), ancestor(Z, Y).
"""
_VISITORS = """seen(Visitor, Page) :- visits(_, Visitor, Page).
pairs(N) :- N = count { Visitor, Page : seen(Visitor, Page) }.
"""


def compare(options: Options) -> Iterator[Comparison]:
    if options.facts:
        raise InputError("the engines suite generates its data, and takes no --facts")
    engines = {PRODUCT: None, "DuckDB": "duckdb::memory:"} | ({"Spark": "local[*]"} if options.slow_peers else {})
    for workload, prepare, base in (("shop", _shop, _CUSTOMERS), ("ancestors", _ancestors, _PEOPLE)):
        smaller = max(round(base * options.scale), _FEWEST)
        for size in (smaller, 10 * smaller) if workload in options.names else ():
            with TemporaryDirectory() as name:
                yield _on_each(engines, workload, size, prepare(Path(name), size), Path(name))
    if "past-memory" in options.names:
        with TemporaryDirectory() as name:
            yield _past_memory(Path(name), max(round(_VISITS * options.scale), _FEWEST))


def _on_each(engines: dict[str, str | None], workload: str, size: int, command: list[str], folder: Path) -> Comparison:
    outcomes: dict[str, Measurement | Failure] = {}
    for place, (system, url) in enumerate(engines.items()):
        run = partial(_run, [*command, *(["--engine", url] if url else [])], folder / f"answers{place}.csv")
        outcomes[system] = measure(Job(int, run, _digest), _PATIENCE)
    answers = {each.summary for each in outcomes.values() if isinstance(each, Measurement)}
    return Comparison(workload, size, outcomes, "the engines' answers differ" if len(answers) > 1 else None)


def _shop(folder: Path, size: int) -> list[str]:
    """The model is learned from a small shop, so it is the same at each size."""
    import rulelearn

    for name, customers in (("small", _FEWEST), ("shop", size)):
        (folder / name).mkdir()
        write_shop(folder / name, customers)
    rulelearn.learn(rulelearn.load(folder / "small"), target="customers.churned").save(folder / "model.dl")
    return ["predict", str(folder / "model.dl"), str(folder / "shop")]


def _ancestors(folder: Path, size: int) -> list[str]:
    """Generations of one size, in which each person has one parent."""
    width = size // _GENERATIONS
    children = np.arange(width, width * _GENERATIONS)
    parents = (children // width - 1) * width + np.random.default_rng(0).integers(width, size=len(children))
    np.savetxt(
        folder / "parent.csv", np.column_stack([parents, children]), "%d", ",", header="elder,child", comments=""
    )
    (folder / "ancestors.dl").write_text(_ANCESTORS)
    return ["query", str(folder / "ancestors.dl"), str(folder / "parent.csv"), "-q", "ancestor(X, Y)"]


def _past_memory(folder: Path, size: int) -> Comparison:
    """Each visit is three integers, 24 bytes, and nearly all its pairs are distinct: they have to spill."""
    import duckdb

    visits = f"SELECT range AS id, (hash(range) % {size})::BIGINT AS visitor, range % 7 AS page FROM range({size})"
    duckdb.connect().sql(visits).write_parquet(str(folder / "visits.parquet"))
    (folder / "visitors.dl").write_text(_VISITORS)
    command = ["query", str(folder / "visitors.dl"), str(folder / "visits.parquet"), "-q", "pairs(N)"]
    engines = {PRODUCT: None, "DuckDB": f"duckdb::memory:?memory_limit={_LIMIT}"}
    return _on_each(engines, f"past-memory ({24 * size / 1e6:,.0f} MB, limit {_LIMIT})", size, command, folder)


def _run(command: Sequence[str], output: Path) -> Path:
    from rulelearn.cli.app import run

    with redirect_stderr(io.StringIO()) as said:
        status = run([*command, "-o", str(output)])
    if status:
        raise RuntimeError(said.getvalue())
    return output


def _digest(output: Path) -> str:
    return hashlib.sha256(b"\n".join(sorted(output.read_bytes().splitlines()))).hexdigest()
