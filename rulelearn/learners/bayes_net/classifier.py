"""A network as a classifier: the posterior of its first variable, given what a row shows of the others."""

from dataclasses import dataclass

import numpy as np

from rulelearn.learners.bayes_net.missing_data import IncompleteSample
from rulelearn.learners.bayes_net.sample import Codes, Floats, Sample, Structure, Tables
from rulelearn.learners.bayes_net.variables import Variable
from rulelearn.models.predictor import Classifier
from rulelearn.tasks.attributes import MISSING
from rulelearn.tasks.view import AttributeView

TARGET = 0
_NO_EFFECT = 5e-3


@dataclass
class NetworkClassifier(Classifier):
    variables: list[Variable]
    structure: Structure
    tables: Tables

    def __post_init__(self) -> None:
        self.classes = self.variables[TARGET].states

    def probabilities(self, rows: AttributeView) -> Floats:
        """A row that the network rules out is like one of which nothing is known."""
        found = self._posteriors(self._codes(rows))
        if (impossible := ~found.any(axis=1)).any():
            found[impossible] = self._prior()
        return found

    def explain(self, rows: AttributeView, row: int) -> list[str]:
        """What each value adds to all the others: the odds with it, over the odds without it."""
        codes = self._codes(rows.take(np.array([row])))
        known = np.flatnonzero(codes[:, 0] != MISSING)
        cases = np.repeat(codes, len(known) + 1, axis=1)
        cases[known, np.arange(1, len(known) + 1)] = MISSING
        posteriors, prior = self._posteriors(cases), self._prior()
        is_possible = posteriors[0].any()
        best = int((posteriors[0] if is_possible else prior).argmax())
        claim = f"{self.variables[TARGET].name} = {self.classes[best]}"
        opening = f"P({claim}) is {prior[best]:.3g} before any evidence"
        if not is_possible:
            return [opening, "the network gives this row's values probability 0, so none of them is used"]
        factors = _odds_ratios(posteriors, best)
        lines = [f"{opening}, and {posteriors[0, best]:.3g} given this row"]
        for place in np.argsort(-np.maximum(factors, 1 / np.maximum(factors, 1e-300)).round(9), kind="stable").tolist():
            variable = self.variables[known[place]]
            state = variable.state_names[codes[known[place], 0]]
            lines.append(f"{variable.name} {'=' if variable.cuts is None else 'is'} {state} {_effect(factors[place])}")
        unknown = [each.name for each, code in zip(self.variables, codes[:, 0], strict=True) if code == MISSING][1:]
        return [*lines, f"summed out as missing, unseen or hidden: {', '.join(unknown)}"] if unknown else lines

    def _codes(self, rows: AttributeView) -> Codes:
        attributes = dict(zip(rows.labels, rows.attributes, strict=True))
        codes = np.full((len(self.variables), len(rows)), MISSING, np.int32)
        for place, variable in enumerate(self.variables):
            if place != TARGET and not variable.is_hidden:
                codes[place] = variable.codes(attributes[variable.label])
        return codes

    def _prior(self) -> Floats:
        prior: Floats = self._posteriors(np.full((len(self.variables), 1), MISSING, np.int32))[0]
        return prior

    def _posteriors(self, codes: Codes) -> Floats:
        """Only the target, the variables that some row has, and their ancestors count: all else sums to 1."""
        kept = [TARGET, *np.flatnonzero((codes != MISSING).any(axis=1)).tolist()]
        for variable in kept:
            kept.extend(parent for parent in self.structure[variable] if parent not in kept)
        places = {variable: place for place, variable in enumerate(kept)}
        structure = tuple(tuple(places[parent] for parent in self.structure[each]) for each in kept)
        sample = Sample(tuple(len(self.variables[each].states) for each in kept), codes[kept], np.ones(codes.shape[1]))
        return IncompleteSample(sample, structure).posteriors([self.tables[each] for each in kept], TARGET)


def _odds_ratios(posteriors: Floats, best: int) -> Floats:
    """The odds of a class in the first row, over its odds in each other row."""
    with np.errstate(all="ignore"):
        odds = posteriors[:, best] / np.delete(posteriors, best, axis=1).sum(axis=1)
        return np.where(odds[1:] == odds[0], 1.0, odds[0] / odds[1:])


def _effect(factor: float) -> str:
    if abs(factor - 1) < _NO_EFFECT:
        return "changes nothing, given the rest"
    return "rules out the other classes" if np.isinf(factor) else f"multiplies the odds by {factor:.3g}"
