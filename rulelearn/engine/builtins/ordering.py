"""The standard order of terms: numbers, then symbols, then compound terms by arity, name and arguments."""

from collections.abc import Callable, Sequence
from functools import cmp_to_key, partial
from typing import Any

from rulelearn.engine.builtins.store import Answers, Open, Solvers, Store
from rulelearn.values import sort_key

solves = Solvers()

_SIGNS = {-1: "<", 0: "=", 1: ">"}
_ORDERS = {"@<": (-1,), "@=<": (-1, 0), "@>": (1,), "@>=": (0, 1)}
"""The results of a comparison that each accepts."""


def _compare(store: Store, one: int, other: int) -> int:
    """Equal parts share a code, so only the first arguments that differ are entered."""
    while one != other:
        first, second = _outside(store, one), _outside(store, other)
        if first != second:
            return -1 if first < second else 1
        parts = zip((store.cell(one) or ())[1:], (store.cell(other) or ())[1:], strict=True)
        one, other = next(each for each in parts if each[0] != each[1])
    return 0


def _outside(store: Store, code: int) -> tuple[Any, ...]:
    if code != store.nil and (cell := store.cell(code)):
        return 2, len(cell), cell[0]
    return sort_key(store.decode(code))


def _key(store: Store, codes: Sequence[int]) -> Callable[[int], Any]:
    is_deep = any(map(store.is_compound, codes))
    return cmp_to_key(partial(_compare, store)) if is_deep else partial(_outside, store)


def _sorted(store: Store, items: Sequence[int], keys: Sequence[int], order: str) -> int:
    """Stable. Of items with one key, a strict order keeps the first."""
    groups: dict[int, list[int]] = {}
    for key, item in zip(keys, items, strict=True):
        groups.setdefault(key, []).append(item)
    in_order = sorted(groups, key=_key(store, keys), reverse=1 in _ORDERS[order])
    kept = None if 0 in _ORDERS[order] else 1
    return store.make_list([item for key in in_order for item in groups[key][:kept]])


@solves("compare", 3)
def _comparison(store: Store, _order: Open, one: int, other: int) -> Answers:
    yield store.encode(_SIGNS[_compare(store, one, other)]), one, other


def _stands(accepted: tuple[int, ...], store: Store, one: int, other: int) -> Answers:
    return [(one, other)] if _compare(store, one, other) in accepted else []


for _name, _accepted in _ORDERS.items():
    solves(_name, 2)(partial(_stands, _accepted))


@solves("msort", 2)
def _msort(store: Store, whole: int, _result: Open) -> Answers:
    yield whole, _sorted(store, items := store.items(whole), items, "@=<")


@solves("sort", 2)
def _sort(store: Store, whole: int, _result: Open) -> Answers:
    yield whole, _sorted(store, items := store.items(whole), items, "@<")


@solves("keysort", 2)
def _keysort(store: Store, whole: int, _result: Open) -> Answers:
    yield whole, _sorted(store, items := store.items(whole), [store.pair(each)[0] for each in items], "@=<")


@solves("sort", 4)
def _sort_by(store: Store, key: int, order: int, whole: int, _result: Open) -> Answers:
    place, items, sign = store.natural(key), store.items(whole), "@" + store.text(order).removeprefix("@")
    if sign not in _ORDERS:
        raise store.mismatch(order, f"one of {' '.join(_ORDERS)}")

    def key_of(item: int) -> int:
        if len(cell := store.cell(item) or ()) <= place:
            raise store.mismatch(item, f"a term with an argument {place}")
        return int(cell[place])

    yield key, order, whole, _sorted(store, items, list(map(key_of, items)) if place else items, sign)


@solves("max_member", 2)
def _max_member(store: Store, _item: Open, whole: int) -> Answers:
    return [(max(items, key=_key(store, items)), whole)] if (items := store.items(whole)) else []


@solves("min_member", 2)
def _min_member(store: Store, _item: Open, whole: int) -> Answers:
    return [(min(items, key=_key(store, items)), whole)] if (items := store.items(whole)) else []
