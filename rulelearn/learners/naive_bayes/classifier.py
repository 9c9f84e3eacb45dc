"""Multiplying a prior by the likelihoods of a row's values, in logarithms."""

from collections.abc import Iterator

import numpy as np

from rulelearn.features.discretisation import Numbers
from rulelearn.language.printer import show
from rulelearn.learners.naive_bayes.likelihoods import read_likelihoods
from rulelearn.models.parameters import Parameters
from rulelearn.models.predictor import Classifier
from rulelearn.tasks.attributes import Nominal, Numeric, value_at
from rulelearn.tasks.view import AttributeView

_CELLS_AT_ONCE = 2**22
_OVERWHELMING = np.log(1e6)


class NaiveBayes(Classifier):
    def __init__(self, parameters: Parameters) -> None:
        priors = parameters.facts("prior", 2)
        self.classes = priors.keys(0)
        if not (shares := priors.numbers(least=0, most=1)).any():
            raise priors.fault(0, "the prior is 0, as is every other")
        with np.errstate(divide="ignore"):
            self._priors = np.log(shares)
        self._likelihoods = dict(read_likelihoods(parameters, self.classes))

    def probabilities(self, rows: AttributeView) -> Numbers:
        scores = self._scores(rows)
        scores[np.isneginf(scores).all(axis=1)] = self._priors
        weights: Numbers = np.exp(scores - scores.max(axis=1, keepdims=True))
        weights /= weights.sum(axis=1, keepdims=True)
        return weights

    def predict(self, rows: AttributeView) -> Nominal:
        """In batches, since a number for each row and class may not fit in memory."""
        batches = np.array_split(np.arange(len(rows)), len(rows) * len(self.classes) // _CELLS_AT_ONCE + 1)
        winners = [self.probabilities(rows.take(batch)).argmax(axis=1) for batch in batches]
        return Nominal("class", self.classes, np.concatenate(winners).astype(np.int32))

    def explain(self, rows: AttributeView, row: int) -> list[str]:
        """The winner against the runner-up, with the strongest evidence for the winner first."""
        if len(self.classes) == 1:
            return [f"{show(self.classes[0])} is the only class"]
        one = rows.take(np.array([row]))
        posterior = self.probabilities(one)[0]
        first, second = pair = np.argsort(-posterior, kind="stable")[:2].tolist()
        winner, rival = names = [show(self.classes[each]) for each in pair]
        lines = [f"{winner} has probability {posterior[first]:.3g}, against {posterior[second]:.3g} for {rival}"]
        if np.isneginf(self._scores(one)).all():
            lines.append("every class has a likelihood of 0, so the priors decide")
        lines.append(f"prior: {_contest(self._priors[pair], names)}")
        return lines + [line for _, line in sorted(self._evidence(one, pair, names), key=lambda each: -each[0])]

    def _scores(self, rows: AttributeView) -> Numbers:
        scores = np.tile(self._priors, (len(rows), 1))
        for place, likelihood in self._likelihoods.items():
            scores += likelihood.logs(rows.attributes[place])
        return scores

    def _evidence(self, one: AttributeView, pair: list[int], names: list[str]) -> Iterator[tuple[float, str]]:
        """A line for each attribute, with its weight for the first of two classes."""
        labels = one.labels
        for place, likelihood in self._likelihoods.items():
            cell = one.attributes[place]
            value, label = value_at(cell, 0), labels[place]
            if value is None:
                is_word = isinstance(cell, Numeric) and not cell.is_missing[0]
                yield -np.inf, f"{label} is {'a word' if is_word else 'missing'}, and is left out"
                continue
            test = f"{label} = {show(value)}"
            if (remark := likelihood.remark(cell)) is None:
                yield -np.inf, f"{test} was never seen, and is left out"
            else:
                logs = likelihood.logs(cell)[0, pair]
                yield _weight(logs), f"{test}{remark}: {_contest(logs, names)}"


def _weight(logs: Numbers) -> float:
    return 0.0 if logs[0] == logs[1] else float(logs[0] - logs[1])


def _contest(logs: Numbers, names: list[str]) -> str:
    """As in `0.6 against 0.222, 2.7 to 1 for no`."""
    weight = _weight(logs)
    favoured, other = names if weight > 0 else reversed(names)
    if abs(weight) < 0.005:
        verdict = "even"
    elif np.isinf(weight):
        verdict = f"rules out {other}"
    else:
        odds = "over a million" if abs(weight) > _OVERWHELMING else f"{float(f'{np.exp(abs(weight)):.3g}'):,g}"
        verdict = f"{odds} to 1 for {favoured}"
    return f"{np.exp(logs[0]):.3g} against {np.exp(logs[1]):.3g}, {verdict}"
