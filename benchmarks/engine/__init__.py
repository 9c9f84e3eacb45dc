"""Inference beside DuckDB and clingo: from files on disk to the number of facts derived."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.engine import inputs
from benchmarks.engine.systems import CLINGO, DUCKDB, RULELEARN, System, warm_up_rulelearn
from benchmarks.engine.workloads import WORKLOADS, Workload
from benchmarks.measuring import Failure, Job, Measurement, measure
from benchmarks.suite import Comparison, InputError, Options

NAMES = tuple(WORKLOADS)

_SIZE = 300_000
"""About how many facts each workload derives at the smaller of its two sizes."""
_WARM_UP_SIZE = 100


def compare(options: Options) -> Iterator[Comparison]:
    for name, facts, with_clingo in _real(options, options.facts) if options.facts else _generated(options):
        workload = WORKLOADS[name]
        peers = [] if workload.sql is None else [DUCKDB]
        if with_clingo or not peers:
            peers.append(CLINGO)
        yield judge(name, _outcomes(workload, facts, peers, options.time_limit))


def judge(name: str, outcomes: dict[str, Measurement | Failure]) -> Comparison:
    digests = {system: each.summary for system, each in outcomes.items() if isinstance(each, Measurement)}
    size = next((digest.facts for digest in digests.values()), None)
    if len(set(digests.values())) > 1:
        return Comparison(name, size, outcomes, f"the answers differ: {digests}")
    return Comparison(name, size, outcomes)


def _generated(options: Options) -> Iterator[tuple[str, inputs.Facts, bool]]:
    for name in options.names:
        for times in (1, 10):
            yield name, WORKLOADS[name].facts(_SIZE * options.scale * times), times == 1 or options.slow_peers


def _real(options: Options, folder: Path) -> Iterator[tuple[str, inputs.Facts, bool]]:
    """Each program whose inputs are in the folder, once: the closures differ only in what they generate."""
    programs: dict[tuple[str, bool], str] = {}
    for name in options.names:
        workload = WORKLOADS[name]
        if all((folder / f"{predicate}.facts").is_file() for predicate in workload.reads):
            programs.setdefault((workload.rules, workload.as_clauses), name)
    if not programs:
        raise InputError(f"{folder} lacks the .facts files that these workloads read")
    for name in programs.values():
        yield name, inputs.read(folder, WORKLOADS[name].reads), options.slow_peers


def _outcomes(
    workload: Workload, facts: inputs.Facts, peers: list[System], time_limit: float
) -> dict[str, Measurement | Failure]:
    with tempfile.TemporaryDirectory() as temporary:
        full, tiny = Path(temporary, "full"), Path(temporary, "tiny")
        inputs.write(facts, full, clauses=CLINGO in peers)
        inputs.write(workload.facts(_WARM_UP_SIZE), tiny, clauses=CLINGO in peers)

        def job(system: System, warm_up: Callable[[], object]) -> Job:
            return Job(warm_up, partial(system.solve, workload, full), system.digest)

        outcomes = {RULELEARN.name: measure(job(RULELEARN, partial(warm_up_rulelearn, workload, full)))}
        for peer in peers:
            outcomes[peer.name] = measure(job(peer, partial(peer.solve, workload, tiny)), time_limit)
        return outcomes
