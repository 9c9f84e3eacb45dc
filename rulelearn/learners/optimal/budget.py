"""Work is counted, not timed, so that a search ends at the same place on every machine."""

from dataclasses import dataclass

from rulelearn.search.budget import Run


class OutOfWorkError(Exception):
    """Unwinds a search. What it had found stays with its caller."""


@dataclass
class Budget:
    steps: float
    """A step is roughly one test of one short bitset."""
    run: Run

    def spend(self, steps: float) -> None:
        self.steps -= steps
        if self.steps < 0 or self.run.is_overdue:
            raise OutOfWorkError
