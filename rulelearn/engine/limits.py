"""Where a runaway rule is stopped."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    memory: int | None = None
    """The bytes that the process may hold. None means three quarters of the machine's or container's."""
    rounds: int = 20_000
    """For a recursion that invents numbers. Any other recursion ends by itself."""
    work: int = 10_000_000
    """The combinations of its own facts that such a recursion may try, if it goes in circles and bounds no number."""
