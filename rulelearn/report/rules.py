"""A model's rules in words, each with its figures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rulelearn.evaluation.result import AssociationScore
from rulelearn.evaluation.scores import Score
from rulelearn.language.printer import show
from rulelearn.language.syntax import Comparison, Rule, Variable, atoms
from rulelearn.report.subject import Subject
from rulelearn.report.wording import Wording, formula

_MOST_RULES = 60


class Sentence(NamedTuple):
    rule: Rule
    opening: str
    conditions: Sequence[str]
    link: str
    conclusion: str
    concludes_first: bool = False

    @property
    def code(self) -> str:
        return " ".join(line.strip() for line in show(replace(self.rule, comment="")).splitlines())


class RuleRow(NamedTuple):
    number: int
    sentence: Sentence
    coverage: int
    precision: float | None
    lift: float | None = None


def rule_rows(subject: Subject, score: Score | None) -> list[RuleRow]:
    """With no score to go by, coverage is counted here and precision is not known."""
    scores = score.rules if score and subject.rules else ()
    covered = [each.coverage for each in scores] or list(_coverage(subject))
    return [
        RuleRow(at + 1, _sentence(subject, subject.rules[at]), covered[at], scores[at].precision if scores else None)
        for at in _covering_most(covered)
    ]


def association_rows(subject: Subject, scores: Sequence[AssociationScore]) -> list[RuleRow]:
    rules = [each for each in subject.rules if not isinstance(each.head.terms[1], Variable)]
    return [
        RuleRow(at + 1, _association(subject, rules[at]), scores[at].covers, scores[at].confidence, scores[at].lift)
        for at in _covering_most([each.covers for each in scores])
    ]


def _covering_most(covered: Sequence[int]) -> list[int]:
    return sorted(sorted(range(len(covered)), key=lambda place: -covered[place])[:_MOST_RULES])


def _coverage(subject: Subject) -> Iterator[int]:
    view = subject.view
    if subject.table is None:
        yield from (len(view.solve(rule.body, rule.head.terms)) for rule in subject.rules)
        return
    rows = subject.table.row_codes(view.dictionary)
    for rule in subject.rules:
        fits = np.isin(rows, view.solve(rule.body, rule.head.terms[:1]).columns[0])
        yield int(fits.sum())
        rows = rows[~fits] if subject.is_ordered else rows


def _sentence(subject: Subject, rule: Rule) -> Sentence:
    header, is_later = subject.model.header, subject.is_ordered and rule is not subject.rules[0]
    wording = Wording(subject.view, rule.head.terms[0] if subject.table else None)
    match rule.body:
        case [*reads, Comparison(left, "=", right)] if subject.table and left == rule.head.terms[1] and not is_later:
            where = wording.conditions(replace(rule, body=tuple(reads)))
            return Sentence(rule, "", where, ", where ", f"{header.target} is {formula(right)}", concludes_first=True)
    if subject.table:
        outcome = f"{header.target} is {show(value) if isinstance(value := rule.head.terms[1], Variable) else value}"
    elif rule.head.predicate != header.defines:
        about = replace(rule.head, name=header.defines.name, terms=rule.head.terms[:1])
        outcome = wording.statement(about, holds=rule.head.terms[1] == "yes")
    else:
        outcome = wording.statement(rule.head)
    if conditions := wording.conditions(rule):
        return Sentence(rule, "Else if " if is_later else "If ", conditions, ", then ", outcome)
    return Sentence(rule, "Otherwise " if is_later else "Always, ", (), "", outcome)


def _association(subject: Subject, rule: Rule) -> Sentence:
    items = [each for each in atoms(*rule.body) if each.name.endswith("has") and len(each.terms) == 2]
    if not items or tuple(items) != rule.body:
        return _sentence(subject, rule)
    having = [str(each.terms[1]) for each in items]
    return Sentence(rule, "A basket with ", having, " also has ", str(rule.head.terms[1]))
