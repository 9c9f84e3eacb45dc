"""A journal as one program. The language cannot take a clause back, so a retraction is applied to what came before.

A file that states nothing retracted stays a `:- load`. Any other is copied in, without those clauses,
and so is the file that the program is to replace.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import NamedTuple, TypeAlias

from rulelearn.cli.repl.journal import Journal, clauses, is_among, is_stream, paths_of
from rulelearn.errors import RulelearnError, warn
from rulelearn.files import read_text
from rulelearn.language.parser import parse_program
from rulelearn.language.renaming import normalised
from rulelearn.language.syntax import Choice, Directive, Evidence, Facts, Predicate, Rule, Statement
from rulelearn.sources import is_table
from rulelearn.sources.address import Address


class Model(NamedTuple):
    """A model that has no file, or differs from its file. Its `text` is empty if it was changed."""

    defines: Predicate
    statements: Sequence[Statement]
    text: str


Item: TypeAlias = Statement | Model


class Script:
    """Paths in `items` are relative to the working folder. `copied` names the files that had to be copied in."""

    def __init__(self, journal: Journal, target: Path) -> None:
        self._target = target
        self.copied: list[Path] = []
        self._retracted: dict[Predicate, set[Rule | Choice | Evidence]] = {}
        self._is_intact: dict[str, bool] = {}
        self._modelled: set[Predicate] = set()
        parts: list[list[Item]] = []
        for step in reversed(journal.steps):  # so that each step meets the retractions that came after it
            if step.is_retraction:
                for clause in clauses(step.statements):
                    for predicate in _subjects(clause):
                        self._retracted.setdefault(predicate, set()).add(_identity(clause))
            else:
                parts.append(self._packed(step.statements, self._kept(step.statements, is_entered=True), step.text))
        knowledge = journal.knowledge
        emptied = [
            Directive("dynamic", (each,))
            for each in sorted(self._retracted)
            if knowledge.defines(each)
            and not (knowledge.rules(each) or knowledge.choices(each) or len(knowledge.facts(each)))
        ]
        self.items: list[Item] = [*(item for part in reversed(parts) for item in part), *emptied]

    def _kept(self, statements: Sequence[Statement], is_entered: bool = False) -> list[Item]:
        kept: list[Item] = []
        for statement in statements:
            if isinstance(statement, Directive) and paths_of(statement):
                kept += self._kept_of_files(statement, is_entered)
            elif isinstance(statement, Facts) and (gone := self._retracted.get(statement.predicate)):
                kept += _facts_without(statement, gone)
            elif not (isinstance(statement, Rule | Choice | Evidence) and self._is_retracted(statement)):
                kept.append(statement)
        return kept

    def _is_retracted(self, clause: Rule | Choice | Evidence) -> bool:
        gone = self._retracted.get(_subjects(clause)[0])
        return gone is not None and _identity(clause) in gone

    def _kept_of_files(self, load: Directive, is_entered: bool) -> list[Item]:
        intact: list[str] = []
        copies: list[Item] = []
        for path in paths_of(load):
            if is_stream(path):
                warn(f"{path} is not a file, so what was read from it is not saved")
            elif isinstance(path, Address) or is_table(path):
                intact.append(str(path))
            elif (identity := os.path.realpath(path)) in self._is_intact:
                intact += [str(path)] if self._is_intact[identity] and not is_entered else []
            else:
                self._is_intact[identity] = False  # until it proves so, since files may include one another
                copy = self._copy(path)
                self._is_intact[identity] = copy is None
                intact += [str(path)] if copy is None else []
                copies += copy or []
        return [*([replace(load, arguments=tuple(intact))] if intact else []), *copies]

    def _copy(self, path: Path) -> list[Item] | None:
        """What is left of a program file, or None if that is all of it."""
        is_target = is_among(path, [self._target])
        is_beside = path.name.startswith(f"{self._target.stem}.") and is_among(path.parent, [self._target.parent])
        if not (self._retracted or is_target or is_beside):
            return None
        try:
            statements = [with_paths(each, path.parent.joinpath) for each in _statements(path)]
        except RulelearnError:  # what was entered is still worth saving, and loading it back reports the fault
            return None
        kept = self._kept(statements)
        is_outdated = is_beside and _defined_by(statements) in self._modelled
        if kept == statements and not (is_target or is_outdated):
            return None
        self.copied.append(path)
        return self._packed(statements, kept)

    def _packed(self, statements: Sequence[Statement], kept: list[Item], text: str = "") -> list[Item]:
        """A model's statements as one item, or as none if a later model took its place."""
        if (defines := _defined_by(statements)) is None:
            return kept
        if defines in self._modelled:
            return []
        self._modelled.add(defines)
        own = [each for each in kept if not isinstance(each, Model)]
        others = [each for each in kept if isinstance(each, Model)]
        return [*others, Model(defines, own, text if own == list(statements) else "")]


def with_paths(statement: Statement, moved: Callable[[Path], Path]) -> Statement:
    if isinstance(statement, Directive) and (paths := paths_of(statement)):
        names = (str(each if isinstance(each, Address) else moved(each)) for each in paths)  # with no password
        return replace(statement, arguments=tuple(names))
    return statement


def is_network_file(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(".bif")


def _statements(path: Path) -> list[Statement]:
    if not is_network_file(path):
        return parse_program(read_text(path), str(path))
    from rulelearn.probability.loading import bif_program

    return bif_program(read_text(path), str(path))


def _defined_by(statements: Sequence[Statement]) -> Predicate | None:
    header = statements[0] if statements else None
    defines = header.options.get("defines") if isinstance(header, Directive) and header.name == "model" else None
    return defines if isinstance(defines, Predicate) else None


def _subjects(clause: Rule | Choice | Evidence) -> list[Predicate]:
    if isinstance(clause, Choice):
        return [each.atom.predicate for each in clause.outcomes]
    return [clause.head.predicate if isinstance(clause, Rule) else clause.atom.predicate]


def _identity(clause: Rule | Choice | Evidence) -> Rule | Choice | Evidence:
    match clause:
        case Rule():
            return normalised(clause)
        case Choice():
            return normalised(clause)
    return clause


def _facts_without(facts: Facts, gone: set[Rule | Choice | Evidence]) -> list[Facts]:
    rows = {each.head.terms for each in gone if isinstance(each, Rule) and not each.body}
    stays = [row not in rows for row in zip(*facts.columns, strict=True)]
    if all(stays):
        return [facts]
    columns = tuple(list(compress(column, stays)) for column in facts.columns)
    return [replace(facts, columns=columns, lines=list(compress(facts.lines, stays)))] if any(stays) else []
