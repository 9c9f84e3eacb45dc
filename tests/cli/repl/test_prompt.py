from pathlib import Path

import pexpect
import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from rulelearn.api import open_knowledge
from rulelearn.cli.repl.completion import EntryCompleter
from rulelearn.cli.repl.highlighting import EntryLexer
from rulelearn.cli.repl.journal import Journal
from rulelearn.cli.repl.prompt import history
from rulelearn.sources.options import TableOptions
from tests.cli.running import on_a_terminal


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        (":re", [":reload", ":retract"]),
        (":help sa", [":help save"]),
        ("male(X), not par", ["male(X), not parent("]),
        (":why pos(par", [":why pos(parent("]),
        ("outlook(R, ", ["outlook(R, overcast", "outlook(R, rain", "outlook(R, sunny"]),
        ("weather(s", ["weather(sunny"]),
        ('town("a, (b", "Ne', ['town("a, (b", "New York"']),
        ("male(X), atom_le", ["male(X), atom_length("]),
        ("X is rou", ["X is round("]),
        (":help msor", [":help msort"]),
        ("parent(A", []),
        ("nothing(a", []),
        ("male(X) % par", []),
        (":list wea", [":list weather/1"]),
        (":load kb/fa", [":load kb/family.dl"]),
        (":load my", [':load "my data/']),
        (':load "my data/', [':load "my data/a.dl"']),
        (":load a.csv enc", [":load a.csv encoding="]),
        (":load nowhere/", []),
        (":learn pl", [":learn play"]),
        (":learn play bea", [":learn play beam="]),
        (":learn play learner=id3 bea", []),
        (":evaluate play learner=rules,tr", [":evaluate play learner=rules,tree"]),
        (":learn play ignore=wind,hu", [":learn play ignore=wind,humidity"]),
    ],
)
def test_completion(typed, completed):
    Path("my data").mkdir()
    Path("my data/a.dl").write_text('weather(W) :- outlook(_, W). town("a, (b", "New York").')
    knowledge = open_knowledge(["kb/family.dl", "kb/tennis.csv", "my data/a.dl"], TableOptions())
    offers = EntryCompleter(Journal(knowledge, [])).get_completions(Document(typed), CompleteEvent())
    assert [typed[: len(typed) + each.start_position] + each.text for each in offers] == completed


def test_highlighting_keeps_the_text_and_spans_lines():
    text = ':assert p(X, "a % b", 2) /* one\ntwo */ :- not q.\n'
    line = EntryLexer().lex_document(Document(text))
    assert ["".join(piece for _, piece in line(number)) for number in range(3)] == text.split("\n")
    styles = {piece: style.removeprefix("class:") for style, piece in line(0) + line(1)}
    expected = {":assert": "command", "p": "predicate", "X": "variable", '"a % b"': "quoted", "two */": "comment"}
    assert expected.items() <= styles.items()


@pytest.mark.parametrize("block", [Path("rulelearn").touch, lambda: Path("rulelearn/history").mkdir(parents=True)])
def test_an_unusable_history_file_is_harmless(block, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    block()
    kept = history()
    assert list(kept.load_history_strings()) == []
    kept.append_string("p(X)")
    assert kept.get_strings() == ["p(X)"]


def enter(child, keys, reply):
    child.expect_exact("\x1b[?2004h")  # a new prompt is listening
    child.send(keys)
    child.expect(reply)


def test_tab_pasting_and_history_on_a_terminal():
    with on_a_terminal("kb/family.dl") as child:
        enter(child, "\x1b[200~:assert male(zed).\nman(X) :-\n  male(X).\n\x1b[201~\r", "zed")
        enter(child, "man(ze\t", "d")
        child.send(")\r")
        child.expect("true")
        enter(child, "parent(P, max)\r", "jon")
        enter(child, ":quit\r", pexpect.EOF)
    with on_a_terminal("kb/family.dl") as child:
        enter(child, "", r"\?-")
        child.send("\x1b[A\x1b[A\r")
        child.expect("jon")
        enter(child, "\x04", pexpect.EOF)
    assert child.exitstatus == 0
