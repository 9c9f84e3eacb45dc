"""Semi-naive evaluation in an engine. A round takes three statements for each predicate: find, count and append."""

from collections.abc import Iterable, Mapping
from functools import reduce

from sqlglot import exp

from rulelearn import progress
from rulelearn.backends.connection import Connection
from rulelearn.backends.strata import Derivation, Step, Stratum, recent, stand_in
from rulelearn.engine.faults import out_of_rounds
from rulelearn.export.sql.operands import name
from rulelearn.export.sql.rules import stated, union
from rulelearn.export.sql.tables import aliased
from rulelearn.language.syntax import Predicate

Tables = dict[Predicate, str]
"""The name of each predicate's temporary table."""

_FACTS_A_STATEMENT = 5000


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
        self._made: set[str] = set()

    def run(self, max_rounds: int) -> Tables:
        """After an error, none of its tables are left."""
        try:
            for predicate, derivation in self._stratum.items():
                self._known[predicate] = self._start(derivation)
            self._saturate(max_rounds)
        except Exception:
            self._drop(self._made)
            raise
        return self._known

    def _saturate(self, max_rounds: int) -> None:
        news, rounds, total = dict(self._known), 0, 0
        while steps := self._steps_driven_by(news):
            found = {predicate: self._store(self._unknown(predicate, each, news)) for predicate, each in steps.items()}
            self._drop(set(news.values()) - set(self._known.values()))
            sizes = {predicate: self._connection.count(table) for predicate, table in found.items()}
            self._drop(table for predicate, table in found.items() if not sizes[predicate])
            news = {predicate: table for predicate, table in found.items() if sizes[predicate]}
            for predicate, table in news.items():
                self._connection.append(self._known[predicate], table)
            inventor = next((step.rule for each in news for step in steps[each] if step.invents_numbers), None)
            rounds, total = rounds + (inventor is not None), total + sum(sizes.values())
            if inventor and rounds > max_rounds:
                raise out_of_rounds(inventor, max_rounds)
            progress.status.info("evaluating %s: %s new facts", next(iter(steps)), f"{total:,}")

    def _start(self, derivation: Derivation) -> str:
        """A table of what needs no recursion."""
        base = derivation.base and located(derivation.base, self._lower)
        if base and not derivation.facts:
            return self._store(base)
        facts = self._store_facts(derivation)
        if not base:
            return facts
        both = self._store(union([_all_of(facts), _all_of(base)]))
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
        tables = {**self._lower, **self._known, **{recent(each): table for each, table in news.items()}}
        derived = reduce(_followed_by, [located(step.query, tables) for step in steps])
        return exp.Except(this=_all_of(derived), expression=_all_of(self._known[predicate]), distinct=True)

    def _store(self, query: exp.Query) -> str:
        self._made.add(table := self._connection.store(query))
        return table

    def _drop(self, tables: Iterable[str]) -> None:
        for table in sorted(tables):
            self._made.remove(table)
            self._connection.drop(table)


def _followed_by(first: exp.Query, second: exp.Query) -> exp.Query:
    return exp.Union(this=first, expression=second, distinct=False)


def _all_of(source: str | exp.Query) -> exp.Select:
    return exp.Select(expressions=[exp.Star()], from_=exp.From(this=aliased(source, "part")))
