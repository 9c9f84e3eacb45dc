"""Predicate invention: helpers that a program defines for itself, because they make it shorter or learnable."""
