"""What a tree predicts, classes or quantities, and the sums over a node's rows by which it is judged."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rulelearn.language.printer import show
from rulelearn.learners.decision_list import check_classes
from rulelearn.learners.estimates import round_quantity
from rulelearn.learners.trees.nodes import Node, leaf_for
from rulelearn.learners.trees.sweeps import SQUARES, SUM, WEIGHT, Labels
from rulelearn.plurals import counted
from rulelearn.tasks.attributes import Floats, Nominal, RowNumbers
from rulelearn.tasks.regression import RegressionTask
from rulelearn.tasks.tabular import TabularTask


@dataclass(frozen=True)
class Outcomes:
    """The arrays that the sweeps read. One that does not apply is empty."""

    labels: Labels
    numbers: Floats
    weights: Floats

    def __len__(self) -> int:
        return len(self.labels) or len(self.numbers)

    def take(self, rows: RowNumbers) -> Self:
        labels, numbers, weights = self.labels, self.numbers, self.weights
        return replace(
            self,
            labels=labels[rows] if len(labels) else labels,
            numbers=numbers[rows] if len(numbers) else numbers,
            weights=weights[rows] if len(weights) else weights,
        )

    def sums(self) -> Floats:
        raise NotImplementedError

    def leaf(self, sums: Floats, parent: Node | None = None) -> Node:
        raise NotImplementedError

    def impurity(self, node: Node) -> float:
        """What is left to explain in the node's rows, and what a test lowers."""
        raise NotImplementedError

    def bit(self, node: Node) -> float:
        """How much impurity one bit of evidence stands for."""
        raise NotImplementedError

    def errors(self, node: Node, sums: Floats) -> float:
        """Of the node's prediction, on other rows that have these sums."""
        raise NotImplementedError

    def describe(self, node: Node) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class Classes(Outcomes):
    """The sums are the weight of each class, and impurity is information."""

    classes: Nominal

    def sums(self) -> Floats:
        weights = self.weights if len(self.weights) else None
        return np.bincount(self.labels, weights, len(self.classes.values)).astype(np.float64)

    def leaf(self, sums: Floats, parent: Node | None = None) -> Node:
        return leaf_for(sums, parent.label if parent else 0)

    def impurity(self, node: Node) -> float:
        return math.fsum(each * math.log2(node.size / each) for each in node.sums.tolist() if each)

    def bit(self, node: Node) -> float:
        return 1.0

    def errors(self, node: Node, sums: Floats) -> float:
        return float(sums.sum() - sums[node.label])

    def describe(self, node: Node) -> str:
        wrong = f", {round(node.wrong)} wrong" if round(node.wrong) else ""
        return f"{show(self.classes.values[node.label])} ({counted(round(node.size), 'row')}{wrong})"


@dataclass(frozen=True)
class Quantities(Outcomes):
    """The numbers are standardised, so that one tolerance suits every unit. Impurity is squared error."""

    centre: float
    spread: float

    def sums(self) -> Floats:
        weights = self.weights if len(self.weights) else np.ones(len(self))
        return np.array([weights.sum(), weights @ self.numbers, weights @ self.numbers**2])

    def leaf(self, sums: Floats, parent: Node | None = None) -> Node:
        return Node(sums, sums.item(WEIGHT))

    def impurity(self, node: Node) -> float:
        return max(node.sums.item(SQUARES) - node.sums.item(SUM) ** 2 / node.size, 0.0)

    def bit(self, node: Node) -> float:
        """With normal errors, of the variance that the node's children leave."""
        return 2 * math.log(2) * sum(map(self.impurity, node.children)) / node.size

    def errors(self, node: Node, sums: Floats) -> float:
        mean = node.sums[SUM] / node.size
        return float(sums[SQUARES] - 2 * mean * sums[SUM] + mean**2 * sums[WEIGHT])

    def describe(self, node: Node) -> str:
        mean = round_quantity(self.centre + self.spread * node.sums.item(SUM) / node.size, self.spread)
        return f"{show(mean)} ({counted(round(node.size), 'row')})"


def classes_of(task: TabularTask) -> Classes:
    check_classes(task.classes, "a tree")
    weights = np.empty(0) if task.weights is None else task.weights
    return Classes(task.classes.codes.astype(np.int16), np.empty(0), weights, task.classes)


def quantities_of(task: RegressionTask) -> Quantities:
    numbers = task.numbers.numbers
    centre = float(np.average(numbers, weights=task.weights))
    unit = float(np.abs(numbers - centre).max()) or 1.0  # first, or tiny numbers would have no squares
    spread = unit * math.sqrt(np.average(((numbers - centre) / unit) ** 2, weights=task.weights))
    weights = np.empty(0) if task.weights is None else task.weights
    return Quantities(np.empty(0, np.int16), (numbers - centre) / (spread or 1), weights, centre, spread)
