"""What the commands share when they are given `--engine`."""

import signal
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from rulelearn.api import resolve_model
from rulelearn.backends.remote import Remote
from rulelearn.cli.messages import working
from rulelearn.cli.options import Bounds, Reading
from rulelearn.engine.limits import Limits
from rulelearn.errors import SourceError
from rulelearn.sources.address import Location


@contextmanager
def connected(url: str, sources: Sequence[Location], reading: Reading, bounds: Bounds) -> Iterator[Remote]:
    limits = Limits(bounds.memory, bounds.rounds or Limits.rounds, bounds.work or Limits.work)
    with _outlasting_a_closed_pipe():
        with working():
            remote = Remote(url, sources, reading.table_options(), resolve_model, limits)
        with closing(remote):
            yield remote


@contextmanager
def _outlasting_a_closed_pipe() -> Iterator[None]:
    """`| head` ends the program as quietly as ever, but only once the temporary tables are gone."""
    if not hasattr(signal, "SIGPIPE") or signal.getsignal(signal.SIGPIPE) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    try:
        yield
    except SourceError as error:
        if isinstance(error.__context__, BrokenPipeError):
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            signal.raise_signal(signal.SIGPIPE)
        raise
