"""Asks before each large allocation, so that a runaway rule meets a MemoryError and not the system's killer."""

import functools
import gc
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

import numpy as np

from rulelearn.core.dictionary import Codes

_LOOK_EVERY = 8 << 20
_ADDRESS_MARGIN = 128 << 20
"""Left free under `ulimit -v`, since the compiler aborts where Python would raise."""

_limit: ContextVar[int | None] = ContextVar("memory limit", default=None)
_unchecked = 0


@contextmanager
def limited_to(limit: int | None) -> Iterator[None]:
    """Limits the process's resident bytes. None means three quarters of the machine's or container's memory."""
    token = _limit.set(limit)
    try:
        yield
    finally:
        _limit.reset(token)


@contextmanager
def without_collection() -> Iterator[None]:
    """For work that makes millions of objects and keeps them, which the collector would scan again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def allocate(shape: tuple[int, ...]) -> Codes:
    require(4 * math.prod(shape))
    return np.empty(shape, np.int32)


def require(size: int) -> None:
    """Raises MemoryError unless there is room for `size` more bytes."""
    global _unchecked
    _unchecked += size
    if _unchecked < _LOOK_EVERY:
        return
    _unchecked = 0
    import psutil

    if psutil.Process().memory_info().rss + size > (_limit.get() or _default_limit()):
        raise MemoryError
    require_addresses(size)


def require_addresses(size: int) -> None:
    if addressable := address_limit():
        import psutil

        if psutil.Process().memory_info().vms + size + _ADDRESS_MARGIN > addressable:
            raise MemoryError


def address_limit() -> int | None:
    """What `ulimit -v` allows."""
    if sys.platform != "linux":
        return None
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    return None if limit == resource.RLIM_INFINITY else limit


@functools.cache
def _default_limit() -> int:
    import psutil

    total: int = psutil.virtual_memory().total
    with suppress(OSError, ValueError):  # no container, or one whose limit is "max"
        total = min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return total * 3 // 4
