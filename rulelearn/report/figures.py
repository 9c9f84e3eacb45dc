"""How well the model does, beside its baselines."""

from collections import Counter

from rulelearn.evaluation.result import Evaluation
from rulelearn.evaluation.scores import Comparison, Score
from rulelearn.report.markup import Content, figure, note, percent, plain, section, table, tag
from rulelearn.report.subject import Subject
from rulelearn.values import Value

_LEVEL = 0.05
_MOST_CLASSES = 12
_MOST_LISTED = 40
_NAMES = {
    "model": "This model",
    "majority": "Baseline: always the majority class",
    "chance": "Baseline: a guess by chance",
    "mean": "Baseline: always the mean",
}


def classification(result: Evaluation, subject: Subject) -> Content:
    verdicts = {each.second: _verdict(each) for each in result.comparisons}
    rows = [
        [_NAMES[name], percent(1 - each.error), f"{percent(1 - high)} to {percent(1 - low)}", verdicts.get(name, "")]
        for name, each in result.scores.items()
        for low, high in [each.interval]
    ]
    summary = table(["", "Accuracy", "95% interval", "Against the model"], rows, words=(0, 3))
    return section("How well it does", summary, _scope(subject)), _confusion(result.scores["model"])


def regression(result: Evaluation, subject: Subject) -> Content:
    verdicts = {each.second: _verdict(each) for each in result.comparisons}
    rows = [[_NAMES[name], *map(figure, each[:3]), verdicts.get(name, "")] for name, each in result.scores.items()]
    header = ["", "Root mean square error", "Mean absolute error", "R squared", "Against the model"]
    return section("How well it does", table(header, rows, words=(0, 4)), _scope(subject))


def clustering(result: Evaluation) -> Content:
    score = result.scores["model"]
    rows = [
        [plain(name), f"{each.rows:,}", figure(each.inertia), figure(each.silhouette)]
        for name, each in list(score.by_cluster.items())[:_MOST_LISTED]
    ]
    total = sum(each.rows for each in score.by_cluster.values())
    rows.append([f"All {len(score.by_cluster)}", f"{total:,}", figure(score.inertia), figure(score.silhouette)])
    meaning = "Inertia is the sum of squared distances to the centre. A silhouette near 1 marks a cluster well apart."
    return section(
        "Clusters", table(["Cluster", "Rows", "Inertia", "Silhouette"], rows), map(note, [meaning, *result.notes])
    )


def unlabelled(subject: Subject) -> Content:
    header = subject.model.header
    lacking = f"no value of {header.target}" if header.target else f"no examples of {header.defines}"
    reason = note(f"The data has {lacking}, so there is no accuracy, baseline or mistake to show.")
    if header.regresses or subject.table is None:
        return section("Predictions", reason)
    counts = Counter(subject.guesses).most_common(_MOST_LISTED)
    rows = [[plain(guess), f"{number:,}", percent(number / len(subject.guesses))] for guess, number in counts]
    return section("Predictions", reason, table(["Predicted", "Rows", "Share"], rows))


def _scope(subject: Subject) -> Content:
    scored, nouns = len(subject.labelled), f"{subject.noun}s"
    unknown = len(subject.keys) - scored
    left_out = f" Left out for want of a true value: {unknown:,}." if unknown else ""
    return note(f"Scored on {scored:,} {nouns}, from which the baselines were learned.{left_out}"), map(
        note, subject.notes
    )


def _verdict(comparison: Comparison) -> str:
    p_value = "p < 0.001" if comparison.p_value < 0.001 else f"p = {comparison.p_value:.3f}"
    if comparison.p_value >= _LEVEL:
        return f"any difference may be luck ({p_value})"
    return f"the {'model' if comparison.difference < 0 else 'baseline'} is better ({p_value})"


def _confusion(score: Score) -> Content:
    """Of many classes the commonest are shown, and the others share a column."""
    classes = score.classes
    sizes: Counter[Value] = Counter()
    for (truth, _), number in score.confusion.items():
        sizes[truth] += number
    commonest = set(sorted(classes, key=lambda each: -sizes[each])[:_MOST_CLASSES])
    shown = [each for each in classes if each in commonest]
    has_rest = any(guess not in commonest for _, guess in score.confusion)
    rows: list[list[Content]] = []
    for truth in shown:
        counts = [score.confusion.get((truth, guess), 0) for guess in shown]
        counts += [sizes[truth] - sum(counts)] * has_rest
        cells = [_shaded(number, sizes[truth], shown[at : at + 1] == [truth]) for at, number in enumerate(counts)]
        rows.append([plain(truth), *cells, *map(percent, classes[truth])])
    header = ["True ↓ Predicted →", *map(plain, shown), *["other or none"] * has_rest, "Precision", "Recall", "F1"]
    more = (
        note(f"These are the {len(shown)} commonest of {len(classes):,} classes.") if len(shown) < len(classes) else ()
    )
    return section("Confusion matrix", table(header, rows), more)


def _shaded(number: int, total: int, is_right: bool) -> Content:
    colour, strength = "0,114,178" if is_right else "213,94,0", 0.08 + 0.4 * number / total if number else 0
    return tag("div", f"{number:,}", class_="cell", style=f"background:rgba({colour},{strength:.2f})")
