"""The evaluation of classifiers, as text, CSV and JSON."""

import re
from collections.abc import Iterator, Mapping, Sequence

from rich.cells import cell_len

from rulelearn.evaluation.ranking import FIGURES
from rulelearn.evaluation.ranking_report import calibration_lines, ranking_details, ranking_lines
from rulelearn.evaluation.result import Evaluation, Records, as_dicts
from rulelearn.evaluation.scores import Comparison, CurvePoint, RuleScore, Score
from rulelearn.language.printer import show
from rulelearn.layout import aligned, percent
from rulelearn.values import Value

BASELINES = ("majority", "chance")
_COLUMNS = ("learner", "error", "low", "high", "training_error", "rules", "conditions", "seconds", *FIGURES)
_WIDTH = 100
_MOST_RULES = 20
_MOST_CLASSES = 50
_BEFORE_AN_ATOM = re.compile(r"(?<=,) (?=(?:not )?\w+\()")


def classification_evaluation(
    title: str,
    scores: Mapping[str, Score],
    comparisons: Sequence[Comparison],
    curve: Sequence[CurvePoint],
    notes: Sequence[str],
) -> Evaluation:
    ranked = {name: each.probabilities for name, each in scores.items() if each.probabilities}
    text = [_summary(scores), comparison_lines(comparisons), ranking_lines(ranked), _curve(curve)]
    for name, score in scores.items():
        if name not in BASELINES:
            text += [
                _classes(name, score),
                calibration_lines(name, score.probabilities),
                list(_rules(name, score.rules)),
            ]
    rows = [(name, *_record(each)) for name, each in scores.items()]
    records = Records(CurvePoint._fields, curve) if curve else Records(_COLUMNS, rows)
    by_learner = {name: _details(each) for name, each in scores.items()}
    details = {"scores": by_learner, "comparisons": as_dicts(comparisons), "curve": as_dicts(curve)}
    return Evaluation(title, notes, text, records, details, scores, comparisons, curve)


def _record(score: Score) -> list[Value | None]:
    ranking = score.probabilities.figures if score.probabilities else dict.fromkeys(FIGURES)
    size = score.size, score.conditions
    return [score.error, *score.interval, score.training_error, *size, score.seconds, *ranking.values()]


def _details(score: Score) -> dict[str, object]:
    places = {label: place for place, label in enumerate([*score.classes, None])}
    pairs = sorted(score.confusion, key=lambda pair: (places[pair[0]], places[pair[1]]))
    return {
        "error": score.error,
        "interval": score.interval,
        "training_error": score.training_error,
        **ranking_details(score.probabilities),
        "classes": [{"class": label, **each._asdict()} for label, each in score.classes.items()],
        "confusion": [{"true": a, "predicted": b, "cases": score.confusion[a, b]} for a, b in pairs],
        "rules": as_dicts(score.rules),
        "conditions": score.conditions,
        "seconds": score.seconds,
    }


def _summary(scores: Mapping[str, Score]) -> list[str]:
    rows = [["", "error", "95% interval", "training error", "rules", "conditions", "seconds"]]
    for name, score in scores.items():
        interval = " - ".join(map(percent, score.interval))
        has_size = name not in BASELINES and score.conditions is not None
        size = [str(len(score.rules)), str(score.conditions)] if has_size else ["-", "-"]
        seconds = "-" if score.seconds is None else f"{score.seconds:.2f}"
        rows.append([name, percent(score.error), interval, percent(score.training_error), *size, seconds])
    return aligned(rows)


def comparison_lines(comparisons: Sequence[Comparison], form: str = "+.1%") -> list[str]:
    if not comparisons:
        return []
    rows = [["", "difference", "p", "test", ""]]
    for each in comparisons:
        first, second, difference, p_value, test = each
        verdict = f"{each.better} is better" if each.better else "may be luck"
        p_text = "<0.001" if p_value < 0.001 else f"{p_value:.3f}"
        rows.append([f"{first} vs {second}", format(difference, form), p_text, test, verdict])
    return aligned(rows, left=(0, 3, 4))


def _curve(points: Sequence[CurvePoint]) -> list[str]:
    if not points:
        return []
    rows = [["", points[0].setting, "training error", "error", "rules", ""]]
    worst = max(each.error for each in points) or 1
    for learner, _, value, training_error, error, size in points:
        bar = ("#" * round(30 * min(training_error or 0, error) / worst)).ljust(round(30 * error / worst), "+")
        rows.append([learner, str(value), percent(training_error), percent(error), str(size), bar])
    return [*aligned(rows, left=(0, 5)), "# training error, + what the test adds to it"]


def _classes(name: str, score: Score) -> list[str]:
    """The confusion matrix beside the figures by class or, where it is too wide, each class's commonest mistake."""
    classes = score.classes
    if len(classes) > _MOST_CLASSES:
        return [f"{name}: {len(classes)} classes, which the JSON format lists"]
    figures = [["precision", "recall", "F1"], *([*map(percent, each)] for each in classes.values())]
    guesses: list[Value | None] = [*classes, None] if any(guess is None for _, guess in score.confusion) else [*classes]
    matrix = [["true \\ predicted", *map(_label, guesses)]]
    matrix += [[show(truth), *(str(score.confusion.get((truth, each), 0)) for each in guesses)] for truth in classes]
    lines = aligned([a + b for a, b in zip(matrix, figures, strict=True)])
    if cell_len(lines[0]) > _WIDTH:
        brief = [["class", "cases", "most taken for"], *(_mistaken(truth, guesses, score) for truth in classes)]
        lines = aligned([a + b for a, b in zip(brief, figures, strict=True)], left=(0, 2))
    return [f"{name}, by class", *lines]


def _mistaken(truth: Value, guesses: Sequence[Value | None], score: Score) -> list[str]:
    counts = {guess: score.confusion.get((truth, guess), 0) for guess in guesses}
    worst = max((guess for guess in guesses if guess != truth), key=counts.__getitem__, default=truth)
    mistake = f"{_label(worst)} ({counts[worst]})" if worst != truth and counts[worst] else "-"
    return [show(truth), str(sum(counts.values())), mistake]


def _rules(name: str, rules: Sequence[RuleScore]) -> Iterator[str]:
    """The rules that cover most, in the model's order. A long one goes on below, broken between conditions."""
    if not rules:
        return
    shown = sorted(sorted(range(len(rules)), key=lambda place: -rules[place].coverage)[:_MOST_RULES])
    yield f"{name}, by rule" + (
        f": the {len(shown)} of {len(rules)} that cover most" if len(shown) < len(rules) else ""
    )
    figures = [[str(rules[place].coverage), percent(rules[place].precision)] for place in shown]
    header, *starts = aligned([["covers", "precision"], *figures], left=())
    yield header
    for start, place in zip(starts, shown, strict=True):
        first, *rest = _BEFORE_AN_ATOM.split(rules[place].rule)
        line = f"{start}  {first}"
        for piece in rest:
            if cell_len(f"{line} {piece}") > _WIDTH:
                yield line
                line = " " * (len(start) + 5)
            line += f" {piece}"
        yield line


def _label(guess: Value | None) -> str:
    return "(none)" if guess is None else show(guess)
