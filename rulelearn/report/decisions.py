"""A tree or an ordered rule list as a diagram of questions in plain words."""

from dataclasses import replace

from rulelearn.export.diagram import Decision, Outcome, Step, breadth_first, diagram
from rulelearn.export.dot import row_rules
from rulelearn.export.questions import Question, questions
from rulelearn.knowledge import Knowledge
from rulelearn.language.control import as_written
from rulelearn.language.syntax import Aggregate, Atom, Predicate, Rule, Variable, atoms, outer_variables
from rulelearn.report.graphs import Box, drawing
from rulelearn.report.rendering import Picture, figure, percent
from rulelearn.report.subject import Subject
from rulelearn.report.wording import Wording

_MOST_QUESTIONS = 24


def decision_diagram(subject: Subject) -> Picture | None:
    """None unless the model is an ordered list that asks something of a row."""
    view, header, rules = subject.view, subject.model.header, row_rules(subject.rules)
    if not (rules and subject.is_ordered and (subject.table or rules[0].head.predicate != header.defines)):
        return None
    used = {atom.predicate for rule in rules for atom in atoms(*as_written(rule).body)}
    asked = questions(rules, {each.name for each in used if _has_one_value(view, each)})
    name = header.target or header.defines.name
    entries = [(_worded(view, rule, each), _outcome(name, rule)) for rule, each in zip(rules, asked, strict=True)]
    first = diagram(entries, Outcome("no prediction"))
    return _drawn(first) if isinstance(first, Decision) else None


def _has_one_value(view: Knowledge, predicate: Predicate) -> bool:
    """Whether it is a column, or an aggregate that is taken once for a row."""
    if claim := view.catalog.find(predicate):
        return claim.role == "cell"
    match view.rules(predicate):
        case [Rule(Atom(_, (row, value)), (*before, Aggregate(left, "=")))]:
            return left == value and set(outer_variables(*before)) == {row}
    return False


def _worded(view: Knowledge, rule: Rule, asked: list[Question]) -> list[Question]:
    wording = Wording(view, rule.head.terms[0], spells_out=False)
    phrased = ((each, wording.conditions(replace(rule, body=each.literals))) for each in asked)
    return [replace(each, text=" and ".join(phrases)) for each, phrases in phrased if phrases]


def _outcome(name: str, rule: Rule) -> Outcome:
    value = rule.head.terms[1]
    text = "by formula" if isinstance(value, Variable) else figure(value) if isinstance(value, float) else value
    chance = "".join(f" ({label} {percent(share)})" for label, share in rule.numbers[:1])
    return Outcome(f"{name}: {text}{chance}")


def _drawn(first: Decision) -> Picture:
    decisions = [each for each in breadth_first(first) if isinstance(each, Decision)]
    top = decisions[:_MOST_QUESTIONS]
    edges = [edge for each in top for edge in ((each, each.yes, "yes"), (each, each.no, "no"))]
    boxes = {step: _box(step, top) for step in (first, *(head for _, head, _ in edges))}
    cut = " Only the top is drawn: more follows each dashed box." if len(top) < len(decisions) else ""
    guide = f"Start at the top, and follow the answers.{cut}"
    return Picture("How it decides", guide, drawing(boxes, edges, "A decision diagram"))


def _box(step: Step, followed: list[Decision]) -> Box:
    if isinstance(step, Outcome):
        return Box(step.text, "outcome")
    return Box(step.question.text, "" if step in followed else "cut")
