"""Predicting and explaining with a hidden Markov model."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from rulelearn.errors import EvaluationError, TaskError
from rulelearn.language.printer import show
from rulelearn.learners.hmm.facts import read_model
from rulelearn.learners.hmm.kernels import Codes, Floats
from rulelearn.learners.hmm.sequences import Sequences, sequences_of
from rulelearn.learners.hmm.spelling import endings
from rulelearn.learners.hmm.trellis import Chain, ImpossibleStepError, Steps, forward_backward, viterbi
from rulelearn.models.parameters import Parameters
from rulelearn.models.predictor import Classifier
from rulelearn.tasks.attributes import Nominal, as_nominal
from rulelearn.tasks.view import AttributeView
from rulelearn.values import Value

Result = TypeVar("Result")

_CONTEXT = 3
"""How many steps to either side an explanation shows."""
_RIVALS = 3


class Tagger(Classifier):
    """Its predictions are the most probable path, which need not be each row's most probable state."""

    def __init__(self, parameters: Parameters) -> None:
        if len(parameters.reads.attributes) not in (1, 2):
            message = "an hmm reads what is observed and then, if there are several, the sequence"
            raise TaskError(message, parameters.origin)
        self.model = read_model(parameters)
        self.classes = self.model.states
        self._origin = parameters.origin

    def predict(self, rows: AttributeView) -> Nominal:
        sequences = sequences_of(rows)
        codes = np.empty(len(rows), np.int32)
        codes[sequences.rows] = self._run(viterbi, sequences)
        return Nominal("state", self.classes, codes)

    def probabilities(self, rows: AttributeView) -> Floats:
        sequences = sequences_of(rows)
        posteriors = np.empty((len(rows), len(self.classes)))
        posteriors[sequences.rows] = self._run(forward_backward, sequences).posteriors
        return posteriors

    def explain(self, rows: AttributeView, row: int) -> list[str]:
        codes = as_nominal(rows.attributes[1]).codes if rows.attributes[1:] else np.zeros(len(rows), np.int32)
        own = np.flatnonzero(codes == codes[row])
        sequence, step = sequences_of(rows.take(own)), int(own.searchsorted(row))
        path = self._run(viterbi, sequence)
        posterior = self._run(forward_backward, sequence).posteriors[step]
        words = sequence.words()
        likeliest = [each for each in np.argsort(-posterior, kind="stable")[:_RIVALS].tolist() if posterior[each]]
        chances = ", ".join(f"{self._name(each)} {posterior[each]:.3g}" for each in likeliest)
        return [
            f"step {step + 1} of {len(path)} on the most probable path: {self._excerpt(words, path, step)}",
            self._transition(path, step),
            *self._emission(words[step], int(path[step])),
            *([self._transition(path, step + 1)] if step + 1 < len(path) else []),
            f"over all paths: {chances}",
        ]

    def _run(self, algorithm: Callable[[Chain, Floats, Steps], Result], sequences: Sequences) -> Result:
        observed, steps = sequences.observed, sequences.steps
        try:
            return algorithm(self.model.chain, self.model.likelihoods(observed.values), steps)
        except ImpossibleStepError as error:
            first = int(np.flatnonzero(steps.begins[: error.step + 1])[-1])
            shown = sequences.words()[max(first, error.step - _CONTEXT) : error.step + 1]
            ending = ("... " if error.step - first > _CONTEXT else "") + " ".join(map(_spelt, shown))
            message = f"the model gives probability 0 to step {error.step - first + 1} of a sequence: {ending}"
            hint = "learn it with a smoothing above 0, or add the transition or emission that it lacks"
            raise EvaluationError(message, self._origin, hint) from None

    def _excerpt(self, words: list[Value | None], path: Codes, step: int) -> str:
        shown = range(max(0, step - _CONTEXT), min(len(path), step + _CONTEXT + 1))
        pairs = [f"{_spelt(words[each])}/{self._name(path[each])}" for each in shown]
        pairs[step - shown.start] = f"[{pairs[step - shown.start]}]"
        return ("... " if shown.start else "") + " ".join(pairs) + (" ..." if shown.stop < len(path) else "")

    def _transition(self, path: Codes, step: int) -> str:
        tables = [each for each in self.model.chain if each is not None]
        order = min(step, len(tables) - 1)
        *before, state = cell = tuple(path[step - order : step + 1].tolist())
        given = f"after {', '.join(map(self._name, before))}" if before else "first"
        return f"P({self._name(state)} {given}) = {tables[order][cell]:.3g}"

    def _emission(self, word: Value | None, state: int) -> Iterator[str]:
        model = self.model
        if word is None or (model.coining is None and not model.knows(word)):
            yield ("nothing is observed" if word is None else f"{show(word)} is unseen") + ", so the neighbours decide"
            return
        yield f"P({show(word)} | {self._name(state)}) = {model.likelihoods([word])[0, state]:.3g}"
        if not model.knows(word):
            clues = [
                f"its {'ending' if suffix else 'shape'} {show(suffix or shape)}" for shape, suffix in self._clues(word)
            ]
            clues += [f"the known {show(each)}" for each in model.twins(word)[:_RIVALS]]
            guess = f"{self._name(state)} has {model.guess(word)[state]:.3g}"
            yield f"{show(word)} is unseen: by {' and '.join(clues) or 'what new words usually are'}, {guess}"

    def _clues(self, word: Value) -> list[tuple[str, str]]:
        """The word's shape and its longest ending, if the model knows them."""
        known = [each for each in endings(word, self.model.longest_suffix) if each in self.model.endings]
        return list(dict.fromkeys(known[:1] + known[-1:]))

    def _name(self, state: int) -> str:
        return show(self.classes[state])


def _spelt(word: Value | None) -> str:
    return "_" if word is None else show(word)
