from pathlib import Path

import pytest

import rulelearn as rl
from rulelearn.files import DATA_ENDINGS
from rulelearn.sources import opening
from tests.cli.running import output_of, rulelearn

LEARN = ["learn", "kb/tennis.csv", "--target", "play", "--learner", "id3"]
COMMANDS = [
    LEARN,
    ["predict", "play.dl", "kb/tennis.csv"],
    ["evaluate", "kb/tennis.csv", "--model", "play.dl"],
    ["report", "play.dl", "kb/tennis.csv"],
    ["export", "play.dl", "kb/tennis.csv", "--to", "sql"],
    ["export", "kb/family.dl", "--to", "prolog"],
    ["query", "kb/family.dl", "-q", "male(X)"],
    ["why", "kb/family.dl", "-q", "male(bob)"],
]


@pytest.fixture(autouse=True)
def _model(_beside_the_examples):
    output_of(*LEARN, "-o", "play.dl")


@pytest.mark.parametrize("name", ["data.csv", "data.XLSX", "data.db", "data.csv.gz", "facts.dl"])
@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_no_command_writes_over_data(command, name):
    Path(name).write_text("row,play\n1,yes\n")
    code, _, err = rulelearn(*command, "-o", name)
    assert (code, Path(name).read_text()) == (1, "row,play\n1,yes\n")
    assert f"error: will not overwrite {name}" in err


@pytest.mark.parametrize(
    ("command", "name"),
    list(zip(COMMANDS, ["m.dl", "p.csv", "e.csv", "r.html", "q.sql", "f.pl", "a.csv", "w.json"], strict=True)),
)
def test_a_command_can_be_run_again(command, name):
    assert [rulelearn(*command, "-o", name).code for _ in range(2)] == [0, 0]


def test_answers_replace_those_of_another_goal():
    for goal in ("male(X)", "parent(P, C)"):
        output_of("query", "kb/family.dl", "-q", goal, "-o", "out.csv")
    assert Path("out.csv").read_text().startswith("P,C\n")


@pytest.mark.parametrize("name", ["kb/tennis.csv", "kb/family.dl", "link.dl", "new.csv"])
def test_a_model_is_not_saved_as_data(name):
    Path("link.dl").symlink_to("kb/tennis.csv")
    with pytest.raises(rl.RulelearnError, match="will not"):
        rl.load_model("play.dl").save(name)


def test_a_network_is_not_saved_as_data():
    Path("net.dl").write_text("0.5::rain.")
    with pytest.raises(rl.RulelearnError, match="will not overwrite"):
        rl.load_network("net.dl").save("kb/tennis.csv")


def test_every_known_format_is_protected():
    assert {*opening._READERS, *opening._UNSUPPORTED} <= DATA_ENDINGS
