"""`rulelearn query`"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulelearn.cli.answering import Result, answer
from rulelearn.cli.formats import Format
from rulelearn.cli.messages import working
from rulelearn.cli.options import Bounds, Engine, Reading, Sources, open_sources, option
from rulelearn.cli.output import ROW_ENDINGS, Output, Shape, check_output, chosen_format, is_parquet, write
from rulelearn.errors import ProgramError

if TYPE_CHECKING:
    from rulelearn.backends.remote import Remote
    from rulelearn.knowledge import Knowledge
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
    engine: Engine = None,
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

    if engine is not None:
        from rulelearn.cli.engines import connected

        if given:
            raise typer.TyperException("--given and --engine cannot be given together")
        with connected(engine, sources, reading, bounds) as remote:
            _answer_in(remote, goal, shape, output, count=count)
        return
    shape = chosen_format(shape, output)
    with working():
        knowledge = open_sources(sources, reading, bounds)
        check_output(output, knowledge.files, ROW_ENDINGS)
        goals = _goals(knowledge, goal)
        conditions = tuple(literal for each in given or () for literal in parse_goal(each, "<given>").body)
        answers = [answer(knowledge, each, Query(conditions) if conditions else None) for each in goals]
    write(_counts(answers) if count else _text(shape, goals if goal is None else (), answers), output)


def _answer_in(remote: Remote, goal: str | None, shape: Format | None, output: Path | None, *, count: bool) -> None:
    check_output(output, remote.files, ROW_ENDINGS)
    goals = _goals(remote.knowledge, goal)
    if output and is_parquet(shape, output) and not count:
        if len(goals) > 1:
            raise _too_many("Parquet", goals)
        with working():
            remote.query(goals[0]).write(output)
        return
    shape = chosen_format(shape, output)
    with working():
        answers = [Result(each.columns, each) for each in remote.answers(goals)]
    write(_counts(answers) if count else _text(shape, goals if goal is None else (), answers), output)


def _goals(knowledge: Knowledge, goal: str | None) -> Sequence[Query]:
    from rulelearn.language.parser import parse_goal

    if goal is None and not knowledge.queries:
        raise ProgramError("there is no query to answer", hint='give one with -q "GOAL", or as ?- GOAL. in a file')
    return knowledge.queries if goal is None else [parse_goal(goal)]


def _counts(answers: Sequence[Result]) -> Iterator[str]:
    return (f"{each.count}\n" for each in answers)


def _text(shape: Format, headings: Sequence[Query], answers: Sequence[Result]) -> Iterator[str]:
    if shape is Format.CSV and len(answers) > 1:
        raise _too_many("CSV", headings)
    return (
        _under_their_goals(shape, headings, answers) if headings and shape is not Format.CSV else answers[0].text(shape)
    )


def _too_many(form: str, goals: Sequence[Query]) -> ProgramError:
    return ProgramError(f"{form} holds one table, and the files ask {len(goals)} queries", hint="choose one with -q")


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
