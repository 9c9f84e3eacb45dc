"""The helper predicates that a model defines for its own use, in words."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rulelearn.language.syntax import Predicate, Rule
from rulelearn.models.prose.nouns import spaced
from rulelearn.report.rendering import percent
from rulelearn.report.rules import Sentence
from rulelearn.report.subject import Subject
from rulelearn.report.wording import Wording

_MOST_HELPERS = 40
_MOST_CLAUSES = 8


class Helper(NamedTuple):
    clauses: list[Sentence]
    left_out: int
    figures: list[str]
    """The number of rows that it holds of, and their commonest class, as far as these mean something."""


def definitions(subject: Subject) -> tuple[list[Helper], int]:
    """The first helpers, and how many there are."""
    totals = subject.scorecard.totals if subject.scorecard else ()
    own = {subject.model.header.defines, *(rule.head.predicate for rule in (*subject.rules, *totals))}
    helpers: dict[Predicate, list[Rule]] = {}
    for each in () if subject.model.is_distribution else subject.model.statements:
        if isinstance(each, Rule) and each.body and each.head.predicate not in own:
            helpers.setdefault(each.head.predicate, []).append(each)
    return [_helper(subject, rules) for rules in list(helpers.values())[:_MOST_HELPERS]], len(helpers)


def _helper(subject: Subject, rules: Sequence[Rule]) -> Helper:
    helper = rules[0].head.predicate
    fitting, clauses = _rows_fitting(subject, helper), []
    for place, rule in enumerate(rules[:_MOST_CLAUSES]):
        wording = Wording(subject.view, rule.head.terms[0] if fitting else None)
        opening = "Otherwise " if place and subject.view.is_ordered(helper) else ""
        if helper.arity == 2 and (value := wording.definition(rule)):
            clauses.append(Sentence(rule, opening, [value], " is ", f"“{spaced(helper.name)}”", concludes_first=True))
            continue
        meaning = wording.statement(rule.head)
        clauses.append(Sentence(rule, opening, wording.conditions(rule), " if ", meaning, concludes_first=True))
    figures = [f"{len(fitting):,}"] if fitting else []
    classes = Counter(truth for row in fitting if (truth := subject.truths[row]) is not None)
    if helper.arity == 1 and not subject.model.header.regresses:
        figures += [f"{truth}, {percent(number / classes.total())}" for truth, number in classes.most_common(1)]
    return Helper(clauses, len(rules) - len(clauses), figures)


def _rows_fitting(subject: Subject, helper: Predicate) -> list[int]:
    """The rows that a helper holds of, or gives a value. There are none if it is about other things."""
    if subject.table is None or helper.arity not in (1, 2) or not subject.view.is_listable(helper):
        return []
    holders = subject.view.relation(helper).columns[0]
    return np.flatnonzero(np.isin(subject.table.row_codes(subject.view.dictionary), holders)).tolist()
