"""`rulelearn query`"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from rulelearn.cli.answering import Result, answer
from rulelearn.cli.formats import Format
from rulelearn.cli.messages import working
from rulelearn.cli.options import Bounds, Reading, Sources, open_sources, option
from rulelearn.cli.output import Output, Shape, check_output, chosen_format, write
from rulelearn.errors import ProgramError

if TYPE_CHECKING:
    from rulelearn.language.syntax import Query


def query(
    sources: Sources,
    *,
    goal: Annotated[
        str | None, option("-q", "--query", value="GOAL", help="The default is the files' own queries.")
    ] = None,
    given: Annotated[
        list[str] | None, option("--given", value="GOAL", help="Give probabilities on this condition. Repeatable.")
    ] = None,
    count: Annotated[bool, typer.Option("--count", help="Print only the number of answers.")] = False,
    shape: Shape = None,
    output: Output = None,
    reading: Reading,
    bounds: Bounds,
) -> None:
    """Answer a goal from facts, rules and tables.

    Each SOURCE is a program, a model, a network or a table. The answers of an uncertain goal have probabilities.
    """
    from rulelearn.language.parser import parse_goal
    from rulelearn.language.syntax import Query

    with working():
        knowledge = open_sources(sources, reading, bounds)
        check_output(output, knowledge.files)
        goals: Sequence[Query] = knowledge.queries if goal is None else [parse_goal(goal)]
        if not goals:
            raise ProgramError("there is no query to answer", hint='give one with -q "GOAL", or as ?- GOAL. in a file')
        conditions = tuple(literal for each in given or () for literal in parse_goal(each, "<given>").body)
        answers = [answer(knowledge, each, Query(conditions) if conditions else None) for each in goals]
    shape = chosen_format(shape, output)
    if count:
        write((f"{each.count}\n" for each in answers), output)
    elif goal is not None or (shape is Format.CSV and len(answers) == 1):
        write(answers[0].text(shape), output)
    elif shape is Format.CSV:
        raise ProgramError(f"CSV holds one table, and the files ask {len(goals)} queries", hint="choose one with -q")
    else:
        write(_under_their_goals(shape, knowledge.queries, answers), output)


def _under_their_goals(shape: Format, goals: Sequence[Query], answers: Sequence[Result]) -> Iterator[str]:
    from rulelearn.language.printer import show

    for place, (goal, found) in enumerate(zip(goals, answers, strict=True)):
        if shape is Format.JSON:
            text = json.dumps(", ".join(map(show, goal.body)), ensure_ascii=False)
            yield ("}, " if place else "[") + f'{{"goal": {text}, "answers": '
        else:
            yield ("\n" if place else "") + show(goal) + "\n"
        yield from found.text(shape)
    if shape is Format.JSON:
        yield "}]\n"
