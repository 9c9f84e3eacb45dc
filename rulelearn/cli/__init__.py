"""The command line. This module sets up the process, and `app` does the rest."""

# Only modules that Python has loaded or built in: Ctrl-C during an import here would print a traceback.
import gc
import io
import os
import sys

BAD_INPUT = 1
WRONG_CALL = 2
INTERRUPTED = 130

_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000


def main() -> None:
    try:
        code = _start()
    except KeyboardInterrupt:
        code = INTERRUPTED
    gc.freeze()  # at exit there is no use in looking for garbage
    sys.exit(code)


def _start() -> int:
    import signal

    # Start-up makes many objects and no garbage, so looking for garbage there only delays the answer.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `| head` ends the program quietly, as it does any filter
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    # An import may swallow a KeyboardInterrupt or report it as its own failure, and there is nothing to tidy up yet.
    on_interrupt = signal.getsignal(signal.SIGINT)
    if on_interrupt is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    from rulelearn.cli.app import run

    signal.signal(signal.SIGINT, on_interrupt)
    return run(sys.argv[1:])
