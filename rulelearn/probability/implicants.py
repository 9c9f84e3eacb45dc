"""The most probable proof: the likeliest set of draws that makes a formula true, whatever the other draws are."""

from decimal import Decimal
from typing import NamedTuple

from rulelearn.probability.decisions import FALSE, TRUE, Diagrams


class _Step(NamedTuple):
    chance: Decimal
    draw: tuple[int, int] | None
    """A variable and its value, or None if the proof does without that variable."""
    rest: tuple[int, int]


def likeliest_implicant(diagrams: Diagrams, goal: int, evidence: int) -> dict[int, int]:
    """The likeliest values of some variables that imply the goal, and leave the evidence possible.

    The search runs over what is left of the two formulas after each variable.
    """
    best: dict[tuple[int, int], tuple[Decimal, _Step | None]] = {}
    pending = [(goal, evidence)]
    while pending:
        left = pending[-1]
        if left in best:
            pending.pop()
        elif left[0] in (FALSE, TRUE) or left[1] == FALSE:
            best[left] = Decimal(left[0] == TRUE and diagrams.probability(left[1]) > 0), None
        elif unknown := [step.rest for step in _steps(diagrams, *left) if step.rest not in best]:
            pending += unknown
        else:
            diagrams.spend()
            scored = ((step.chance * best[step.rest][0], step) for step in _steps(diagrams, *left))
            best[left] = max(scored, key=lambda each: each[0])
    _, step = best[goal, evidence]
    draws = []
    while step:
        draws += [step.draw] if step.draw else []
        step = best[step.rest][1]
    return dict(draws)


def _steps(diagrams: Diagrams, goal: int, evidence: int) -> list[_Step]:
    variable = diagrams.first_variable(goal, evidence)
    goals, evidences = diagrams.cases(goal, variable), diagrams.cases(evidence, variable)
    possible = [(value, chance) for value, chance in enumerate(diagrams.chances[variable]) if chance]
    whatever = diagrams.conjunction(goals), diagrams.disjunction(evidences[value] for value, _ in possible)
    drawn = (_Step(chance, (variable, value), (goals[value], evidences[value])) for value, chance in possible)
    return [_Step(Decimal(1), None, whatever), *drawn]
