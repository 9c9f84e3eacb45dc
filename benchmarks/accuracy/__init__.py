"""How well learners predict unseen cases, through the public API alone. See `python -m benchmarks.accuracy --help`."""
