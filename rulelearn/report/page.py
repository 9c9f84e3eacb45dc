"""The page: which sections a model gets, and in what order."""

from collections.abc import Iterator
from pathlib import PurePath

from rulelearn.errors import TaskError
from rulelearn.evaluation.dispatch import evaluate
from rulelearn.evaluation.request import Request
from rulelearn.evaluation.result import Evaluation
from rulelearn.evaluation.trials import warning_once
from rulelearn.knowledge import Knowledge
from rulelearn.models.model import SavedModel
from rulelearn.report import figures
from rulelearn.report.examples import examples_section, mistakes_section
from rulelearn.report.markup import Content, Markup, folded, note, section, tag
from rulelearn.report.pictures import associations_picture, picture
from rulelearn.report.provenance import provenance
from rulelearn.report.rules import associations_section, rules_section
from rulelearn.report.style import STYLE
from rulelearn.report.subject import Subject, subject_of
from rulelearn.report.terms import terms_section
from rulelearn.sources.options import TableOptions

_MOST_LINES = 200
_MOST_FILES = 8
_HEAD = Markup(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
)


def report_page(model: SavedModel, knowledge: Knowledge, training: Knowledge | None = None) -> str:
    """One HTML page about the model on some data. `training` is the data that it was learned from."""
    with warning_once():
        subject = subject_of(model, knowledge)
        if subject.table and not len(subject.table):
            raise TaskError(f"{subject.table.source} has no rows to report on")
        title = _title(model)
        body = tag("body", tag("h1", title), _byline(model, knowledge), _sections(subject, knowledge, training))
    head = tag("head", _HEAD, tag("title", title), tag("style", STYLE))
    return f"<!DOCTYPE html>\n{tag('html', head, body, lang='en').source}\n"


def _sections(subject: Subject, knowledge: Knowledge, training: Knowledge | None) -> Iterator[Content]:
    model = subject.model
    is_scored = subject.labelled or model.header.learner in ("kmeans", "associations")
    result = evaluate(knowledge, Request(model=model), TableOptions()) if is_scored else None
    if result:
        yield provenance(subject, knowledge, training)
    match result:
        case Evaluation() if model.header.learner == "associations":
            yield associations_section(subject, result.rules)
        case Evaluation() if model.header.learner == "kmeans":
            yield figures.clustering(result)
        case Evaluation() if model.header.regresses:
            yield figures.regression(result, subject)
            yield rules_section(subject, None)
        case Evaluation():
            yield figures.classification(result, subject)
            yield rules_section(subject, result.scores["model"].rules)
        case _ if model.is_distribution:
            yield note("This model has no target, so it makes no predictions to score.")
        case _:
            yield figures.unlabelled(subject)
            yield rules_section(subject, None)
    yield terms_section(subject)
    yield associations_picture(result.rules) if result and model.header.learner == "associations" else picture(subject)
    yield examples_section(subject)
    yield mistakes_section(subject)
    yield _text(model)


def _title(model: SavedModel) -> str:
    header = model.header
    if header.target:
        return f"Predicting {header.target}"
    unsupervised = {"kmeans": "Clusters", "associations": "What goes with what", "bayes_net": "A Bayesian network"}
    is_unary = header.defines.arity == 1 and not model.is_distribution
    return (not is_unary and unsupervised.get(header.learner)) or f"Deriving {header.defines}"


def _byline(model: SavedModel, knowledge: Knowledge) -> Markup:
    names = [path.name for path in knowledge.files]
    if len(names) > _MOST_FILES:
        names[_MOST_FILES:] = [f"and {len(names) - _MOST_FILES:,} more"]
    learner = f", by the learner {model.header.learner}" if model.header.learner else ""
    return note(f"Model: {PurePath(model.source).name}{learner}. Data: {', '.join(names)}.")


def _text(model: SavedModel) -> Markup:
    lines = model.text.splitlines()
    extent = f"The first {_MOST_LINES} of {len(lines):,} lines" if len(lines) > _MOST_LINES else "The whole text"
    return section("The model file", folded(extent, tag("pre", "\n".join(lines[:_MOST_LINES]))))
