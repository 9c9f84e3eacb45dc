"""Evaluates rules over relations."""
