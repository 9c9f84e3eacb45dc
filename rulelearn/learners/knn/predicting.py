"""A saved model at work: the votes of each row's neighbours, and who cast them."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from rulelearn.language.printer import show
from rulelearn.learners.knn import facts
from rulelearn.learners.knn.memory import Memory
from rulelearn.learners.knn.scanning import Floats
from rulelearn.learners.knn.search import Neighbours
from rulelearn.learners.knn.tuning import answers_of
from rulelearn.learners.knn.voting import Vote, take_vote, winners
from rulelearn.models.parameters import Parameters
from rulelearn.models.predictor import Classifier, Predictor
from rulelearn.plurals import listed
from rulelearn.tasks.attributes import Nominal, Numeric, as_nominal, value_at
from rulelearn.tasks.view import AttributeView

_MOST_NEIGHBOURS_SHOWN = 25
_MOST_CLASSES_SHOWN = 5


def predictor(parameters: Parameters) -> Predictor:
    cases = facts.read(parameters)
    return _Regression(cases) if isinstance(cases.target, Numeric) else _Classification(cases)


class _Neighbourhood(Predictor):
    def __init__(self, cases: facts.CaseBase) -> None:
        self._cases, self._answers = cases, answers_of(cases.target)

    @cached_property
    def _memory(self) -> Memory:
        return Memory(self._cases.examples, self._answers, self._cases.metric)

    def _votes(self, rows: AttributeView) -> Iterator[tuple[Neighbours, Vote]]:
        k, vote = self._cases.settings.k, self._cases.settings.vote
        return ((found, take_vote(found, self._answers, k, vote)) for found in self._memory.recall(rows, k))

    def explain(self, rows: AttributeView, row: int) -> list[str]:
        [(found, result)] = self._votes(rows.take(np.array([row])))
        count, ties, distances, votes = found.rows.shape[1], int(found.ties[0]), found.distances[0], result.votes[0]
        voters = "the nearest example" if count + ties == 1 else f"the {count + ties:,} nearest examples"
        lines = [self._verdict(result.means[0], voters)]
        for example, distance, vote in zip(found.rows[0, :_MOST_NEIGHBOURS_SHOWN], distances, votes, strict=False):
            key, answer = show(self._cases.keys[example]), value_at(self._cases.target, example)
            assert answer is not None
            lines.append(f"example {key}, at distance {distance:.3g}, gives {vote:.3g} to {show(answer)}")
        if len(rest := votes[_MOST_NEIGHBOURS_SHOWN:]):
            lines.append(f"{len(rest):,} more, up to distance {distances[-1]:.3g}, give {rest.sum():.3g} in all")
        if ties:
            tied = f"{ties:,} more at distance {distances[-1]:.3g}, with a vote of {result.tied_votes[0]:.3g} each"
            lines.append(f"{tied}: {self._tally(found.tallies[0], ties)}")
        return lines

    def _verdict(self, means: Floats, voters: str) -> str:
        return f"the mean by the votes of {voters} is {means[0]:.6g}"

    def _tally(self, tally: Floats, ties: int) -> str:
        return f"their mean is {tally[0] / ties:.6g}"


class _Regression(_Neighbourhood):
    def predict(self, rows: AttributeView) -> Numeric:
        return Numeric("mean", np.concatenate([result.means[:, 0] for _, result in self._votes(rows)]))


class _Classification(_Neighbourhood, Classifier):
    def __init__(self, cases: facts.CaseBase) -> None:
        super().__init__(cases)
        self.classes = as_nominal(cases.target).values

    def probabilities(self, rows: AttributeView) -> Floats:
        return np.concatenate([result.means for _, result in self._votes(rows)])

    def predict(self, rows: AttributeView) -> Nominal:
        codes = [winners(result.means, found, self._answers) for found, result in self._votes(rows)]
        return Nominal("class", self.classes, np.concatenate(codes).astype(np.int32))

    def _verdict(self, means: Floats, voters: str) -> str:
        draw = "; the class with the nearest wins" if np.count_nonzero(means == means.max()) > 1 else ""
        return f"the votes of {voters}: {self._ranked(means, '.1%')}{draw}"

    def _tally(self, tally: Floats, ties: int) -> str:
        return self._ranked(tally, ",.0f")

    def _ranked(self, amounts: Floats, form: str) -> str:
        order = np.argsort(-amounts, kind="stable")[: np.count_nonzero(amounts)]
        return listed([f"{amounts[each]:{form}} for {show(self.classes[each])}" for each in order], _MOST_CLASSES_SHOWN)
