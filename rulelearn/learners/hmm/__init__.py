"""Hidden Markov models over a table whose rows are the steps of sequences."""

from rulelearn.learners.hmm.learner import HMM

__all__ = ["HMM"]
