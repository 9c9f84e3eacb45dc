"""Bias files, Popper's and Aleph's: what they declare, and the bias that this makes with the data."""

from rulelearn.tasks.declarations.declared import Declarations
from rulelearn.tasks.declarations.narrowing import declared_background, narrowed
from rulelearn.tasks.declarations.reading import declarations_for, declared_target, with_declared_helpers

__all__ = [
    "Declarations",
    "declarations_for",
    "declared_background",
    "declared_target",
    "narrowed",
    "with_declared_helpers",
]
