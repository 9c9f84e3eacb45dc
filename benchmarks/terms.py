"""Recursions over lists and terms, beside SWI-Prolog with every recursive predicate tabled."""

import shutil
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.measuring import Failure, Job, Measurement, measure
from benchmarks.suite import PRODUCT, Comparison, InputError, Options

PEER = "tabled SWI-Prolog"


class Workload(NamedTuple):
    """Both systems read the same text, and count the answers to `answer(X)`."""

    rules: str
    size: int
    goal: Callable[[int], str]


def _numbers(size: int) -> str:
    return str(list(range(1, size + 1)))


def _sum_of_products(size: int) -> str:
    return str([token for n in range(size // 4) for token in (n % 10, "times", n % 7, "plus")] + [1])


_REVERSE = """
:- table app/3, nrev/2.
app([], L, L).
app([H|T], L, [H|R]) :- app(T, L, R).
nrev([], []).
nrev([H|T], R) :- nrev(T, S), app(S, [H], R).
"""
_QUEENS = """
:- table pick/3, safe/3, place/3.
pick(X, [X|T], T).
pick(X, [H|T], [H|R]) :- pick(X, T, R).
safe(_, _, []).
safe(Q, D, [P|Ps]) :- Q =\\= P + D, Q =\\= P - D, E is D + 1, safe(Q, E, Ps).
place([], Qs, Qs).
place(Free, Placed, Qs) :- pick(Q, Free, Rest), safe(Q, 1, Placed), place(Rest, [Q|Placed], Qs).
"""
_PARSER = """
:- table sum/3, product/3.
sum(S0, S, T) :- product(S0, S, T).
sum(S0, S, add(A, B)) :- sum(S0, [plus|S1], A), product(S1, S, B).
product(S0, S, T) :- digit(S0, S, T).
product(S0, S, mul(A, B)) :- product(S0, [times|S1], A), digit(S1, S, B).
digit([N|S], S, N) :- integer(N).
"""
_WORKLOADS = {
    "naive-reverse": Workload(_REVERSE, 300, lambda size: f"nrev({_numbers(size)}, X)"),
    "queens": Workload(_QUEENS, 8, lambda size: f"place({_numbers(size)}, [], X)"),
    "parser": Workload(_PARSER, 2000, lambda size: f"sum({_sum_of_products(size)}, S, X), S = []"),
}
NAMES = tuple(_WORKLOADS)

_FEWEST = 4
_TIMED = """
get_time(Start), consult('{path}'), findall(X, answer(X), Xs), get_time(End), length(Xs, Count), Time is End - Start,
read_file_to_string('/proc/self/status', Status, []), format('~w ~w~n~w', [Time, Count, Status])
"""


def compare(options: Options) -> Iterator[Comparison]:
    if options.facts:
        raise InputError("the terms suite generates its data, and takes no --facts")
    for name in options.names:
        workload = _WORKLOADS[name]
        size = max(round(workload.size * options.scale), _FEWEST)
        text, tiny = (f"{workload.rules}answer(X) :- {workload.goal(each)}.\n" for each in (size, _FEWEST))
        outcomes = {PRODUCT: measure(Job(partial(run_rulelearn, tiny), partial(run_rulelearn, text), int))}
        if shutil.which("swipl"):
            outcomes[PEER] = _measure_prolog(text, options.time_limit)
        counts = {each.summary for each in outcomes.values() if isinstance(each, Measurement)}
        yield Comparison(name, size, outcomes, "the answers differ" if len(counts) > 1 else None)


def run_rulelearn(text: str) -> int:
    from rulelearn.knowledge import Knowledge

    knowledge = Knowledge()
    knowledge.add_text(text)
    return len(knowledge.query("answer(X)"))


def _measure_prolog(text: str, time_limit: float) -> Measurement | Failure:
    """By its own clock, so that its start is not counted either."""
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "program.pl").write_text(text)
        command = ["swipl", "--table-space=8g", "-q", "-g", _TIMED.format(path=path), "-t", "halt"]
        try:
            done = subprocess.run(command, capture_output=True, text=True, timeout=time_limit, check=False)
        except subprocess.TimeoutExpired:
            return Failure(f"over {time_limit:g} s", timed_out=True)
    if done.returncode:
        return Failure(f"failed with exit code {done.returncode}")
    seconds, count, *_ = done.stdout.split()
    return Measurement(float(seconds), int(done.stdout.partition("VmHWM:")[2].split()[0]) * 1024, int(count))
