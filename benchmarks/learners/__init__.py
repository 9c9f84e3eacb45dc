"""The learners that are not rule learners, each beside the library that people use for it."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.learners import baskets, clusters, links, neighbours, networks, regression, scorecard
from benchmarks.suite import Comparison, Options

_WORKLOADS = (neighbours, networks, regression, scorecard, clusters, baskets, links)
NAMES = tuple(name for workload in _WORKLOADS for name in workload.NAMES)


def compare(options: Options) -> Iterator[Comparison]:
    for workload in _WORKLOADS:
        if names := tuple(name for name in options.names if name in workload.NAMES):
            yield from workload.compare(replace(options, names=names))
