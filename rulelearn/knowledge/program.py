"""One state of a knowledge base. A change makes a new one, so a change that fails leaves the old one whole."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from rulelearn.core.dictionary import Dictionary
from rulelearn.core.index import Index
from rulelearn.core.relation import Relation
from rulelearn.core.rows import concatenate, one_row
from rulelearn.core.tuple_set import number_rows
from rulelearn.engine.computed import Computed
from rulelearn.errors import Origin, ProgramError, did_you_mean
from rulelearn.knowledge.background import UNREADABLE
from rulelearn.knowledge.definition import Definition
from rulelearn.knowledge.functions import ReadsTables
from rulelearn.language.builtins import BUILTINS, Builtin, builtin
from rulelearn.language.chances import implied_by
from rulelearn.language.constructs import advice
from rulelearn.language.modes import Modes
from rulelearn.language.optima import Optimum
from rulelearn.language.strata import Dependencies
from rulelearn.language.syntax import (
    CONTROL,
    QUESTIONS,
    Atom,
    Choice,
    Directive,
    Evidence,
    Predicate,
    Query,
    Rule,
    Structure,
    atoms,
)
from rulelearn.sources.catalog import Catalog, TablePredicate
from rulelearn.sources.corrections import Correction
from rulelearn.values import Value

if TYPE_CHECKING:
    from rulelearn.sources.links import Link

_VALUES_SUGGESTED = 1000

TableReader: TypeAlias = Callable[[Catalog], Catalog]
_Place = tuple[Index, str, Sequence[int]]
"""Facts with their numbers in a last column, their file, and the line for each number."""


@dataclass(frozen=True, eq=False)
class Program:
    dictionary: Dictionary
    definitions: Mapping[Predicate, Definition] = field(default_factory=dict)
    catalog: Catalog = field(default_factory=Catalog)
    loaded: Catalog = field(default_factory=Catalog)
    """The same tables by their options alone, before any model has had its say."""
    readers: Mapping[Predicate, TableReader] | None = field(default_factory=dict)
    """How each model reads tables. None in a view, whose tables are fixed."""
    corrections: tuple[Correction, ...] = ()
    hidden: frozenset[Predicate] = frozenset()
    """These take no facts from tables."""
    functions: Mapping[Predicate, Computed] = field(default_factory=dict)
    models: Mapping[Predicate, Directive] = field(default_factory=dict)
    queries: tuple[Query, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    files: tuple[Path, ...] = ()
    bias_files: tuple[Path, ...] = ()
    rdf_names: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """What the terms of RDF files are called, so that all files agree."""
    dependencies: Dependencies = field(default_factory=lambda: Dependencies(()))
    tabled: dict[TablePredicate, Relation] = field(default_factory=dict)
    """The tables' predicates that have been read. Later states and views add to the same dictionary."""
    _facts: dict[Predicate, Relation] = field(default_factory=dict, init=False)
    _repeats: dict[Predicate, Relation] = field(default_factory=dict, init=False)
    _statements: dict[Predicate, list[_Place]] = field(default_factory=dict, init=False)

    def predicates(self) -> list[Predicate]:
        """Of those that follow from a list's numbers, only the probability."""
        defined = (
            p
            for p, its in self.definitions.items()
            if p.label not in (CONTROL, *QUESTIONS)
            and (not its.implied_by or p == implied_by(its.implied_by).probability)
        )
        return list(dict.fromkeys([*defined, *self.functions, *self.catalog.predicates()]))

    def source_of(self, predicate: Predicate) -> Predicate:
        """The predicate whose clauses were written for this one: itself, or a list with numbers."""
        return self._definition(predicate).implied_by or predicate

    def defines(self, predicate: Predicate) -> bool:
        return self.claim(predicate) is not None or predicate in self.definitions or predicate in self.functions

    def rules(self, predicate: Predicate) -> Sequence[Rule]:
        return self.definitions[predicate].rules if predicate in self.definitions else ()

    def builtin(self, predicate: Predicate) -> Builtin | None:
        """A program's own predicate wins."""
        found = builtin(predicate)
        return None if found is None or self.defines(predicate) else found

    def is_datalog(self, predicate: Predicate) -> bool:
        return predicate not in self.definitions or self.definitions[predicate].is_datalog

    @cached_property
    def modes(self) -> Modes:
        return Modes(self)

    def plain_rules(self, predicate: Predicate) -> Sequence[Rule]:
        return self._definition(predicate).plain_rules

    def choices(self, predicate: Predicate) -> Sequence[Choice]:
        return self._definition(predicate).choices

    @cached_property
    def uncertain(self) -> set[Predicate]:
        """The predicates that have a choice, or depend on one."""
        chosen = {predicate for predicate, definition in self.definitions.items() if definition.choices}
        return chosen | self.dependencies.dependents(chosen)

    @cached_property
    def links(self) -> Sequence["Link"]:
        from rulelearn.sources.links import find_links

        return find_links(self.catalog.tables, self.corrections)

    def is_ordered(self, predicate: Predicate) -> bool:
        return predicate in self.definitions and self.definitions[predicate].is_ordered

    def optimum(self, predicate: Predicate) -> Optimum | None:
        return next(iter(self.definitions[predicate].optima), None) if predicate in self.definitions else None

    def is_from_a_model(self, predicate: Predicate) -> bool:
        return any(entry.model for entry in self._definition(predicate).entries)

    def is_learned(self, rule: Rule) -> bool:
        return rule.head.predicate in self.definitions and rule in self.definitions[rule.head.predicate].learned_rules

    def computed(self, predicate: Predicate) -> Computed | None:
        function = self.functions.get(predicate)
        if function is None or not isinstance(function, ReadsTables):
            return function
        unstated = (each for each in function.inputs if each not in self.definitions)
        return function.over({each: claim for each in unstated if (claim := self.claim(each))})

    def uses(self, predicate: Predicate) -> list[Atom]:
        """What the predicate's rules, or the code that computes it, look up."""
        inputs = self.functions[predicate].inputs if predicate in self.functions else ()
        in_rules = [atom for rule in self.rules(predicate) for atom in atoms(*rule.body)]
        return [*in_rules, *(each.open_atom for each in inputs)]

    def claim(self, predicate: Predicate) -> TablePredicate | None:
        return None if predicate in self.hidden else self.catalog.find(predicate)

    def facts(self, predicate: Predicate) -> Relation:
        """What the text and the tables state outright."""
        if predicate not in self._facts:
            parts = [self.definitions[predicate].facts] if predicate in self.definitions else []
            if claim := self.claim(predicate):
                parts.append(self._tabled(claim))
            parts = [part for part in parts if len(part)]
            columns = concatenate([part.columns for part in parts], predicate.arity)
            self._facts[predicate] = parts[0] if len(parts) == 1 else Relation.distinct(columns)
        return self._facts[predicate]

    def repeats(self, predicate: Predicate) -> Relation:
        """Each row of its table that equals an earlier one, with its place in the table in one more column."""
        claim = self.claim(predicate)
        if not claim or claim.role != "positional" or len(self._tabled(claim)) == len(claim.table):
            return Relation.empty(predicate.arity + 1)
        if predicate not in self._repeats:
            rows = claim.read(self.dictionary)[0]
            _, firsts = np.unique(number_rows(rows)[0], return_index=True)
            numbered = np.vstack([rows, np.arange(rows.shape[1], dtype=np.int32)])
            self._repeats[predicate] = Relation(np.delete(numbered, firsts, axis=1))
        return self._repeats[predicate]

    def origin(self, predicate: Predicate, values: Sequence[Value]) -> Origin | None:
        """Where a fact was first stated, if it was."""
        if predicate not in self._statements:
            self._statements[predicate] = list(self._places(predicate))
        for index, source, lines in self._statements[predicate]:
            _, matches = index.matches(one_row(*map(self.dictionary.encode, values)))
            if len(matches):
                return Origin(source, int(lines[index.columns[-1, matches].min()]))
        return None

    def _tabled(self, claim: TablePredicate) -> Relation:
        if claim not in self.tabled:
            self.tabled[claim] = Relation.distinct(claim.read(self.dictionary)[0])
        return self.tabled[claim]

    def _places(self, predicate: Predicate) -> Iterator[_Place]:
        places = [(each.rows, each.source, each.lines) for each in self._definition(predicate).blocks]
        if claim := self.claim(predicate):
            rows, lines = claim.read(self.dictionary)
            places.append((rows, claim.table.source, lines.tolist()))
        for rows, source, numbers in places:
            numbered = np.concatenate([rows, np.arange(len(numbers), dtype=np.int32)[None]])
            yield Relation(numbered).index(tuple(range(predicate.arity))), source, numbers

    def undefined(self, predicate: Predicate, origin: Origin | None) -> ProgramError:
        if predicate.label == UNREADABLE:
            message, _, hint = predicate.name.partition("\n")
            return ProgramError(message, origin, hint)
        own = [*self.predicates(), *self._unary_facts_like(predicate)]
        known = dict.fromkeys([*own, *(each for each in BUILTINS if _is_like(each, predicate, own))])
        arities = sorted(str(each) for each in known if (each.name, each.label) == (predicate.name, predicate.label))
        hint = f"did you mean {' or '.join(arities)}?" if arities else advice(predicate)
        hint = self._data_to_add(predicate, origin) or hint or did_you_mean(str(predicate), map(str, known))
        if not hint and not predicate.label:
            hint = f"if it may have no facts, declare it:  :- dynamic {predicate}."
        return ProgramError(f"nothing defines {predicate}", origin, hint)

    def _data_to_add(self, predicate: Predicate, origin: Origin | None) -> str:
        """A hint, if a model uses the predicate and was given without a table that it reads."""
        loaded = {table.name for table in self.catalog.tables}
        for header in self.models.values():
            if origin and not (header.origin and header.origin.source == origin.source):
                continue
            if not loaded and "columns" in header.options:
                return "a model holds no data: add its tables after it, as they were given to learn"
            for name in _other_tables(header):
                if name not in loaded and f"{predicate.name}_".startswith(f"{name}_"):
                    return f"the model also reads the table {name}: add that to the sources"
        return ""

    def _definition(self, predicate: Predicate) -> Definition:
        return self.definitions.get(predicate) or Definition(predicate, self.dictionary)

    def _unary_facts_like(self, predicate: Predicate) -> Iterator[Predicate]:
        """The unary facts of each column whose name begins the predicate's."""
        for cell in self.catalog.predicates():
            if predicate.arity == 1 and cell.arity == 2 and predicate.name.startswith(f"{cell.name}_"):
                claim = self.claim(cell)
                if claim and claim.column:
                    for value in claim.table.cells(claim.column).values[:_VALUES_SUGGESTED]:
                        yield Predicate(f"{cell.name}_{value}", 1)


def _is_like(builtin: Predicate, wanted: Predicate, own: Sequence[Predicate]) -> bool:
    """There are so many built-ins that one is a little like any name, so it must be close."""
    is_close = SequenceMatcher(None, builtin.name, wanted.name).ratio() >= 0.8
    return is_close and all(each.name != wanted.name for each in own)


def _other_tables(header: Directive) -> Iterator[str]:
    records = header.options.get("tables")
    for record in records if isinstance(records, list) else ():
        if isinstance(record, Structure) and record.arguments:
            yield str(record.arguments[0])
