"""What only a real process shows: terminals, signals, pipes and imports."""

import subprocess
import sys
from pathlib import Path

import pexpect
import pytest

from tests.cli.running import PROGRAM, on_a_terminal

ENDLESS = ["endless.dl", "--max-rounds", 10**12]
STATUS = r"\r\x1b\[K\[\d+ s\] "


@pytest.fixture(autouse=True)
def _endless_program(_beside_the_examples):
    Path("endless.dl").write_text("n(0). n(Y) :- n(X), Y = X + 1.")


def test_slow_work_shows_a_status_and_ctrl_c_leaves_nothing_behind():
    Path("out.txt").write_text("kept")
    before = sorted(Path().iterdir())
    with on_a_terminal("query", *ENDLESS, "-q", "n(X)", "-o", "out.txt") as child:
        child.expect(STATUS)
        child.sendintr()
        child.expect(pexpect.EOF)
    assert child.exitstatus == 130
    assert child.before.endswith("\r\x1b[K")
    assert "Traceback" not in child.before
    assert (Path("out.txt").read_text(), sorted(Path().iterdir())) == ("kept", before)


def test_the_repl_outlives_typos_and_ctrl_c():
    with on_a_terminal("kb/family.dl", *ENDLESS) as child:

        def enter(keys, reply):
            child.expect_exact("\x1b[?2004h")  # a new prompt is listening
            child.send(keys)
            child.expect(reply)

        enter("mother(M, C) :-\rparent(M, C), female(M).\r", "female")
        enter("mohter(M, max)\r", "did you mean mother/2")
        enter("half a li\x03", "")
        enter("n(X)\r", STATUS)
        child.sendintr()
        child.expect("interrupted")
        enter("mother(M, max)\r", "joy")
        enter("male(X), male(Y), male(Z)\r", "the first 100 of 1,000 answers")
        enter("\x04", pexpect.EOF)
    assert child.exitstatus == 0


def test_a_cell_cannot_steer_the_terminal():
    Path("t.csv").write_text("note\n[bold]\x1b[2J\x9b\n", encoding="utf-8")
    with on_a_terminal("query", "t.csv", "-q", "note(_, N)", "--format", "csv") as child:
        assert "[bold]\\u001b[2J\\u009b" in child.read()


def test_a_closed_pipe_is_no_error():
    command = [*PROGRAM, "query", "kb/family.dl", "-q", "parent(A, B), parent(C, D), parent(E, F)"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().split() == [b"A", b"B", b"C", b"D", b"E", b"F"]
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_small_query_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", *PROGRAM[1:], "query", "kb/courses.dl"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "rulelearn.knowledge" in imported
    assert not imported & {"numba", "duckdb", "scipy", "pandas", "rich", "prompt_toolkit", "rulelearn.learners"}


INTERRUPTING = """
import os, runpy, signal, sys

class Interrupter:
    def find_spec(self, name, *_):
        if name == {module!r}:
            try:
                os.kill(os.getpid(), signal.SIGINT)
                os.getpid()
            except KeyboardInterrupt:
                raise ImportError("as a compiled library reports it") from None

sys.meta_path.insert(0, Interrupter())
{start}
"""


@pytest.mark.parametrize("module", ["typer", "numpy", "rulelearn.errors"])
@pytest.mark.parametrize(
    "start", ["runpy.run_module('rulelearn', run_name='__main__')", "from rulelearn.cli import main; main()"]
)
def test_ctrl_c_during_start_up_prints_nothing(start, module):
    command = [sys.executable, "-c", INTERRUPTING.format(module=module, start=start), "query", "kb/courses.dl"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")
