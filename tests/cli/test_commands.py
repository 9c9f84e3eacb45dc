"""query, learn and predict."""

import json
from pathlib import Path

import pytest

from tests.cli.running import output_of, rulelearn

CHILDREN = ["query", "kb/family.dl", "-q", "parent(ann, C)"]
TENNIS = ["learn", "kb/tennis.csv", "--target", "play"]


def test_query_in_each_format():
    assert output_of(*CHILDREN) == "C\n---\nbob\ncat\n"
    assert output_of(*CHILDREN, "--format", "csv") == "C\nbob\ncat\n"
    assert json.loads(output_of(*CHILDREN, "--format", "json")) == [{"C": "bob"}, {"C": "cat"}]
    assert output_of(*CHILDREN, "--count") == "2\n"


def test_the_files_own_queries():
    Path("p.dl").write_text("p(1). p(2).\n?- p(X), X > 1.\n?- p(3).")
    assert output_of("query", "p.dl") == "?- p(X), X > 1.\nX\n-\n2\n\n?- p(3).\nfalse\n"
    assert output_of("query", "p.dl", "--count") == "1\n0\n"
    assert json.loads(output_of("query", "p.dl", "--format", "json")) == [
        {"goal": "p(X), X > 1", "answers": [{"X": 2}]},
        {"goal": "p(3)", "answers": []},
    ]


def test_the_suffix_of_the_output_chooses_the_format():
    assert output_of(*CHILDREN, "-o", "children.csv") == ""
    assert Path("children.csv").read_text() == "C\nbob\ncat\n"
    output_of(*CHILDREN, "-o", "children.csv", "--format", "json")
    assert len(json.loads(Path("children.csv").read_text())) == 2


@pytest.mark.parametrize("output", ["all.dl", "kb/../all.dl", "link.dl", "kb/family.dl", "kb/tennis.csv"])
@pytest.mark.parametrize("command", [["query", "-q", "male(X)"], ["learn", "--target", "play"]])
def test_an_input_is_never_overwritten(command, output):
    Path("all.dl").write_text(':- include("kb/family.dl").\n:- load("kb/tennis.csv").')
    Path("link.dl").symlink_to("all.dl")
    before = Path(output).read_text()
    code, _, err = rulelearn(*command, "all.dl", "-o", output)
    assert (code, Path(output).read_text()) == (1, before)
    assert "is an input" in err


@pytest.mark.parametrize(("output", "cause"), [("kb", "a folder"), ("nowhere/m.dl", "no folder"), ("m" * 300, "long")])
def test_an_unwritable_output_is_refused_before_learning(output, cause):
    code, _, err = rulelearn(*TENNIS, "--trace", "-o", output)
    assert code == 1
    assert err.startswith("error: cannot write")
    assert cause in err


def test_table_options_reach_the_reader():
    Path("t.csv").write_bytes("Report\nname|fee\nKöln|NA\nYork|3\n".encode("cp1252"))
    options = ["--sep", "|", "--skip", 1, "--encoding", "cp1252", "--key", "name", "--missing", "NA"]
    assert output_of("query", "t.csv", *options, "-q", "row(R), not fee(R, _)", "--format", "csv") == "R\nKöln\n"


def test_limits_reach_the_engine():
    Path("p.dl").write_text("n(0).\nn(Y) :- n(X), X < 300, Y = X + 1.\ntriple(X, Y, Z) :- n(X), n(Y), n(Z).")
    assert output_of("query", "p.dl", "-q", "n(X)", "--count") == "301\n"
    for goal, limit, place in (
        ("n(X)", ["--max-rounds", 20], "p.dl:2"),
        ("triple(X, Y, Z)", ["--max-memory", "1M"], "p.dl:3"),
    ):
        code, out, err = rulelearn("query", "p.dl", "-q", goal, "--count", *limit)
        assert (code, out) == (1, "")
        assert place in err


def test_learn_saves_what_it_prints_and_traces_apart():
    output_of(*TENNIS, "-o", "play.dl")
    code, out, err = rulelearn(*TENNIS, "--trace")
    assert (code, out) == (0, Path("play.dl").read_text())
    assert "gain" in err


def test_use_ignore_and_set_reach_the_learner():
    assert "outlook(" in output_of(*TENNIS)
    assert "outlook(" not in output_of(*TENNIS, "--ignore", "outlook")
    assert "outlook(" not in output_of(*TENNIS, "--use", "humidity", "--use", "wind")
    assert "outlook(" not in output_of(*TENNIS, "--set", "min_coverage=14")


def test_a_timeout_still_gives_a_model_and_says_so():
    code, out, err = rulelearn(*TENNIS, "--timeout", 0)
    assert code == 0
    assert ":- model(" in out
    assert err.startswith("warning: the timeout")


def test_predict_rows():
    Path("old.csv").write_text(
        "id,size,kind\n" + "".join(f"p{n},{2 * n},{'big' if n > 10 else 'small'}\n" for n in range(20))
    )
    Path("new.csv").write_text("id,size\nz,99\na,-1\n")
    output_of("learn", "old.csv", "--target", "kind", "-o", "kind.dl")
    assert output_of("predict", "kind.dl", "new.csv", "--format", "csv") == "id,predicted_kind\nz,big\na,small\n"
    assert "is an input" in rulelearn("predict", "kind.dl", "new.csv", "-o", "kind.dl").err


def test_predict_facts():
    Path("new.dl").write_text("parent(a, b). parent(b, c).")
    output_of("learn", "kb/family.dl", "kb/ancestor_examples.dl", "-o", "ancestor.dl")
    assert output_of("predict", "ancestor.dl", "new.dl", "--format", "csv") == "arg1,arg2\na,b\na,c\nb,c\n"
