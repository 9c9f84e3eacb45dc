"""Counting the parameters of naive Bayes, and writing them as facts."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import TypeAlias

import numpy as np

from rulelearn.errors import LimitError
from rulelearn.features.discretisation import Numbers, interval_names, intervals_of, mdl_cuts
from rulelearn.learners.contract import Hypothesis, task_setting
from rulelearn.learners.settings import setting
from rulelearn.models.parameters import facts_by_name
from rulelearn.plurals import listed_of
from rulelearn.search.budget import Run
from rulelearn.tasks.attributes import MISSING, Attribute, Nominal, Numeric, as_nominal
from rulelearn.tasks.tabular import TabularTask
from rulelearn.values import Number, Value, canonical, significant

Fact: TypeAlias = tuple[str, tuple[Value, ...]]
"""The end of a predicate's name, and its arguments."""

MOST_PARAMETERS = 2_000_000
_DIGITS = 6
_MOST_LISTED = 5
_NOTE_WIDTH = 110
_LEGEND = {
    "prior": "prior(Class, P)",
    "cut": "cut(Attribute, Number): an interval ends here, and includes the number",
    "cpt": "cpt(Attribute, Value, Class, P): the probability of the value, given the class",
    "gaussian": "gaussian(Attribute, Class, Mean, StandardDeviation)",
}


@dataclass(frozen=True)
class NaiveBayesSettings:
    m: float = setting(1.0, "the weight of the prior estimate p, in rows; 0 gives maximum likelihood", least=0)
    p: float = setting(0.0, "the prior estimate of a value's probability; 0 is 1/k for k values", least=0, most=1)
    numeric: str = setting(
        "intervals", "cut numbers where the class changes, or fit a normal curve", choices=("intervals", "gaussian")
    )
    task: str = task_setting()


def estimate(task: TabularTask, settings: NaiveBayesSettings, run: Run) -> Hypothesis:
    classes = task.classes.narrowed()
    priors = np.bincount(classes.codes) / len(task.view)
    facts: defaultdict[str, list[tuple[Value, ...]]] = defaultdict(list)
    facts["prior"] += zip(classes.values, map(_rounded, priors.tolist()), strict=True)
    used, unused = [], []
    for label, attribute in zip(task.view.labels, task.view.attributes, strict=True):
        found = list(_likelihoods(attribute, classes, settings))
        used += [attribute] if found else []
        unused += [] if found else [label]
        for name, arguments in found:
            facts[name].append((label, *arguments))
        _check_size(sum(map(len, facts.values())), classes)
    names = [name for name in _LEGEND if name in facts]
    statements = facts_by_name(task.defines, {name: facts[name] for name in names})
    notes = [
        f"Naive Bayes from {len(task.view)} rows: the largest product of a prior and its likelihoods wins.",
        *(f"  {_LEGEND[name]}" for name in names),
        *_left_out(unused),
    ]
    return Hypothesis(tuple(statements), tuple(notes), task.view.only(used))


def _left_out(labels: Sequence[str]) -> list[str]:
    note = f"Left out, as they do not tell the classes apart: {listed_of(len(labels), labels[:_MOST_LISTED])}"
    return textwrap.wrap(note, _NOTE_WIDTH, subsequent_indent="  ", break_long_words=False) if labels else []


def _likelihoods(attribute: Attribute, classes: Nominal, settings: NaiveBayesSettings) -> Iterator[Fact]:
    if not isinstance(attribute, Numeric):
        yield from _m_estimates(as_nominal(attribute).narrowed(), classes, settings)
    elif settings.numeric == "gaussian":
        yield from _gaussians(attribute.numbers, classes)
    elif cuts := mdl_cuts(attribute, classes.codes):
        yield from (("cut", (cut,)) for cut in cuts)
        intervals = Nominal(attribute.name, interval_names(cuts), intervals_of(attribute, cuts))
        yield from _m_estimates(intervals, classes, settings)


def _m_estimates(attribute: Nominal, classes: Nominal, settings: NaiveBayesSettings) -> Iterator[Fact]:
    """(n_c + m p) / (n + m), where n counts the rows of a class that have a value, and n_c those with this one."""
    shape = len(attribute.values), len(classes.values)
    if shape[0] < 2:
        return
    _check_size(math.prod(shape), classes)
    known = attribute.codes != MISSING
    cells = np.ravel_multi_index((attribute.codes[known], classes.codes[known]), shape)
    counts = np.bincount(cells, minlength=math.prod(shape)).reshape(shape)
    m, p = settings.m, settings.p or 1 / shape[0]
    sizes = counts.sum(axis=0) + m
    estimates = np.divide(counts + m * p, sizes, out=np.full(shape, p), where=sizes > 0)
    probabilities = map(cache(_rounded), estimates.ravel().tolist())
    for pair, probability in zip(product(attribute.values, classes.values), probabilities, strict=True):
        yield "cpt", (*pair, probability)


def _gaussians(numbers: Numbers, classes: Nominal) -> Iterator[Fact]:
    """By maximum likelihood. A class with no number takes the curve of all rows."""
    known = ~np.isnan(numbers)
    distinct = np.unique(numbers[known])
    if len(distinct) < 2:
        return
    scale = np.abs(distinct).max()  # so that no square overflows
    values, labels, count = numbers[known] / scale, classes.codes[known], len(classes.values)
    sizes = np.bincount(labels, minlength=count)
    means = np.where(sizes, np.bincount(labels, values, count) / sizes.clip(1), values.mean())
    variances = np.where(sizes, np.bincount(labels, (values - means[labels]) ** 2, count) / sizes.clip(1), values.var())
    step = np.median(np.diff(distinct / scale))
    deviations = np.sqrt(variances).clip(step / math.sqrt(12))  # the error of rounding to that step
    for name, mean, deviation in zip(classes.values, means * scale, deviations * scale, strict=True):
        decimals = _DIGITS - math.ceil(math.log10(deviation))
        yield "gaussian", (name, canonical(round(float(mean), decimals)), _rounded(deviation))


def _check_size(parameters: int, classes: Nominal) -> None:
    if parameters > MOST_PARAMETERS:
        message = f"with {len(classes.values):,} classes the model would have over {MOST_PARAMETERS:,} parameters"
        raise LimitError(message, hint="group the target's values, or --ignore the columns that have the most")


def _rounded(number: float) -> Number:
    return canonical(significant(number, _DIGITS))
