"""What an evaluation needs of its data, so that rows and the examples of a relation are treated alike."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from rulelearn.evaluation.folds import Numbers
from rulelearn.evaluation.ranking import Chances
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Rule
from rulelearn.learning.computed_models import distributions, has_probabilities
from rulelearn.models.fingerprint import Overlap
from rulelearn.models.model import SavedModel
from rulelearn.sources.options import TableOptions
from rulelearn.values import Value


class Firing(NamedTuple):
    """The cases for which a rule holds, as places among those chosen, and whether it is right about each."""

    rule: Rule
    cases: Numbers
    is_right: NDArray[np.bool_]
    yields_to_earlier: bool


class Outcome(NamedTuple):
    """A row's key or an example's text, with its true value and the predicted one, where it has those."""

    case: Value
    truth: Value | None
    guess: Value | None


class Cases(Protocol):
    noun: str
    name: str
    target: str
    """The target as `learn` takes it."""
    truths: Sequence[Value]
    notes: Sequence[str]
    lacks: Sequence[str]
    """Of test data, the columns that only the training data has."""

    def dealing_order(self, ignore: Sequence[str]) -> Numbers:
        """The cases in an order that their order in a file does not affect."""

    def groups(self, name: str) -> Numbers:
        """The group of each case, numbered from 0."""

    def without(self, held: Numbers) -> Knowledge:
        """A view to train on, which knows nothing of the held cases' labels."""

    def read_test(self, sources: Sequence[object], options: TableOptions) -> "Cases":
        """The cases of further sources, with the same background."""

    def predict(self, model: SavedModel, chosen: Numbers) -> Sequence[Value | None]:
        """What the model's text says of each chosen case, or None if it says nothing."""

    def chances(self, model: SavedModel, chosen: Numbers) -> Chances | None:
        """None if the model has no probabilities."""

    def overlap(self, model: SavedModel) -> Overlap | None:
        """With the cases that the model was learned from, if that can be known."""

    def outcomes(self, model: SavedModel) -> Iterator[Outcome]:
        """For every case in order, and for the rows that have no true value too."""

    def firings(self, model: SavedModel, chosen: Numbers) -> Iterator[Firing]:
        """One for each rule of the predicate that the model defines."""


def chances_of(model: SavedModel, knowledge: Knowledge, keys: Sequence[object]) -> Chances | None:
    """Where the model says nothing of a key, every class has the chance 0."""
    if not has_probabilities(model):
        return None
    found = distributions(model, knowledge)
    places = {key: place for place, key in enumerate(found.keys)}
    padded = np.vstack([found.probabilities, np.zeros(len(found.classes))])
    return dict(zip(found.classes, padded[[places.get(key, -1) for key in keys]].T, strict=True))
