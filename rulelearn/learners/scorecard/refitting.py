"""The points of a scorecard that a person has edited, fitted again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from rulelearn.errors import Origin, TaskError
from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Comparison, Expression, Literal, Operation, Rule, Term, Variable
from rulelearn.learners.refits import Labelled, Refit, Refitted
from rulelearn.learners.scorecard.fitting import LIGHTER, Fit
from rulelearn.learners.scorecard.losses import LogLoss, Loss, SquaredLoss
from rulelearn.learners.scorecard.points import Points, round_points, summary
from rulelearn.learners.scorecard.writing import BASE, Names
from rulelearn.models.mentions import rules_of
from rulelearn.models.model import SavedModel
from rulelearn.models.probabilities import classified
from rulelearn.plurals import counted
from rulelearn.tasks.attributes import MISSING, Floats, Nominal
from rulelearn.tasks.regression import LARGEST
from rulelearn.values import Number, Value

_AS_LEARNED = "keep the base and the rules for the score and the probabilities as `learn` wrote them"


def refit(model: SavedModel, view: Knowledge, cases: Labelled) -> Refit:
    """A rule that fires for no case keeps its points."""
    names, width = Names.of(classified(model.header)), len(cases.keys)
    rules = [each for each in rules_of(model.statements) if each.head.name == names.points]
    bases = _bases(rules, model, names, width)
    labels = [each.head.terms[width:-2] for each in bases]
    rules = [*bases, *(each for each in rules if not any(each is base for base in bases))]
    outputs = [_output(each, labels, width) for each in rules]
    values = np.array([_values(each, view, cases) for each in rules])
    sizes, fired = np.count_nonzero(values, axis=1).tolist(), np.flatnonzero(values.any(axis=1)).tolist()
    for base, line in zip(bases, values, strict=False):
        if (line != 1).any():
            raise TaskError(f"rule {BASE} is the base, so it must fire once for every row", base.origin, _AS_LEARNED)
    loss, scale = _loss(model, names, labels, cases)
    fits = [Fit.of(loss, values[fired], [outputs[at] for at in fired[len(bases) :]], each) for each in (1, LIGHTER)]
    fit, points = _nearest(fits, scale, [rules[at] for at in fired])
    given = dict(zip(fired, [*points.bases, *points.rules], strict=True))
    found = []
    for at, (old, new, size) in enumerate(zip(rules, _renumbered(rules, len(bases)), sizes, strict=True)):
        comment = "" if at < len(bases) else counted(size, "row")
        found.append(Refitted(old, replace(_with_points(new, given[at]) if size else new, comment=comment), size))
    return Refit(found, summary(fit, points))


def _nearest(fits: Sequence[Fit], scale: float, rules: Sequence[Rule]) -> tuple[Fit, Points]:
    """Only rows held out from the search could choose the shrinkage, so keep the one that the written points show."""

    def distance(points: Points) -> float:
        pairs = zip(rules, [*points.bases, *points.rules], strict=True)
        return sum(abs(old - new) for rule, new in pairs if isinstance(old := rule.head.terms[-1], int | float))

    return min(((fit, round_points(fit, scale)) for fit in fits), key=lambda each: distance(each[1]))


def _bases(rules: Sequence[Rule], model: SavedModel, names: Names, width: int) -> list[Rule]:
    """For each score, its first rule with the number of a base."""
    bases: dict[tuple[Term, ...], Rule] = {}
    for rule in rules:
        if len(terms := rule.head.terms) != len(rules[0].head.terms) or len(terms) - width not in (2, 3):
            raise TaskError("a rule with points has the row, any class, its number and its points", rule.origin)
        if terms[-2] == BASE:
            bases.setdefault(terms[width:-2], rule)
    if not bases or (len(bases) == 1) != (() in bases):
        raise TaskError(
            f"refit needs the base: {names.points} with the number {BASE}", Origin(model.source), _AS_LEARNED
        )
    return list(bases.values())


def _loss(model: SavedModel, names: Names, labels: Sequence[tuple[Term, ...]], cases: Labelled) -> tuple[Loss, float]:
    """With how many points make a unit of log-odds."""
    weights, truths = np.ones(cases.keys.shape[1]), cases.truths
    if not isinstance(truths, Nominal):
        return SquaredLoss.of(truths.numbers, weights), 1
    rules = [each for each in rules_of(model.statements) if each.head.name == names.probability]
    exponents = [(sign, scale, rule) for rule in rules for sign, scale in _exponents(*rule.body)]
    if len({scale for _, scale, _ in exponents}) != 1 or (
        len(labels) == 1 and sorted(e[0] for e in exponents) != [-1, 1]
    ):
        raise TaskError("refit cannot tell what this model's points mean", Origin(model.source), _AS_LEARNED)
    named = [each[-1] for each in labels if each] or [
        e[2].head.terms[-2] for e in sorted(exponents, key=lambda e: -e[0])
    ]
    classes = [each for each in named if not isinstance(each, Variable)]
    if ((codes := truths.recoded(classes)) == MISSING).any():
        unknown = show(truths.values[truths.codes[codes.argmin()]])
        raise TaskError(f"this model has no class {unknown}", Origin(model.source), "learn it again")
    return LogLoss.of(codes.astype(np.intp), len(classes), weights), exponents[0][1]


def _exponents(*parts: Literal | Expression) -> Iterator[tuple[int, float]]:
    """The sign and the divisor of each `exp(S / 10)` or `exp(-S / 10)`."""
    for part in parts:
        match part:
            case Operation("exp", (Operation("/", (score, int() | float() as scale)),)) if scale > 0:
                yield 1 if isinstance(score, Variable) else -1, scale
            case Operation(_, operands):
                yield from _exponents(*operands)
            case Comparison(left, _, right):
                yield from _exponents(left, right)


def _output(rule: Rule, labels: Sequence[tuple[Term, ...]], width: int) -> int:
    if (label := rule.head.terms[width:-2]) not in labels:
        hint = "name one of the classes that have a base"
        raise TaskError(f"this rule gives points to {show(label[0])}, which is no class", rule.origin, hint)
    return labels.index(label)


def _values(rule: Rule, view: Knowledge, cases: Labelled) -> Floats:
    """What the rule would give each case, with 1 for its points."""
    width, unit = len(cases.keys), _with_points(rule, 1)
    found = view.solve(unit.body, (*unit.head.terms[:width], *unit.head.terms[-2:]))
    index = found.index(tuple(range(width)))
    places, rows = index.matches(cases.keys)
    amounts = np.nan_to_num(view.dictionary.numbers(index.columns[-1, rows]))
    if np.abs(amounts).max(initial=0) > LARGEST:
        raise TaskError(f"this rule gives amounts beyond {LARGEST:g}, which are too large to fit", rule.origin)
    return np.bincount(places, amounts, cases.keys.shape[1]).astype(np.float64)


def _with_points(rule: Rule, points: Number) -> Rule:
    """They stand last in the head, or as the factor in `Points = 3 * ...`."""
    given = rule.head.terms[-1]
    if not isinstance(given, Variable):
        return replace(rule, head=_with_term(rule.head, -1, points))
    for at, literal in enumerate(rule.body):
        match literal:
            case Comparison(left, "=", Operation("*", (int() | float(), amount))) if left == given:
                scaled = Comparison(given, "=", Operation("*", (points, amount)))
                return replace(rule, body=(*rule.body[:at], scaled, *rule.body[at + 1 :]))
    hint = f"write a number in the head, or {given.name} = 1 * (...) in the body"
    raise TaskError("refit finds no points to fit in this rule", rule.origin, hint)


def _renumbered(rules: Sequence[Rule], bases: int) -> Iterator[Rule]:
    """Two rules with one number and the same points would count once, so a copied line gets a number of its own."""
    numbers = [each.head.terms[-2] for each in rules]
    free = (each for each in count(len(rules) - bases) if each not in numbers)
    for at, rule in enumerate(rules):
        is_copy = at >= bases and numbers[at] in numbers[:at] and not isinstance(numbers[at], Variable)
        yield replace(rule, head=_with_term(rule.head, -2, next(free))) if is_copy else rule


def _with_term(atom: Atom, place: int, value: Value) -> Atom:
    terms = list(atom.terms)
    terms[place] = value
    return replace(atom, terms=tuple(terms))
