"""Aggregates along a chain of joins, as attributes: the same for a database and for facts."""
