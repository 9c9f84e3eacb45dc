"""Wall time and peak memory of one job, in a process that does nothing else."""

import gc
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Job:
    """Three functions that can be pickled. Only `run` is timed, and `summarise` is given its result."""

    warm_up: Callable[[], object]
    run: Callable[[], object]
    summarise: Callable[[Any], object]


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int
    """Resident, for the whole process: the interpreter, the imports and the warm-up count too."""
    summary: Any


@dataclass(frozen=True)
class Failure:
    reason: str
    timed_out: bool = False


def measure(job: Job, time_limit: float | None = None) -> Measurement | Failure:
    """The time limit is on `job.run` alone."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_perform, args=(job, sender))
    process.start()
    sender.close()
    try:
        receiver.recv()  # the warm-up is over
        if not receiver.poll(time_limit):
            return Failure(f"over {time_limit:g} s", timed_out=True)
        seconds, peak_bytes = receiver.recv()
        return Measurement(seconds, peak_bytes, receiver.recv())
    except EOFError:
        process.join()
        return Failure(f"failed with exit code {process.exitcode}")
    finally:
        process.kill()
        process.join()
        receiver.close()


def _perform(job: Job, sender: Connection) -> None:
    job.warm_up()
    gc.collect()
    sender.send(None)
    start = time.perf_counter()
    result = job.run()
    sender.send((time.perf_counter() - start, _peak_bytes()))
    sender.send(job.summarise(result))


def _peak_bytes() -> int:
    if sys.platform == "linux":  # where getrusage would include the parent's peak
        status = Path("/proc/self/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
