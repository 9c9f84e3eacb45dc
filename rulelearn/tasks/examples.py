"""The examples of a relation: as given, or with negatives drawn from a closed world."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.core.relation import Relation
from rulelearn.errors import TaskError
from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Predicate

_LEAST_DRAWN = 4000
_OTHER_OUTPUTS = 10


class Negatives(Enum):
    """Where the negative examples come from."""

    GIVEN = "given"
    CLOSED_WORLD = "from the closed world"
    PRESUMED = "presumed"
    """The positives may be a sample, so some of these may be true."""


@dataclass(frozen=True)
class Examples:
    """Tuples by column, the positives first. Their order depends on their values, never on how they were loaded."""

    columns: Codes
    positives: int
    source: Negatives
    is_sample: bool = False
    """Whether the world has more negatives than these."""

    def __len__(self) -> int:
        return int(self.columns.shape[1])

    @property
    def negatives(self) -> int:
        return len(self) - self.positives

    @property
    def is_positive(self) -> NDArray[np.bool_]:
        return np.arange(len(self)) < self.positives

    def count(self, covered: NDArray[np.bool_]) -> tuple[int, int]:
        """How many of these are positive, and how many negative."""
        return int(covered[: self.positives].sum()), int(covered[self.positives :].sum())

    def coverage(self, right: int, wrong: int) -> str:
        source = "" if self.source is Negatives.GIVEN else f" ({self.source.value})"
        positives = f"{right} of {self.positives} positive examples"
        return f"covers {positives} and {wrong} of {self.negatives} negative ones{source}"

    def with_negatives(self, tuples: Codes, most: int, dictionary: Dictionary, seed: int) -> "Examples":
        """These examples and, as further negatives, a sample of the tuples that are not yet examples."""
        known = Relation(self.columns).index(tuple(range(len(self.columns))))
        fresh = _in_order(Relation.distinct(tuples[:, ~known.contains(tuples)]).columns, dictionary)
        chosen = np.sort(np.random.default_rng(seed).permutation(fresh.shape[1])[:most])
        columns = np.ascontiguousarray(np.hstack([self.columns, fresh[:, chosen]]))
        return replace(self, columns=columns, is_sample=self.is_sample or len(chosen) < fresh.shape[1])


def stated_examples(knowledge: Knowledge, target: Predicate) -> Examples:
    """The `pos` and `neg` facts. With no `pos`, the target's own facts are the positives."""
    positives, negatives = (_tuples(knowledge, target._replace(label=label)) for label in ("pos", "neg"))
    source = Negatives.PRESUMED
    if not positives.size:
        positives, source = _tuples(knowledge, target), Negatives.CLOSED_WORLD
    if not positives.size:
        example = f"{target.name}({', '.join(['...'] * target.arity)})"
        raise TaskError(f"{target} has no positive examples", hint=f"write them as pos({example}). or as {example}.")
    both = negatives[:, Relation(positives).index(tuple(range(target.arity))).contains(negatives)]
    if both.size:
        atom = Atom(target.name, tuple(knowledge.dictionary.decode_all(both[:, 0])))
        hint = f"{both.shape[1]} examples are; " * (both.shape[1] > 1) + "remove one of the two labels"
        raise TaskError(f"{show(atom)} is both a positive and a negative example", hint=hint)
    columns = np.ascontiguousarray(np.hstack([positives, negatives]))
    return Examples(columns, positives.shape[1], Negatives.GIVEN if negatives.size else source)


def with_drawn_negatives(examples: Examples, world: Sequence[Codes], dictionary: Dictionary, seed: int) -> Examples:
    """Add negatives whose arguments come from `world`: all there are, or else a sample with many near misses."""
    world = [_in_order(values[None], dictionary)[0] for values in world]
    wanted = max(_LEAST_DRAWN, 2 * examples.positives)
    if math.prod(map(len, world)) <= examples.positives + wanted:
        tuples = np.stack([grid.ravel() for grid in np.meshgrid(*world, indexing="ij")])
    else:
        examples, random = replace(examples, is_sample=True), np.random.default_rng(seed)
        anywhere = np.stack([random.choice(values, wanted) for values in world])
        near = examples.columns[:, random.integers(examples.positives, size=wanted)]
        changed = random.integers(len(world), size=wanted) == np.arange(len(world))[:, None]
        tuples = np.hstack([anywhere, np.where(changed, np.roll(anywhere, 1, axis=1), near)])
    return examples.with_negatives(tuples, wanted, dictionary, seed)


def as_function(examples: Examples, inputs: Sequence[int], dictionary: Dictionary, seed: int) -> Examples:
    """Add the negatives that a function implies: the inputs of a positive, with the outputs of another.

    They are certain, so they count as given.
    """
    positives, random = examples.columns[:, : examples.positives], np.random.default_rng(seed)
    wanted = min(_OTHER_OUTPUTS * examples.positives, _LEAST_DRAWN)
    own, other = random.integers(examples.positives, size=(2, 2 * wanted))
    is_input = np.isin(np.arange(len(positives)), inputs)[:, None]
    found = examples.with_negatives(
        np.where(is_input, positives[:, own], positives[:, other]), wanted, dictionary, seed
    )
    return replace(found, source=Negatives.GIVEN) if found.negatives else examples


def _tuples(knowledge: Knowledge, predicate: Predicate) -> Codes:
    if not knowledge.defines(predicate):
        return np.empty((predicate.arity, 0), np.int32)
    return _in_order(knowledge.relation(predicate).columns, knowledge.dictionary)


def _in_order(columns: Codes, dictionary: Dictionary) -> Codes:
    if not columns.size:
        return columns
    return np.ascontiguousarray(columns[:, np.lexsort([dictionary.ranks(column) for column in columns[::-1]])])
