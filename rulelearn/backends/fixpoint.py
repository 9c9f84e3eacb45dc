"""Semi-naive evaluation in an engine. A round takes three statements for each predicate: find, count and append."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from sqlglot import exp

from rulelearn import progress
from rulelearn.backends.connection import Connection
from rulelearn.backends.strata import Derivation, Step, Stratum, stand_in
from rulelearn.engine.budget import Budget
from rulelearn.engine.invention import Keys
from rulelearn.engine.limits import Limits
from rulelearn.language.syntax import Predicate
from rulelearn.sql.operands import labelled, name
from rulelearn.sql.planner import delta
from rulelearn.sql.rules import NO_ARGUMENTS, stated, union
from rulelearn.sql.tables import all_rows, field

Tables = dict[Predicate, str]
"""The name of each predicate's temporary table."""

_FACTS_A_STATEMENT = 5000
_WORK_OF_A_ROUND = {"duckdb": 50_000, "spark": 2_500_000}
"""What its statements count for however few rows they find, as if so many combinations were tried."""


def located(query: exp.Query, tables: Mapping[Predicate, str]) -> exp.Query:
    """A copy that calls each table by its real name."""
    names, query = {stand_in(predicate): table for predicate, table in tables.items()}, query.copy()
    for table in list(query.find_all(exp.Table)):
        if table.name in names:
            table.set("this", name(names[table.name]))
    return query


class Fixpoint:
    def __init__(self, connection: Connection, stratum: Stratum, lower: Mapping[Predicate, str]) -> None:
        self._connection, self._stratum, self._lower = connection, stratum, lower
        self._known: Tables = {}
        self._news: Tables = {}
        self._marked: dict[Predicate, tuple[str, str]] = {}
        """Copies of the news and of all that was known, in the round that the budget marked."""
        self._made: set[str] = set()

    def run(self, limits: Limits) -> Tables:
        """After an error, none of its tables are left."""
        try:
            for predicate, derivation in self._stratum.items():
                self._known[predicate] = self._start(derivation)
            self._saturate(limits)
        except Exception:
            self._drop(self._made)
            raise
        return self._known

    def mark(self) -> None:
        self._forget_mark()
        for predicate, table in self._news.items():
            self._marked[predicate] = self._store(all_rows(table)), self._store(all_rows(self._known[predicate]))

    def has_come_round(self, keys: Keys) -> bool:
        for predicate, (marked, known_then) in self._marked.items():
            columns = [self._stratum[predicate].target.columns[place] for place in keys[predicate]]
            since = _without(all_rows(self._known[predicate]), all_rows(known_then))
            waiting = _without(_some_of(marked, columns), _some_of(since, columns))
            if list(self._connection.rows(all_rows(waiting).limit(1))):
                return False
        return True

    def _saturate(self, limits: Limits) -> None:
        rules = {step.rule: step.rule for how in self._stratum.values() for step in how.steps}
        budget = Budget(limits, rules, list(self._stratum), self)
        may_run_away = any(step.invents_numbers for how in self._stratum.values() for step in how.steps)
        sizes = Counter({each: self._connection.count(table) for each, table in self._known.items() if may_run_away})
        self._news, totals = dict(self._known), sizes.copy()
        while steps := self._steps_driven_by(self._news):
            if inventing := [step for each in steps.values() for step in each if step.invents_numbers]:
                work = sum(sizes[step.driving] * math.prod(totals[each] for each in step.others) for step in inventing)
                budget.spend(work + _WORK_OF_A_ROUND[self._connection.dialect])
            totals += (sizes := self._advance(steps))
            if inventor := next((step for each in self._news for step in steps[each] if step.invents_numbers), None):
                budget.count_round(inventor.rule)
            progress.status.info("evaluating %s: %s facts", next(iter(steps)), f"{totals.total():,}")
        self._forget_mark()

    def _advance(self, steps: Mapping[Predicate, list[Step]]) -> Counter[Predicate]:
        """One round. Returns how many facts it found."""
        found = {each: self._store(self._unknown(each, own, self._news)) for each, own in steps.items()}
        self._drop(set(self._news.values()) - set(self._known.values()))
        sizes = Counter({predicate: self._connection.count(table) for predicate, table in found.items()})
        self._drop(table for predicate, table in found.items() if not sizes[predicate])
        self._news = {predicate: table for predicate, table in found.items() if sizes[predicate]}
        for predicate, table in self._news.items():
            self._connection.append(self._known[predicate], table)
        return sizes

    def _forget_mark(self) -> None:
        self._drop(table for tables in self._marked.values() for table in tables)
        self._marked = {}

    def _start(self, derivation: Derivation) -> str:
        """A table of what needs no recursion."""
        base = derivation.base and located(derivation.base, self._lower)
        if base and not derivation.facts:
            return self._store(base)
        facts = self._store_facts(derivation)
        if not base:
            return facts
        both = self._store(union([all_rows(facts), all_rows(base)]))
        self._drop([facts])
        return both

    def _store_facts(self, derivation: Derivation) -> str:
        facts, target, dialect = derivation.facts, derivation.target, self._connection.dialect
        table = self._store(stated(facts[:_FACTS_A_STATEMENT], target, dialect, is_typed=True))
        for start in range(_FACTS_A_STATEMENT, len(facts), _FACTS_A_STATEMENT):
            part = self._store(stated(facts[start : start + _FACTS_A_STATEMENT], target, dialect, is_typed=True))
            self._connection.append(table, part)
            self._drop([part])
        return table

    def _steps_driven_by(self, news: Tables) -> dict[Predicate, list[Step]]:
        steps = {each: [step for step in how.steps if step.driving in news] for each, how in self._stratum.items()}
        return {predicate: each for predicate, each in steps.items() if each}

    def _unknown(self, predicate: Predicate, steps: list[Step], news: Tables) -> exp.Query:
        """The distinct rows that the steps derive, less those that are known."""
        tables = {**self._lower, **self._known, **{delta(each): table for each, table in news.items()}}
        derived = reduce(_followed_by, [located(step.query, tables) for step in steps])
        return _without(all_rows(derived), all_rows(self._known[predicate]))

    def _store(self, query: exp.Query) -> str:
        self._made.add(table := self._connection.store(query))
        return table

    def _drop(self, tables: Iterable[str]) -> None:
        for table in sorted(tables):
            self._made.remove(table)
            self._connection.drop(table)


def _followed_by(first: exp.Query, second: exp.Query) -> exp.Query:
    return exp.Union(this=first, expression=second, distinct=False)


def _without(rows: exp.Query, others: exp.Query) -> exp.Query:
    return exp.Except(this=rows, expression=others, distinct=True)


def _some_of(source: str | exp.Query, columns: Sequence[str]) -> exp.Select:
    kept = [field("part", each) for each in columns] or [labelled(exp.true(), NO_ARGUMENTS)]
    return all_rows(source).select(*kept, append=False)
