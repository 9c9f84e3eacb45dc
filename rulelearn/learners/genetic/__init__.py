"""The `genetic` learner: rule lists that evolve as bit strings."""

from rulelearn.learners.genetic.learner import GENETIC

__all__ = ["GENETIC"]
