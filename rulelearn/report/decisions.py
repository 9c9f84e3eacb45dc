"""A tree or an ordered rule list as a diagram of questions in plain words."""

from dataclasses import replace

from rulelearn.export.diagram import Decision, Outcome, Step, diagram
from rulelearn.export.dot import row_rules
from rulelearn.export.questions import Question, questions
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Aggregate, Atom, Predicate, Rule, Variable, atoms, outer_variables
from rulelearn.report.graphs import Arrow, Box, drawing
from rulelearn.report.markup import Markup, figure, note, section
from rulelearn.report.rules import scored_rules
from rulelearn.report.subject import Subject
from rulelearn.report.wording import Wording

_MOST_QUESTIONS = 24


def decisions_section(subject: Subject) -> Markup | None:
    """None unless the model is an ordered list that asks something of a row."""
    view, rules = subject.view, row_rules(scored_rules(subject))
    is_of_rows = rules and (subject.table or rules[0].head.predicate != subject.model.header.defines)
    if not (is_of_rows and view.is_ordered(rules[0].head.predicate)):
        return None
    used = {atom.predicate for rule in rules for atom in atoms(*rule.body)}
    single = {each.name for each in used if _has_one_value(view, each)}
    name = subject.model.header.target or subject.model.header.defines.name
    entries = [(_asked(view, rule, single), _outcome(name, rule)) for rule in rules]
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


def _asked(view: Knowledge, rule: Rule, single: set[str]) -> list[Question]:
    wording = Wording(view, rule.head.terms[0])
    phrased = ((each, wording.conditions(replace(rule, body=each.literals))) for each in questions(rule, single))
    return [replace(each, text=" and ".join(phrases)) for each, phrases in phrased if phrases]


def _outcome(name: str, rule: Rule) -> Outcome:
    value = rule.head.terms[1]
    text = "by formula" if isinstance(value, Variable) else figure(value) if isinstance(value, float) else value
    return Outcome(f"{name}: {text}")


def _drawn(first: Decision) -> Markup:
    """Breadth first, so that of a large diagram the top is shown."""
    steps: list[Step] = [first]
    boxes, arrows, asked = {steps[0]: _box(first)}, [], 0
    for step in steps:
        if isinstance(step, Outcome):
            continue
        if (asked := asked + 1) > _MOST_QUESTIONS:
            boxes[step].kind = "cut"
            continue
        for answer, following in (("yes", step.yes), ("no", step.no)):
            if following not in boxes:
                boxes[following] = _box(following)
                steps.append(following)
            arrows.append(Arrow(boxes[step], boxes[following], answer))
    cut = " Only the top is drawn: more follows each dashed box." * (asked > _MOST_QUESTIONS)
    picture = drawing(list(boxes.values()), arrows, "A decision diagram")
    return section("How it decides", note(f"Start at the top, and follow the answers.{cut}"), picture)


def _box(step: Step) -> Box:
    return Box(step.question.text) if isinstance(step, Decision) else Box(step.text, "outcome")
