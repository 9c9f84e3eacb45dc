"""Random worlds of typed objects, and which of them a clause holds of.

A world is many small scenes, and relations stay within a scene. So cycles are common, a negative pair is as close
together as a positive one, and a clause is evaluated as a tensor product that owes nothing to the engine.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Truth: TypeAlias = NDArray[np.bool_]
"""An axis of scenes, then an axis of objects for each argument."""

SCENES, OBJECTS = 150, 8
_TYPES = "abc"
_VALUES = ("red", "green", "blue", "white")
_SUCCESSORS = ((1,), (1, 2), (0, 1, 2), (0, 1, 2, 3))


@dataclass(frozen=True)
class Symbol:
    """A predicate, and how its facts are drawn."""

    name: str
    types: str
    """A letter for each argument that is an object."""
    density: float = 0.0
    """Of a property: the share of objects that have it."""
    values: tuple[str, ...] = ()
    """Of an attribute: each object has one of these, as a last argument."""
    successors: tuple[int, ...] = ()
    """Of a relation: each object has one of these numbers of successors."""


class Literal(NamedTuple):
    name: str
    variables: str
    """A capital for each."""
    value: str | None = None

    def __str__(self) -> str:
        return f"{self.name}({', '.join([*self.variables, self.value] if self.value else self.variables)})"


def draw_symbols(random: np.random.Generator) -> list[Symbol]:
    """One to three types, each with two properties and an attribute, and a ring of relations with three more."""
    types = _TYPES[: random.integers(1, len(_TYPES) + 1)]
    ends = [first + second for first, second in zip(types, types[1:] + types[0], strict=True)]
    ends += ["".join(random.choice(list(types), 2)) for _ in range(3)]
    # The ring is total, so that a chain of any length can follow it and lose no example.
    kinds = [random.integers(2 if number < len(types) else len(_SUCCESSORS)) for number in range(len(ends))]
    names = (f"r{number}" for number in random.permutation(len(ends)))
    symbols = [Symbol(next(names), end, successors=_SUCCESSORS[kind]) for end, kind in zip(ends, kinds, strict=True)]
    for each in types:
        symbols += [Symbol(f"p{each}{number}", each, density=random.uniform(0.15, 0.7)) for number in range(2)]
        symbols.append(Symbol(f"colour_{each}", each, values=_VALUES[: random.integers(2, len(_VALUES) + 1)]))
    return sorted(symbols, key=lambda symbol: symbol.name)


class World:
    def __init__(self, symbols: Sequence[Symbol], random: np.random.Generator) -> None:
        self._symbols = symbols
        self._truths: dict[tuple[str, str | None], Truth] = {}
        for symbol in symbols:
            if symbol.successors:
                ranks = random.random((SCENES, OBJECTS, OBJECTS)).argsort()
                self._truths[symbol.name, None] = ranks < random.choice(symbol.successors, (SCENES, OBJECTS, 1))
            elif symbol.values:
                values = random.choice(symbol.values, (SCENES, OBJECTS))
                self._truths |= {(symbol.name, value): values == value for value in symbol.values}
            else:
                self._truths[symbol.name, None] = random.random((SCENES, OBJECTS)) < symbol.density

    def covered(self, head: str, body: Sequence[Literal]) -> Truth:
        """For which values of the variables in `head` the body has a solution."""
        axes = [*head, *(literal.variables for literal in body)]
        factors = [np.ones((SCENES, OBJECTS), np.float32) for _ in head]
        factors += [self._truths[literal.name, literal.value].astype(np.float32) for literal in body]
        formula = f"{','.join('s' + each for each in axes)}->s{head}"
        return np.asarray(np.einsum(formula, *factors, optimize=("greedy", SCENES * OBJECTS**4)) > 0)

    def facts(self) -> Iterator[str]:
        for symbol in self._symbols:
            for value in symbol.values or (None,):
                for place in np.argwhere(self._truths[symbol.name, value]).tolist():
                    objects = name_objects(symbol.types, place)
                    yield f"{symbol.name}({', '.join([*objects, value] if value else objects)}).\n"


def name_objects(types: str, place: Sequence[int]) -> list[str]:
    scene, *objects = place
    return [f"{each}{scene * OBJECTS + number}" for each, number in zip(types, objects, strict=True)]
