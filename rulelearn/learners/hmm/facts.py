"""A hidden Markov model to facts, and back from facts that may have been edited or written by hand."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rulelearn.errors import LimitError, Origin, TaskError
from rulelearn.language.printer import show
from rulelearn.language.syntax import Facts, Predicate
from rulelearn.learners.hmm.kernels import Floats
from rulelearn.learners.hmm.model import HiddenMarkovModel
from rulelearn.learners.hmm.spelling import SHAPES, Ending
from rulelearn.models.parameters import FactTable, Parameters, parameter_facts
from rulelearn.probability.nodes import MAX_CELLS, ROW_TOLERANCE
from rulelearn.values import Value, canonical, significant

MOST_STATES = {1: 2000, 2: 200}
"""By the order of the chain."""


def check_size(states: int, symbols: int, order: int, origin: Origin | None = None) -> None:
    if states > MOST_STATES[order]:
        message = f"a chain of order {order} has at most {MOST_STATES[order]:,} states, and this one has {states:,}"
        raise LimitError(message, origin, f"with order=1 it may have {MOST_STATES[1]:,}" if order == 2 else "")
    if states * symbols > MAX_CELLS:
        message = f"{states:,} states and {symbols:,} symbols make more than {MAX_CELLS:,} emissions"
        raise LimitError(message, origin)


def model_facts(model: HiddenMarkovModel, defines: Predicate) -> Iterator[Facts]:
    """A probability of 0 has no fact."""

    def facts(name: str, table: Floats, *axes: Sequence[Value]) -> Iterator[Facts]:
        cells = np.nonzero(table)
        columns = ([axis[each] for each in places.tolist()] for axis, places in zip(axes, cells, strict=True))
        if len(cells[0]):
            yield parameter_facts(defines, name, *columns, _rounded(table[cells]))

    states = model.states
    yield parameter_facts(defines, "start", list(states), _rounded(model.start))
    yield from facts("transition", model.transitions, states, states)
    if model.second_order is not None:
        yield from facts("second_order", model.second_order, states, states, states)
    yield from facts("emission", model.emissions.T, states, model.symbols)
    if model.coining is not None:
        yield from facts("coining", model.coining, states)
        yield parameter_facts(defines, "coincidence", _rounded(np.array([model.coincidence])))
    if model.endings:
        endings = sorted(model.endings, key=lambda each: (each[0], each[1][::-1]))
        table = np.array([model.endings[each] for each in endings])
        rows, places = np.nonzero(table)
        shapes, suffixes = zip(*(endings[row] for row in rows.tolist()), strict=True)
        tagged = [states[place] for place in places.tolist()]
        yield parameter_facts(defines, "ending", shapes, suffixes, tagged, _rounded(table[rows, places]))


def read_model(parameters: Parameters) -> HiddenMarkovModel:
    start, moves = parameters.facts("start", 2), parameters.facts("transition", 3)
    emitted, pairs = parameters.facts("emission", 3), parameters.facts("second_order", 4, required=False)
    coining = parameters.facts("coining", 2, required=False)
    states, symbols = list(dict.fromkeys([*start.columns[0], *moves.columns[0]])), emitted.distinct(1)
    check_size(len(states), len(symbols), 2 if pairs else 1, parameters.origin)
    model = HiddenMarkovModel(
        states,
        symbols,
        _distributions(start, [states]),
        _distributions(moves, [states, states]),
        _distributions(emitted, [states, symbols], may_fall_short=bool(coining)).T,
        _distributions(pairs, [states] * 3, may_fall_short=True) if pairs else None,
    )
    if not coining:
        return model
    return replace(
        model,
        coining=_distributions(coining, [states]),
        coincidence=float(parameters.facts("coincidence", 1).single().numbers(least=0, most=1)[0]),
        endings=_read_endings(parameters.facts("ending", 4, required=False), states),
    )


def _rounded(probabilities: Floats) -> list[Value]:
    return [canonical(significant(each, 10)) for each in probabilities.tolist()]


def _distributions(facts: FactTable, axes: Sequence[Sequence[Value]], may_fall_short: bool = False) -> Floats:
    """An array with an axis for each argument but the last, along the last of which it sums to 1."""
    cells = tuple(facts.codes(place, axis, "state") for place, axis in enumerate(axes))
    facts.require_once(*cells)
    table = np.zeros([len(axis) for axis in axes])
    table[cells] = facts.numbers(least=0, most=1)
    totals = table.sum(axis=-1, keepdims=True)
    divisors = np.maximum(totals, 1) if may_fall_short else totals
    for *given, _ in np.argwhere(abs(divisors - 1) > ROW_TOLERANCE)[:1].tolist():
        known = [show(axis[place]) for axis, place in zip(axes, given, strict=False)]
        matches = np.logical_and.reduce([cells[0] >= 0, *map(np.equal, cells, given)])
        pattern = f"{facts.predicate.name}({', '.join([*known, '_', 'P'])})"
        message = f"the probabilities in {pattern} sum to {totals[tuple(given)][0]:.6g}, not to 1"
        raise TaskError(message, Origin(facts.source, facts.lines[int(matches.argmax())]))
    table /= divisors
    return table


def _read_endings(facts: FactTable, states: Sequence[Value]) -> dict[Ending, Floats]:
    if not facts:
        return {}
    shapes, tagged = facts.codes(0, SHAPES, "shape"), facts.codes(2, states, "state")
    places: dict[Ending, int] = {}
    endings = zip((SHAPES[each] for each in shapes.tolist()), map(str, facts.columns[1]), strict=True)
    rows = np.array([places.setdefault(each, len(places)) for each in endings], np.intp)
    facts.require_once(rows, tagged)
    table = np.zeros((len(places), len(states)))
    table[rows, tagged] = facts.numbers(least=0, most=1)
    if (excess := table.sum(axis=1)[rows] > 1 + ROW_TOLERANCE).any():
        raise facts.fault(int(excess.argmax()), "the probabilities of this ending sum to more than 1")
    return dict(zip(places, table, strict=True))
