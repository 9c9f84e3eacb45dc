"""Speed and memory as ratios to peers in the same run. See `python -m benchmarks --help`.

A suite is a module with `NAMES` and `compare(options)`, listed in `command.SUITES`.
"""
