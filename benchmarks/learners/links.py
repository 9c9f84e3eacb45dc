"""Learning links from a file of triples, at a size and at a tenth of it. There is no peer in Python."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.measuring import Job, Measurement, measure
from benchmarks.suite import PRODUCT, Comparison, InputError, Options

NAMES = ("links", "links-hub")

_TRIPLES = {"links": 2_000_000, "links-hub": 400_000}
"""A quarter of the second's are those of its hub."""
_FEWEST, _WARM_UP = 4_000, 20_000
_MOST_GROWTH = 12
"""Checked only where the warm-up is large enough to have compiled the kernels."""
_ASKED = 100


def compare(options: Options) -> Iterator[Comparison]:
    if options.facts:
        raise InputError("the links workloads generate their data, and take no --facts")
    for workload in options.names:
        size = max(round(_TRIPLES[workload] * options.scale), _FEWEST)
        with TemporaryDirectory() as folder:
            tiny, *paths = (
                write_graph(Path(folder, f"{each}.tsv"), each, has_hub=workload == "links-hub")
                for each in (min(size // 10, _WARM_UP), size // 10, size)
            )
            smaller, whole = (measure(Job(partial(complete, tiny), partial(complete, each), bool)) for each in paths)
        fault = None
        if isinstance(whole, Measurement) and not whole.summary:
            fault = "the planted rule was not found"
        elif isinstance(whole, Measurement) and isinstance(smaller, Measurement) and size >= 10 * _WARM_UP:
            is_steep = whole.seconds > _MOST_GROWTH * smaller.seconds
            fault = f"ten times the triples take over {_MOST_GROWTH} times as long" if is_steep else None
        yield Comparison(workload, size, {PRODUCT: whole}, fault, smaller)


def write_graph(path: Path, size: int, has_hub: bool) -> Path:
    """People mostly live where their employer is, and know one another both ways. A hub is a city of them all."""
    random = np.random.default_rng(0)
    people = np.arange(size // 4)
    firms = np.arange(len(people) // 10)
    employers, seats = random.choice(firms, len(people)), random.integers(len(firms) // 3 + 1, size=len(firms))
    homes = np.where(random.random(len(people)) < 0.8, seats[employers], random.choice(seats, len(people)))
    left = size - (3 if has_hub else 2) * len(people) - len(firms)
    friends = random.choice(people, (2, left // 2))
    relations: list[tuple[str, Any, Any]] = [
        ("p{}\tworks_at\tf{}\n", people, employers),
        ("f{}\tbased_in\tc{}\n", firms, seats),
        ("p{}\tlives_in\tc{}\n", people, homes),
        ("p{}\tknows\tp{}\n", friends.ravel(), friends[::-1].ravel()),
        *([("p{}\tvisited\tc{}\n", people, np.zeros_like(people))] if has_hub else []),
    ]
    with path.open("w") as file:
        for line, subjects, objects in relations:
            file.writelines(map(line.format, subjects.tolist(), objects.tolist()))
    return path


def complete(path: Path) -> bool:
    """Loads, learns and asks, also about the hub. Gives whether the model has the planted rule."""
    import rulelearn as rl

    kb = rl.load(path, triples=True)
    model = rl.learn(kb, learner="links")
    for goal in ("lives_in(X, c0)", *(f"knows(p{each}, X)" for each in range(_ASKED))):
        model.rank(kb, goal)
    return "works_at(X, A), based_in(A, Y)" in " ".join(str(model).split())
