"""The aggregates that best explain what the known attributes leave unexplained, on a sample of the examples."""

from collections.abc import Iterable, Iterator

import numpy as np

from rulelearn.features.aggregates.feature import Feature
from rulelearn.features.aggregates.join import Join
from rulelearn.features.aggregates.refinement import Refinements
from rulelearn.search.budget import Run
from rulelearn.search.forward_selection import ForwardSelection
from rulelearn.search.residuals import Residuals
from rulelearn.tasks.attributes import Attribute, Floats, Nominal, Numeric, RowNumbers

SAMPLE_BINDINGS = 400_000
_MOST_EXAMPLES, _FEWEST_EXAMPLES = 10_000, 2000
_MOST_FLAGS = 16


def sample_of(classes: RowNumbers, linked: int, run: Run) -> RowNumbers:
    """Fewer of the examples, if many things are linked to them. A rare class keeps its rows."""
    size = min(_MOST_EXAMPLES, max(_FEWEST_EXAMPLES, SAMPLE_BINDINGS * len(classes) // max(linked, 1)))
    order = np.random.default_rng(run.seed).permutation(len(classes))
    order = order[np.argsort(classes[order], kind="stable")]
    turns = np.arange(len(order)) - np.searchsorted(classes[order], classes[order])
    return np.sort(order[np.argsort(turns, kind="stable")[:size]])


def best_aggregates(
    joins: Iterable[Join], residuals: Residuals, known: Iterable[Attribute], run: Run, at_least_one: bool = False
) -> list[Feature]:
    """Those with more evidence than chance would give, which among a handful of examples none has."""
    if not (spaces := [Refinements(each) for each in joins]):
        return []
    selection = ForwardSelection(spaces, residuals, run)
    chosen = selection.select([each for attribute in known for each in _as_numbers(attribute)])
    return selection.best_start() if at_least_one and not chosen else chosen


def _as_numbers(attribute: Attribute) -> Iterator[Floats]:
    if isinstance(attribute, Nominal):
        commonest = np.argsort(-np.bincount(attribute.codes + 1), kind="stable")[:_MOST_FLAGS]
        yield from ((attribute.codes + 1 == code).astype(np.float64) for code in commonest)
    else:
        yield attribute.order if isinstance(attribute, Numeric) else attribute.truths.astype(np.float64)
