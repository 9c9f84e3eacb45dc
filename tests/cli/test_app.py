"""Exit codes and messages, whatever the command."""

import dataclasses
from importlib.metadata import version
from pathlib import Path

import pytest

from rulelearn.cli.messages import listening, plain_failures
from rulelearn.cli.options import Reading
from rulelearn.progress import notice
from rulelearn.sources.options import TableOptions
from tests.cli.running import output_of, rulelearn

ANCESTOR = ["kb/family.dl", "kb/ancestor_examples.dl"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["qeury", "kb/family.dl"], "did you mean query?"),
        (["xyzzy"], "no command or file named xyzzy"),
        (["kb/family.dl", "-q", "male(X)"], "a command comes first"),
        (["query"], "SOURCE"),
        (["predict", "model.dl"], "SOURCE"),
        (["query", "kb/family.dl", "--cuont"], "--count"),
        (["query", "kb/family.dl", "--format", "xml"], "'--format': 'xml' is not one of"),
        (["query", "kb/family.dl", "--max-memory", "lots"], "500M"),
        (["query", "kb/family.dl", "--max-memory", "0G"], "500M"),
        (["query", "kb/family.dl", "--max-rounds", "0"], "--max-rounds"),
        (["learn", *ANCESTOR, "--set", "beam"], "KEY=VALUE"),
        (["learn", *ANCESTOR, "--seed", "x"], "--seed"),
    ],
)
def test_a_wrong_call_exits_2(arguments, cause):
    code, out, err = rulelearn(*arguments)
    assert (code, out) == (2, "")
    assert err.startswith("error: ")
    assert cause in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["kb/famly.dl"], "did you mean family.dl?"),
        (["query", "kb/family.dl"], "no query"),
        (["query", "kb/family.dl", "-q", "parnet(X, Y)"], "did you mean parent/2?"),
        (["query", "kb/family.dl", "-q", "parent(ann X)"], "^"),
        (["query", "kb/family.dl", "-q", "not male(X)"], "X"),
        (["query", "kb/courses.dl", "--format", "csv"], "choose one with -q"),
        (["query", "kb/tennis.csv", "-q", "row(R)", "--key", "Outlok"], "Outlok"),
        (["learn", "kb/tennis.csv", "--target", "paly"], "play"),
        (["learn", *ANCESTOR, "--set", "baem=2"], "did you mean beam?"),
        (["learn", *ANCESTOR, "--learner", "ruels"], "rules"),
        (["predict", "kb/family.dl", "kb/tennis.csv"], "not a model"),
    ],
)
def test_bad_input_exits_1_and_keeps_the_output_file(arguments, cause):
    Path("old.txt").write_text("kept")
    code, out, err = rulelearn(*arguments, *(["-o", "old.txt"] if len(arguments) > 1 else []))
    assert (code, out) == (1, "")
    assert err.startswith("error: ")
    assert err.count("error: ") == 1
    assert cause.lower() in err.lower()
    assert Path("old.txt").read_text() == "kept"


def test_a_file_needs_no_command_and_no_suffix():
    Path("quer").write_text("p(1).")
    assert output_of("quer", stdin="p(1)") == "true\n"


def test_version():
    assert output_of("--version") == f"rulelearn {version('rulelearn')}\n"


@pytest.mark.parametrize("command", ["query", "learn", "predict", "repl"])
def test_every_command_takes_every_table_option(command):
    names = [field.name for field in dataclasses.fields(TableOptions)]
    assert sorted(names) == sorted(vars(Reading()))
    shown = output_of(command, "--help")
    assert all(f"--{name.replace('_', '-')} " in shown for name in names)


def test_a_warning_goes_to_standard_error_and_the_work_goes_on():
    Path("p.dl").write_text("n(0). n(2).\nhalf(Y) :- n(X), Y = 1 / X.")
    code, out, err = rulelearn("query", "p.dl", "-q", "half(Y)", "--format", "csv")
    assert (code, out) == (0, "Y\n0.5\n")
    assert err.startswith("warning: ")
    assert "p.dl:2" in err


def test_a_message_cannot_steer_the_terminal():
    err = rulelearn("query", "[red]\x1b[2J.dl", "-q", "p").err
    assert "[red]\\u001b[2J.dl" in err


def test_a_notice_is_said_once(capsys):
    with listening():
        notice.info("compiling %s", "kernels")
        notice.info("compiling kernels")
    assert capsys.readouterr().err == "note: compiling kernels\n"


def test_an_interrupt_that_a_library_wrapped_is_an_interrupt():
    with pytest.raises(KeyboardInterrupt), plain_failures():
        raise RuntimeError("Query interrupted") from KeyboardInterrupt()
    with pytest.raises(RuntimeError), plain_failures():
        raise RuntimeError("a bug") from ValueError()
