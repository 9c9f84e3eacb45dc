"""Work is counted, not timed, so that a search ends at the same place on every machine."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event


@dataclass(frozen=True)
class Run:
    """A search ends on a budget of work, so that it repeats. The deadline is only a safety net."""

    seed: int = 0
    deadline: float = math.inf
    stop: Event | None = None
    """Whoever sets it ends the search as the deadline would."""

    @property
    def is_stopped(self) -> bool:
        return self.stop is not None and self.stop.is_set()

    @property
    def is_overdue(self) -> bool:
        return time.monotonic() > self.deadline or self.is_stopped


class OutOfWorkError(Exception):
    """Unwinds a search. What it had found stays with its caller."""


@dataclass
class Budget:
    left: float
    run: Run

    @property
    def is_spent(self) -> bool:
        return self.left < 0 or self.run.is_overdue

    def charge(self, work: float) -> None:
        self.left -= work

    @contextmanager
    def set_aside(self, work: float) -> Iterator[None]:
        """For a search that shares another's caches, but has this much work of its own."""
        kept, self.left = self.left, work
        try:
            yield
        finally:
            self.left = kept

    def spend(self, work: float) -> None:
        """For a search that cannot stop of itself."""
        self.charge(work)
        if self.is_spent:
            raise OutOfWorkError
