"""Relations between integers."""

from rulelearn.engine.builtins.store import Answers, Open, Solvers, Store
from rulelearn.values import LARGEST_INTEGER

solves = Solvers()


@solves("between", 3)
def _between(store: Store, low: int, high: int, number: Open) -> Answers:
    is_endless = store.is_symbol(high) and store.decode(high) in ("inf", "infinite")
    first, last = store.integer(low), LARGEST_INTEGER if is_endless else store.integer(high)
    if number is not None:
        return [(low, high, number)] if first <= store.integer(number) <= last else []
    store.allow_answers(last - first + 1)
    return ((low, high, store.encode(each)) for each in range(first, last + 1))


@solves("succ", 2)
def _succ(store: Store, number: Open, following: Open) -> Answers:
    if number is not None:
        yield number, store.encode(store.natural(number) + 1)
    elif (value := store.natural(following)) > 0:
        yield store.encode(value - 1), following


@solves("plus", 3)
def _plus(store: Store, one: Open, other: Open, total: Open) -> Answers:
    if one is None:
        yield store.encode(store.number(total) - store.number(other)), other, total
    elif other is None:
        yield one, store.encode(store.number(total) - store.number(one)), total
    else:
        yield one, other, store.encode(store.number(one) + store.number(other))
