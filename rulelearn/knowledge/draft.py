"""A change to a program, gathered statement by statement and checked as a whole."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import numpy as np

from rulelearn.core.relation import Relation
from rulelearn.core.rows import one_row
from rulelearn.engine.computed import Computed
from rulelearn.errors import ProgramError
from rulelearn.knowledge.definition import Definition, Entry, FactBlock, Part
from rulelearn.knowledge.program import Program
from rulelearn.language.safety import check_safety
from rulelearn.language.strata import Dependencies
from rulelearn.language.syntax import Directive, Facts, Predicate, Query, Rule, Statement, Variable, atoms
from rulelearn.sources.catalog import Catalog, TablePredicate

Resolver: TypeAlias = Callable[[Sequence[Statement]], Computed | None]
"""Given a model's statements, the code that computes its predicate, unless its rules do."""


class Draft:
    def __init__(self, program: Program) -> None:
        self.catalog = program.catalog
        self.files: list[Path] = list(program.files)
        self._before = program
        self._edited: dict[Predicate, list[Entry]] = {}
        self._hidden = set(program.hidden)
        self._functions = dict(program.functions)
        self._models = dict(program.models)
        self._queries = list(program.queries)

    def add(self, statement: Rule | Facts | Query, model: Predicate | None = None) -> None:
        dictionary = self._before.dictionary
        if isinstance(statement, Facts):
            rows = np.empty((statement.predicate.arity, len(statement.lines)), np.int32)
            for codes, values in zip(rows, statement.columns, strict=True):
                codes[:] = dictionary.encode_all(values)
            self.state(statement.predicate, FactBlock(rows, statement.source, statement.lines), model)
            return
        check_safety(statement)
        if isinstance(statement, Query):
            self._queries += [] if statement in self._before.queries else [statement]
        elif statement.body:
            self.state(statement.head.predicate, statement, model)
        else:
            row = one_row(*(dictionary.encode(term) for term in statement.head.terms if not isinstance(term, Variable)))
            source, line = (statement.origin.source, statement.origin.line) if statement.origin else ("<text>", 0)
            self.state(statement.head.predicate, FactBlock(row, source, [line]), model)

    def state(self, predicate: Predicate, part: Part, model: Predicate | None = None) -> None:
        self._entries(predicate).append(Entry(part, model))

    def hide(self, predicate: Predicate) -> None:
        """Takes away a predicate's facts and rules, and leaves it declared."""
        self._drop_model(predicate)
        self._edited[predicate] = [Entry(Directive("dynamic", (predicate,)))]
        self._hidden.add(predicate)

    def begin_model(self, defines: Predicate, header: Directive, function: Computed | None) -> None:
        self._drop_model(defines)
        self._entries(defines)
        self._models[defines] = header
        if function:
            self._functions[defines] = function

    def finish(self) -> tuple[Program, set[Predicate]]:
        """The new program, and the predicates whose own definition differs in it."""
        before = self._before
        definitions = dict(before.definitions)
        for predicate, entries in self._edited.items():
            definitions[predicate] = Definition(predicate, before.dictionary, tuple(entries))
            _check_ordered(definitions[predicate])
            if not entries:
                del definitions[predicate]
        after = replace(
            before,
            definitions=definitions,
            catalog=self.catalog,
            hidden=frozenset(self._hidden),
            functions=self._functions,
            models=self._models,
            queries=tuple(self._queries),
            files=tuple(dict.fromkeys(self.files)),
            tabled=before.tabled if self.catalog is before.catalog else self._still_tabled(),
        )
        rules = [rule for definition in definitions.values() for rule in definition.rules]
        if self._functions != before.functions or any(after.rules(each) != before.rules(each) for each in self._edited):
            extra = {predicate: function.inputs for predicate, function in self._functions.items()}
            after = replace(after, dependencies=Dependencies(rules, extra))
        after.dependencies.check({predicate for predicate in definitions if after.is_ordered(predicate)})
        return after, {*self._edited, *self._reclaimed(rules)}

    def _entries(self, predicate: Predicate) -> list[Entry]:
        if predicate not in self._edited:
            earlier = self._before.definitions.get(predicate)
            self._edited[predicate] = list(earlier.entries) if earlier else []
        return self._edited[predicate]

    def _drop_model(self, defines: Predicate) -> None:
        self._functions.pop(defines, None)
        if self._models.pop(defines, None):
            stated = {each: definition.entries for each, definition in self._before.definitions.items()}
            for predicate, entries in {**stated, **self._edited}.items():
                if any(entry.model == defines for entry in entries):
                    self._edited[predicate] = [entry for entry in entries if entry.model != defines]

    def _still_tabled(self) -> dict[TablePredicate, Relation]:
        return {claim: rows for claim, rows in self._before.tabled.items() if claim.table in self.catalog.tables}

    def _reclaimed(self, rules: Iterable[Rule]) -> set[Predicate]:
        """The predicates in use that a new or replaced table gives another meaning."""
        if self.catalog is self._before.catalog:
            return set()
        used = {atom.predicate for rule in rules for atom in atoms(rule.head, *rule.body)}
        used.update(each for function in self._functions.values() for each in function.inputs)
        return {each for each in used if _meaning(self.catalog, each) != _meaning(self._before.catalog, each)}


def _meaning(catalog: Catalog, predicate: Predicate) -> object:
    try:
        return catalog.find(predicate)
    except ProgramError as ambiguity:  # an error only once the name is evaluated
        return ambiguity


def _check_ordered(definition: Definition) -> None:
    """Between files, which rule comes first would depend on the order of loading."""
    origins = [rule.origin for rule in definition.rules if rule.origin] if definition.is_ordered else []
    for origin in origins:
        if origin.source != origins[0].source:
            message = f"{definition.predicate} is ordered, so its rules must stand in one file"
            raise ProgramError(message, origin, f"the first is at {origins[0]}")
