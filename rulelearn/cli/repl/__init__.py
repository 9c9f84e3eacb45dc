"""`rulelearn repl`: `session` says what an entry means, `entries` where it ends, and `prompt` reads a keyboard."""

import sys
from typing import Annotated, Any

import typer

from rulelearn.cli import BAD_INPUT
from rulelearn.cli.messages import complain, plain_failures, say, working
from rulelearn.cli.options import SOURCE, Bounds, Reading, open_sources
from rulelearn.cli.output import write
from rulelearn.errors import RulelearnError

_ROWS_ON_A_TERMINAL = 100


def repl(
    sources: Annotated[list[Any] | None, SOURCE] = None,
    *,
    reading: Reading,
    bounds: Bounds,
) -> None:
    """Ask, add and learn, one line at a time.

    Each SOURCE is a program, a model or a table.
    """
    from rulelearn.cli.repl.entries import piped_entries
    from rulelearn.cli.repl.journal import Journal, loading
    from rulelearn.cli.repl.session import Session

    is_typed = sys.stdin.isatty() and sys.stdout.isatty()
    options = reading.table_options()
    with working():
        journal = Journal(open_sources(sources or [], reading, bounds), [loading(sources or [], options)])
    session = Session(journal, options, _ROWS_ON_A_TERMINAL if is_typed else None)
    if is_typed:
        from rulelearn.cli.repl.prompt import typed_entries

    has_failed = False
    for entry in typed_entries(journal) if is_typed else piped_entries(sys.stdin):
        try:
            with plain_failures():
                with working():
                    reply = session.enter(entry)
                write(reply)
        except RulelearnError as error:
            complain(error)
            has_failed = True
        except KeyboardInterrupt:
            if not is_typed:
                raise
            say("interrupted")
        if session.is_over:
            break
    if has_failed and not sys.stdin.isatty():
        raise typer.Exit(BAD_INPUT)
