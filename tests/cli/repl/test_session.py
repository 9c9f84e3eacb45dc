import re
import shutil

import pytest

from rulelearn.cli.repl.entries import piped_entries
from tests.cli.running import output_of, rulelearn


@pytest.mark.parametrize(
    "entries",
    [
        ["p(X)", "q(X)."],
        ["p(X) :-\n  q(X)\n  , r(X).", "p(X)"],
        ["p(X),\nq(X)", "r"],
        ['says(X, "a :- b")', "p(X)  % not :- a rule,", "q"],
        ["p(X) :- q(X).  % it's done", "p(X)"],
        ["p(X) :- q(X)", ":quit"],
        ["p(X) :- q(X)\n", "p(X)"],
        ["/* one\n\ntwo */", "p"],
        ["parent(ann, X", "p"],
        ["parent(\nann, X)", ":load t.csv sep=,", "p"],
    ],
)
def test_where_entries_end(entries):
    assert list(piped_entries(f"{line}\n" for line in "\n".join(entries).split("\n"))) == entries


def test_a_line_is_a_query_and_a_rule_is_added():
    lines = [
        "parent(zoe, ann).",
        ":assert parent(zoe, ann)  % no full stop",
        "",
        "grandparent(X, Z) :-",
        "    parent(X, Y), parent(Y, Z).",
        "?- grandparent(zoe, G).",
        ":quit",
        "never read",
    ]
    assert output_of("repl", "kb/family.dl", stdin="\r\n".join(lines)) == "false\nG\n---\nbob\ncat\n"


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("parent(ann X).", "^"),
        ("parnet(ann, X)", "did you mean parent/2?"),
        (":asert p.", "did you mean :assert?"),
        (":load", ":load FILE..."),
        (":load kb/famly.dl", "family.dl"),
        (':load "kb/family.dl', "quote"),
        (":assert male(zed). p(Y) :- male(Y), not male(X).", "X"),
        (":learn nobody/1", "nobody"),
        (":learn male/1 seed=x", "whole number"),
        (":learn male/1 --learner tree", "KEY=VALUE"),
        (":evaluate male/1 folds=3 holdout=0.2", "together"),
        (":retract male(sam). male(nobody).", "male(nobody)"),
        (":list parnet", "did you mean parent/2?"),
        (":why parnet(ann, bob)", "did you mean parent/2?"),
        (":reload kb/family.dl", "takes nothing"),
        (":load -", "names of files"),
        (":q", "did you mean :quit?"),
    ],
)
def test_a_mistake_loses_nothing_and_adds_nothing(mistake, cause):
    code, out, err = rulelearn("kb/family.dl", stdin=f":assert male(sam).\n{mistake}\nmale(sam)\nmale(zed)\n")
    assert (code, out) == (1, "true\nfalse\n")
    assert err.count("error: ") == 1
    assert cause in err


def test_a_learned_model_is_there_to_query():
    shutil.copy("kb/family.dl", "my family.dl")
    out = output_of(
        stdin=':load "my family.dl" kb/ancestor_examples.dl\n:learn ancestor/2 beam=4\nancestor(abe, max)\n'
    )
    assert ":- model(" in out
    assert out.endswith("\ntrue\n")


def test_learning_again_replaces_the_model():
    out = output_of("kb/tennis.csv", stdin=":learn play\n:learn play min_coverage=14\npredicted_play(_, no)\n")
    assert out.endswith("\nfalse\n")


def test_help_lists_the_commands():
    shown = output_of(stdin=":help")
    names = ":load :reload :assert :retract :list :why :learn :evaluate :save :help :quit"
    assert all(name in shown for name in names.split())
    assert "learner=tree" in output_of(stdin=":help learn")


def test_help_knows_the_built_ins():
    shown = output_of(stdin=":help builtins\n:help append/3\n:help round")
    assert all(each in shown for each in ("sub_atom", "append(Front, Back, List)", "++? or ??+", "N is round(X)"))


def test_why_reaches_entered_and_loaded_clauses():
    shown = output_of("kb/family.dl", stdin="dad(X) :- parent(X, max), male(X).\n:why dad(jon) depth=3")
    assert all(part in shown for part in ("parent(jon, max)", "<repl>", "family.dl:"))


def test_evaluate_says_what_the_command_does():
    shown = output_of("kb/tennis.csv", stdin=":evaluate play learner=id3,tree folds=3 seed=2 ignore=wind")
    flags = "--target play --learner id3,tree --folds 3 --seed 2 --ignore wind"
    expected = output_of("evaluate", "kb/tennis.csv", *flags.split())
    assert re.findall(r"[\d.]+%", shown) == re.findall(r"[\d.]+%", expected) != []
