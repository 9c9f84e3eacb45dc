"""How much each attribute counts in a distance: its unit, and its weight."""

import math

import numpy as np

from rulelearn.core.distributions import information_gain
from rulelearn.features.discretisation import intervals_of, quantile_cuts
from rulelearn.learners.knn.scanning import Integers
from rulelearn.tasks.attributes import Attribute, Numeric, as_nominal
from rulelearn.tasks.view import AttributeView
from rulelearn.values import significant

WEIGHTS = ("equal", "gain", "gain_ratio")
SMALLEST_UNIT = 1e-300
_LARGEST_UNIT = 1e308
_MOST_BINS = 10


def unit(attribute: Attribute, scale: str) -> float:
    """The range or the standard deviation of a number."""
    if scale == "none" or not isinstance(attribute, Numeric):
        return 1.0
    known = attribute.numbers[~np.isnan(attribute.numbers)]
    if not (size := float(np.abs(known).max(initial=0))):
        return 1.0
    spread = size * float(np.ptp(known / size) if scale == "range" else np.std(known / size))
    return _rounded(min(max(spread, SMALLEST_UNIT), _LARGEST_UNIT)) if spread else 1.0


def weights(examples: AttributeView, target: Attribute, kind: str) -> list[float]:
    """In bits. If no attribute says anything of the target by itself, as in parity, they count equally."""
    equal = [1.0] * len(examples.attributes)
    if kind == "equal":
        return equal
    classes = _groups(target)
    gains = [information_gain(_groups(each), classes, kind == "gain_ratio") for each in examples.attributes]
    found = [_rounded(gain) if gain > 1e-12 else 0.0 for gain in gains]
    return found if any(found) else equal


def _groups(attribute: Attribute) -> Integers:
    """Numbers fall in intervals of equal frequency. The missing values are group 0."""
    if isinstance(attribute, Numeric):
        bins = min(math.isqrt(len(attribute.numbers)) + 1, _MOST_BINS)
        return intervals_of(attribute, quantile_cuts(attribute, bins)).astype(np.intp) + 1
    return as_nominal(attribute).codes.astype(np.intp) + 1


def _rounded(number: float) -> float:
    return significant(number, 6)
