"""A scorecard's points in words."""

from dataclasses import replace

from rulelearn.evaluation.scorecards import Scorecard, points_of
from rulelearn.language.printer import show_program
from rulelearn.language.syntax import Expression, Operation, Rule, Variable
from rulelearn.report.wording import Wording, formula


def points_in_words(card: Scorecard, wording: Wording, rule: Rule) -> tuple[list[str], str]:
    """A rule's conditions, and what it does to the sum."""
    points = points_of(rule)
    towards = f" for {card.label(rule)}" if card.label(rule) not in (None, card.favoured) else ""
    match points:
        case int() | float():
            conditions = wording.conditions(rule)
            is_start = not conditions and rule.head.terms[-2] == 0
            return conditions, (f"start from {points:,}" if is_start else _change(points)) + towards
        case Operation("*", (int() | float() as weight, distance)) if units := _units(wording, rule, distance):
            return wording.conditions(replace(rule, body=rule.body[:-1])), f"{_change(weight)}{towards} {units}"
    conditions = wording.conditions(rule)
    return conditions if points == rule.head.terms[-1] else conditions[:-1], f"add {formula(points)}{towards}"


def how_points_add_up(card: Scorecard) -> tuple[str, str]:
    """In words, and as the model's own rules, which have the last word."""
    header = card.model.header
    if header.regresses:
        meaning = f"The sum is the predicted {header.target}."
    elif card.favoured is None:
        meaning = "The class with the highest sum is predicted."
    else:
        meaning = f"The higher the sum, the likelier is “{card.favoured}”."
    return f"Every rule that fits counts. {meaning}", show_program(card.totals).strip()


def _change(points: float) -> str:
    return f"{'add' if points >= 0 else 'take off'} {abs(points):,}"


def _units(wording: Wording, rule: Rule, distance: Expression) -> str:
    """Nothing unless it is a cell's distance from a knot, up to a limit."""
    match distance:
        case Operation("-", (int() | float() as knot, Operation("max", (Variable() as number, limit)))):
            reach = f"below {formula(knot)}, down to {formula(limit)}"
        case Operation("-" | "+" as sign, (Operation("min", (Variable() as number, limit)), int() | float() as knot)):
            reach = f"above {formula(knot if sign == '-' else -knot)}, up to {formula(limit)}"
        case Operation("min", (Variable() as number, limit)):
            reach = f"above 0, up to {formula(limit)}"
        case _:
            return ""
    return f"for each unit of {value} {reach}" if (value := wording.value(rule, number)) else ""
