"""A model's rules in words, each with its figures."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rulelearn.evaluation.result import AssociationScore
from rulelearn.evaluation.scores import Score
from rulelearn.language.printer import show
from rulelearn.language.syntax import Comparison, Rule, Term, Variable, atoms
from rulelearn.report.points import points_in_words
from rulelearn.report.rendering import percent
from rulelearn.report.subject import Subject
from rulelearn.report.wording import Wording, formula

_MOST_RULES = 60
_MOST_CHANCES = 3


class Sentence(NamedTuple):
    rule: Rule
    opening: str
    conditions: Sequence[str]
    link: str
    conclusion: str
    concludes_first: bool = False
    chances: str = ""

    @property
    def code(self) -> str:
        return " ".join(line.strip() for line in show(replace(self.rule, comment="")).splitlines())


class RuleRow(NamedTuple):
    number: Term
    sentence: Sentence
    coverage: int
    precision: float | None
    lift: float | None = None
    mean: float | None = None
    """Of the true quantity."""
    rmse: float | None = None


def rule_rows(subject: Subject, score: Score | None) -> list[RuleRow]:
    """With no score to go by, coverage is counted here and precision is not known."""
    scores = score.rules if score and subject.rules else ()
    covered = [each.coverage for each in scores] or _coverage(subject)
    rows = []
    for at in range(len(covered))[:_MOST_RULES] if subject.scorecard else _covering_most(covered):
        mean, rmse = _observed(subject, at) if subject.model.header.regresses else (None, None)
        sentence, precision = _sentence(subject, subject.rules[at]), scores[at].precision if scores else None
        number = subject.rules[at].head.terms[-2] if subject.scorecard else at + 1
        rows.append(RuleRow(number, sentence, covered[at], precision, mean=mean, rmse=rmse))
    return rows


def association_rows(subject: Subject, scores: Sequence[AssociationScore]) -> list[RuleRow]:
    rules = [each for each in subject.rules if not isinstance(each.head.terms[1], Variable)]
    return [
        RuleRow(at + 1, _association(subject, rules[at]), scores[at].covers, scores[at].confidence, scores[at].lift)
        for at in _covering_most([each.covers for each in scores])
    ]


def _covering_most(covered: Sequence[int]) -> list[int]:
    return sorted(sorted(range(len(covered)), key=lambda place: -covered[place])[:_MOST_RULES])


def _coverage(subject: Subject) -> list[int]:
    if subject.table:
        return [len(each) for each in subject.covered]
    return [len(subject.view.solve(rule.body, rule.head.terms)) for rule in subject.rules]


def _observed(subject: Subject, place: int) -> tuple[float | None, float | None]:
    """The mean of the true quantity in a rule's rows, and the model's RMSE there."""
    known = [row for row in subject.covered[place].tolist() if subject.truths[row] is not None]
    if not known:
        return None, None
    truths, predictions = (np.array([of[row] for row in known], float) for of in (subject.truths, subject.predictions))
    return float(truths.mean()), math.dist(truths, predictions) / math.sqrt(len(known))


def _sentence(subject: Subject, rule: Rule) -> Sentence:
    header, is_later = subject.model.header, subject.is_ordered and rule is not subject.rules[0]
    wording = Wording(subject.view, rule.head.terms[0] if subject.table else None)
    if subject.scorecard:
        conditions, change = points_in_words(subject.scorecard, wording, rule)
        return Sentence(rule, "If " if conditions else "Always ", conditions, ", ", change)
    match rule.body:
        case [*reads, Comparison(left, "=", right)] if subject.table and left == rule.head.terms[1] and not is_later:
            where = wording.conditions(replace(rule, body=tuple(reads)))
            return Sentence(rule, "", where, ", where ", f"{header.target} is {formula(right)}", concludes_first=True)
    if subject.table:
        outcome = f"{header.target} is {show(value) if isinstance(value := rule.head.terms[1], Variable) else value}"
    elif rule.head.predicate != header.defines:
        about = replace(rule.head, name=header.defines.name, terms=rule.head.terms[:-1])
        outcome = wording.statement(about, holds=rule.head.terms[-1] == "yes")
    else:
        outcome = wording.statement(rule.head)
    if conditions := wording.conditions(rule):
        return Sentence(rule, "Else if " if is_later else "If ", conditions, ", then ", outcome, chances=_chances(rule))
    return Sentence(rule, "Otherwise " if is_later else "Always, ", (), "", outcome, chances=_chances(rule))


def _chances(rule: Rule) -> str:
    """Those that the rule names. Of many classes, the likeliest."""
    named = [(label, percent(chance)) for label, chance in sorted(rule.numbers, key=lambda each: -each[1])]
    phrases = (f"of {label} {'' if at else 'is '}{chance}" for at, (label, chance) in enumerate(named[:_MOST_CHANCES]))
    return f"; the chance {', '.join(phrases)}" if named else ""


def _association(subject: Subject, rule: Rule) -> Sentence:
    items = [each for each in atoms(*rule.body) if each.name.endswith("has") and len(each.terms) == 2]
    if not items or tuple(items) != rule.body:
        return _sentence(subject, rule)
    having = [str(each.terms[1]) for each in items]
    return Sentence(rule, "A basket with ", having, " also has ", str(rule.head.terms[1]))
