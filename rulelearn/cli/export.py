"""`rulelearn export`"""

import os
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rulelearn.cli.messages import working
from rulelearn.cli.options import Bounds, Reading, Sources, open_sources, option
from rulelearn.cli.output import Output, check_output, write
from rulelearn.errors import RulelearnError


class Language(StrEnum):
    PROBLOG = "problog"
    BIF = "bif"
    DOT = "dot"


def export(
    sources: Sources,
    *,
    language: Annotated[
        Language, option("--to", value="problog|bif|dot", help="A program, a network, or a graph for Graphviz.")
    ],
    goal: Annotated[
        str | None, option("-q", "--query", value="GOAL", help="For problog: ask this, and keep only what it needs.")
    ] = None,
    output: Output = None,
    reading: Reading,
) -> None:
    """Write programs, a model or a network in another tool's format.

    For problog, each SOURCE is a program, a model or a table. bif takes one network, and dot one model or network.
    """
    if language is not Language.PROBLOG and (len(sources) > 1 or goal is not None):
        raise typer.TyperException(f"--to {language} takes one SOURCE, and no -q")
    with working():
        check_output(output, sources)
        if language is Language.PROBLOG:
            pieces = _problog(sources, goal, reading, output)
        else:
            pieces = _bif(sources[0]) if language is Language.BIF else _dot(sources[0])
    write(pieces, output)


def _problog(sources: Sequence[Path], goal: str | None, reading: Reading, output: Path | None) -> list[str]:
    from rulelearn.export.problog import to_problog
    from rulelearn.language.parser import parse_goal
    from rulelearn.language.safety import check_safety

    knowledge = open_sources(sources, reading, Bounds())
    check_output(output, knowledge.files)
    if query := None if goal is None else parse_goal(goal):
        check_safety(query)
    return to_problog(knowledge, query)


def _bif(source: Path) -> list[str]:
    from rulelearn.api import load_network
    from rulelearn.probability.bif import bif_text

    return [bif_text(load_network(source))]


def _dot(source: Path) -> list[str]:
    from rulelearn.api import is_model_file, load_network
    from rulelearn.export.dot import to_dot
    from rulelearn.export.networks import network_dot
    from rulelearn.learners.computing import network
    from rulelearn.models.model import SavedModel

    if os.path.isfile(source) and not is_model_file(source):  # noqa: PTH113 - this one never raises
        return [network_dot(load_network(source))]
    model = SavedModel.read(source)
    try:
        return [network_dot(network(model))]
    except RulelearnError:  # it is no network, and any model can be drawn as its clauses
        return list(to_dot(model))
