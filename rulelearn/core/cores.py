"""Sharing one short piece of work among the cores."""

import contextvars
import functools
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from rulelearn.core import memory


def available_cores() -> int:
    """One under `ulimit -v`, where each thread's stack and heap would use up the allowance."""
    if memory.address_limit():
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def share(tasks: Sequence[Callable[[], None]]) -> None:
    """Runs the tasks side by side. The caller takes any that no thread has begun, so busy cores cost little."""
    offered = [_threads(os.getpid()).submit(contextvars.copy_context().run, task) for task in tasks[1:]]
    try:
        tasks[0]()
        for task, future in zip(tasks[:0:-1], offered[::-1], strict=True):
            if future.cancel():
                task()
    finally:
        begun = [future for future in offered if not future.cancel()]
        wait(begun)
    for future in begun:
        future.result()


@functools.cache
def _threads(_process: int) -> ThreadPoolExecutor:
    """One pool for each process, since a fork copies no threads."""
    return ThreadPoolExecutor(max(1, available_cores() - 1), "rulelearn")
