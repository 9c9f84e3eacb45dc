"""The type of a value, and the parts of a term."""

from collections.abc import Callable
from functools import partial

from rulelearn.engine.builtins.store import Answers, Open, Solvers, Store
from rulelearn.terms import LIST, NIL

solves = Solvers()


def _has_type(kinds: tuple[type, ...], store: Store, code: int) -> bool:
    return not store.cell(code) and isinstance(store.decode(code), kinds)


_TYPES: dict[str, Callable[[Store, int], bool]] = {
    "number": partial(_has_type, (int, float)),
    "integer": partial(_has_type, (int,)),
    "float": partial(_has_type, (float,)),
    "atom": Store.is_symbol,
    "atomic": lambda store, code: not store.is_compound(code),
    "compound": Store.is_compound,
    "callable": lambda store, code: store.is_symbol(code) or store.is_compound(code),
    "is_list": lambda store, code: store.unroll(code)[1] == store.nil,
    "ground": lambda store, code: True,
    "var": lambda store, code: False,
}


def _test(holds: Callable[[Store, int], bool], store: Store, code: int) -> Answers:
    return [(code,)] if holds(store, code) else []


for _name, _holds in _TYPES.items():
    solves(_name, 1)(partial(_test, _holds))


def _parts(store: Store, term: int) -> list[int]:
    """Its name and its arguments."""
    cell = store.cell(term)
    return [store.encode(cell[0]), *cell[1:]] if cell and term != store.nil else [term]


@solves("functor", 3)
def _functor(store: Store, term: int, _name: Open, _arity: Open) -> Answers:
    name, *arguments = _parts(store, term)
    yield term, name, len(arguments)


@solves("arg", 3)
def _arg(store: Store, _place: Open, term: int, _argument: Open) -> Answers:
    if not store.is_compound(term):
        raise store.mismatch(term, "a compound term")
    return [(place, term, each) for place, each in enumerate(_parts(store, term)[1:], 1)]


@solves("=..", 2)
def _univ(store: Store, term: Open, parts: Open) -> Answers:
    if term is not None:
        return [(term, store.make_list(_parts(store, term)))]
    match store.items(parts):
        case [name] if not store.is_compound(name):
            return [(name, parts)]
        case [name, *arguments] if store.is_symbol(name) and _can_be_built(store.text(name), len(arguments)):
            return [(store.build((store.text(name), *arguments)), parts)]
    raise store.mismatch(parts, "a name and its arguments")


def _can_be_built(name: str, arity: int) -> bool:
    """The names of lists are kept for lists."""
    return name != NIL and (name != LIST or arity == 2)
