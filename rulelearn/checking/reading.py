"""Loading that notes each fault and goes on, and remembers what the faults may have hidden."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rulelearn.core.dictionary import Dictionary
from rulelearn.errors import Origin, ProgramError, RulelearnError, SettingError, SourceError
from rulelearn.knowledge.draft import Draft, Resolver
from rulelearn.knowledge.loader import Loader
from rulelearn.knowledge.program import Program
from rulelearn.language.recovery import parse_past_faults
from rulelearn.language.syntax import Choice, Directive, Evidence, Facts, Predicate, Query, Rule, Statement
from rulelearn.sources import is_database_folder, table_files
from rulelearn.sources.options import TableOptions
from rulelearn.sources.table import Table

_NOT_A_HEAD = r"%[^\n]*|(?<=[\w)])[ \t]*+:-[^.]*"


class Reading(Draft):
    """A draft that keeps its errors."""

    def __init__(self) -> None:
        super().__init__(Program(Dictionary()))
        self.errors: list[RulelearnError] = []
        self.unsafe: list[Rule | Choice | Query] = []
        self.is_whole = True
        """Whether every file could be read. If not, any predicate may have facts that are out of sight."""
        self._lost_names: set[str] = set()

    def may_be_unread(self, predicate: Predicate) -> bool:
        """Whether something that could not be read may define the predicate."""
        return not self.is_whole or {*re.findall(r"\w+", predicate.name.casefold())} <= self._lost_names

    def lose(self, text: str) -> None:
        """Notes what some text that could not be read may have defined."""
        heads = re.sub(_NOT_A_HEAD, "", text)
        self._lost_names.update(re.findall(r"\w+", heads.casefold()))
        self.is_whole &= not re.search(r":-\s*(\[|(load|include|consult|ensure_loaded)\b)", heads)

    def add(self, statement: Rule | Choice | Evidence | Facts | Query, model: Predicate | None = None) -> None:
        try:
            super().add(statement, model)
        except ProgramError as error:
            self.refuse(error)
            if isinstance(statement, Rule | Choice | Query):
                self.unsafe.append(statement)
            if isinstance(statement, Rule):  # it still defines its head, and may be part of a cycle
                self.state(statement.head.predicate, statement, model)
            elif isinstance(statement, Choice):
                self.lose(" ".join(each.atom.name for each in statement.outcomes))

    def refuse(self, error: RulelearnError) -> None:
        self.errors.append(error)


def read(sources: Sequence[object], options: TableOptions, resolver: Resolver | None = None) -> Reading:
    reading = Reading()
    _PersistentLoader(reading, resolver).load(sources, options)
    return reading


class _PersistentLoader(Loader):
    def __init__(self, reading: Reading, resolver: Resolver | None) -> None:
        super().__init__(reading, resolver)
        self._reading = reading
        self._directive: Origin | None = None

    def load(self, sources: Sequence[object], options: TableOptions) -> None:
        try:
            super().load(sources, options)
        except SettingError as error:  # an option names a column, which may be in a table that was not read
            if self._reading.is_whole:
                self._note(error)

    @contextmanager
    def _attempt(self) -> Iterator[None]:
        depth, directive = self._depth, self._directive
        try:
            yield
        except RulelearnError as error:
            self._note(error)
            self._reading.is_whole &= isinstance(error, ProgramError)
        self._depth, self._directive = depth, directive

    def _open(self, source: object, options: TableOptions) -> list[Table]:
        try:
            return super()._open(source, options)
        except SourceError:
            if isinstance(source, Path) and is_database_folder(source):
                for file in table_files(source):  # a folder stops at its first fault
                    with self._attempt():
                        super()._open(file, options)
            raise

    def _parse(self, text: str, source: str) -> Sequence[Statement]:
        statements, faults = parse_past_faults(text, source)
        for error, lost in faults:
            self._reading.refuse(error)
            self._reading.lose(lost)
        return statements

    def _obey(self, directive: Directive, folder: Path, model: Predicate | None) -> None:
        self._directive = directive.origin
        try:
            super()._obey(directive, folder, model)
        except ProgramError:
            if any(isinstance(each, str) and "." in each for each in directive.arguments):
                self._reading.is_whole = False
            self._reading.lose(" ".join(map(str, directive.arguments)))
            raise

    def _note(self, error: RulelearnError) -> None:
        self._reading.refuse(type(error)(error.message, error.origin or self._directive, error.hint))
