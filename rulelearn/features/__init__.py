"""Attributes that are derived from others, each with the helper rules or parameters that define it."""
