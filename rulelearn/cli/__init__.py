"""The command line. This module sets up the process, and `app` does the rest."""

import gc
import io
import signal
import sys
from typing import NoReturn

INTERRUPTED = 128 + signal.SIGINT

_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000


def main() -> NoReturn:
    # Start-up makes many objects and no garbage, so looking for garbage there only delays the answer.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `| head` ends the program quietly, as it does any filter
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        from rulelearn.cli.app import run

        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = INTERRUPTED
    gc.freeze()  # likewise at exit
    sys.exit(code)
