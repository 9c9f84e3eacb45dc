"""Ways to call the command line from a test."""

import io
import os
import shutil
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pexpect

from rulelearn.cli.app import run

ROOT = Path(__file__).parents[2]
PROGRAM = [sys.executable, "-m", "rulelearn"]


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


def rulelearn(*arguments: object, stdin: str = "") -> Outcome:
    """Run a command in this process."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err), mock.patch("sys.stdin", io.StringIO(stdin)):
        code = run([str(each) for each in arguments])
    return Outcome(code, out.getvalue(), err.getvalue())


def output_of(*arguments: object, stdin: str = "") -> str:
    """What a command prints, given that it succeeds without a word."""
    code, out, err = rulelearn(*arguments, stdin=stdin)
    assert (code, err) == (0, "")
    return out


def on_a_terminal(*arguments: object) -> pexpect.spawn:
    """Start a command in a pseudo-terminal."""
    environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "XDG_STATE_HOME": str(Path.cwd())}
    command, *rest = map(str, [*PROGRAM, *arguments])
    return pexpect.spawn(command, rest, env=environment, encoding="utf-8", timeout=120, dimensions=(40, 100))


def with_examples(folder: Path) -> Path:
    """The folder, now holding a copy of kb/."""
    shutil.copytree(ROOT / "kb", folder / "kb")
    return folder
