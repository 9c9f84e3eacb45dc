"""Brings a stratum up to date with changed facts, by delete and rederive (Gupta, Mumick and Subrahmanian, 1993).

Every row that has a derivation which the change breaks is put in doubt. Then the rules run from the rows in doubt and
from what the change allows, and find all that holds beyond the rest. Nothing that was given is ever written to.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeAlias

from rulelearn.core.changes import Change, net, outside
from rulelearn.core.relation import GrowingRelation, Relation
from rulelearn.core.rows import BATCH, Rows, concatenate
from rulelearn.core.slices import Slices
from rulelearn.engine.arithmetic import UndefinedError
from rulelearn.engine.bodies import goals_of
from rulelearn.engine.delta_rules import DeltaRule, closed_over, delta_rules, group_rules, paths_through
from rulelearn.engine.faults import Reporter
from rulelearn.engine.fixpoint import Clause
from rulelearn.engine.goals import Lookup, Source, Stored
from rulelearn.engine.pipeline import Pipeline
from rulelearn.errors import Origin
from rulelearn.language.scheduling import names_in
from rulelearn.language.syntax import Aggregate, Predicate, Rule, Variable, atoms

Relations: TypeAlias = Mapping[Predicate, Relation]
_Sources: TypeAlias = Mapping[Predicate, Source]
_Supply: TypeAlias = Callable[[tuple[int, ...], Rows], Sequence[Relation]]
_Seed: TypeAlias = tuple[DeltaRule, Relation]

_ALWAYS_AFFORDABLE = BATCH
_WORTH_INDEXING = BATCH
"""A larger relation is scanned for the few keys that a change brings."""
_DEARER = 8
"""A row costs about so many times as much here as in an evaluation from the start."""
_ROUND = 256
"""The rows that could be handled in the time that a round takes to start."""


class _BetterAfreshError(Exception):
    """The change is too large, or has met a fault that only a plain evaluation reports as it should be."""


def maintained(
    clauses: Sequence[Clause],
    before: Relations,
    after: Relations,
    changes: Mapping[Predicate, Change],
    reporter: Callable[[Rule], Reporter],
) -> dict[Predicate, tuple[Relation, Change]] | None:
    """Each head's new rows and how they differ, or None if it is better to start over.

    `before` has all that the clauses read or derive. `after` and `changes` have what they only read.
    """
    try:
        return _Maintenance(clauses, before, after, changes, reporter).run()
    except (_BetterAfreshError, MemoryError):
        return None


class _Allowance:
    """The rows that may be handled before it is better to start over."""

    def __init__(self, rows: int) -> None:
        self._left = rows

    def reading(self, slices: Slices) -> _Supply:
        """The stratum's own rows are paid for, since to start over would read none of them."""
        paid: set[Relation] = set()

        def supply(key_columns: tuple[int, ...], keys: Rows) -> Sequence[Relation]:
            parts = slices.supply(key_columns, keys)
            self.spend(sum(len(part) for part in parts if part not in paid and not part.has_index(key_columns)) // 2)
            paid.update(parts)
            return parts

        return supply

    def spend(self, work: int) -> None:
        self._left -= work
        if self._left < 0:
            raise _BetterAfreshError


class _Maintenance:
    def __init__(
        self,
        clauses: Sequence[Clause],
        before: Relations,
        after: Relations,
        changes: Mapping[Predicate, Change],
        reporter: Callable[[Rule], Reporter],
    ) -> None:
        self._clauses, self._changes, self._reporter = clauses, changes, reporter
        self._own = list(dict.fromkeys(clause.head.predicate for clause in clauses))
        self._allowance = _Allowance(_ALWAYS_AFFORDABLE + sum(map(len, before.values())) // _DEARER)
        self._before, self._slices = before, {predicate: Slices.of(rows) for predicate, rows in before.items()}
        self._old = {each: self._source(each, rows, self._slices[each]) for each, rows in before.items()}
        self._new = {
            each: self._source(each, rows, Slices.of(rows)) if changes[each].size else self._old[each]
            for each, rows in after.items()
        }
        rules = [rule for clause in clauses for rule in delta_rules(clause)]
        self._recursive = [rule for rule in rules if rule.pivot.predicate in self._own]
        self._from_below = [rule for rule in rules if rule.pivot.predicate not in self._own]
        self._edge = closed_over(clauses)

    def run(self) -> dict[Predicate, tuple[Relation, Change]]:
        self._allowance.spend(sum(change.size for change in self._changes.values()) // _DEARER)
        groups = list(self._touched_groups())
        doubted = self._doubt(groups)
        kept = {each: self._slices[each].after(Change(Relation.empty(each.arity), doubted[each])) for each in self._own}
        derived = self._derive(
            groups, doubted, {each: _Supplied(self._allowance.reading(kept[each])) for each in self._own}
        )
        results = {}
        for each in self._own:
            change, now = (
                net(derived[each], doubted[each]),
                kept[each].after(Change(derived[each], Relation.empty(each.arity))),
            )
            results[each] = now.relation() if change.size else self._before[each], change
        return results

    def _doubt(self, groups: Sequence[_Seed]) -> Relations:
        """The old rows with a derivation that no longer stands."""
        doubted = {each: GrowingRelation(each.arity) for each in self._own}
        if self._edge:
            seeds = [(rule, self._changes[self._edge].removed) for rule in paths_through(self._edge, self._clauses[0])]
            return self._spread(seeds, [], self._old, doubted, {})
        return self._spread([*self._losses(self._from_below), *groups], self._recursive, self._old, doubted, {})

    def _derive(self, groups: Sequence[_Seed], doubted: Relations, kept: _Sources) -> Relations:
        """The rows that hold now, but for those that were never in doubt."""
        derived = {each: GrowingRelation(each.arity) for each in self._own}
        sources = self._new | {each: _together(kept[each], derived[each]) for each in self._own}
        if self._edge and (change := self._changes[self._edge]).size == len(change.added) == 1:
            kept[self._own[0]].supply((1,), change.added.columns.reshape(1, 2))  # one scan for the paths to either end
            edge = Relation(_absent(change.added.columns, kept[self._own[0]]))
            seeds = [(rule, edge) for rule in paths_through(self._edge, self._clauses[0])]
            return self._spread(seeds, [], sources, derived, kept)
        again = [(DeltaRule(clause.head, clause), doubted[clause.head.predicate]) for clause in self._clauses]
        return self._spread([*again, *self._gains(self._from_below), *groups], self._recursive, sources, derived, kept)

    def _touched_groups(self) -> Iterator[_Seed]:
        """Each clause with an aggregate, to be run for the groups whose members may differ."""
        for clause in self._clauses:
            for aggregate in (each for each in clause.body if isinstance(each, Aggregate)):
                group, rules = group_rules(clause, aggregate)
                touched = GrowingRelation(len(group.terms))
                for seeds, sources in ((self._losses(rules), self._old), (self._gains(rules), self._new)):
                    for rule, rows in seeds:
                        for keys in self._compiled(rule, sources)(rows) if len(rows) else ():
                            touched.add(keys)
                if len(touched) and not group.terms:
                    raise _BetterAfreshError
                yield DeltaRule(group, clause), touched.finish()

    def _gains(self, rules: Iterable[DeltaRule]) -> Iterator[_Seed]:
        for rule in rules:
            added, removed = self._changes[rule.pivot.predicate]
            yield rule, removed if rule.is_negated else added

    def _losses(self, rules: Iterable[DeltaRule]) -> Iterator[_Seed]:
        for rule in rules:
            added, removed = self._changes[rule.pivot.predicate]
            yield rule, added if rule.is_negated else removed

    def _spread(
        self,
        seeds: Iterable[_Seed],
        recursive: Sequence[DeltaRule],
        sources: _Sources,
        found: Mapping[Predicate, GrowingRelation],
        known: _Sources,
    ) -> Relations:
        """Semi-naive rounds from the seeds, which leave out what is known."""

        def fire(rule: DeltaRule, results: Iterator[Rows]) -> None:
            head = rule.rest.head.predicate
            if (rows := concatenate(list(results), head.arity)).shape[1]:  # all at once, to be looked up in one scan
                found[head].add(_absent(rows, known[head]) if known else rows)

        for rule, rows in seeds:
            if len(rows):
                fire(rule, self._compiled(rule, sources)(rows))
        plans: dict[int, Callable[[Relation], Iterator[Rows]]] = {}
        while recursive and any([each.advance() for each in found.values()]):  # noqa: C419 - all must advance
            self._allowance.spend(_ROUND)
            for place, rule in enumerate(recursive):
                if len(recent := found[rule.pivot.predicate].recent):
                    # A plan remembers the answers of its parts, so it lasts only if they read nothing that grows.
                    if place not in plans or (
                        known and any(each.predicate in found for each in atoms(*rule.rest.body))
                    ):
                        plans[place] = self._compiled(rule, sources)
                    fire(rule, plans[place](recent))
        return {predicate: rows.finish() for predicate, rows in found.items()}

    def _compiled(self, rule: DeltaRule, sources: _Sources) -> Callable[[Relation], Iterator[Rows]]:
        """From rows for the pivot to rows for the head."""
        reporter, given = _Silent(**vars(self._reporter(rule.rest.written))), tuple(sorted(names_in(rule.pivot)))
        lent = {rule.pivot.predicate: Stored(tuple), **sources}  # the pivot only tells aggregates what they share
        _, *goals = goals_of((rule.pivot, *rule.rest.body), lent.__getitem__, lambda _: False, reporter)
        lent.clear()  # or the closures in `goals_of` would hold the old rows until the collector ran
        changed: list[Relation] = []
        start = Pipeline([Lookup(rule.pivot.terms, Stored(lambda: changed))], [*map(Variable, given)], reporter)
        rest = Pipeline([goal for some in goals for goal in some], rule.rest.head.terms, reporter, given)

        def run(rows: Relation) -> Iterator[Rows]:
            changed[:] = [rows]
            for bindings in start.run():
                for heads in rest.run(bindings):
                    self._allowance.spend(heads.shape[1])
                    yield heads

        return run

    def _source(self, predicate: Predicate, relation: Relation, slices: Slices) -> Source:
        if len(relation) <= _WORTH_INDEXING:
            return Stored.of(relation)
        return _Supplied(self._allowance.reading(slices) if predicate in self._own else slices.supply)


@dataclass(frozen=True)
class _Supplied:
    """Rows that the planner is not shown, since its statistics would read them all."""

    parts: _Supply

    def stored(self) -> None:
        return None

    def supply(self, key_columns: tuple[int, ...], keys: Rows) -> Sequence[Relation]:
        return self.parts(key_columns, keys)


def _together(source: Source, more: GrowingRelation) -> Source:
    return _Supplied(lambda key_columns, keys: [*source.supply(key_columns, keys), *more.known()])


def _absent(rows: Rows, source: Source) -> Rows:
    return outside(rows, source.supply(tuple(range(len(rows))), rows))


class _Silent(Reporter):
    """A delta rule meets other bindings than the rule as written does, so it must not speak for it."""

    @contextmanager
    def reporting(self, origin: Origin | None) -> Iterator[None]:
        try:
            yield
        except (UndefinedError, OverflowError) as error:
            if self.would_report(type(error)):
                raise _BetterAfreshError from None
