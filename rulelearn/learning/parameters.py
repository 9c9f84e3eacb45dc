"""Learns the probabilities that a program marks with `t(_)`, from partial interpretations (Gutmann et al., 2011).

Each example is compiled once. EM then only weighs the circuit that they make together.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from pathlib import Path

import numpy as np

from rulelearn.errors import Origin, TaskError, warn
from rulelearn.knowledge import Knowledge
from rulelearn.knowledge.grounding import ground, unknown_choices
from rulelearn.language.editing import with_probabilities
from rulelearn.language.syntax import Atom, Choice, Query, Rule
from rulelearn.learning.interpretations import Interpretation
from rulelearn.plurals import counted
from rulelearn.probability.circuits import Circuit, Floats
from rulelearn.probability.compilation import Compiled, part_below, with_diagrams
from rulelearn.probability.ground import Fact, GroundChoice
from rulelearn.search.budget import Run
from rulelearn.search.em import Fit, best_of, iterate
from rulelearn.sources import program_text
from rulelearn.sources.content import Content

HEADING = "% Probabilities learned from "

_STARTS, _TRIAL_ROUNDS, _MOST_ROUNDS = 8, 15, 5000
_LEAST_START = 1e-3
"""EM never moves a probability from 0."""
_DIGITS = 6


@dataclass(frozen=True)
class _Unknown:
    """A choice with probabilities to learn. It has a slot for each outcome, and last one for none."""

    choice: Choice
    first: int
    may_draw_none: bool

    @property
    def free(self) -> list[int]:
        places = [place for place, each in enumerate(self.choice.outcomes) if each.is_unknown]
        return [self.first + each for each in places + [len(self.choice.outcomes)] * self.may_draw_none]

    @property
    def mass(self) -> float:
        """What the outcomes with a number leave."""
        return max(0.0, 1 - sum(_stated(self.choice)))

    def start(self, random: np.random.Generator) -> Floats:
        given = [each.start for each in self.choice.outcomes if each.is_unknown] + [None] * self.may_draw_none
        shares = np.array([each or 0 for each in given], float)
        if unset := [place for place, each in enumerate(given) if each is None]:
            shares[unset] = (self.mass - shares.sum()) * random.dirichlet(np.full(len(unset), 3))
        shares[shares <= 0] = _LEAST_START
        return np.asarray(self.mass * shares / shares.sum())


class _Slots:
    """All instances of a choice share its probabilities."""

    def __init__(self, choices: Sequence[Choice]) -> None:
        self.stated: list[float] = []
        self._firsts: dict[object, int] = {}
        self.unknowns = [
            _Unknown(each, self._allot(id(each), [*_stated(each), 0]), sum(o.is_unknown for o in each.outcomes) == 1)
            for each in choices
        ]
        self._by_place = {each.choice.origin: each.first for each in self.unknowns}

    def first(self, drawn: GroundChoice) -> int:
        if drawn.choice.has_unknowns:
            return self._by_place[drawn.choice.origin]
        return self._allot(drawn.chances, drawn.chances)

    def _allot(self, key: object, probabilities: Sequence[float | Decimal]) -> int:
        if key not in self._firsts:
            self._firsts[key] = len(self.stated)
            self.stated += map(float, probabilities)
        return self._firsts[key]


def learn_probabilities(knowledge: Knowledge, examples: Sequence[Interpretation], run: Run) -> str:
    """The text of the file that has the `t(_)`, with numbers in their place."""
    slots = _Slots(choices := unknown_choices(knowledge))
    file = _file_of(choices)
    if not examples:
        raise TaskError("there are no examples", hint="each needs some evidence, as in evidence(wet, true).")
    repeats = Counter(frozenset(each.observed) for each in examples)
    distinct = list({frozenset(each.observed): each for each in reversed(examples)}.values())[::-1]
    weights = np.array([repeats[frozenset(each.observed)] for each in distinct], float)
    circuit = _compiled(knowledge, distinct, slots)
    stated, random = np.array(slots.stated), np.random.default_rng(run.seed % 2**64)
    unknowns = _possible(circuit, stated, slots.unknowns, distinct)
    is_random = any(each.is_unknown and each.start is None for choice in choices for each in choice.outcomes)
    starts = (_start(stated, unknowns, random) for _ in range(_STARTS if is_random else 1))
    fits = (_improvements(circuit, weights, unknowns, each) for each in starts)
    fit = best_of(fits, _TRIAL_ROUNDS, _MOST_ROUNDS, run)
    if not fit.has_converged:
        warn(f"EM was stopped after {counted(fit.rounds, 'round')}, before it had converged")
    learned = dict(_learned(unknowns, fit.model, circuit.expect(fit.model, weights)[0]))
    text = with_probabilities(program_text(Content.of_file(file)), learned)
    return f"{HEADING}{counted(len(examples), 'example')}; log-likelihood {fit.log_likelihood + 0:.6g}.\n{text}"


def _file_of(choices: Sequence[Choice]) -> Path:
    if not choices:
        raise TaskError("the program has no probability to learn", hint="mark each with t(_), as in t(_)::rain.")
    first = choices[0].origin or Origin("<text>")
    for each in choices:
        if each.origin is None or each.origin.source != first.source or not Path(first.source).is_file():
            hint = "the result is that file, with its numbers filled in"
            raise TaskError("the probabilities to learn must all stand in one file", each.origin, hint)
    return Path(first.source)


def _stated(choice: Choice) -> list[float]:
    """0 for each unknown."""
    numbers = [0 if each.is_unknown else each.probability for each in choice.outcomes]
    if len(found := [float(each) for each in numbers if isinstance(each, int | float)]) < len(numbers):
        raise TaskError("beside t(_), a probability must be a plain number", choice.origin)
    return found


def _compiled(knowledge: Knowledge, examples: Sequence[Interpretation], slots: _Slots) -> Circuit:
    observed = [(*knowledge.evidence, *each.observed) for each in examples]
    heads: dict[Atom, Atom] = {}
    for atom in (seen.atom for each in observed for seen in each):
        heads.setdefault(atom, Atom("observed", (len(heads),), "chance"))
    for atom in heads:
        knowledge.check_uncertain(Query((atom,), atom.origin))
    program = ground(knowledge, [Rule(head, (atom,)) for atom, head in heads.items()], is_learning=True)
    facts: dict[Atom, Fact] = {atom: (head.predicate, (place,)) for place, (atom, head) in enumerate(heads.items())}
    circuit = Circuit(slots.first)
    for each in observed:
        verdicts = [(facts[seen.atom], seen.holds) for seen in each]
        roots = [fact for fact, _ in verdicts]
        circuit.add(*with_diagrams(part_below(program, roots), roots, partial(_formula, verdicts)))
    return circuit


def _formula(verdicts: Sequence[tuple[Fact, bool]], compiled: Compiled) -> tuple[Compiled, int]:
    diagrams = compiled.diagrams
    parts = (compiled.formula(fact) if holds else diagrams.negation(compiled.formula(fact)) for fact, holds in verdicts)
    return compiled, diagrams.conjunction(parts)


def _possible(
    circuit: Circuit, stated: Floats, unknowns: Sequence[_Unknown], examples: Sequence[Interpretation]
) -> Sequence[_Unknown]:
    """As in ProbLog, several unknown outcomes leave nothing for none. But here they do if an example needs that."""

    def impossible(tried: Sequence[_Unknown]) -> list[int]:
        logs = circuit.log_probabilities(_start(stated, tried, np.random.default_rng(0)))
        return list(np.flatnonzero(np.isneginf(logs)))

    if not impossible(unknowns):
        return unknowns
    loose = [replace(each, may_draw_none=True) for each in unknowns]
    if places := impossible(loose):
        hint = "no draw makes all of it true: correct the example, or add a rule for what it observes"
        raise TaskError("this example is impossible, whatever the probabilities", examples[places[0]].origin, hint)
    for place, each in enumerate(unknowns):
        if not (each.may_draw_none or impossible([*loose[:place], each, *loose[place + 1 :]])):
            loose[place] = each
    return loose


def _start(stated: Floats, unknowns: Sequence[_Unknown], random: np.random.Generator) -> Floats:
    probabilities = stated.copy()
    for each in unknowns:
        probabilities[each.free] = each.start(random)
    return probabilities


def _improvements(
    circuit: Circuit, weights: Floats, unknowns: Sequence[_Unknown], start: Floats
) -> Iterator[Fit[Floats]]:
    groups = [(each.free, each.mass) for each in unknowns]

    def step(probabilities: Floats) -> tuple[float, float, Floats]:
        counts, log_likelihood = circuit.expect(probabilities, weights)
        better = probabilities.copy()
        for free, mass in groups:
            if total := counts[free].sum():
                better[free] = mass * counts[free] / total
        return log_likelihood, 0, better

    return iterate(start, step, weights.sum())


def _learned(
    unknowns: Sequence[_Unknown], probabilities: Floats, counts: Floats
) -> Iterator[tuple[Origin, dict[int, float]]]:
    """For each choice that the examples bear on, the probability at the place of each unknown outcome."""
    for each in unknowns:
        assert each.choice.origin
        if each.mass and not counts[each.free].any():
            warn("no example bears on this choice, so it is left to learn", each.choice.origin)
            continue
        places = [place for place, outcome in enumerate(each.choice.outcomes) if outcome.is_unknown]
        rounded = {place: float(f"{probabilities[each.first + place]:.{_DIGITS}g}") for place in places}
        excess = sum(rounded.values()) - each.mass
        if excess > 0 or not each.may_draw_none:
            largest = max(rounded, key=rounded.__getitem__)
            rounded[largest] = round(rounded[largest] - excess, 2 * _DIGITS)
        yield each.choice.origin, rounded
