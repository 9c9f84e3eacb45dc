"""The picture that suits each kind of model."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from rulelearn.evaluation.result import AssociationScore
from rulelearn.language.syntax import atoms
from rulelearn.learners.kmeans.centres import Centres, in_own_units, points_of
from rulelearn.learning.computed_models import ComputedModel, network
from rulelearn.probability.network import nodes_of
from rulelearn.report.decisions import decisions_section
from rulelearn.report.graphs import Arrow, Box, drawing
from rulelearn.report.markup import Content, figure, note, plain, section, table
from rulelearn.report.plots import Axis, bars, legend, scatter
from rulelearn.report.rules import scored_rules
from rulelearn.report.subject import Subject

_MOST_VARIABLES = 60
_MOST_INPUTS = 8
_MOST_BARS = 20
_MOST_CENTRES = 12
_MOST_COORDINATES = 20


def picture(subject: Subject) -> Content:
    header = subject.model.header
    computed = subject.view.computed(header.defines) if header.reading else None
    if isinstance(computed, ComputedModel) and isinstance(computed.predictor, Centres):
        return _clusters(subject, computed, computed.predictor), _centres(computed.predictor)
    if header.learner == "bayes_net" or subject.model.is_distribution:
        return _network(subject)
    residuals = _residuals(subject) if header.regresses and subject.labelled else ()
    if decisions := decisions_section(subject):
        return decisions, residuals
    return residuals or (_inputs(subject), _by_class(subject) if header.reading and subject.labelled else ())


def associations_picture(scores: Sequence[AssociationScore]) -> Content:
    points = np.array([(each.covers, 100 * each.right / each.covers) for each in scores if each.covers])
    if not len(points):
        return ()
    plot = scatter(Axis("baskets covered", points[:, 0]), Axis("precision, %", points[:, 1]))
    return section("Coverage and precision", note("Each point is a rule."), plot)


def _network(subject: Subject) -> Content:
    nodes = nodes_of(network(subject.model))
    target = subject.model.header.target
    shown = sorted(nodes, key=lambda name: name != target)[:_MOST_VARIABLES]
    boxes = {name: Box(name, "outcome" * (name == target)) for name in shown}
    arrows = [Arrow(boxes[each], boxes[name]) for name in boxes for each in nodes[name].parents if each in boxes]
    cut = f" {len(boxes)} of {len(nodes):,} variables are drawn." * (len(boxes) < len(nodes))
    meaning = note(f"A variable's probabilities depend on those that point to it. An arrow need not be a cause.{cut}")
    return section("The network", meaning, drawing(list(boxes.values()), arrows, "A Bayesian network"))


def _inputs(subject: Subject) -> Content:
    header = subject.model.header
    if header.reading:
        names = [each.name for each in header.reading.inputs]
    else:
        used = (atom.predicate for rule in scored_rules(subject) for atom in atoms(*rule.body))
        names = [f"{each} itself" if each == header.defines else str(each) for each in used]
    if not (names := list(dict.fromkeys(names))):
        return ()
    if len(names) > _MOST_INPUTS:
        names[_MOST_INPUTS - 1 :] = [f"{len(names) - _MOST_INPUTS + 1:,} more"]
    goal, boxes = Box(header.target or str(header.defines), "outcome"), [Box(name) for name in names]
    return section("What it reads", drawing([*boxes, goal], [Arrow(box, goal) for box in boxes], "The model's inputs"))


def _by_class(subject: Subject) -> Content:
    sizes = Counter(subject.truths[case] for case in subject.labelled).most_common(_MOST_BARS)
    right: Mapping[object, int] = Counter(a for a, b in zip(subject.truths, subject.guesses, strict=True) if a == b)
    parts = [(right[truth], size - right[truth]) for truth, size in sizes]
    title = "Right and wrong, by true class"
    return section(title, bars([plain(truth) for truth, _ in sizes], parts, title), legend(["right", "wrong"]))


def _residuals(subject: Subject) -> Content:
    truths, guesses = np.array([(subject.truths[at], subject.guesses[at]) for at in subject.labelled], float).T
    across = Axis(f"predicted {subject.model.header.target}", guesses)
    meaning = note("Each point is a row. A curve or a funnel about the line is a pattern that the model misses.")
    return section("Residuals", meaning, scatter(across, Axis("true less predicted", truths - guesses), level=0))


def _clusters(subject: Subject, computed: ComputedModel, centres: Centres) -> Content:
    """The rows on their first two principal components, in the space where the model measures distance."""
    view = subject.view
    _, rows = computed.rows({each: view.relation(each) for each in computed.inputs}, view.dictionary)
    points = points_of(centres.encoding, rows)
    centred = points - points.mean(axis=0)
    _, strengths, directions = np.linalg.svd(centred[:: 1 + len(points) // 2000], full_matrices=False)
    flat = np.zeros((2, len(points)))
    for place, direction in enumerate(directions[:2]):
        flat[place] = centred @ (direction * np.sign(direction[np.abs(direction).argmax()]))
    kept = np.square(strengths[:2]).sum() / np.square(strengths).sum() if strengths.any() else 1
    plot = scatter(Axis("first component", flat[0]), Axis("second component", flat[1]), centres.labels(points).tolist())
    meaning = note(f"The rows in the two directions in which they differ most. Those hold {kept:.0%} of the variance.")
    return section("Map of the clusters", meaning, plot, legend([f"cluster {name}" for name in centres.names]))


def _centres(centres: Centres) -> Content:
    """The inputs on which the centres differ most come first."""
    means = in_own_units(centres.encoding, centres.centres)[:_MOST_CENTRES]
    telling = np.argsort(-np.ptp(centres.centres, axis=0), kind="stable")[:_MOST_COORDINATES].tolist()
    rows = [[centres.encoding.labels[at], *map(figure, means[:, at].round(12).tolist())] for at in telling]
    header = ["", *(f"cluster {name}" for name in centres.names[:_MOST_CENTRES])]
    meaning = note("Means of the inputs that most set clusters apart. For a value, the share of the rows that have it.")
    return section("The centres", meaning, table(header, rows))
