"""An evaluation of association rules, and its text."""

from collections.abc import Iterator, Sequence

from rulelearn.evaluation.result import AssociationScore, Evaluation, Records, as_dicts
from rulelearn.evaluation.statistics import wilson
from rulelearn.layout import aligned, percent

_MOST_RULES = 20


def basket_evaluation(title: str, rules: Sequence[AssociationScore], notes: Sequence[str]) -> Evaluation:
    text, records = [list(_summary(rules)), _by_rule(rules)], Records(AssociationScore._fields, rules)
    return Evaluation(title, notes, text, records, {"rules": as_dicts(rules)}, rules=rules)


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
    opening = (
        [f"The {len(shown)} that cover most; the CSV and JSON formats list all."] if len(shown) < len(rules) else []
    )
    return [*opening, *aligned(rows, left=(5,))]
