"""The `rules` learner for a relation: first-order rules, with recursion, from examples and background."""

from rulelearn.learners.rules.relational.induction import fit_relation

__all__ = ["fit_relation"]
