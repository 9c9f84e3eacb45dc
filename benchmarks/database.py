"""Learning across four generated tables, beside joins written by hand in DuckDB and a tree of scikit-learn.

The peer is told which features matter, and the product has to find them. Both start from the files.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.measuring import Job, Measurement, measure
from benchmarks.suite import PRODUCT, Comparison, InputError, Options

NAMES = ("shop-rules", "shop-tree")
PEER = "hand-made joins"

_CUSTOMERS, _FEWEST = 100_000, 1000
_ORDERS, _RETURNS, _TICKETS = 14, 3, 3
"""For each customer: twenty linked rows in all."""
_NOISE, _LEAST_F1 = 0.03, 0.95
_MOST_SECONDS, _MOST_BYTES = 120, 4 * 2**30
_BY_HAND = """
    SELECT plan = 'basic', fee, (SELECT count(*) FROM tickets WHERE customer_id = c.id AND channel = 'phone'),
        EXISTS (FROM orders o JOIN returns r ON r.order_id = o.id
                WHERE o.customer_id = c.id AND category = 'electronics' AND reason = 'faulty'),
        churned::BOOLEAN
    FROM customers c ORDER BY id"""

Truths = NDArray[np.bool_]


def compare(options: Options) -> Iterator[Comparison]:
    if options.facts:
        raise InputError("the database suite generates its data, and takes no --facts")
    size = max(round(_CUSTOMERS * options.scale), _FEWEST)
    with TemporaryDirectory() as name:
        truth = write_shop(folder := Path(name), size)
        peer = measure(Job(_import_peer, partial(run_by_hand, folder), np.asarray), options.time_limit)
        for workload in options.names:
            own = measure(Job(int, partial(run_rulelearn, folder, workload.removeprefix("shop-")), np.asarray))
            fault = _fault(own, truth) if isinstance(own, Measurement) else None
            yield Comparison(workload, size, {PRODUCT: own, PEER: peer}, fault)


def _fault(own: Measurement, truth: Truths) -> str | None:
    f1 = 2 * (own.summary & truth).sum() / (own.summary.sum() + truth.sum())
    if f1 < _LEAST_F1:
        return f"F1 against the planted rule is only {f1:.3f}"
    return "over two minutes or 4 GB" if own.seconds > _MOST_SECONDS or own.peak_bytes > _MOST_BYTES else None


def write_shop(folder: Path, size: int) -> Truths:
    """Gives whether each customer leaves, before noise."""
    random = np.random.default_rng(0)
    plan = random.choice(["basic", "plus", "premium"], size)
    buyer, caller = (random.integers(size, size=size * each) for each in (_ORDERS, _TICKETS))
    category = random.choice(["books", "clothes", "electronics", "food", "furniture", "toys"], len(buyer))
    returned = random.choice(len(buyer), size * _RETURNS, replace=False)
    reason = random.choice(["faulty", "late", "unwanted", "wrong size"], len(returned))
    channel = random.choice(["chat", "mail", "phone"], len(caller))
    truth: Truths = (plan == "basic") & (np.bincount(caller[channel == "phone"], minlength=size) >= 3)
    truth[buyer[returned[(reason == "faulty") & (category[returned] == "electronics")]]] = True
    churned = np.where(truth != (random.random(size) < _NOISE), "yes", "no")
    placed = np.datetime64("2025-01-01") + random.integers(365, size=len(buyer))
    total = random.uniform(5, 400, len(buyer)).round(2)
    _write(folder / "customers.csv", plan=plan, fee=random.uniform(10, 60, size).round(2), churned=churned)
    _write(folder / "orders.csv", customer_id=buyer + 1, placed=placed, category=category, total=total)
    _write(folder / "returns.csv", order_id=returned + 1, reason=reason)
    _write(folder / "tickets.csv", customer_id=caller + 1, channel=channel)
    return truth


def _write(path: Path, **columns: NDArray[Any]) -> None:
    rows = enumerate(zip(*(map(str, each.tolist()) for each in columns.values()), strict=True), 1)
    with path.open("w") as file:
        file.write(f"id,{','.join(columns)}\n")
        file.writelines(f"{number},{','.join(row)}\n" for number, row in rows)


def run_rulelearn(folder: Path, learner: str) -> list[bool]:
    import rulelearn

    shop = rulelearn.load(folder)
    model = rulelearn.learn(shop, target="customers.churned", learner=learner)
    return [each == "yes" for each in model.predict(shop).values()]


def _import_peer() -> tuple[Any, Any]:
    import duckdb
    from sklearn.tree import DecisionTreeClassifier

    return duckdb, DecisionTreeClassifier


def run_by_hand(folder: Path) -> Any:
    duckdb, tree = _import_peer()
    connection = duckdb.connect()
    for path in folder.glob("*.csv"):
        connection.execute(f"CREATE TABLE {path.stem} AS FROM read_csv(?)", [str(path)])
    *features, target = connection.execute(_BY_HAND).fetchnumpy().values()
    rows = np.column_stack(features)
    return tree(max_leaf_nodes=8, random_state=0).fit(rows, target).predict(rows)
