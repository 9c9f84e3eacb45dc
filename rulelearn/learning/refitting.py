"""`refit`: the same rules in the same text, with their numbers estimated on labelled data."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rulelearn.errors import Origin, TaskError, did_you_mean
from rulelearn.knowledge import Knowledge
from rulelearn.language.chances import chances_of, classes_of
from rulelearn.language.editing import edited
from rulelearn.language.parser import parse_program
from rulelearn.language.printer import show, shown_numbers
from rulelearn.language.syntax import Rule, constants
from rulelearn.learners.refits import Labelled, Refit, Refitted, refit_list
from rulelearn.learners.registry import LEARNERS
from rulelearn.models.header import Header
from rulelearn.models.model import SavedModel
from rulelearn.models.probabilities import classified, is_list
from rulelearn.models.provenance import fingerprint
from rulelearn.plurals import counted
from rulelearn.tasks.attributes import Nominal, Numeric
from rulelearn.tasks.examples import stated_examples
from rulelearn.tasks.regression import numbers_to_predict

_SUMMARY = re.compile(r"^% Learned from [\d,]+ rows?\b.*$", re.MULTILINE)


class Revised(NamedTuple):
    model: SavedModel
    changes: list[str]
    """A line for each rule that moved or fires for no case, and one for the others."""


def refit(model: SavedModel, knowledge: Knowledge) -> Revised:
    model.refuse_links("refit")
    method = LEARNERS.get(model.header.learner)
    estimate = (method and method.refit) or (refit_list if is_list(model) else None)
    if estimate is None or model.header.reading:
        hint = f"refit takes a scorecard, or rules under :- ordered({classified(model.header)}). Learn any other again"
        raise TaskError("this model has no rules whose numbers could be estimated", Origin(model.source), hint)
    view = model.applied_to(knowledge)
    view.require(classified(model.header))
    if not view.rules(classified(model.header)):
        raise TaskError(f"this model has no rule for {classified(model.header)}", Origin(model.source))
    cases = _labelled_rows(model, view) if model.header.is_of_table else _labelled_examples(model, knowledge, view)
    found = estimate(model, view, cases)
    if not any(each.size for each in found.rules):
        raise TaskError("no rule of this model fires for a labelled row", Origin(model.source), "check its values")
    header = Header.of(model.statements)
    header = replace(header, fingerprint=fingerprint(knowledge, header, view.catalog.focus))
    return Revised(SavedModel(_text(model, header, found), model.source), list(_changes(found)))


def _labelled_rows(model: SavedModel, view: Knowledge) -> Labelled:
    table, target = view.catalog.focus, model.header.target or ""
    assert table
    if (column := table.column(target)) is None or not table.cells(column).filled.any():
        hint = did_you_mean(target, [each.header for each in table.columns]) if column is None else ""
        raise TaskError(f"refit needs rows with a value in {target}", Origin(table.source), hint)
    cells, regresses = table.cells(column), model.header.regresses
    rows = np.flatnonzero(numbers_to_predict(table, column) if regresses else cells.filled)
    truths = Numeric(target, cells.numbers) if regresses else Nominal(target, cells.values, cells.codes)
    return Labelled(table.row_codes(view.dictionary)[None, rows], truths.take(rows))


def _labelled_examples(model: SavedModel, knowledge: Knowledge, view: Knowledge) -> Labelled:
    """With no negatives stated, every other case that the model classifies is one."""
    examples = stated_examples(knowledge, model.header.defines)
    if not examples.negatives:
        cases = view.relation(classified(model.header)).columns[:-1]
        examples = examples.with_negatives(cases, cases.shape[1], view.dictionary, 0)
    return Labelled(examples.columns, Nominal("label", ("no", "yes"), examples.is_positive.astype(np.int32)))


def _text(model: SavedModel, header: Header, found: Refit) -> str:
    """A model of an earlier format is written in today's."""
    new = {each.old.origin: each.new for each in found.rules}
    pairs = zip(parse_program(model.text, model.source), model.statements, strict=True)
    changes = [(a, new.get(b.origin, b)) for a, b in pairs if isinstance(a, Rule) and isinstance(b, Rule)]
    text = edited(model.text, changes, str(header))
    return _SUMMARY.sub(lambda _: f"% {found.summary}", text, count=1)


def _changes(found: Refit) -> Iterator[str]:
    classes, same = classes_of([each.new for each in found.rules]), 0
    for each in found.rules:
        place = f"line {each.old.origin.line}" if each.old.origin else show(each.old.head)
        if each.size == 0:
            yield f"{place}: fires for no row, so it stays as it was"
        elif each.old != each.new:
            yield f"{place}: {_movement(each)}" + (f", on {counted(each.size, 'row')}" if each.size else "")
        else:
            same += 1
        if each.size and each.new.numbers:
            chances = chances_of(each.new, classes)
            best, said = max(chances, key=chances.__getitem__), each.new.head.terms[-1]
            if chances[best] > chances.get(said, 1):  # type: ignore[arg-type]
                yield f"{place}: {show(best)} is likelier than the {show(said)} that it predicts"
    if same:
        yield f"unchanged: {counted(same, 'rule')}"


def _movement(rule: Refitted) -> str:
    old, new, _ = rule
    if old.numbers != new.numbers:
        before, after = (", ".join(shown_numbers(each)).removeprefix("with ") for each in (old, new))
    else:
        pairs = zip(constants(old.head, *old.body), constants(new.head, *new.body), strict=False)
        moved = [(show(one), show(other)) for one, other in pairs if one != other]
        before, after = (", ".join(each[side] for each in moved) for side in (0, 1))
    return f"{before or 'no numbers'} -> {after}"
