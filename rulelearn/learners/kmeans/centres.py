"""A clustering as facts in the table's own units, and as the code that finds each row's nearest centre."""

import math

import numpy as np

from rulelearn.errors import TaskError
from rulelearn.features.encoding import Encoding
from rulelearn.language.printer import show
from rulelearn.language.syntax import Facts, Predicate
from rulelearn.learners.kmeans.distances import Floats, Places, nearest
from rulelearn.models.parameters import Parameters, parameter_facts
from rulelearn.models.predictor import Predictor
from rulelearn.tasks.attributes import Nominal
from rulelearn.tasks.view import AttributeView
from rulelearn.values import canonical, sort_key

CLUSTER = Predicate("cluster", 2)
LARGEST = 1e100
"""Between this and its inverse, no square of a difference overflows or vanishes."""
_DIGITS = 6
_MOST_SHOWN = 5


def points_of(encoding: Encoding, rows: AttributeView) -> Floats:
    points = encoding.matrix(rows)
    points[np.abs(points) < 1 / LARGEST] = 0
    return points.clip(-LARGEST, LARGEST, out=points)


def in_own_units(encoding: Encoding, centres: Floats) -> Floats:
    shift, scale = _units(encoding)
    return centres * scale + shift


def as_points(encoding: Encoding, centres: Floats) -> Floats:
    shift, scale = _units(encoding)
    with np.errstate(over="ignore"):
        return ((centres - shift) / scale).clip(-LARGEST, LARGEST)


def rounded(encoding: Encoding, centres: Floats, points: Floats) -> Floats:
    """Centres in the table's units, to six digits of each input's range."""
    spans = np.ptp(points, axis=0) * _units(encoding)[1]
    decimals = [_DIGITS - math.floor(math.log10(span or 1)) for span in spans.tolist()]
    return np.array([list(map(round, centre, decimals)) for centre in centres.tolist()])


def centre_facts(encoding: Encoding, centres: Floats) -> Facts:
    clusters = [number for number in range(1, len(centres) + 1) for _ in encoding.labels]
    numbers = [canonical(each) for each in centres.ravel().tolist()]
    return parameter_facts(CLUSTER, "centre", clusters, encoding.labels * len(centres), numbers)


def _units(encoding: Encoding) -> tuple[Floats, Floats]:
    shift, scale = np.zeros(encoding.width), np.ones(encoding.width)
    for inputs, span in zip(encoding.attributes, encoding.spans, strict=True):
        if inputs.deviation is not None:
            shift[span.start], scale[span.start] = inputs.mean, inputs.deviation
    return shift, scale


class Centres(Predictor):
    """A cluster may have any constant for a name."""

    def __init__(self, parameters: Parameters) -> None:
        self.encoding = Encoding.read(parameters)
        facts = parameters.facts("centre", 3)
        self.names = sorted(facts.distinct(0), key=sort_key)
        places = facts.codes(0, self.names, "cluster"), facts.codes(1, self.encoding.labels, "input")
        facts.require_once(*places)
        self._written = np.full((len(self.names), self.encoding.width), np.nan)
        self._written[places] = facts.numbers()
        for cluster, place in np.argwhere(np.isnan(self._written))[:1].tolist():
            fact = f"{facts.predicate.name}({show(self.names[cluster])}, {show(self.encoding.labels[place])}, ...)"
            raise TaskError(f"this model lacks the fact {fact}", parameters.origin)
        self.centres = as_points(self.encoding, self._written)

    def labels(self, points: Floats) -> Places:
        return nearest(points, self.centres)[0]

    def predict(self, rows: AttributeView) -> Nominal:
        return Nominal(CLUSTER.name, self.names, self.labels(points_of(self.encoding, rows)).astype(np.int32))

    def explain(self, rows: AttributeView, row: int) -> list[str]:
        """The nearest centres, then the inputs that most set the first apart from the second."""
        point = points_of(self.encoding, rows.take(np.array([row])))
        squares = np.square(point - self.centres)
        distances = np.sqrt(squares.sum(axis=1))
        own = int(self.labels(point)[0])
        others = [each for each in np.argsort(distances, kind="stable").tolist() if each != own]
        lines = [f"distance {distances[own]:.4g} from centre {show(self.names[own])}, the nearest"]
        lines += [f"distance {distances[each]:.4g} from centre {show(self.names[each])}" for each in others]
        if not others:
            return lines
        leads = squares[others[0]] - squares[own]
        telling = [each for each in np.argsort(-leads, kind="stable").tolist() if leads[each] > 0][:_MOST_SHOWN]
        return lines[:_MOST_SHOWN] + [self._contrast(point, place, own, others[0]) for place in telling]

    def _contrast(self, point: Floats, place: int, own: int, rival: int) -> str:
        value = in_own_units(self.encoding, point)[0, place]
        first, second = (
            f"{self._written[each, place]:.6g} of centre {show(self.names[each])}" for each in (own, rival)
        )
        return f"{self.encoding.labels[place]}: {round(value, 12):.6g} is nearer {first} than {second}"
