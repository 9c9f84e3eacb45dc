"""What one model predicts differently from another, and how the figures move with that."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rulelearn.evaluation.scores import Comparison
from rulelearn.language.printer import show
from rulelearn.layout import aligned, paragraphs
from rulelearn.plurals import counted
from rulelearn.values import Value

_MOST_OF_A_KIND = 10
_MOST_FIGURES = 31
_EFFECTS = ("fixed", "broken", "still wrong", "closer", "further", "as far", "unscored")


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


@dataclass(frozen=True, repr=False)
class RevisionEvaluation:
    """What `evaluate` found of a model against an older one. `str` gives the report that the command prints."""

    title: str
    figures: Sequence[Movement]
    comparison: Comparison
    changes: Sequence[Change]
    notes: Sequence[str]
    _noun: str
    _regresses: bool

    def __str__(self) -> str:
        parts = [[self.title], self._figures(), list(self._verdict()), list(self._changes()), self.notes]
        return paragraphs(parts)

    def __repr__(self) -> str:
        return f"<Evaluation of {self.title}>"

    def _figures(self) -> list[str]:
        form = "#.5g" if self._regresses else ".1%"
        rows = [["", "old", "new", "change"]]
        for figure, old, new in self.figures[:_MOST_FIGURES]:
            moved = "" if old is None or new is None or old == new else format(new - old, f"+{form}")
            rows.append([figure, *("-" if each is None else format(each, form) for each in (old, new)), moved])
        more = len(self.figures) - _MOST_FIGURES
        return aligned(rows) + [f"{more} more figures are in the JSON format."] * (more > 0)

    def _verdict(self) -> Iterator[str]:
        if not self.changes:
            yield f"No {self._noun} changed."
            return
        counts = Counter(each.effect for each in self.changes)
        effects = ", ".join(f"{counts[each]} {each}" for each in _EFFECTS if counts[each])
        yield f"{counted(len(self.changes), self._noun)} changed: {effects}."
        test = self.comparison
        finding = f"The {test.better} model is better" if test.better else "The difference may be luck"
        p_value = "< 0.001" if test.p_value < 0.001 else f"= {test.p_value:.3f}"
        yield f"{finding} ({test.test}, p {p_value})."

    def _changes(self) -> Iterator[str]:
        """The first few of each effect, so that many fixed rows cannot hide one broken."""
        shown = [
            each
            for effect in _EFFECTS
            for each in [change for change in self.changes if change.effect == effect][:_MOST_OF_A_KIND]
        ]
        if shown:
            rows = [[self._name(each.case), *map(_cell, each[1:4]), each.effect] for each in shown]
            left = (0, 4) if self._regresses else range(5)
            yield from aligned([[self._noun, "true", "old", "new", ""], *rows], left)
        if more := len(self.changes) - len(shown):
            yield f"{more} more are in the CSV and JSON formats."

    def _name(self, case: Value) -> str:
        return show(case) if self._noun == "row" else str(case)


def _cell(value: Value | None) -> str:
    return "-" if value is None else f"{value:.6g}" if isinstance(value, float) else show(value)
