"""Standard error: errors, warnings, notices, the trace, and the line that shows slow work."""

import logging
import os
import re
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from rulelearn import progress
from rulelearn.errors import LimitError, RulelearnError, RulelearnWarning

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ERASE_LINE = "\r\x1b[K"
_PATIENCE = 1.0
_REFRESH = 0.2


def visible(text: str) -> str:
    r"""The text with every character that would steer a terminal spelt out.

    >>> print(visible("\x1b[2J[bold]Köln"))
    \u001b[2J[bold]Köln
    """
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


class _StatusLine:
    """The last line of the terminal, which is redrawn while work goes on and erased before anything else is said."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._text = self._best = ""
        self._is_drawn = False

    def update(self, text: str) -> None:
        self._text = text

    def update_best(self, text: str) -> None:
        self._best = text

    def write_above(self, text: str) -> None:
        with self._lock:
            sys.stderr.write(_ERASE_LINE + text if self._is_drawn else text)
            sys.stderr.flush()
            self._is_drawn = False

    def draw_until(self, done: threading.Event) -> None:
        start, pause = time.monotonic(), _PATIENCE
        while not done.wait(pause):
            self._draw(f"[{time.monotonic() - start:.0f} s] {self._text}{self._best and ' | '}{self._best}")
            pause = _REFRESH

    def _draw(self, text: str) -> None:
        from rich.cells import set_cell_size

        width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        fitted = set_cell_size(visible(" ".join(text.split())), width - 1)  # a wrapped line could not be erased
        with self._lock:
            sys.stderr.write(_ERASE_LINE + fitted.rstrip())
            sys.stderr.flush()
            self._is_drawn = True


_status = _StatusLine()


def say(text: str) -> None:
    _status.write_above(visible(text) + "\n")


def complain(error: RulelearnError) -> None:
    say(f"error: {error}")


@contextmanager
def working() -> Iterator[None]:
    """Show the status on a terminal, once the work has proved slow. Write no results inside."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield
        return
    done = threading.Event()
    drawer = threading.Thread(target=_status.draw_until, args=[done], daemon=True)
    _status.update("working")
    _status.update_best("")
    drawer.start()
    try:
        with _forwarding(progress.status, _status.update), _forwarding(progress.best, _status.update_best):
            yield
    finally:
        done.set()
        drawer.join()
        _status.write_above("")


@contextmanager
def listening() -> Iterator[None]:
    """Say the library's warnings as they come, and each of its notices once."""
    noticed: set[str] = set()

    def notice(text: str) -> None:
        if text not in noticed:
            noticed.add(text)
            say(f"note: {text}")

    with warnings.catch_warnings(), _forwarding(progress.notice, notice):
        warnings.simplefilter("always", RulelearnWarning)
        warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
        yield


@contextmanager
def keeping_the_best() -> Iterator[threading.Event]:
    """Once a search has a program to show, the first Ctrl-C only sets this event. A second one interrupts."""
    stop, has_program = threading.Event(), threading.Event()
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield stop
        return

    def on_interrupt(*_: object) -> None:
        if stop.is_set() or not has_program.is_set():
            raise KeyboardInterrupt
        stop.set()

    signal.signal(signal.SIGINT, on_interrupt)
    try:
        with _forwarding(progress.best, lambda _: has_program.set()):
            yield stop
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def tracing() -> AbstractContextManager[None]:
    """Say each step of a learner's search."""
    return _forwarding(progress.trace, say)


@contextmanager
def plain_failures() -> Iterator[None]:
    """Turn the failures that are no bug into a RulelearnError or a KeyboardInterrupt."""
    try:
        yield
    except MemoryError:
        raise LimitError("out of memory", hint="--max-memory stops earlier, and names the rule") from None
    except Exception as error:
        # Compiled libraries report Ctrl-C as an error of their own, with the interrupt as its cause.
        cause: BaseException | None = error
        while cause := cause and (cause.__cause__ or cause.__context__):
            if isinstance(cause, KeyboardInterrupt):
                raise cause from None
        raise


class _Forwarder(logging.Handler):
    def __init__(self, receive: Callable[[str], None]) -> None:
        super().__init__()
        self._receive = receive

    def emit(self, record: logging.LogRecord) -> None:
        self._receive(record.getMessage())


@contextmanager
def _forwarding(logger: logging.Logger, receive: Callable[[str], None]) -> Iterator[None]:
    handler, level = _Forwarder(receive), logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG)
    try:
        yield
    finally:
        logger.setLevel(level)
        logger.removeHandler(handler)
