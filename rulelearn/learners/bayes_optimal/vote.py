"""The Bayes optimal classification: P(class | row) is the sum over h of P(class | h, row) P(h | D)."""

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import TaskError, did_you_mean
from rulelearn.language.printer import show
from rulelearn.learners.bayes_optimal.voters import ballot
from rulelearn.models.parameters import Parameters
from rulelearn.models.predictor import Classifier
from rulelearn.tasks.attributes import MISSING, as_nominal
from rulelearn.tasks.view import AttributeView


class WeightedVote(Classifier):
    """Each attribute that it is handed is the ballot of a hypothesis. One that is silent backs all classes alike."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self.classes = parameters.facts("class", 1).distinct(0)
        prefix = ballot(parameters.defines, "").name
        self._names = [each.name.removeprefix(prefix) for each in parameters.reads.attributes]
        posteriors = parameters.facts("posterior", 2)
        places = posteriors.codes(0, self._names, "hypothesis")
        posteriors.require_once(places)
        weights = np.bincount(places, posteriors.numbers(least=0, most=1), len(self._names))
        if not weights.any():
            raise posteriors.fault(0, "the posterior is 0, as is every other", "at least one hypothesis needs a vote")
        self._posteriors = weights / weights.sum()

    def probabilities(self, rows: AttributeView) -> NDArray[np.float64]:
        shares = np.zeros((len(rows), len(self.classes) + 1))
        every_row = np.arange(len(rows))
        for votes, posterior in zip(self._votes(rows), self._posteriors, strict=True):
            shares[every_row, votes] += posterior  # MISSING is the last column
        return shares[:, :-1] + shares[:, -1:] / len(self.classes)

    def explain(self, rows: AttributeView, row: int) -> list[str]:
        alone = rows.take(np.array([row]))
        shares, votes = self.probabilities(alone)[0], [int(each[0]) for each in self._votes(alone)]
        lines = [
            f"{show(self.classes[label])} has probability {shares[label]:.4g}, from {self._backers(votes, label)}"
            for label in np.argsort(-shares, kind="stable").tolist()
            if label in votes
        ]
        if MISSING in votes:
            lines.append(f"all classes share alike in {self._backers(votes, MISSING)}, for want of a rule that fires")
        best = int(self._posteriors.argmax())
        is_alone = (self._posteriors == self._posteriors[best]).sum() == 1
        if is_alone and votes[best] not in (MISSING, shares.argmax()):
            lines.append(f"the MAP hypothesis, {show(self._names[best])}, is outvoted")
        return lines

    def _backers(self, votes: list[int], label: int) -> str:
        places = (each for each in np.argsort(-self._posteriors, kind="stable").tolist() if votes[each] == label)
        return ", ".join(f"{show(self._names[each])} ({self._posteriors[each]:.4g})" for each in places)

    def _votes(self, rows: AttributeView) -> list[NDArray[np.int32]]:
        """For each hypothesis and row, the place of the class that it gives."""
        found = []
        for name, given in zip(self._names, map(as_nominal, rows.attributes), strict=True):
            found.append(votes := given.recoded(self.classes))
            if len(strange := given.codes[(votes == MISSING) & (given.codes != MISSING)]):
                value, defines = given.values[strange[0]], self._parameters.defines
                hint = did_you_mean(str(value), map(str, self.classes))
                raise TaskError(
                    f"the hypothesis {show(name)} gives {show(value)}, which is no class of this model",
                    self._parameters.origin,
                    hint or f"add the fact {show(defines.name + '_class')}({show(value)}).",
                )
        return found
