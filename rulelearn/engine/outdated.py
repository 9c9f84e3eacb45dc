"""Results that an edit has made stale, kept so that the next query can mend them and need not start over."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator, Sequence, Set
from typing import NamedTuple

from rulelearn.core.changes import Change, difference
from rulelearn.core.relation import Relation
from rulelearn.engine.definitions import STATED, Definitions, is_stated, stated_clause
from rulelearn.engine.faults import Reporter
from rulelearn.engine.fixpoint import Clause
from rulelearn.engine.invention import invents_numbers
from rulelearn.engine.maintenance import Relations, maintained
from rulelearn.errors import ProgramError
from rulelearn.language.syntax import Aggregate, Predicate, Rule, atoms

_WORTH_MENDING = 20_000
"""Fewer rows, read and derived, take less time than it does to plan the delta rules."""
_MOST_RULES = 32


class _Snapshot(NamedTuple):
    """A stratum as it last was. It stays true of its own definitions, however many edits follow."""

    definitions: Definitions
    derived: Relations
    """Its own rows, and those of the derived predicates that it reads."""


class Outdated:
    def __init__(self) -> None:
        self._snapshots: dict[tuple[Predicate, ...], _Snapshot] = {}
        self._changes: dict[Predicate, tuple[weakref.ref[Relation], Change]] = {}
        """For the strata above: how a mended predicate differs, and from which rows."""

    def keep(self, before: Definitions, after: Definitions, changed: Set[Predicate], whole: Relations) -> None:
        """At an edit, with all that was evaluated in full before it. No row is read."""
        if not (whole or self._snapshots):
            return
        stale = after.dependencies.dependents(changed)
        rewritten = after.dependencies.dependents(each for each in changed if _form(before, each) != _form(after, each))
        self._changes = {each: change for each, change in self._changes.items() if each not in stale}
        self._snapshots = {each: kept for each, kept in self._snapshots.items() if rewritten.isdisjoint(each)}
        for stratum in {before.dependencies.stratum(each) for each in stale - rewritten if each in whole}:
            derived = [*stratum, *(each for each in _inputs(before, stratum) if not is_stated(before, each))]
            if all(each in whole for each in derived) and _can_be_mended(before, stratum):
                self._snapshots[stratum] = _Snapshot(before, {each: whole[each] for each in derived})

    def clear(self) -> None:
        self._snapshots, self._changes = {}, {}

    def mend(
        self,
        predicate: Predicate,
        definitions: Definitions,
        whole: dict[Predicate, Relation],
        reporter: Callable[[Rule], Reporter],
    ) -> None:
        """Adds to `whole` what can be mended of the predicate and those below it, and forgets the rest of them."""
        dependencies = definitions.dependencies
        if (top := dependencies.stratum(predicate)) not in self._snapshots:
            return
        if sum(map(len, _relations(top, *self._snapshots[top]).values())) < _WORTH_MENDING:
            del self._snapshots[top]
            return
        for stratum in dict.fromkeys(map(dependencies.stratum, dependencies.needed([predicate]))):
            if stratum in self._snapshots:
                whole |= self._mended(stratum, self._snapshots.pop(stratum), definitions, whole, reporter)
        if not self._snapshots:
            self.clear()

    def _mended(
        self,
        stratum: Sequence[Predicate],
        old: _Snapshot,
        definitions: Definitions,
        whole: Relations,
        reporter: Callable[[Rule], Reporter],
    ) -> Relations:
        """Evaluates no input that is missing: afresh, it might be needed for only a few keys."""
        inputs = _inputs(definitions, stratum)
        if not (
            all(is_stated(definitions, each) or each in whole for each in inputs)
            and _can_be_mended(definitions, stratum)
        ):
            return {}
        if any(
            len(each.repeats(read))
            for read in _aggregated(definitions, stratum)
            for each in (definitions, old.definitions)
        ):
            return {}
        before, after = _relations(stratum, *old), _read(stratum, definitions, whole)
        most = _WORTH_MENDING + max(sum(len(before[each]) for each in stratum), sum(map(len, before.values())) // 4)
        changes = {}
        for each in after:
            if (change := self._change(each, before[each], after[each], most)) is None:
                return {}
            changes[each] = change
        clauses = [Clause(rule.head, rule.body, rule) for each in stratum for rule in definitions.rules(each)]
        with_facts = (each for each in stratum if len(old.definitions.facts(each)) or len(definitions.facts(each)))
        clauses += [stated_clause(each, definitions.rules(each)[0]) for each in with_facts]
        found = maintained(clauses, before, after, changes, reporter) or {}
        self._changes |= {each: (weakref.ref(before[each]), change) for each, (_, change) in found.items()}
        return {each: rows for each, (rows, _) in found.items()}

    def _change(self, predicate: Predicate, before: Relation, after: Relation, most: int) -> Change | None:
        if predicate in self._changes and self._changes[predicate][0]() is before:
            return self._changes[predicate][1]
        return difference(before, after, most)


def is_worth_keeping(definitions: Definitions, predicate: Predicate, rows: int) -> bool:
    """Whether so many rows of a predicate that is a stratum by itself would be mended after an edit."""
    stratum = definitions.dependencies.stratum(predicate)
    return rows >= _WORTH_MENDING and len(stratum) == 1 and _can_be_mended(definitions, stratum)


def _form(definitions: Definitions, predicate: Predicate) -> object:
    """All that defines a predicate but its facts."""
    try:
        kind = definitions.builtin(predicate), is_stated(definitions, predicate)
    except ProgramError as ambiguity:  # an error only once the name is evaluated
        return ambiguity
    return list(definitions.rules(predicate)), definitions.is_ordered(predicate), definitions.optimum(predicate), kind


def _can_be_mended(definitions: Definitions, stratum: Sequence[Predicate]) -> bool:
    """Plain Datalog, with no recursion that invents numbers: its budget is for an evaluation from the start."""
    rules = [rule for each in stratum for rule in definitions.rules(each)]
    if not 0 < len(rules) < _MOST_RULES or not all(map(definitions.modes.is_datalog, stratum)):
        return False
    if any(definitions.is_ordered(each) or definitions.optimum(each) or definitions.computed(each) for each in stratum):
        return False
    recursive = (rule for rule in rules if any(each.predicate in stratum for each in atoms(*rule.body)))
    return not any(map(invents_numbers, recursive))


def _inputs(definitions: Definitions, stratum: Sequence[Predicate]) -> list[Predicate]:
    return sorted({used for each in stratum for used in definitions.dependencies.uses(each)}.difference(stratum))


def _aggregated(definitions: Definitions, stratum: Sequence[Predicate]) -> Iterator[Predicate]:
    literals = (literal for each in stratum for rule in definitions.rules(each) for literal in rule.body)
    return (atom.predicate for atom in atoms(*(each for each in literals if isinstance(each, Aggregate))))


def _read(stratum: Sequence[Predicate], definitions: Definitions, derived: Relations) -> dict[Predicate, Relation]:
    """The rows that a stratum starts from, with its own stated facts."""
    read = {each._replace(label=STATED + each.label): definitions.facts(each) for each in stratum}
    for each in _inputs(definitions, stratum):
        read[each] = definitions.facts(each) if is_stated(definitions, each) else derived[each]
    return read


def _relations(stratum: Sequence[Predicate], definitions: Definitions, derived: Relations) -> Relations:
    return {**_read(stratum, definitions, derived), **derived}
