"""Work is counted, not timed, so that a search ends at the same place on every machine."""

import math
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Run:
    """A search ends on a budget of work, so that it repeats. The deadline is only a safety net."""

    seed: int = 0
    deadline: float = math.inf

    @property
    def is_overdue(self) -> bool:
        return time.monotonic() > self.deadline
