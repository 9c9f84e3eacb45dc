"""The model itself: its rules in words, each with its figures, and the helpers that they call."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rulelearn.evaluation.result import AssociationScore
from rulelearn.evaluation.scores import RuleScore
from rulelearn.language.printer import show
from rulelearn.language.syntax import Comparison, Predicate, Rule, Variable, atoms
from rulelearn.report.markup import Content, Markup, figure, note, percent, section, table, tag
from rulelearn.report.subject import Subject
from rulelearn.report.wording import Wording, formula

_MOST_RULES = 60


def scored_rules(subject: Subject) -> list[Rule]:
    """Those of the model's predicate, or of the classifier through which a table learner defines a unary one."""
    defines, view = subject.model.header.defines, subject.view
    if subject.model.header.reading or subject.model.is_distribution:
        return []
    rules, classifier = view.rules(defines), Predicate(f"predicted_{defines.name}", 2)
    calls = [atom.predicate for rule in rules for atom in atoms(*rule.body)]
    return view.rules(classifier) if defines.arity == 1 and calls == [classifier] else rules


def rules_section(subject: Subject, scores: Sequence[RuleScore] | None) -> Content:
    """With no scores to go by, coverage is counted here and precision is not known."""
    if not (rules := scored_rules(subject)):
        is_empty = not (subject.model.header.reading or subject.model.is_distribution)
        return section("Rules", note("This model has no rules.")) if is_empty else ()
    is_ordered = subject.view.is_ordered(rules[0].head.predicate)
    covered = [each.coverage for each in scores] if scores else list(_coverage(subject, rules, is_ordered))
    shown = sorted(sorted(range(len(rules)), key=lambda place: -covered[place])[:_MOST_RULES])
    rows = [
        [str(at + 1), _sentence(subject, rules[at], is_ordered and at > 0), f"{covered[at]:,}"]
        + ([_meter(scores[at].precision)] if scores else [])
        for at in shown
    ]
    noun = f"{subject.noun}s"
    order = "The first rule that fits decides, and covers" if is_ordered else "Any rule may apply. Each covers"
    precision = " Precision is the share of those that it gets right." if scores else ""
    return section(
        "Rules",
        note(f"{order} the {noun} that it {'decides' if is_ordered else 'holds of'}.{precision}"),
        table(["", "Rule", "Coverage", *["Precision"] * bool(scores)], rows, words=(1,)),
        _left_out(len(shown), len(rules)),
    )


def associations_section(subject: Subject, scores: Sequence[AssociationScore]) -> Markup:
    rules = [each for each in scored_rules(subject) if not isinstance(each.head.terms[1], Variable)]
    shown = sorted(sorted(range(len(rules)), key=lambda place: -scores[place].covers)[:_MOST_RULES])
    rows = [
        [_association(subject, rules[at]), f"{each.covers:,}", _meter(each.confidence), figure(each.lift)]
        for at, each in ((at, scores[at]) for at in shown)
    ]
    return section(
        "Rules",
        note("A rule covers the baskets that meet its conditions. Precision is the share of those that have its item."),
        table(["Rule", "Coverage", "Precision", "Lift"], rows),
        _left_out(len(shown), len(rules)),
    )


def _coverage(subject: Subject, rules: Sequence[Rule], is_ordered: bool) -> Iterator[int]:
    view = subject.view
    if subject.table is None:
        yield from (len(view.solve(rule.body, rule.head.terms, rule.origin)) for rule in rules)
        return
    rows = subject.table.row_codes(view.dictionary)
    for rule in rules:
        fits = np.isin(rows, view.solve(rule.body, rule.head.terms[:1], rule.origin).columns[0])
        yield int(fits.sum())
        rows = rows[~fits] if is_ordered else rows


def _sentence(subject: Subject, rule: Rule, is_later: bool) -> Content:
    header = subject.model.header
    wording = Wording(subject.view, rule.head.terms[0] if subject.table else None)
    match rule.body:
        case [*reads, Comparison(left, "=", right)] if subject.table and left == rule.head.terms[1] and not is_later:
            where = wording.conditions(replace(rule, body=tuple(reads)))
            equation = tag("strong", f"{header.target} is {formula(right)}")
            return equation, (", where ", joined(where)) if where else "", code(rule)
    if subject.table:
        outcome = f"{header.target} is {show(value) if isinstance(value := rule.head.terms[1], Variable) else value}"
    elif rule.head.predicate != header.defines:
        about = replace(rule.head, name=header.defines.name, terms=rule.head.terms[:1])
        outcome = wording.statement(about, holds=rule.head.terms[1] == "yes")
    else:
        outcome = wording.statement(rule.head)
    if conditions := wording.conditions(rule):
        return "Else if " if is_later else "If ", joined(conditions), ", then ", tag("strong", outcome), code(rule)
    return "Otherwise " if is_later else "Always, ", tag("strong", outcome), code(rule)


def _association(subject: Subject, rule: Rule) -> Content:
    items = [each for each in atoms(*rule.body) if each.name.endswith("has") and len(each.terms) == 2]
    if not items or tuple(items) != rule.body:
        return _sentence(subject, rule, is_later=False)
    having = joined([str(each.terms[1]) for each in items])
    return "A basket with ", having, " also has ", tag("strong", str(rule.head.terms[1])), code(rule)


def joined(conditions: Sequence[str]) -> Content:
    return [(tag("em", " and ") if place else "", each) for place, each in enumerate(conditions)]


def code(rule: Rule) -> Markup:
    return tag("code", " ".join(line.strip() for line in show(replace(rule, comment="")).splitlines()))


def _meter(share: float | None) -> Content:
    if share is None:
        return "-"
    return percent(share), tag("div", tag("div", style=f"width:{share:.0%}"), class_="meter")


def _left_out(shown: int, total: int) -> Content:
    return note(f"These are the {shown} of {total:,} rules that cover most.") if shown < total else ()
