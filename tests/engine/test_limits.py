"""Runaway rules stop with a message, and the largest clauses that the manual allows are answered."""

import os
import resource
import signal
import subprocess
import sys

import pytest

import rulelearn as rl
from rulelearn.language.limits import MAX_ARITY, MAX_DEPTH, MAX_LITERALS
from tests.cli.running import PROGRAM, on_a_terminal

NUMBERS = "".join(f"n({number}). " for number in range(3000))
RING = "e(0, 1). e(1, 2). e(2, 0). n(0). n(1). n(2). "


def series(template, count, separator=", "):
    return separator.join(template.format(i=i, next=i + 1) for i in range(count))


def long_body(literals):
    return f"{RING} p(X0, X{literals}) :- {series('e(X{i}, X{next})', literals)}."


def long_sum(depth):
    return f"{RING} p(X, Y) :- n(X), Y = X{' + 1' * depth}."


def nested_calls(depth):
    return f"{RING} p(X, Y) :- n(X), Y = {'abs(' * depth}X{')' * depth}."


def wide_atom(arity):
    facts = "".join(f"w({first}, {'a, ' * (arity - 2)}{first + 1}). " for first in range(3))
    variables = series("X{i}", arity)
    return f"{facts} v({variables}) :- w({variables}). p(X0, X{arity - 1}) :- v({variables})."


def assert_answers(program, partner):
    """p pairs 0, 1 and 2 with their partners, whichever argument is bound. Each goal starts afresh."""
    expected = {
        "p(X, Y)": [(x, partner(x)) for x in range(3)],
        "p(1, Y)": [(partner(1),)],
        f"p(X, {partner(1)})": [(1,)],
    }
    for goal, answers in expected.items():
        kb = rl.load()
        kb.add(program)
        assert list(kb.query(goal)) == answers


@pytest.mark.parametrize(
    ("program", "limit", "partner"),
    [
        (long_body, MAX_LITERALS, lambda x: (x + MAX_LITERALS) % 3),
        (long_sum, MAX_DEPTH, lambda x: x + MAX_DEPTH),
        (nested_calls, MAX_DEPTH, lambda x: x),
        (wide_atom, MAX_ARITY, lambda x: x + 1),
    ],
)
@pytest.mark.slow
def test_a_clause_is_answered_up_to_its_limit_and_refused_past_it(program, limit, partner):
    assert_answers(program(limit), partner)
    for size in (limit + 1, limit * 20):
        with pytest.raises(rl.RulelearnError, match=f"{limit:,}|{limit}"):
            rl.load().add(program(size))


@pytest.mark.slow
def test_a_long_chain_of_predicates_through_negation():
    chain = series("q{next}(X) :- n(X), not q{i}(X).", 1200, "\n")
    assert_answers(f"{RING} q0(0). q0(1). q0(2). n(3). {chain} p(X, X) :- q1200(X).", lambda x: x)


@pytest.fixture
def runaway(tmp_path):
    path = tmp_path / "runaway.dl"
    path.write_text(f"{NUMBERS}\nbig(X, Y, Z) :- n(X), n(Y), n(Z).\n?- big(X, Y, Z).")
    return [*PROGRAM, "query", path, "--count"]


def assert_stopped_at_the_rule(done):
    assert (done.returncode, done.stdout) == (1, ""), done.stderr
    assert "needs more memory" in done.stderr
    assert "runaway.dl:2" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.slow
def test_max_memory_names_the_rule(runaway):
    done = subprocess.run([*runaway, "--max-memory", "300M"], capture_output=True, text=True, timeout=300)
    assert_stopped_at_the_rule(done)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on address space")
@pytest.mark.slow
def test_ulimit_names_the_rule(runaway):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # numpy reserves addresses for each core
    done = subprocess.run(runaway, preexec_fn=limit, env=environment, capture_output=True, text=True, timeout=300)
    assert_stopped_at_the_rule(done)


def test_ctrl_c_ends_a_long_join(tmp_path):
    path = tmp_path / "long.dl"
    path.write_text(f"{NUMBERS} p(W) :- n(W), n(X), n(Y), n(Z), W + X + Y + Z < 0. ?- p(W).")
    with on_a_terminal("query", path) as child:
        child.expect(r"\[3 s\]")
        child.sendintr()
        assert "Traceback" not in child.read()
    assert child.exitstatus == 128 + signal.SIGINT
