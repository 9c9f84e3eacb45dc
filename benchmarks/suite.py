"""What a suite is given, and what it gives back."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.measuring import Failure, Measurement

PRODUCT = "rulelearn"


@dataclass(frozen=True)
class Options:
    names: tuple[str, ...]
    scale: float
    facts: Path | None
    time_limit: float
    slow_peers: bool


class InputError(Exception):
    """Real inputs that a suite cannot use."""


@dataclass(frozen=True)
class Comparison:
    """One workload at one size, with an outcome for each system that was tried."""

    workload: str
    size: int | None
    outcomes: dict[str, Measurement | Failure]
    disagreement: str | None = None
    smaller: Measurement | Failure | None = None
    """The product's outcome at a tenth of the size, where growth is to be reported."""

    def problems(self) -> list[str]:
        """A peer may run out of time. Any other failure spoils the run."""
        found = [self.disagreement] if self.disagreement else []
        for system, outcome in self.outcomes.items():
            if isinstance(outcome, Failure) and (system == PRODUCT or not outcome.timed_out):
                found.append(f"{system}: {outcome.reason}")
        return [f"{self.workload}: {problem}" for problem in found]
