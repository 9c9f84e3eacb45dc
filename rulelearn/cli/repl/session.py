"""What each entry of the REPL does. A session knows no terminal: it takes text and returns text."""

import itertools
import os
import shlex
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple, TypeAlias

from rulelearn.cli.formats import Format, render
from rulelearn.cli.repl.entries import code_of, is_command
from rulelearn.errors import ParseError, did_you_mean
from rulelearn.knowledge import Knowledge
from rulelearn.sources.options import TableOptions

Reply: TypeAlias = Iterable[str]

_SOURCE = "<repl>"


class Session:
    """An entry that fails raises a RulelearnError and leaves the session as it was."""

    def __init__(self, knowledge: Knowledge, options: TableOptions, row_limit: int | None = None) -> None:
        self.is_over = False
        self._knowledge = knowledge
        self._options = options
        self._row_limit = row_limit

    def enter(self, entry: str) -> Reply:
        if is_command(entry):
            return self._obey(*entry.strip().split(maxsplit=1))
        code = code_of(entry)
        if not code:
            return []
        return self._assert(entry) if ":-" in code else self._ask(entry)

    def _obey(self, name: str, argument: str = "") -> Reply:
        if name not in _COMMANDS:
            raise ParseError(f"there is no command {name}", hint=did_you_mean(name, _COMMANDS) or ":help lists them")
        command = _COMMANDS[name]
        if not argument and command.arguments[:1].isalpha():
            raise ParseError(f"{name} needs more", hint=f"write {name} {command.arguments}")
        return command.run(self, argument)

    def _ask(self, goal: str) -> Reply:
        from rulelearn.language.parser import parse_goal

        answers = self._knowledge.query(parse_goal(goal, _SOURCE))
        table = render(Format.TABLE, answers.columns, itertools.islice(answers, self._row_limit))
        if self._row_limit is not None and len(answers) > self._row_limit:
            return [*table, f"... the first {self._row_limit} of {len(answers):,} answers\n"]
        return table

    def _assert(self, clauses: str) -> Reply:
        self._knowledge.add_text(clauses if code_of(clauses).endswith(".") else clauses + "\n.", _SOURCE)
        return []

    def _load(self, paths: str) -> Reply:
        self._knowledge.load(*(Path(os.path.expanduser(each)) for each in _words(paths)), options=self._options)  # noqa: PTH111
        return []

    def _learn(self, request: str) -> Reply:
        from rulelearn.learners.learning import learn

        words = _words(request)
        settings = dict(word.split("=", 1) for word in words if "=" in word)
        target = " ".join(word for word in words if "=" not in word)
        model = learn(self._knowledge, target=target or None, settings=settings)
        self._knowledge.add_text(model.text, f"<model of {model.header.defines}>")
        return [model.text]

    def _help(self, _: str) -> Reply:
        lines = [
            ("parent(ann, X)", "a goal is asked"),
            ("p(X) :- q(X).", "a rule or a directive is added; it may take several lines"),
            *((f"{name} {command.arguments}", command.summary) for name, command in _COMMANDS.items()),
        ]
        width = max(len(usage) for usage, _ in lines)
        return [f"{usage:{width}}  {summary}\n" for usage, summary in lines]

    def _quit(self, _: str) -> Reply:
        self.is_over = True
        return []


class _Command(NamedTuple):
    run: Callable[[Session, str], Reply]
    arguments: str
    summary: str


_COMMANDS = {
    ":assert": _Command(Session._assert, "CLAUSES", "add facts or rules"),
    ":load": _Command(Session._load, "FILE...", "add programs, models or tables"),
    ":learn": _Command(Session._learn, "[TARGET] [KEY=VALUE]...", "learn rules, show them and add them"),
    ":help": _Command(Session._help, "", "show this list"),
    ":quit": _Command(Session._quit, "", "leave, as Ctrl-D does"),
}


def _words(text: str) -> list[str]:
    """Split at blanks outside quotes. A backslash is kept, since it may be part of a path."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    try:
        return list(lexer)
    except ValueError:
        raise ParseError(f"a quote is not closed in {text}") from None
