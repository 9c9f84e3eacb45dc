"""Learning a relation at scale: from files of facts and examples to the planted rules, at two sizes."""

import re
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.measuring import Job, Measurement, measure
from benchmarks.suite import PRODUCT, Comparison, InputError, Options

NAMES = ("planted",)

PLANTED = """
risky(C) :- placed(C, O), category(O, electronics), returned(O).
risky(C) :- plan(C, basic), opened(C, T), urgent(T).
"""
_EXAMPLES = 10_000
_WARM_UP_EXAMPLES = 2_000
_FEWEST_EXAMPLES = 500
_ORDERS, _TICKETS = 5, 2
"""For each customer, which makes about twenty facts."""


def compare(options: Options) -> Iterator[Comparison]:
    if options.facts:
        raise InputError("the relations suite generates its data, and takes no --facts")
    examples, smaller = max(round(_EXAMPLES * options.scale), _FEWEST_EXAMPLES), None
    with tempfile.TemporaryDirectory() as folder:
        tiny = write_task(Path(folder, "tiny.dl"), min(examples, _WARM_UP_EXAMPLES))
        for size in (examples, 10 * examples):
            path = write_task(Path(folder, "task.dl"), size)
            ours = measure(Job(partial(learn, tiny), partial(learn, path), is_planted), None)
            is_wrong = isinstance(ours, Measurement) and not ours.summary
            fault = "the learned rules are not the planted ones" if is_wrong else None
            yield Comparison("planted", size, {PRODUCT: ours}, fault, smaller)
            smaller = ours


def write_task(path: Path, customers: int) -> Path:
    """Customers with orders and tickets. Half of the predicates have no bearing on the labels."""
    random = np.random.default_rng(0)
    buyers, callers = (random.integers(customers, size=each * customers) for each in (_ORDERS, _TICKETS))
    plans = random.choice(["basic", "plus", "gold"], customers)
    categories = random.choice(["electronics", "books", "garden", "toys", "food"], len(buyers))
    returned, urgent = random.random(len(buyers)) < 0.2, random.random(len(callers)) < 0.25
    risky = np.zeros(customers, bool)
    risky[buyers[returned & (categories == "electronics")]] = True
    risky[callers[urgent & (plans[callers] == "basic")]] = True
    facts = {
        "plan(c{}, {}).": enumerate(plans.tolist()),
        "region(c{}, {}).": enumerate(random.choice(["north", "south", "east", "west"], customers).tolist()),
        "placed(c{1}, o{0}).": enumerate(buyers.tolist()),
        "category(o{}, {}).": enumerate(categories.tolist()),
        "returned(o{}).": zip(np.flatnonzero(returned).tolist()),
        "gift(o{}).": zip(np.flatnonzero(random.random(len(buyers)) < 0.5).tolist()),
        "opened(c{1}, t{0}).": enumerate(callers.tolist()),
        "channel(t{}, {}).": enumerate(random.choice(["mail", "phone", "chat"], len(callers)).tolist()),
        "urgent(t{}).": zip(np.flatnonzero(urgent).tolist()),
        "{1}(risky(c{0})).": enumerate(np.where(risky, "pos", "neg").tolist()),
    }
    with path.open("w") as file:
        for template, rows in facts.items():
            file.writelines(template.format(*row) + "\n" for row in rows)
    return path


def learn(path: Path) -> str:
    import rulelearn

    return str(rulelearn.learn(rulelearn.load(path)))


def is_planted(model: str) -> bool:
    """Whether the rules have the planted literals, in any order and under any names of variables."""
    return _shapes(model) == _shapes(PLANTED)


def _shapes(program: str) -> list[list[str]]:
    rules = (line.partition("%")[0] for line in program.splitlines() if line.startswith("risky("))
    return sorted(sorted(re.findall(r"\b[a-z]+\b", rule)) for rule in rules)
