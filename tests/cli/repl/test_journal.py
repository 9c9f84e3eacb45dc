from pathlib import Path

import pytest

from rulelearn.api import open_knowledge
from rulelearn.cli.repl.journal import Journal, loading
from rulelearn.cli.repl.session import Session
from rulelearn.errors import RulelearnError, RulelearnWarning
from rulelearn.sources.options import TableOptions


@pytest.fixture
def enter():
    Path("a.dl").write_text(':- load("t.csv").\np(old). p(kept). p(gone). p(both).')
    Path("t.csv").write_text("colour\nred\n")
    sources, options = [Path("a.dl")], TableOptions()
    session = Session(Journal(open_knowledge(sources, options), [loading(sources, options)]), options, row_limit=4)
    return lambda entry: "".join(session.enter(entry))


@pytest.mark.parametrize("command", [":reload", ":load a.dl"])
def test_reading_again_drops_what_the_files_no_longer_say(enter, command):
    enter(":assert p(entered).")
    enter(":retract p(both). p(gone).")
    Path("a.dl").write_text(':- load("t.csv").\np(new). p(kept).')
    Path("t.csv").write_text("colour\nblue\n")
    enter(command)
    assert enter(":list p") == "p(entered).\np(kept).\np(new).\n"
    assert enter(":list colour") == "colour(1, blue).\n"


def test_a_retraction_outlasts_a_reload(enter):
    enter(":retract p(gone)")
    enter(":reload")
    assert enter("p(X), X >= gone, X < kept") == "no answers\n"


@pytest.mark.parametrize("spoil", [lambda: Path("a.dl").write_text("p(new). p("), Path("t.csv").unlink])
def test_a_broken_file_leaves_the_old_state(enter, spoil):
    before = enter(":list p"), enter(":list")
    spoil()
    with pytest.raises(RulelearnError):
        enter(":reload")
    assert (enter(":list p"), enter(":list")) == before
    assert enter("colour(1, red)") == "true\n"


def test_saving_warns_of_a_file_that_has_changed(enter):
    enter(":assert p(entered).")
    Path("a.dl").write_text(':- load("t.csv").\np(new).')
    with pytest.warns(RulelearnWarning, match="p/1 differs"):
        enter(":save s.dl")
    assert "p(entered)." in Path("s.dl").read_text()


def test_long_replies_are_cut_with_their_count(enter):
    enter("p(X) :- colour(_, X).")
    assert enter("p(X)").endswith("old\n... the first 4 of 5 answers\n")
    assert enter(":list p/1") == "p(X) :- colour(_, X).\np(both).\np(gone).\np(kept).\n... the first 4 of 5 clauses\n"
    assert "1 rule, 4 facts\n" in enter(":list")


def test_a_broken_source_does_not_stop_a_save(enter):
    enter(":assert p(entered).")
    enter(":retract p(gone).")
    Path("a.dl").unlink()
    with pytest.warns(RulelearnWarning, match="cannot read a.dl"):
        enter(":save s.dl")
    assert "p(entered)." in Path("s.dl").read_text()
