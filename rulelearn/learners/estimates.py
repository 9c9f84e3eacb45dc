"""The numbers of a rule, from the training rows that it takes: chances of classes, or a quantity."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from rulelearn.plurals import counted
from rulelearn.tasks.attributes import Floats, RowNumbers
from rulelearn.values import Value, canonical, significant

Numbers: TypeAlias = tuple[tuple[Value, int | float], ...]


def smoothed(counts: Floats) -> Floats:
    """From each rule's weight of each class to its chances. Each rule is given one more row, mixed as all rows are.

    More than one could overturn a majority.

    >>> smoothed(np.array([[3.0, 0.0], [1.0, 4.0]])).round(3).tolist()
    [[0.875, 0.125], [0.25, 0.75]]
    """
    return np.asarray((counts + counts.sum(axis=0) / counts.sum()) / (counts.sum(axis=1, keepdims=True) + 1))


def stated_chances(chances: Floats, counts: Floats, classes: Sequence[Value], heads: Sequence[Value]) -> list[Numbers]:
    """What to write after `with`: the classes that a rule has rows of, less the commonest if that would be all.

    So with two classes each rule has one number, the chance of the rarer. The others share what is left.
    """
    totals = counts.sum(axis=0)
    is_present, commonest = totals > 0, int(totals.argmax())
    number = int(is_present.sum())
    is_named = is_present & ((counts > 0) | (chances * number > 1) | (number <= 2))
    is_named[np.arange(len(chances)), chances.argmax(axis=1)] = True
    is_named[(is_named == is_present).all(axis=1) & (number > 1), commonest] = False
    if classes[commonest] not in heads and not is_named[:, commonest].any():
        is_named[-1, commonest] = True  # or it would be no class of the model
    stated = []
    for own, named, size in zip(chances, is_named, counts.sum(axis=1), strict=True):
        places = [at for at in np.argsort(-own, kind="stable").tolist() if named[at]]
        rounded = _rounded(own[places], size, leaves_some=len(places) < number)
        stated.append(tuple(zip((classes[at] for at in places), rounded, strict=True)))
    return stated


def _rounded(chances: Floats, size: float, leaves_some: bool) -> list[int | float]:
    """To three decimals, or more for over a thousand rows. No class becomes impossible. The first is the largest.

    >>> _rounded(np.array([0.31234]), 50, True), _rounded(np.array([0.9999, 0.0001]), 50, True)
    ([0.312], [0.998, 0.001])
    """
    whole = 10 ** min(max(3, math.ceil(math.log10(size + 1))), 9)
    units = np.round(chances * whole + 1e-7).clip(min=1)
    units[0] -= max(0, units.sum() - whole + leaves_some)
    return [canonical(each / whole) for each in units.tolist()]


def round_quantity(number: float, spread: float) -> int | float:
    """To a hundredth of the target's standard deviation or finer, which costs R squared under 0.00001.

    >>> round_quantity(206855.8, 115000), round_quantity(23.456, 7.8), round_quantity(0.1 + 0.2, 0)
    (207000, 23.46, 0.3)
    """
    if spread <= 1e-12 * abs(number):
        return canonical(float(f"{number:.14g}"))
    digits = 2 - math.floor(math.log10(spread) + 1e-9)
    return canonical(round(round(number, digits + 6), digits))  # twice, so that the order of a sum settles no tie


class Means(NamedTuple):
    values: list[int | float]
    comments: list[str]
    summary: str


def rule_means(places: RowNumbers, numbers: Floats, weights: Floats | None, rules: int) -> Means:
    """`places` says which rule takes each row. One that takes none gets the mean of all. Equal numbers stay exact."""
    weights = np.ones(len(numbers)) if weights is None else weights
    centre = float(np.average(numbers, weights=weights))
    spread = math.sqrt(np.average((numbers - centre) ** 2, weights=weights))
    sizes = np.bincount(places, weights, rules)
    divisors = np.where(sizes > 0, sizes, 1)
    means = centre + np.bincount(places, weights * (numbers - centre), rules) / divisors
    some = np.zeros(rules)
    some[places] = numbers
    is_exact = (np.bincount(places, numbers != some[places], rules) == 0) & (sizes > 0)
    values = [
        canonical(a) if exact else round_quantity(m, spread)
        for a, m, exact in zip(some.tolist(), means.tolist(), is_exact, strict=True)
    ]
    squares = np.bincount(places, weights * (numbers - np.array(values, np.float64)[places]) ** 2, rules)

    summary = f"Learned from {error_comment(sizes.sum(), squares.sum())}."
    return Means(values, list(map(error_comment, sizes, squares)), summary)


def error_comment(size: float, squares: float) -> str:
    return f"{counted(round(size), 'row')}, RMSE {canonical(significant(math.sqrt(squares / (size or 1)), 3))}"


def tally_comment(size: int, wrong: int) -> str:
    return f"{counted(size, 'row')}, {wrong} wrong"


def class_summary(size: int, wrong: int) -> str:
    return f"Learned from {counted(size, 'row')}, of which it gets {wrong} wrong."
