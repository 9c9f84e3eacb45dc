"""Semi-naive evaluation: each round joins only what the round before found."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, Protocol

from rulelearn import progress
from rulelearn.core.relation import GrowingRelation, Relation
from rulelearn.core.rows import BATCH, Rows, batches, concatenate, flagged
from rulelearn.core.tuple_set import TupleSet
from rulelearn.engine.bodies import goals_of
from rulelearn.engine.budget import Budget
from rulelearn.engine.faults import Reporter
from rulelearn.engine.goals import Goal, Lookup, Source, Stored
from rulelearn.engine.invention import Keys, invents_numbers
from rulelearn.engine.limits import Limits
from rulelearn.engine.pipeline import Pipeline
from rulelearn.language.syntax import Atom, Literal, Predicate, Rule

_SMALL = 32
_REPORT_EVERY = 16 * BATCH


class Clause(NamedTuple):
    """A rule as it is evaluated, and the user's rule that it was made from."""

    head: Atom
    body: tuple[Literal, ...]
    written: Rule
    is_stated: bool = False
    """Whether it only reads the stated facts of a predicate that has rules too."""


class Environment(Protocol):
    @property
    def limits(self) -> Limits: ...

    def source(self, predicate: Predicate) -> Source:
        """The rows of a predicate of a lower stratum."""

    def has_repeats(self, predicate: Predicate) -> bool:
        """Whether a table gives it some row twice."""

    def reporter(self, rule: Rule) -> Reporter: ...


