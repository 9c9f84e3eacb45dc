"""`rulelearn repl`: `session` says what an entry means, and `entries` where entries come from."""

import sys
from pathlib import Path
from typing import Annotated

from rulelearn.cli.messages import complain, plain_failures, say, working
from rulelearn.cli.options import SOURCE, Bounds, Reading, open_sources
from rulelearn.cli.output import write
from rulelearn.errors import RulelearnError

_ROWS_ON_A_TERMINAL = 100


def repl(
    sources: Annotated[list[Path] | None, SOURCE] = None,
    *,
    reading: Reading,
    bounds: Bounds,
) -> None:
    """Ask, add and learn, one line at a time.

    Each SOURCE is a program, a model or a table.
    """
    from rulelearn.cli.repl.entries import piped_entries, typed_entries
    from rulelearn.cli.repl.session import Session

    is_typed = sys.stdin.isatty() and sys.stdout.isatty()
    with working():
        knowledge = open_sources(sources or [], reading, bounds)
    session = Session(knowledge, reading.table_options(), _ROWS_ON_A_TERMINAL if is_typed else None)
    for entry in typed_entries() if is_typed else piped_entries(sys.stdin):
        try:
            with plain_failures():
                with working():
                    reply = session.enter(entry)
                write(reply)
        except RulelearnError as error:
            complain(error)
        except KeyboardInterrupt:
            if not is_typed:
                raise
            say("interrupted")
        if session.is_over:
            break
