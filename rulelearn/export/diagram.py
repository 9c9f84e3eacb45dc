"""An ordered rule list as a decision diagram. The rules of a tree give a tree again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from rulelearn.export.questions import Question


@dataclass(eq=False)
class Outcome:
    text: str


@dataclass(eq=False)
class Decision:
    question: Question
    yes: "Step"
    no: "Step"


Step: TypeAlias = Decision | Outcome


def diagram(rules: Sequence[tuple[Sequence[Question], Outcome]], fallback: Outcome) -> Step:
    """The first step. Neighbouring rules share the questions that they have in common.

    Rules are taken from the last up. `path` holds the decisions that lead to the one taken before, and each one's
    `yes` decides as all the rules taken so far do, for a row that has passed the path up to there.
    """
    top = Decision(Question(""), fallback, fallback)
    path = [top]
    for asked, outcome in reversed(rules):
        shared = 1
        while shared < len(path) and any(each.implies(path[shared].question) for each in asked):
            shared += 1
        del path[shared:]
        for question in asked:
            if not any(passed.question.implies(question) for passed in path):
                decision = Decision(question, path[-1].yes, path[-1].yes)
                path[-1].yes = decision
                path.append(decision)
        path[-1].yes = outcome
    return top.yes


def breadth_first(first: Step) -> list[Step]:
    steps, seen = [first], {first}
    for step in steps:
        for following in (step.yes, step.no) if isinstance(step, Decision) else ():
            if following not in seen:
                seen.add(following)
                steps.append(following)
    return steps
