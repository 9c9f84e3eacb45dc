"""An evaluation of association rules, and its text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rulelearn.evaluation.statistics import wilson
from rulelearn.layout import aligned, paragraphs, percent

_MOST_RULES = 20


class AssociationScore(NamedTuple):
    rule: str
    covers: int
    """The test baskets with all of the rule's body."""
    right: int
    """Those of them that also have its consequent."""
    lift: float | None
    confidence: float | None
    training_confidence: float | None


@dataclass(frozen=True, repr=False)
class BasketEvaluation:
    """What `evaluate` found of association rules. `str` gives the report that the command prints."""

    title: str
    rules: Sequence[AssociationScore]
    notes: Sequence[str]

    def __str__(self) -> str:
        parts = [[self.title], list(_summary(self.rules)), _by_rule(self.rules), self.notes]
        return paragraphs(parts)

    def __repr__(self) -> str:
        return f"<Evaluation of {self.title}>"


def _summary(rules: Sequence[AssociationScore]) -> Iterator[str]:
    fired = [each for each in rules if each.covers]
    yield f"Rules: {len(rules)}, of which {len(fired)} cover a basket."
    if not fired:
        return
    yield f"Of those, {sum((each.lift or 0) > 1 for each in fired)} have a lift above 1."
    covers = sum(each.covers for each in fired)
    line = f"Confidence over all {covers} firings: {sum(each.right for each in fired) / covers:.1%}"
    if any(each.training_confidence is not None for each in fired):
        promised = sum(each.covers * (each.training_confidence or 0) for each in fired) / covers
        line += f", where training promised {promised:.1%}"
    yield f"{line}."


def _by_rule(rules: Sequence[AssociationScore]) -> list[str]:
    shown = sorted((each for each in rules if each.covers), key=lambda each: -each.covers)[:_MOST_RULES]
    if not shown:
        return []
    rows = [["covers", "confidence", "95% interval", "in training", "lift", ""]]
    for each in shown:
        interval = " - ".join(map(percent, wilson(each.right, each.covers)))
        figures = [percent(each.confidence), interval, percent(each.training_confidence)]
        rows.append([str(each.covers), *figures, "-" if each.lift is None else f"{each.lift:.2f}", each.rule])
    opening = [f"The {len(shown)} that cover most; the CSV and JSON formats list all."] * (len(shown) < len(rules))
    return [*opening, *aligned(rows, left=(5,))]
