"""Baskets of items, from a table with a row for each purchase or a row for each basket."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.bitset import unpack
from rulelearn.features.discretisation import quantile_cuts
from rulelearn.language.syntax import Atom, Rule, Variable
from rulelearn.tasks.attributes import (
    EPOCH,
    MISSING,
    ROW,
    Attribute,
    Condition,
    Flag,
    Nominal,
    Numeric,
    as_nominal,
    literals,
)
from rulelearn.tasks.view import AttributeView
from rulelearn.values import Value

BASKET, ITEM = Variable("B"), Variable("I")
_TICKS = {"1": True, "true": True, "0": False, "false": False}


@dataclass(frozen=True)
class Baskets:
    size: int
    items: Sequence[Value]
    holders: NDArray[np.integer]
    held: NDArray[np.integer]
    """Basket `holders[k]` has item `held[k]`. A pair may be repeated."""
    meanings: Sequence[Rule]
    """The rules that say what a basket has: one for all items, or one for each."""


class _Item(NamedTuple):
    name: str
    conditions: list[Condition]


def from_purchases(basket: Nominal, item: Nominal, has: str) -> Baskets:
    """A row with no item still shows that its basket exists."""
    filled = (basket.codes != MISSING) & (item.codes != MISSING)
    meaning = Rule(Atom(has, (BASKET, ITEM)), (basket.atom(BASKET), item.atom(ITEM)))
    return Baskets(len(basket.values), item.values, basket.codes[filled], item.codes[filled], [meaning])


def from_rows(view: AttributeView, row: str, bins: int, least: int, has: str) -> Baskets:
    """Each row is a basket, whose items are its values. Those in fewer than `least` rows are left out."""
    is_ticked = all(map(_is_tick_box, view.attributes))
    names: dict[Value, None] = {}
    holders, meanings = [np.empty(0, np.intp)], []
    for label, attribute in zip(view.labels, view.attributes, strict=True):
        for name, conditions in _ticked(label, attribute) if is_ticked else _items(label, attribute, bins, least):
            while name in names:  # as with the number 2 and the symbol "2"
                name += "'"
            names[name] = None
            rows = np.bitwise_and.reduce([each.rows() for each in conditions])
            holders.append(np.flatnonzero(unpack(rows, len(view))))
            is_column = attribute.atom(ITEM).predicate in view.columns
            guard = [] if is_column else [Atom(row, (ROW,))]
            meanings.append(Rule(Atom(has, (ROW, name)), (*guard, *literals(conditions))))
    held = np.repeat(np.arange(len(names), dtype=np.int32), [len(each) for each in holders[1:]])
    return Baskets(len(view), list(names), np.concatenate(holders), held, meanings)


def _is_tick_box(attribute: Attribute) -> bool:
    return isinstance(attribute, Flag) or all(str(each).lower() in _TICKS for each in as_nominal(attribute).values)


def _ticked(label: str, attribute: Attribute) -> Iterator[_Item]:
    """In a table of nothing but 0 and 1, or false and true, the columns are the items."""
    if isinstance(attribute, Flag):
        yield _Item(label, [Condition(attribute, "holds")])
        return
    nominal = as_nominal(attribute)
    yield from (_Item(label, [Condition(nominal, "=", each)]) for each in nominal.values if _TICKS[str(each).lower()])


def _items(label: str, attribute: Attribute, bins: int, least: int) -> Iterator[_Item]:
    if isinstance(attribute, Flag):
        yield from _ticked(label, attribute)
        return
    nominal = as_nominal(attribute)
    if isinstance(attribute, Numeric) and (
        attribute.summary or attribute.origin == EPOCH or len(nominal.values) > bins
    ):
        yield from _ranges(label, attribute, bins)
        return
    counts = np.bincount(nominal.codes[nominal.codes != MISSING])
    for value in (nominal.values[code] for code in np.flatnonzero(counts >= least).tolist()):
        yield _Item(f"{label}={value}", [Condition(nominal, "=", value)])


def _ranges(label: str, attribute: Numeric, bins: int) -> Iterator[_Item]:
    """Ranges with about as many rows each."""
    if not (cuts := quantile_cuts(attribute, bins)):
        return
    yield _Item(f"{label}<={cuts[0]}", [Condition(attribute, "<=", cuts[0])])
    for low, high in pairwise(cuts):
        yield _Item(f"{low}<{label}<={high}", [Condition(attribute, ">", low), Condition(attribute, "<=", high)])
    yield _Item(f"{label}>{cuts[-1]}", [Condition(attribute, ">", cuts[-1])])
