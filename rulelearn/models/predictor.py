"""The code behind a model that is not plain rules."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from rulelearn.language.syntax import Predicate
from rulelearn.tasks.attributes import Nominal, Numeric
from rulelearn.tasks.view import AttributeView
from rulelearn.values import Value


class Predictor(ABC):
    """It is handed all rows at once, in the table's order. Any value may be missing, or one never seen."""

    companions: Mapping[Predicate, "Predictor"] = {}
    """For a model of several columns at once, what computes each of the others from the same attributes."""

    @abstractmethod
    def predict(self, rows: AttributeView) -> Nominal | Numeric:
        """Each row's value, under any name. Where it is missing, the row has no prediction."""

    @abstractmethod
    def explain(self, rows: AttributeView, row: int) -> list[str]:
        """Why one of the rows gets its value, a reason a line."""


class Classifier(Predictor):
    """A predictor that knows how probable each class is."""

    classes: Sequence[Value]

    @abstractmethod
    def probabilities(self, rows: AttributeView) -> NDArray[np.float64]:
        """For each row, a distribution over `classes`."""

    def predict(self, rows: AttributeView) -> Nominal | Numeric:
        return Nominal("class", self.classes, self.probabilities(rows).argmax(axis=1).astype(np.int32))
