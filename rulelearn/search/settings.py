"""What a learner tells the search."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SearchSettings:
    """Each is as the setting of `rules` with that name."""

    beam: int = 3
    threshold: float = 0.5
    min_coverage: int = 1
    negation: bool = True
    pruning: float = 1.0
