"""What `evaluate` returns, whatever was evaluated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rulelearn.evaluation.scores import Comparison
from rulelearn.layout import paragraphs
from rulelearn.values import Value


class AssociationScore(NamedTuple):
    rule: str
    covers: int
    """The test baskets with all of the rule's body."""
    right: int
    """Those of them that also have its consequent."""
    lift: float | None
    confidence: float | None
    training_confidence: float | None


class LinkScore(NamedTuple):
    relation: str | None
    """None for all together."""
    asked: str
    """`object`, `subject` or `both`."""
    questions: int
    mrr: float
    hits_at_1: float
    hits_at_3: float
    hits_at_10: float


class Change(NamedTuple):
    """A row, by its key, or an example. None stands for an empty cell or for no prediction."""

    case: Value
    truth: Value | None
    old: Value | None
    new: Value | None
    effect: str


class Movement(NamedTuple):
    figure: str
    old: float | None
    new: float | None


class Records(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[Value | None]]


@dataclass(frozen=True, repr=False)
class Evaluation:
    """`str` gives the report that the command prints. What an experiment does not measure is empty."""

    title: str
    notes: Sequence[str]
    text: Sequence[Sequence[str]]
    """The paragraphs between the title and the notes."""
    records: Records
    """The main table, for CSV."""
    details: Mapping[str, object]
    """Every figure, for JSON."""
    scores: Mapping[str, Any] = field(default_factory=dict)
    """A `Score`, `RegressionScore`, `ClusterScore` or `LinkScore` for each learner or model."""
    comparisons: Sequence[Comparison] = ()
    curve: Sequence[Any] = ()
    rules: Sequence[AssociationScore] = ()
    """Of associations."""
    figures: Sequence[Movement] = ()
    comparison: Comparison | None = None
    """Of a model against an older one, as are `figures` and `changes`."""
    changes: Sequence[Change] = ()
    helped: "Evaluation | None" = None
    """Beside clusters: the other learners, each without the clusters and with them."""
    links: Sequence[LinkScore] = ()
    """Of all relations together, and then of each."""

    def as_json(self) -> dict[str, object]:
        return {"title": self.title, **self.details, "notes": self.notes}

    def __str__(self) -> str:
        return paragraphs([[self.title], *self.text, self.notes, [str(self.helped)] if self.helped else []])

    def __repr__(self) -> str:
        return f"<Evaluation of {self.title}>"


def as_dicts(records: Sequence[NamedTuple]) -> list[dict[str, object]]:
    return [each._asdict() for each in records]
