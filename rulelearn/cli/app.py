"""From arguments to a command, and from its outcome to an exit code."""

import os
from collections.abc import Sequence
from typing import Annotated

import typer

from rulelearn.cli import BAD_INPUT, INTERRUPTED, WRONG_CALL
from rulelearn.cli.check import check
from rulelearn.cli.evaluate import evaluate
from rulelearn.cli.export import export
from rulelearn.cli.learn import learn
from rulelearn.cli.learners import learners
from rulelearn.cli.messages import complain, listening, plain_failures
from rulelearn.cli.options import with_option_groups
from rulelearn.cli.predict import predict
from rulelearn.cli.query import query
from rulelearn.cli.refit import refit
from rulelearn.cli.repl import repl
from rulelearn.cli.report import report
from rulelearn.cli.why import why
from rulelearn.errors import RulelearnError, did_you_mean

_COMMANDS = {
    command.__name__: command
    for command in (query, why, learn, predict, refit, evaluate, report, learners, export, check, repl)
}
_HELP_FLAGS = ["-h", "--help"]


def run(arguments: Sequence[str]) -> int:
    """Do what the arguments ask, and return the exit code."""
    try:
        with listening(), plain_failures():
            return _application()(_with_command(arguments), prog_name="rulelearn", standalone_mode=False) or 0
    except RulelearnError as error:
        complain(error)
        return BAD_INPUT
    except typer.TyperException as error:
        message = error.format_message().replace("Value error, ", "", 1)  # pydantic's label
        complain(RulelearnError(message[:1].lower() + message[1:].removesuffix("."), hint=_usage_hint(arguments)))
        return WRONG_CALL
    except KeyboardInterrupt:
        return INTERRUPTED


def _application() -> typer.Typer:
    application = typer.Typer(
        callback=_program,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": _HELP_FLAGS, "max_content_width": 110},
    )
    for name, command in _COMMANDS.items():
        application.command(name)(with_option_groups(command))
    return application


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"rulelearn {version('rulelearn')}")
        raise typer.Exit


def _program(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Learn rules that you can read, edit and query, from facts or tables.

    With no command, `rulelearn [SOURCE...]` starts the REPL.
    """


def _with_command(arguments: Sequence[str]) -> list[str]:
    """The arguments with `repl` put first, if they name no command."""
    first = arguments[0] if arguments else ""
    if first in (*_COMMANDS, *_HELP_FLAGS, "--version"):
        return list(arguments)
    if first.isidentifier() and not os.path.lexists(first):
        raise typer.TyperException(f"there is no command or file named {first}")
    return ["repl", *arguments]


def _usage_hint(arguments: Sequence[str]) -> str:
    first = arguments[0] if arguments else ""
    if first in _COMMANDS:
        return f"see: rulelearn {first} --help"
    return did_you_mean(first, _COMMANDS) or f"a command comes first: {', '.join(_COMMANDS)}\nsee: rulelearn --help"
