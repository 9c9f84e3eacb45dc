"""Random worlds of typed objects, and which of them a clause holds of.

A world is many small scenes, and relations stay within a scene. So cycles are common, a negative pair is as close
together as a positive one, and a clause is evaluated as a tensor product that owes nothing to the engine.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Truth: TypeAlias = NDArray[np.bool_]
"""An axis of scenes, then an axis of objects for each argument."""

SCENES, OBJECTS = 150, 8
MOST_OF_A_CLASS = 500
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
    is_negated: bool = False

    def __str__(self) -> str:
        terms = [*self.variables, self.value] if self.value else self.variables
        return f"{'not ' * self.is_negated}{self.name}({', '.join(terms)})"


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
    def __init__(
        self, symbols: Sequence[Symbol], random: np.random.Generator, scenes: int = SCENES, objects: int = OBJECTS
    ) -> None:
        self._symbols, self._size = symbols, (scenes, objects)
        self._truths: dict[tuple[str, str | None], Truth] = {}
        for symbol in symbols:
            if symbol.successors:
                ranks = random.random((scenes, objects, objects)).argsort()
                self._truths[symbol.name, None] = ranks < random.choice(symbol.successors, (scenes, objects, 1))
            elif symbol.values:
                values = random.choice(symbol.values, (scenes, objects))
                self._truths |= {(symbol.name, value): values == value for value in symbol.values}
            else:
                self._truths[symbol.name, None] = random.random((scenes, objects)) < symbol.density

    def covered(self, head: str, body: Sequence[Literal], derived: Mapping[str, Truth] = {}) -> Truth:
        """For which values of the variables in `head` the body has a solution."""
        scenes, objects = self._size
        truths = self._truths | {(name, None): truth for name, truth in derived.items()}
        axes = [*head, *(literal.variables for literal in body)]
        factors = [np.ones(self._size, np.float32) for _ in head]
        factors += [(truths[each.name, each.value] ^ each.is_negated).astype(np.float32) for each in body]
        formula = f"{','.join('s' + each for each in axes)}->s{head}"
        return np.asarray(np.einsum(formula, *factors, optimize=("greedy", scenes * objects**4)) > 0)

    def facts(self) -> Iterator[str]:
        for symbol in self._symbols:
            for value in symbol.values or (None,):
                for place in np.argwhere(self._truths[symbol.name, value]).tolist():
                    objects = _name_objects(symbol.types, place, self._size[1])
                    yield f"{symbol.name}({', '.join([*objects, value] if value else objects)}).\n"


def labelled_examples(types: str, truth: Truth, noise: float, random: np.random.Generator) -> list[str]:
    places = np.vstack([random.permutation(np.argwhere(each))[:MOST_OF_A_CLASS] for each in (truth, ~truth)])
    labels = truth[tuple(places.T)] ^ (random.random(len(places)) < noise)
    atoms = (f"target({', '.join(_name_objects(types, place, truth.shape[1]))})" for place in places.tolist())
    return sorted(f"{'pos' if label else 'neg'}({atom}).\n" for label, atom in zip(labels, atoms, strict=True))


def _name_objects(types: str, place: Sequence[int], in_a_scene: int) -> list[str]:
    scene, *objects = place
    return [f"{each}{scene * in_a_scene + number}" for each, number in zip(types, objects, strict=True)]