class _Variant:
    """A clause with one of its recursive atoms, if it has any, limited to the recent rows."""

    def __init__(self, clause: Clause, goals: list[Goal], reporter: Reporter, watched: list[GrowingRelation]) -> None:
        """`watched` are the relations that the body reads, the one whose recent rows it takes first."""
        self.clause, self.reporter = clause, reporter
        self.invents_numbers = invents_numbers(Rule(clause.head, clause.body))
        self._goals, self._watched = goals, watched
        self._has_choices = sum(isinstance(goal, Lookup) for goal in goals) > 1
        self._pipelines: dict[tuple[int, ...], Pipeline] = {}

    @property
    def has_news(self) -> bool:
        return len(self._watched[0].recent) > 0

    @property
    def work(self) -> int:
        """The combinations of the recursion's rows that it may try in this round."""
        return len(self._watched[0].recent) * math.prod(map(len, self._watched[1:]))

    def pipeline(self) -> Pipeline:
        """Planned anew whenever a relation has grown or shrunk about fourfold."""
        sizes = [len(self._watched[0].recent), *map(len, self._watched[1:])] if self._watched else []
        scale = tuple((size // _SMALL).bit_length() // 2 for size in sizes if self._has_choices)
        if scale not in self._pipelines:
            self._pipelines[scale] = Pipeline(self._goals, self.clause.head.terms, self.reporter)
        return self._pipelines[scale]


class Fixpoint:
    """The least relations that satisfy some clauses. Rows added from outside are taken up by the next `run`."""

    def __init__(
        self,
        predicates: Iterable[Predicate],
        clauses: Sequence[Clause],
        environment: Environment,
        given: Mapping[Predicate, GrowingRelation] | None = None,
    ) -> None:
        self.relations = {predicate: GrowingRelation(predicate.arity) for predicate in predicates} | dict(given or {})
        self._environment = environment
        self._once: list[_Variant] = []
        self._recursive: list[_Variant] = []
        self._written: dict[Rule, Rule] = {}
        self._latest: Reporter | None = None
        with self._naming_the_rule():
            for clause in clauses:
                self._prepare(clause)

    def run(self) -> None:
        for _ in self.rounds():
            pass

    def rounds(self) -> Iterator[None]:
        """Pauses after each round, when the relations' recent rows are what it found."""
        with self._naming_the_rule():
            self._apply(self._once)
            self._once = []
            trail = Trail(self.relations)
            budget = Budget(self._environment.limits, self._written, list(self.relations), trail)
            while any([relation.advance() for relation in self.relations.values()]):  # noqa: C419 - all must advance
                yield
                trail.extend()
                variants = [variant for variant in self._recursive if variant.has_news]
                budget.spend(sum(variant.work for variant in variants if variant.invents_numbers))
                if inventor := self._apply(variants):
                    budget.count_round(inventor.rule)

    def finish(self) -> dict[Predicate, Relation]:
        self.run()
        self._recursive = []
        with self._naming_the_rule():
            return {predicate: relation.finish() for predicate, relation in self.relations.items()}

    def _apply(self, variants: Sequence[_Variant]) -> Reporter | None:
        """One round. Returns a rule that invented numbers in it, if one did."""
        inventor = None
        for variant in variants:
            self._latest = variant.reporter
            pipeline = variant.pipeline()
            is_alone = len(self._once) == 1 and not self._recursive
            if self._derive(variant, pipeline.run(), is_alone and pipeline.is_distinct) and variant.invents_numbers:
                inventor = variant.reporter
        return inventor

    def _derive(self, variant: _Variant, results: Iterator[Rows], are_distinct: bool = False) -> bool:
        head = self.relations[variant.clause.head.predicate]
        before, unreported, self._latest = len(head), 0, variant.reporter
        for rows in results:
            (head.add_distinct if are_distinct else head.add)(rows)
            unreported += rows.shape[1]
            if unreported >= _REPORT_EVERY:
                unreported = 0
                progress.status.info("evaluating %s: %s facts", variant.reporter.subject, f"{len(head):,}")
        return len(head) > before

    @contextmanager
    def _naming_the_rule(self) -> Iterator[None]:
        try:
            yield
        except MemoryError as error:
            raise (self._latest.out_of_memory() if self._latest else error) from None

    def _prepare(self, clause: Clause) -> None:
        reporter = self._latest = self._environment.reporter(clause.written)
        goals = goals_of(clause.body, self._source, self._environment.has_repeats, reporter)
        recursive = {
            place: self.relations[literal.predicate]
            for place, literal in enumerate(clause.body)
            if isinstance(literal, Atom) and literal.predicate in self.relations
        }
        if not recursive:
            self._once.append(_Variant(clause, [goal for some in goals for goal in some], reporter, []))
            return
        self._written[Rule(clause.head, clause.body)] = clause.written
        for pivot, pivotal in recursive.items():
            # Atoms before the pivot take only old rows, so that no combination is joined twice.
            phases = {place: Stored(relation.old) for place, relation in recursive.items() if place < pivot}
            phases[pivot] = Stored(pivotal.latest)
            phased = [
                replace(goal, source=phases[place]) if isinstance(goal, Lookup) and place in phases else goal
                for place, some in enumerate(goals)
                for goal in some
            ]
            others = [relation for place, relation in recursive.items() if place != pivot]
            self._recursive.append(_Variant(clause, phased, reporter, [pivotal, *others]))

    def _source(self, predicate: Predicate) -> Source:
        own = self.relations.get(predicate)
        return self._environment.source(predicate) if own is None else Stored(own.known)


class FirstMatch(Fixpoint):
    """An ordered predicate: a rule gives values only to the keys that no rule before it has answered."""

    def _apply(self, variants: Sequence[_Variant]) -> None:
        if variants:
            answered = GrowingRelation(len(variants[0].clause.head.terms) - 1)
            for variant in variants:
                self._derive(variant, _unanswered(variant, answered))


def _unanswered(variant: _Variant, answered: GrowingRelation) -> Iterator[Rows]:
    key_columns = tuple(range(answered.arity))
    for rows in variant.pipeline().run():
        for part in answered.known():
            rows = flagged(rows, ~part.index(key_columns).contains(rows[:-1]))
        answered.add(rows[:-1])
        yield rows
    answered.advance()


class Trail:
    """The rows of each round since a mark."""

    def __init__(self, relations: Mapping[Predicate, GrowingRelation]) -> None:
        self._relations = relations
        self._rounds: dict[Predicate, list[Rows]] = {}

    def mark(self) -> None:
        self._rounds = {predicate: [relation.recent.columns] for predicate, relation in self._relations.items()}

    def extend(self) -> None:
        for predicate, rounds in self._rounds.items():
            rounds.append(self._relations[predicate].recent.columns)

    def has_come_round(self, keys: Keys) -> bool:
        for predicate, (marked, *later) in self._rounds.items():
            seen = TupleSet(len(keys[predicate]))
            for rows in batches(concatenate(later, predicate.arity)):
                seen.add(rows[keys[predicate]])
            if any(seen.add(rows[keys[predicate]]).shape[1] for rows in batches(marked)):
                return False
        return True
