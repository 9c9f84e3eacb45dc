"""Association rules beside mlxtend's FP-growth.

Both sides are timed from a CSV file of purchases to the rules. The product also prints its model. mlxtend's own step
from itemsets to rules tries every consequent, which is more work than ours, so a plain loop stands in for it.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measuring import Job, Measurement, measure
from benchmarks.suite import PRODUCT, Comparison, InputError, Options

NAMES = ("associations",)
PEER = "mlxtend"

_BASKETS, _FEWEST_BASKETS = 100_000, 5_000
_ITEMS, _HABITS = 200, 100
_SUPPORT, _CONFIDENCE = 0.001, 0.5


def compare(options: Options) -> Iterator[Comparison]:
    if options.facts:
        raise InputError("the associations workload generates its data, and takes no --facts")
    size = max(round(_BASKETS * options.scale), _FEWEST_BASKETS)
    with tempfile.TemporaryDirectory() as folder:
        tiny, path = write_baskets(Path(folder, "tiny.csv"), 2000), write_baskets(Path(folder, "baskets.csv"), size)
        outcomes = {
            system: measure(Job(partial(mine, tiny, 0.02), partial(mine, path, _SUPPORT), int), limit)
            for system, mine, limit in ((PRODUCT, mine_rulelearn, None), (PEER, mine_mlxtend, options.time_limit))
        }
    counts = {system: each.summary for system, each in outcomes.items() if isinstance(each, Measurement)}
    disagreement = f"the numbers of rules differ: {counts}" if len(set(counts.values())) > 1 else None
    yield Comparison(NAMES[0], size, outcomes, disagreement)


def write_baskets(path: Path, size: int) -> Path:
    """A basket is most of one habit of two to five items, and a few more by their popularity, which is Zipf's."""
    random = np.random.default_rng(0)
    popularity = 1 / np.arange(3, _ITEMS + 3)
    popularity /= popularity.sum()
    habits = [random.choice(_ITEMS, random.integers(2, 6), replace=False, p=popularity) for _ in range(_HABITS)]
    extras = np.split(random.choice(_ITEMS, (ends := random.poisson(2, size).cumsum() + 1)[-1], p=popularity), ends)
    with path.open("w") as file:
        file.write("basket,item\n")
        for basket, habit in enumerate(random.integers(_HABITS, size=size)):
            kept = habits[habit][random.random(len(habits[habit])) < 0.8]
            file.writelines(f"{basket},item{item}\n" for item in sorted({*kept, *extras[basket]}))
    return path


def mine_rulelearn(path: Path, support: float) -> int:
    import rulelearn

    kb = rulelearn.load(path)
    model = rulelearn.learn(
        kb, learner="associations", basket="basket", item="item", min_support=support, min_confidence=_CONFIDENCE
    )
    return str(model).count("\nsuggested(")


def mine_mlxtend(path: Path, support: float) -> int:
    import pandas
    from mlxtend.frequent_patterns import fpgrowth

    table = pandas.read_csv(path)
    (baskets, names), (items, kinds) = pandas.factorize(table["basket"]), pandas.factorize(table["item"])
    ticks = np.zeros((len(names), len(kinds)), bool)
    ticks[baskets, items] = True
    found = fpgrowth(pandas.DataFrame(ticks), min_support=support)
    counts = {items: round(share * len(names)) for share, items in zip(found.support, found.itemsets, strict=True)}
    larger = (each for each in counts if len(each) > 1)
    return sum(counts[each] >= _CONFIDENCE * counts[each - {item}] for each in larger for item in each)
