"""`python -m benchmarks`: the table goes to standard output, and progress to standard error."""

import argparse
import math
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks import (
    database,
    edits,
    engine,
    engines,
    everyday,
    exports,
    learners,
    paths,
    probability,
    relations,
    structure,
    tables,
    tagging,
    terms,
)
from benchmarks.report import growth, markdown
from benchmarks.suite import InputError, Options

SUITES = {
    suite.__name__.rpartition(".")[2]: suite
    for suite in (
        engine,
        everyday,
        edits,
        paths,
        terms,
        tables,
        learners,
        database,
        engines,
        exports,
        relations,
        probability,
        structure,
        tagging,
    )
}


def main(arguments: Sequence[str]) -> int:
    parser = _parser()
    given = parser.parse_args(arguments)
    suite = SUITES[given.suite]
    if unknown := [name for name in given.only if name not in suite.NAMES]:
        parser.error(f"{given.suite} has no workload {unknown[0]}: choose from {', '.join(suite.NAMES)}")
    options = Options(tuple(given.only or suite.NAMES), given.scale, given.facts, given.time_limit, given.slow_peers)
    comparisons = []
    try:
        for comparison in suite.compare(options):
            print(f"measured {comparison.workload}", file=sys.stderr)
            comparisons.append(comparison)
    except InputError as error:
        parser.error(str(error))
    print(*markdown(comparisons), *growth(comparisons), sep="\n")
    problems = [problem for comparison in comparisons for problem in comparison.problems()]
    for problem in problems:
        print(f"error: {problem}", file=sys.stderr)
    return 1 if problems else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Time rulelearn beside its peers.")
    add = parser.add_argument
    add("suite", nargs="?", choices=SUITES, default="engine")
    add("--only", action="append", default=[], metavar="NAME", help="run this workload; may be repeated")
    add("--scale", type=positive, default=1, metavar="F", help="multiply the generated sizes")
    add("--facts", type=Path, metavar="FOLDER", help="use real inputs: edge.facts, or new, copy, get and put.facts")
    add("--time-limit", type=positive, default=30, metavar="SECONDS", help="give up on a peer (default: 30)")
    add("--slow-peers", action="store_true", help="run Spark, and clingo on large and real inputs")
    return parser


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)
