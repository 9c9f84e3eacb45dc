"""`rulelearn check`"""

from collections.abc import Sequence

import typer

from rulelearn.cli.messages import say, working
from rulelearn.cli.options import Reading, Sources
from rulelearn.cli.output import write

_SHOWN = 50


def check(sources: Sources, *, reading: Reading) -> None:
    """List all errors and likely slips, and show how each table was read.

    Each SOURCE is a program, a model or a table. The exit code is 1 if there is an error.
    """
    from rulelearn.api import resolve_model
    from rulelearn.checking.review import review
    from rulelearn.plurals import counted

    with working():
        found = review(sources, reading.table_options(), resolve_model)
    write(f"{table}\n\n" for table in found.tables)
    _list("error", found.errors)
    _list("warning", found.warnings)
    write([f"{counted(len(found.errors), 'error')}, {counted(len(found.warnings), 'warning')}\n"])
    if found.errors:
        raise typer.Exit(1)


def _list(kind: str, findings: Sequence[Exception]) -> None:
    for finding in findings[:_SHOWN]:
        say(f"{kind}: {finding}")
    if len(findings) > _SHOWN:
        say(f"note: these are the first {_SHOWN} of {len(findings):,} {kind}s")
