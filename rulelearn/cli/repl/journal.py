"""What a session was told, step by step, so that it can be told again: to reload, or to be saved."""

import dataclasses
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rulelearn.api import open_knowledge
from rulelearn.errors import ProgramError, SourceError
from rulelearn.knowledge import Knowledge
from rulelearn.knowledge.loader import CONSULTING
from rulelearn.language.aleph import consulted_file
from rulelearn.language.syntax import Atom, Choice, Datum, Directive, Evidence, Facts, Rule, Statement
from rulelearn.sources.address import Address, Location, located
from rulelearn.sources.options import TableOptions


@dataclass(frozen=True)
class Step:
    statements: Sequence[Statement]
    is_retraction: bool = False
    text: str = ""
    """A learned model as it was shown, with its comments."""


@dataclass
class Journal:
    """The steps, and what they add up to. A step that fails leaves no mark on either."""

    knowledge: Knowledge
    steps: list[Step]

    @property
    def addresses(self) -> list[Address]:
        return [each for step in self.steps for each in _loaded(step) if isinstance(each, Address)]

    def take(self, step: Step) -> None:
        if any(is_among(path, self.knowledge.files) or path in self.addresses for path in _loaded(step)):
            self._replay([*self.steps, step])  # adding a file to its earlier self would keep what it no longer says
        else:
            (self.knowledge.retract if step.is_retraction else self.knowledge.add)(step.statements)
            self.steps.append(step)

    def reload(self) -> None:
        """Takes the same steps again, with the files as they are now."""
        self._replay(self.steps)

    def _replay(self, steps: list[Step]) -> None:
        if streams := [path for step in steps for path in _loaded(step) if is_stream(path)]:
            raise SourceError(f"{streams[0]} is not a file, so the sources cannot be read again")
        knowledge = open_knowledge([], TableOptions())
        knowledge.limits = self.knowledge.limits
        for step in steps:
            if step.is_retraction:
                for clause in clauses(step.statements):
                    with suppress(ProgramError):  # the file may have dropped it too
                        knowledge.retract([clause])
            else:
                knowledge.add(step.statements)
        self.knowledge, self.steps = knowledge, steps


def loading(paths: Sequence[Location], options: TableOptions) -> Step:
    """The step that says `:- load(paths, options)`."""
    defaults = dataclasses.asdict(TableOptions())
    given: dict[str, Datum] = {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in dataclasses.asdict(options).items()
        if value != defaults[name]
    }
    names = tuple(each.url if isinstance(each, Address) else str(each) for each in paths)
    return Step([Directive("load", names, given)] if paths else [])


def paths_of(statement: Statement) -> list[Location]:
    """The files and databases that a statement loads, if it loads any."""
    if not isinstance(statement, Directive) or statement.name not in ("load", "include", *CONSULTING):
        return []
    items = (each for given in statement.arguments for each in (given if isinstance(given, list) else [given]))
    locate = partial(consulted_file, folder=Path()) if statement.name in CONSULTING else located
    return [locate(each) for each in items if isinstance(each, str)]


def clauses(statements: Sequence[Statement]) -> Iterator[Rule | Choice | Evidence]:
    """Each rule, choice, piece of evidence and fact by itself."""
    for statement in statements:
        if isinstance(statement, Rule | Choice | Evidence):
            yield statement
        elif isinstance(statement, Facts):
            name, _, label = statement.predicate
            yield from (Rule(Atom(name, row, label)) for row in zip(*statement.columns, strict=True))


def is_among(path: Location, files: Sequence[Path]) -> bool:
    if isinstance(path, Address):
        return False
    for file in files:
        with suppress(OSError, ValueError):
            if path.samefile(file):
                return True
    return False


def is_stream(path: Location) -> bool:
    """Whether a source can be read only once, as standard input and a pipe can."""
    if isinstance(path, Address):
        return False
    return str(path) == "-" or (os.path.exists(path) and not (path.is_file() or path.is_dir()))  # noqa: PTH110


def _loaded(step: Step) -> list[Location]:
    return [path for statement in step.statements for path in paths_of(statement)]
