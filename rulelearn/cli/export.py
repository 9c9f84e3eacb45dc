"""`rulelearn export`"""

import os
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulelearn.cli.messages import working
from rulelearn.cli.options import Bounds, Reading, Sources, open_sources, option
from rulelearn.cli.output import Output, check_output, write
from rulelearn.errors import RulelearnError, SettingError

if TYPE_CHECKING:
    from rulelearn.sources.address import Location


class Language(StrEnum):
    SQL = "sql"
    PROLOG = "prolog"
    PROBLOG = "problog"
    BIF = "bif"
    DOT = "dot"


class Dialect(StrEnum):
    DUCKDB = "duckdb"
    SQLITE = "sqlite"
    POSTGRES = "postgres"
    SPARK = "spark"


_ENDINGS = {Language.PROLOG: [".pl"], Language.PROBLOG: [".pl"], Language.BIF: [".bif"]}


def export(
    sources: Sources,
    *,
    language: Annotated[
        Language, option("--to", value="sql|prolog|problog|bif|dot", help="A query, a program, a network, or a graph.")
    ],
    goal: Annotated[
        str | None, option("-q", "--query", value="GOAL", help="Ask this, and keep only what it needs.")
    ] = None,
    dialect: Annotated[
        Dialect | None, option("--dialect", value="NAME", help="For sql: duckdb (default), sqlite, postgres or spark.")
    ] = None,
    keeps_case: Annotated[
        bool, typer.Option("--keep-case", help="For postgres: the tables were created with their names in quotes.")
    ] = False,
    probabilities: Annotated[
        bool, typer.Option("--probabilities", help="For a model in sql: add a column for each class.")
    ] = False,
    output: Output = None,
    reading: Reading,
) -> None:
    """Write programs, a model or a network in another tool's format.

    sql takes a model and then its tables, or any sources and -q. For prolog and problog, each SOURCE is a program, a
    model or a table. bif takes one network, and dot one model or network.
    """
    if dialect and language is not Language.SQL:
        raise typer.TyperException("--dialect is only for --to sql")
    if probabilities and (language is not Language.SQL or goal is not None):
        raise typer.TyperException("--probabilities is only for --to sql with a model, and no -q")
    if keeps_case and dialect is not Dialect.POSTGRES:
        raise typer.TyperException("--keep-case is only for --dialect postgres")
    if language in (Language.BIF, Language.DOT) and (len(sources) > 1 or goal is not None):
        raise typer.TyperException(f"--to {language} takes one SOURCE, and no -q")
    if language in (Language.BIF, Language.DOT) and not isinstance(sources[0], Path):
        raise typer.TyperException(f"--to {language} takes a file, not a URL")
    with working():
        check_output(output, sources, _ENDINGS.get(language, ()))
        if language is Language.SQL:
            pieces = [_sql(sources, goal, dialect or Dialect.DUCKDB, keeps_case, probabilities, reading, output)]
        elif language in (Language.PROLOG, Language.PROBLOG):
            pieces = _program(language, sources, goal, reading, output)
        else:
            pieces = _bif(sources[0]) if language is Language.BIF else _dot(sources[0])
    write(pieces, output)


def _sql(
    sources: Sequence["Location"],
    goal: str | None,
    dialect: Dialect,
    keeps_case: bool,
    probabilities: bool,
    reading: Reading,
    output: Path | None,
) -> str:
    from rulelearn.api import is_model_file
    from rulelearn.export.sql import goal_sql, model_sql
    from rulelearn.language.parser import parse_goal
    from rulelearn.models.model import SavedModel

    models = [each for each in sources if goal is None and isinstance(each, Path) and is_model_file(each)]
    knowledge = open_sources([each for each in sources if each not in models], reading, Bounds())
    check_output(output, knowledge.files)
    if len(models) == 1:
        model = SavedModel.read(models[0])
        return model_sql(model, knowledge, dialect.value, keeps_case=keeps_case, probabilities=probabilities)
    goals = knowledge.queries if goal is None else [parse_goal(goal)]
    if models or probabilities or len(goals) != 1:
        hint = "give one model and its tables, or a goal, as in -q 'ancestor(X, Y)'"
        raise SettingError("--to sql writes one query, and these sources do not say which", hint=hint)
    return goal_sql(knowledge, goals[0], dialect.value, keeps_case=keeps_case)


def _program(
    language: Language, sources: Sequence["Location"], goal: str | None, reading: Reading, output: Path | None
) -> list[str]:
    from rulelearn.export.problog import to_problog
    from rulelearn.export.swi import to_prolog
    from rulelearn.language.parser import parse_goal
    from rulelearn.language.safety import check_safety

    knowledge = open_sources(sources, reading, Bounds())
    check_output(output, knowledge.files, _ENDINGS[language])
    if query := None if goal is None else parse_goal(goal):
        check_safety(query)
    return (to_prolog if language is Language.PROLOG else to_problog)(knowledge, query)


def _bif(source: Path) -> list[str]:
    from rulelearn.api import load_network
    from rulelearn.probability.bif import bif_text
    from rulelearn.probability.network import nodes_of

    return [bif_text(nodes_of(load_network(source)))]


def _dot(source: Path) -> list[str]:
    from rulelearn.api import is_model_file, load_network
    from rulelearn.export.dot import to_dot
    from rulelearn.export.networks import network_dot
    from rulelearn.learning.computed_models import network
    from rulelearn.models.model import SavedModel

    if os.path.isfile(source) and not is_model_file(source):  # noqa: PTH113 - this one never raises
        return [network_dot(load_network(source))]
    model = SavedModel.read(source)
    try:
        return [network_dot(network(model))]
    except RulelearnError:  # it is no network, and any model can be drawn as its clauses
        return list(to_dot(model))
