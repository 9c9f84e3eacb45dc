"""A model whose rules give points. Those are the rules worth counting and showing, not the few that add them up."""

from collections.abc import Sequence
from typing import NamedTuple

from rulelearn.language.printer import show_program
from rulelearn.language.syntax import (
    Comparison,
    Directive,
    Expression,
    Operation,
    Predicate,
    Rule,
    Term,
    atoms,
)
from rulelearn.learners.scorecard.writing import Names
from rulelearn.models.model import SavedModel
from rulelearn.models.probabilities import classified
from rulelearn.values import Value


class Scorecard(NamedTuple):
    model: SavedModel
    points: Predicate
    """Of a case's key, a class if there are more than two, a rule's number, and its points."""
    rules: Sequence[Rule]
    totals: Sequence[Rule]
    """Those that add the points up, and say what the sum means."""
    favoured: Term | None
    """Of two classes, the one that a high sum predicts."""

    @property
    def further_rules(self) -> list[Rule]:
        """All but those numbered 0, which give the points to start from."""
        return [each for each in self.rules if each.head.terms[-2] != 0]

    def key(self, rule: Rule) -> tuple[Term, ...]:
        return rule.head.terms[: classified(self.model.header).arity - 1]

    def label(self, rule: Rule) -> Term | None:
        """The class that the rule's points count towards."""
        return rule.head.terms[-3] if self.points.arity > len(self.key(rule)) + 2 else self.favoured

    def is_right(self, rule: Rule, truth: Value) -> bool:
        """Whether its points lean towards the true class."""
        match given := points_of(rule):
            case Operation("*", (int() | float() as weight, _)):
                given = weight
        return (truth == self.label(rule)) != (isinstance(given, int | float) and given < 0)

    def cut(self, size: int) -> SavedModel:
        """The model with only its points to start from, and the first further rules."""
        dropped = self.further_rules[size:]
        kept = [each for each in self.model.statements[1:] if each not in dropped]
        text = f"{self.model.header}\n{show_program([Directive('dynamic', (self.points,)), *kept])}"
        return SavedModel(text, self.model.source)


def scorecard_of(model: SavedModel) -> Scorecard | None:
    if model.header.reading:
        return None
    predicted = classified(model.header)
    names = Names.of(predicted)
    rules = [each for each in model.statements if isinstance(each, Rule)]
    totals = [each for each in rules if each.head.name in (names.predicted, names.score, names.probability)]
    read = (atom.predicate for rule in totals for atom in atoms(*rule.body))
    points = next((each for each in read if each.name == names.points and each.arity > predicted.arity), None)
    if points is None:
        return None
    above = (each for each in totals if each.head.predicate == predicted and _has_lower_bound(each))
    favoured = next((each.head.terms[-1] for each in above), None)
    return Scorecard(model, points, [each for each in rules if each.head.predicate == points], totals, favoured)


def points_of(rule: Rule) -> Expression:
    """A number, or the formula with which the rule ends."""
    match rule.body:
        case (*_, Comparison(left, "=", right)) if left == rule.head.terms[-1]:
            return right
    return rule.head.terms[-1]


def _has_lower_bound(rule: Rule) -> bool:
    return any(isinstance(each, Comparison) and each.operator in (">", ">=") for each in rule.body)
