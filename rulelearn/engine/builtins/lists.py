"""Lists, and lists as sets."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise

from rulelearn.engine.builtins.store import Answers, Open, Solvers, Store
from rulelearn.terms import LIST
from rulelearn.values import Number

solves = Solvers()


def _cells(store: Store, whole: int) -> Iterator[tuple[int, int]]:
    """Each item, with the list that follows it."""
    while (cell := store.cell(whole)) and cell[0] == LIST:
        _, item, whole = cell
        yield item, whole


@solves("member", 2)
def _member(store: Store, item: Open, whole: int) -> Answers:
    if item is None:
        return [(each, whole) for each in store.unroll(whole)[0]]
    return [(item, whole)] if any(each == item for each, _ in _cells(store, whole)) else []


@solves("append", 3)
def _append(store: Store, front: Open, back: Open, whole: Open) -> Answers:
    if front is not None:
        items, end = store.unroll(front)
        if end == store.nil and whole is None:
            yield front, back, store.make_list(items, back)
        elif end == store.nil:
            rest = whole
            for item in items:
                if not (cell := store.cell(rest)) or cell[:2] != (LIST, item):
                    return
                rest = cell[2]
            yield front, rest, whole
        return
    items, rests = store.unroll(whole)[0], [whole, *(rest for _, rest in _cells(store, whole))]
    places = [place for place, rest in enumerate(rests) if back in (None, rest)]
    store.allow_answers(sum(places))
    yield from ((store.make_list(items[:place]), rests[place], whole) for place in places)


@solves("append", 2)
def _append_all(store: Store, lists: int, _whole: Open) -> Answers:
    items: list[int] = []
    for each in store.items(lists):
        items += store.items(each)
        store.allow_list(len(items))
    yield lists, store.make_list(items)


@solves("prefix", 2)
def _prefix(store: Store, front: Open, whole: int) -> Answers:
    return [(found, whole) for found, _, _ in _append(store, front, None, whole)]


@solves("length", 2)
def _length(store: Store, whole: int, _length: Open) -> Answers:
    yield whole, len(store.items(whole))


@solves("same_length", 2)
def _same_length(store: Store, one: int, other: int) -> Answers:
    return [(one, other)] if len(store.items(one)) == len(store.items(other)) else []


@solves("reverse", 2)
def _reverse(store: Store, whole: Open, backwards: Open) -> Answers:
    if whole is None:
        yield store.make_list(store.items(backwards)[::-1]), backwards
    else:
        yield whole, store.make_list(store.items(whole)[::-1])


def _places(store: Store, whole: int, place: int | None, item: Open) -> Iterator[tuple[int, int, int]]:
    """The place, the item and what follows it, wherever they agree with those given."""
    for at, (found, rest) in enumerate(_cells(store, whole)):
        if place in (None, at) and item in (None, found):
            yield at, found, rest
        if place == at:
            return


def _replacements(
    store: Store, whole: int, place: int | None, item: Open, new: Sequence[int]
) -> Iterator[tuple[int, int, int]]:
    """As `_places`, but with the whole list, in which the new items stand for that one."""
    items, found = store.unroll(whole)[0], list(_places(store, whole, place, item))
    store.allow_answers(sum(at for at, _, _ in found))
    return ((at, each, store.make_list([*items[:at], *new], rest)) for at, each, rest in found)


def _insertions(store: Store, rest: int, place: int | None, item: int) -> Iterator[tuple[int, int]]:
    items, end = store.unroll(rest)
    places = [at for at in range(len(items) + 1) if place in (None, at)]
    store.allow_answers(len(places) * len(items))
    return ((at, store.make_list([*items[:at], item, *items[at:]], end)) for at in places)


def _enter_nth(first: int) -> None:
    @solves(f"nth{first}", 3)
    def nth(store: Store, index: Open, whole: int, item: Open) -> Answers:
        place = None if index is None else store.natural(index) - first
        return [(at + first, whole, each) for at, each, _ in _places(store, whole, place, item)]

    @solves(f"nth{first}", 4)
    def nth_and_rest(store: Store, index: Open, whole: Open, item: Open, rest: Open) -> Answers:
        place = None if index is None else store.natural(index) - first
        if whole is None:
            return [(at + first, made, item, rest) for at, made in _insertions(store, rest, place, item)]
        return [(at + first, whole, each, made) for at, each, made in _replacements(store, whole, place, item, ())]


_enter_nth(0)
_enter_nth(1)


@solves("last", 2)
def _last(store: Store, whole: int, _item: Open) -> Answers:
    return [(whole, each) for each in store.items(whole)[-1:]]


@solves("nextto", 3)
def _nextto(store: Store, _one: Open, _other: Open, whole: int) -> Answers:
    return [(one, other, whole) for one, other in pairwise(store.unroll(whole)[0])]


@solves("select", 3)
def _select(store: Store, item: Open, whole: Open, rest: Open) -> Answers:
    if whole is None:
        return [(item, made, rest) for _, made in _insertions(store, rest, None, item)]
    return [(each, whole, made) for _, each, made in _replacements(store, whole, None, item, ())]


@solves("select", 4)
def _replace(store: Store, old: Open, whole: Open, new: Open, other: Open) -> Answers:
    if whole is None or new is None:
        return [(old, made, each, other) for _, each, made in _replacements(store, other, None, new, [old])]
    return [(each, whole, new, made) for _, each, made in _replacements(store, whole, None, old, [new])]


@solves("selectchk", 3)
def _select_first(store: Store, item: int, whole: int, _rest: Open) -> Answers:
    for at, _, rest in _places(store, whole, None, item):
        return [(item, whole, store.make_list(store.unroll(whole)[0][:at], rest))]
    return []


@solves("delete", 3)
def _delete(store: Store, whole: int, item: int, _rest: Open) -> Answers:
    yield whole, item, store.make_list([each for each in store.items(whole) if each != item])


@solves("permutation", 2)
def _permutation(store: Store, one: Open, other: Open) -> Answers:
    if one is None:
        return [(each, other) for each in _arrangements(store, store.items(other))]
    if other is None:
        return [(one, each) for each in _arrangements(store, store.items(one))]
    return [(one, other)] if sorted(store.items(one)) == sorted(store.items(other)) else []


def _arrangements(store: Store, items: list[int]) -> list[int]:
    """Each distinct order once. They are built from their ends, which they share."""
    counts = Counter(items)
    log_of_number = math.lgamma(len(items) + 1) - sum(math.lgamma(each + 1) for each in counts.values())
    store.allow_answers(math.exp(min(log_of_number, 100)) * len(items))
    ends = [(store.nil, tuple(counts.values()))]
    for _ in items:
        ends = [
            (store.build((LIST, item, end)), (*left[:at], left[at] - 1, *left[at + 1 :]))
            for end, left in ends
            for at, item in enumerate(counts)
            if left[at]
        ]
    return [whole for whole, _ in ends]


@solves("flatten", 2)
def _flatten(store: Store, nested: int, _flat: Open) -> Answers:
    items, pending, steps = list[int](), [nested], 0
    while pending:
        store.allow_answers(steps := steps + 1)
        if (cell := store.cell(code := pending.pop())) and cell[0] == LIST:
            pending += cell[2], cell[1]
        elif code != store.nil:
            items.append(code)
    yield nested, store.make_list(items)


@solves("numlist", 3)
def _numlist(store: Store, low: int, high: int, _whole: Open) -> Answers:
    if (first := store.integer(low)) <= (last := store.integer(high)):
        store.allow_list(last - first + 1)
        yield low, high, store.make_list(list(map(store.encode, range(first, last + 1))))


@solves("sum_list", 2)
def _sum(store: Store, whole: int, _total: Open) -> Answers:
    """Exact until it is rounded once, as the aggregate is."""
    numbers = list(map(store.number, store.items(whole)))
    yield whole, store.encode(sum(numbers) if all(type(each) is int for each in numbers) else math.fsum(numbers))


def _enter_extreme(name: str, choose: Callable[[Iterator[Number]], Number]) -> None:
    @solves(name, 2)
    def extreme(store: Store, whole: int, _extreme: Open) -> Answers:
        return [(whole, store.encode(choose(map(store.number, items))))] if (items := store.items(whole)) else []


_enter_extreme("max_list", max)
_enter_extreme("min_list", min)


@solves("clumped", 2)
def _clumped(store: Store, whole: int, _pairs: Open) -> Answers:
    runs = groupby(store.items(whole))
    yield whole, store.make_list([store.build(("-", item, len(list(run)))) for item, run in runs])


@solves("pairs_keys_values", 3)
def _pairs(store: Store, pairs: Open, keys: Open, values: Open) -> Answers:
    if pairs is not None:
        yield pairs, _side(store, pairs, 0), _side(store, pairs, 1)
    elif len(lefts := store.items(keys)) == len(rights := store.items(values)):
        yield store.make_list([store.build(("-", *each)) for each in zip(lefts, rights, strict=True)]), keys, values


@solves("pairs_keys", 2)
def _keys(store: Store, pairs: int, _keys: Open) -> Answers:
    yield pairs, _side(store, pairs, 0)


@solves("pairs_values", 2)
def _values(store: Store, pairs: int, _values: Open) -> Answers:
    yield pairs, _side(store, pairs, 1)


def _side(store: Store, pairs: int, side: int) -> int:
    return store.make_list([store.pair(each)[side] for each in store.items(pairs)])


@solves("list_to_set", 2)
def _list_to_set(store: Store, whole: int, _set: Open) -> Answers:
    yield whole, store.make_list(list(dict.fromkeys(store.items(whole))))


@solves("is_set", 1)
def _is_set(store: Store, whole: int) -> Answers:
    items, end = store.unroll(whole)
    return [(whole,)] if end == store.nil and len(set(items)) == len(items) else []


@solves("subset", 2)
def _subset(store: Store, part: int, whole: int) -> Answers:
    return [] if _among(store, part, whole, False) else [(part, whole)]


@solves("subtract", 3)
def _subtract(store: Store, whole: int, other: int, _rest: Open) -> Answers:
    yield whole, other, store.make_list(_among(store, whole, other, False))


@solves("intersection", 3)
def _intersection(store: Store, whole: int, other: int, _both: Open) -> Answers:
    yield whole, other, store.make_list(_among(store, whole, other, True))


@solves("union", 3)
def _union(store: Store, whole: int, other: int, _either: Open) -> Answers:
    yield whole, other, store.make_list(_among(store, whole, other, False), other)


def _among(store: Store, whole: int, other: int, is_wanted: bool) -> list[int]:
    others = set(store.items(other))
    return [each for each in store.items(whole) if (each in others) == is_wanted]
