"""What one model predicts differently from another, and how the figures move with that."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rulelearn.evaluation.ranking import FIGURES
from rulelearn.evaluation.result import Change, Evaluation, Movement, Records, as_dicts
from rulelearn.evaluation.scores import Comparison
from rulelearn.language.printer import show
from rulelearn.layout import aligned
from rulelearn.plurals import counted
from rulelearn.values import Value

_MOST_OF_A_KIND = 10
_MOST_FIGURES = 36
_EFFECTS = ("fixed", "broken", "still wrong", "closer", "further", "as far", "unscored")


def revision_evaluation(
    title: str,
    figures: Sequence[Movement],
    comparison: Comparison,
    changes: Sequence[Change],
    notes: Sequence[str],
    noun: str,
    regresses: bool,
) -> Evaluation:
    verdict, listed = list(_verdict(comparison, changes, noun)), list(_changes(changes, noun, regresses))
    text, records = (
        [_figures(figures, "#.5g" if regresses else ".1%"), verdict, listed],
        Records(Change._fields, changes),
    )
    details = {"figures": as_dicts(figures), "comparison": comparison._asdict(), "changes": as_dicts(changes)}
    return Evaluation(title, notes, text, records, details, comparison=comparison, figures=figures, changes=changes)


def _figures(figures: Sequence[Movement], usual_form: str) -> list[str]:
    rows = [["", "old", "new", "change"]]
    for figure, old, new in figures[:_MOST_FIGURES]:
        form = ".3f" if figure in FIGURES.values() else usual_form
        moved = "" if old is None or new is None or old == new else format(new - old, f"+{form}")
        rows.append([figure, *("-" if each is None else format(each, form) for each in (old, new)), moved])
    more = len(figures) - _MOST_FIGURES
    return aligned(rows) + ([f"{more} more figures are in the JSON format."] if more > 0 else [])


def _verdict(test: Comparison, changes: Sequence[Change], noun: str) -> Iterator[str]:
    if not changes:
        yield f"No {noun} changed."
        return
    counts = Counter(each.effect for each in changes)
    effects = ", ".join(f"{counts[each]} {each}" for each in _EFFECTS if counts[each])
    yield f"{counted(len(changes), noun)} changed: {effects}."
    finding = f"The {test.better} model is better" if test.better else "The difference may be luck"
    p_value = "< 0.001" if test.p_value < 0.001 else f"= {test.p_value:.3f}"
    yield f"{finding} ({test.test}, p {p_value})."


def _changes(changes: Sequence[Change], noun: str, regresses: bool) -> Iterator[str]:
    """The first few of each effect, so that many fixed rows cannot hide one broken."""
    by_effect = ([each for each in changes if each.effect == effect] for effect in _EFFECTS)
    if shown := [each for alike in by_effect for each in alike[:_MOST_OF_A_KIND]]:
        name = show if noun == "row" else str
        rows = [[name(each.case), *map(_cell, each[1:4]), each.effect] for each in shown]
        yield from aligned([[noun, "true", "old", "new", ""], *rows], (0, 4) if regresses else range(5))
    if more := len(changes) - len(shown):
        yield f"{more} more are in the CSV and JSON formats."


def _cell(value: Value | None) -> str:
    return "-" if value is None else f"{value:.6g}" if isinstance(value, float) else show(value)
