"""Bayesian networks, and exact inference in probabilistic programs."""
