"""One edge added or retracted under a large derived relation, beside evaluating the edited program afresh."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.engine.systems import start_kernels
from benchmarks.measuring import Job, Measurement, measure
from benchmarks.suite import PRODUCT, Comparison, InputError, Options

_CLOSURE = "path(X, Y) :- edge(X, Y).  path(X, Z) :- path(X, Y), edge(Y, Z).\n"
_PROGRAMS = {
    "closure": "r(X, Y) :- edge(X, Y).  r(X, Z) :- r(X, Y), edge(Y, Z).",
    "negation": _CLOSURE + "r(X, Y) :- path(X, Y), not path(Y, X).",
    "aggregate": _CLOSURE + "r(X, N) :- edge(X, _), N = count { Y : path(X, Y) }.",
}
NAMES = tuple(f"{verb}-{program}" for program in _PROGRAMS for verb in ("add", "retract"))
PEER = "afresh"

_RINGS, _NODES = 40, 300
_BRIDGE = f"edge(0, {_NODES})."


def compare(options: Options) -> Iterator[Comparison]:
    if options.facts:
        raise InputError("the edits suite generates its data, and takes no --facts")
    rings = max(round(_RINGS * options.scale), 2)
    edges = (f"{node}\t{node - node % _NODES + (node + 1) % _NODES}\n" for node in range(rings * _NODES))
    with TemporaryDirectory() as folder:
        (path := Path(folder, "edge.facts")).write_text("".join(edges))
        for workload in options.names:
            verb, _, program = workload.partition("-")
            case = path, _PROGRAMS[program], verb == "add"
            outcomes = {
                system: measure(Job(partial(_warm_up, *case), partial(run, *case), _digest))
                for system, run in ((PRODUCT, _edit), (PEER, _afresh))
            }
            digests = {each.summary for each in outcomes.values() if isinstance(each, Measurement)}
            yield Comparison(workload, rings * _NODES**2, outcomes, "the answers differ" if len(digests) > 1 else None)


def _loaded(path: Path, rules: str, has_bridge: bool) -> Any:
    import rulelearn

    kb = rulelearn.load(path)
    kb.add(rules + (_BRIDGE if has_bridge else ""))
    return kb


def _answers(kb: Any) -> Any:
    len(answers := kb.query("r(X, Y)"))
    return answers


@cache
def _evaluated(path: Path, rules: str, adds: bool) -> Any:
    _answers(kb := _loaded(path, rules, has_bridge=not adds))
    return kb


def _warm_up(path: Path, rules: str, adds: bool) -> None:
    """Loads the kernels by one whole trial, and leaves a knowledge base that is evaluated but not yet edited."""
    start_kernels()
    _edit(path, rules, adds)
    _evaluated.cache_clear()
    _evaluated(path, rules, adds)


def _edit(path: Path, rules: str, adds: bool) -> Any:
    kb = _evaluated(path, rules, adds)
    (kb.add if adds else kb.retract)(_BRIDGE)
    return _answers(kb)


def _afresh(path: Path, rules: str, adds: bool) -> Any:
    return _answers(_loaded(path, rules, has_bridge=adds))


def _digest(answers: Any) -> tuple[int, int]:
    return len(answers), sum(map(hash, answers))
