"""The pictures that suit each kind of model."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rulelearn.evaluation.result import AssociationScore
from rulelearn.language.control import as_written
from rulelearn.language.syntax import atoms
from rulelearn.learners.kmeans.centres import Centres, in_own_units, points_of
from rulelearn.learning.computed_models import ComputedModel, network
from rulelearn.probability.network import nodes_of
from rulelearn.report.decisions import decision_diagram
from rulelearn.report.graphs import Box, drawing
from rulelearn.report.plots import COLOURS, plot, right_and_wrong
from rulelearn.report.rendering import Picture, figure, render
from rulelearn.report.sizes import size_curve
from rulelearn.report.subject import Subject
from rulelearn.tasks.attributes import Numeric
from rulelearn.tasks.view import AttributeView
from rulelearn.values import Value

_MOST_VARIABLES = 60
_MOST_INPUTS = 8
_MOST_BARS = 20
_MOST_POINTS = 1500
_MOST_CENTRES = 12
_MOST_COORDINATES = 20


def pictures(subject: Subject, associations: Sequence[AssociationScore]) -> Iterator[Picture]:
    header, view = subject.model.header, subject.view
    computed = view.computed(header.defines) if header.reading else None
    if header.learner == "associations":
        if points := [(each.covers, 100 * each.right / each.covers) for each in associations if each.covers]:
            chosen, sampling = _sample(len(points))
            dots = plot("baskets covered", "precision, %", {"rules": np.array(points)[chosen]})
            yield Picture("Coverage and precision", f"Each point is a rule.{sampling}", dots)
    elif isinstance(computed, ComputedModel) and isinstance(centres := computed.predictor, Centres):
        _, rows = computed.rows({each: view.relation(each) for each in computed.inputs}, view.dictionary)
        yield from (_clusters(centres, rows), _centres(centres, rows))
    elif header.learner == "bayes_net" or subject.model.is_distribution:
        yield _network(subject)
    else:
        if sizes := size_curve(subject):
            yield sizes
        if diagram := decision_diagram(subject):
            yield diagram
        if header.regresses and subject.labelled:
            yield _residuals(subject)
        elif not (diagram or subject.scorecard):
            yield from _inputs(subject)
            if header.reading and subject.labelled:
                yield _by_class(subject)


def _sample(total: int) -> tuple[NDArray[np.int64], str]:
    """The points to draw, and a sentence that says so if they are not all."""
    chosen = np.sort(np.random.default_rng(0).permutation(total)[:_MOST_POINTS])
    return chosen, f" {len(chosen):,} of {total:,} points, drawn at random." if len(chosen) < total else ""


def _network(subject: Subject) -> Picture:
    nodes, target = nodes_of(network(subject.model)), subject.model.header.target
    shown = sorted(nodes, key=lambda name: name != target)[:_MOST_VARIABLES]
    boxes = {name: Box(name, "outcome" if name == target else "") for name in shown}
    edges = [(parent, name, "") for name in boxes for parent in nodes[name].parents if parent in boxes]
    cut = f" {len(boxes)} of {len(nodes):,} variables are drawn." if len(boxes) < len(nodes) else ""
    meaning = f"A variable's probabilities depend on those that point to it. An arrow need not be a cause.{cut}"
    return Picture("The network", meaning, drawing(boxes, edges, "A Bayesian network"))


def _inputs(subject: Subject) -> Iterator[Picture]:
    header = subject.model.header
    used = (atom.predicate for rule in subject.rules for atom in atoms(*as_written(rule).body))
    called = [f"{each} itself" if each == header.defines else str(each) for each in used]
    names = list(dict.fromkeys([each.name for each in header.reading.inputs] if header.reading else called))
    if len(names) > _MOST_INPUTS:
        names[_MOST_INPUTS - 1 :] = [f"{len(names) - _MOST_INPUTS + 1:,} more"]
    if names:
        boxes = dict(enumerate([Box(header.target or str(header.defines), "outcome"), *map(Box, names)]))
        yield Picture("What it reads", "", drawing(boxes, [(at, 0, "") for at in boxes if at], "The model's inputs"))


def _by_class(subject: Subject) -> Picture:
    sizes = Counter(subject.truths[case] for case in subject.labelled).most_common(_MOST_BARS)
    wrong = Counter(subject.truths[case] for case in subject.wrong)
    title = "Right and wrong, by true class"
    return Picture(title, "", right_and_wrong([(name, size - wrong[name], wrong[name]) for name, size in sizes], title))


def _residuals(subject: Subject) -> Picture:
    chosen, sampling = _sample(len(subject.labelled))
    pairs = np.array([(subject.truths[at], subject.predictions[at]) for at in subject.labelled], float)
    truths, predictions = pairs[chosen].T
    points = np.column_stack([predictions, truths - predictions])
    dots = plot(f"predicted {subject.model.header.target}", "true less predicted", {"rows": points})
    meaning = f"Each point is a row. A curve or a funnel about zero is a pattern that the model misses.{sampling}"
    return Picture("Residuals", meaning, dots)


def _clusters(centres: Centres, rows: AttributeView) -> Picture:
    """The rows on their first two principal components, in the space where the model measures distance."""
    points = points_of(centres.encoding, rows)
    centred = points - points.mean(axis=0)
    _, strengths, directions = np.linalg.svd(centred[:: 1 + len(points) // 2000], full_matrices=False)
    chosen, sampling = _sample(len(points))
    flat = np.zeros((len(chosen), 2))
    for place, direction in enumerate(directions[:2]):
        flat[:, place] = centred[chosen] @ (direction * np.sign(direction[np.abs(direction).argmax()]))
    names = [f"cluster {name}" for name in centres.names]
    if len(names) > len(COLOURS):
        names[len(COLOURS) - 1 :] = ["all others"]
    groups = centres.labels(points[chosen]).clip(max=len(names) - 1)
    dots = plot("first component", "second component", {name: flat[groups == at] for at, name in enumerate(names)})
    kept = np.square(strengths[:2]).sum() / np.square(strengths).sum() if strengths.any() else 1
    meaning = f"The rows in the two directions in which they differ most. Those hold {kept:.0%} of the variance."
    return Picture("Map of the clusters", meaning + sampling, dots)


def _centres(centres: Centres, rows: AttributeView) -> Picture:
    """The inputs on which the centres differ most come first."""
    means = in_own_units(centres.encoding, centres.centres)[:_MOST_CENTRES].round(12).T.tolist()
    telling = np.argsort(-np.ptp(centres.centres, axis=0), kind="stable")[:_MOST_COORDINATES].tolist()
    labels, attributes = centres.encoding.labels, zip(rows.labels, rows.attributes, strict=True)
    origins = {label: each.origin for label, each in attributes if isinstance(each, Numeric)}
    cells = [[labels[at], *(_mean(each, origins.get(labels[at], 0)) for each in means[at])] for at in telling]
    header = ["", *(f"cluster {name}" for name in centres.names[:_MOST_CENTRES])]
    meaning = "Means of the inputs that most set clusters apart. For a value, the share of the rows that have it."
    return Picture("The centres", meaning, render("centres.html", header=header, rows=cells))


def _mean(distance: float, origin: Value) -> str:
    """A model counts a date in days from its origin."""
    if isinstance(origin, str):
        return str(np.datetime64(origin, "D") + int(distance // 1))
    return figure(origin + distance)
