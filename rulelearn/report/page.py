"""Gathers what the page shows. `templates/page.html` says in what order."""

from collections import Counter
from pathlib import PurePath
from typing import NamedTuple

from rulelearn.errors import TaskError, without_passwords
from rulelearn.evaluation.dispatch import evaluate
from rulelearn.evaluation.familiarity import familiarity
from rulelearn.evaluation.ranking import FIGURES, ProbabilityScore
from rulelearn.evaluation.ranking_report import scope, shown_figures
from rulelearn.evaluation.request import Request
from rulelearn.evaluation.scores import Score
from rulelearn.evaluation.trials import warning_once
from rulelearn.knowledge import Knowledge
from rulelearn.models.model import SavedModel
from rulelearn.models.provenance import overlap
from rulelearn.report.auxiliary_predicates import definitions
from rulelearn.report.curves import probability_curves
from rulelearn.report.examples import examples, mistakes
from rulelearn.report.pictures import pictures
from rulelearn.report.points import how_points_add_up
from rulelearn.report.rendering import render
from rulelearn.report.rules import association_rows, rule_rows
from rulelearn.report.subject import subject_of
from rulelearn.sources.options import TableOptions
from rulelearn.values import Value

_MOST_CLASSES = 12


class Confusion(NamedTuple):
    columns: list[Value]
    rows: dict[Value, list[int]]


class RankingTable(NamedTuple):
    headings: list[str]
    model: list[str]
    base_rates: list[str]
    scope: str


def report_page(model: SavedModel, knowledge: Knowledge, training: Knowledge | None = None) -> str:
    """One HTML page about the model on some data. `training` is what it was learned from, if the user says."""
    model.refuse_links("report")
    with warning_once():
        subject, header = subject_of(model, knowledge), model.header
        if subject.table is not None and not len(subject.table):
            raise TaskError(f"{subject.table.source} has no rows to report on")
        is_unsupervised = header.learner in ("kmeans", "associations")
        is_scored = subject.labelled or is_unsupervised
        result = evaluate(knowledge, Request(model=model), TableOptions()) if is_scored else None
        classified = result.scores["model"] if result and not (is_unsupervised or header.regresses) else None
        associations = result.rules if result and header.learner == "associations" else ()
        ranked = classified.probabilities if classified else None
        noun = "example" if subject.noun == "example" else "row"
        page = render(
            "page.html",
            subject=subject,
            title=_title(model),
            source=PurePath(model.source).name,
            lines=without_passwords(model.text).splitlines(),
            files=list(knowledge.files),
            result=result,
            familiarity=result and familiarity(overlap(model, knowledge, training), noun),
            ranking=ranked and _ranking(ranked),
            curves=list(probability_curves(ranked, noun)) if ranked else [],
            confusion=classified and _confusion(classified),
            predictions=Counter(subject.predictions),
            rules=association_rows(subject, associations) if associations else rule_rows(subject, classified),
            adding=subject.scorecard and how_points_add_up(subject.scorecard),
            rule_count=len(associations or subject.rules),
            definitions=definitions(subject),
            pictures=list(pictures(subject, associations)),
            examples=examples(subject),
            mistakes=mistakes(subject),
        )
    return f"{page}\n"


def _title(model: SavedModel) -> str:
    header = model.header
    if header.target:
        return f"Predicting {header.target}"
    unsupervised = {"kmeans": "Clusters", "associations": "What goes with what", "bayes_net": "A Bayesian network"}
    is_unary = header.defines.arity == 1 and not model.is_distribution
    return (not is_unary and unsupervised.get(header.learner)) or f"Deriving {header.defines}"


def _ranking(score: ProbabilityScore) -> RankingTable:
    headings = [each[0].upper() + each[1:] for each in FIGURES.values()]
    return RankingTable(headings, shown_figures(score), shown_figures(score.base_rates), scope(score))


def _confusion(score: Score) -> Confusion:
    """Of many classes the commonest are shown, and the others share a column."""
    sizes: Counter[Value] = Counter()
    for (truth, _), number in score.confusion.items():
        sizes[truth] += number
    commonest = set(sorted(score.classes, key=lambda each: -sizes[each])[:_MOST_CLASSES])
    shown = [each for each in score.classes if each in commonest]
    rows = {truth: [score.confusion.get((truth, prediction), 0) for prediction in shown] for truth in shown}
    if all(prediction in commonest for _, prediction in score.confusion):
        return Confusion(shown, rows)
    return Confusion([*shown, "other or none"], {truth: [*row, sizes[truth] - sum(row)] for truth, row in rows.items()})
