"""Bayesian networks learned from a table."""

from rulelearn.learners.bayes_net.learner import BAYES_NET

__all__ = ["BAYES_NET"]
