"""Evaluates a knowledge base in an engine, one stratum after another."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from sqlglot import exp

from rulelearn.backends import answers
from rulelearn.backends.connection import Connection
from rulelearn.backends.fixpoint import Fixpoint, Tables, located
from rulelearn.backends.strata import Plan
from rulelearn.errors import Origin
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Atom, Literal, Predicate, Term, Variable, atoms
from rulelearn.sql.tables import Stored
from rulelearn.values import Value


class Driver:
    """The tables of what it is asked for last until `release`. Those beneath them go once they have been read."""

    def __init__(self, connection: Connection, knowledge: Knowledge) -> None:
        self.connection, self.knowledge = connection, knowledge
        self._plan = Plan(knowledge, connection.dialect)
        self._tables: Tables = {}
        self._asked_for: set[Predicate] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()

    def check(self, used: Iterable[Atom]) -> None:
        """Refuses what the engine cannot evaluate, and runs nothing."""
        self._plan.need(used)

    def check_goal(self, body: Sequence[Literal], terms: Sequence[Term], origin: Origin | None = None) -> None:
        self._compiled(body, terms, origin)

    def select(self, body: Sequence[Literal], terms: Sequence[Term], origin: Origin | None = None) -> exp.Query:
        """The distinct values of the terms under which a safe body holds."""
        query = self._compiled(body, terms, origin)
        self._evaluate({atom.predicate for atom in atoms(*body)})
        return located(query, self._tables)

    def values(self, query: exp.Query) -> Iterator[tuple[Value, ...]]:
        """The rows of a query from `select`, as the embedded engine has them."""
        return answers.decoded(query, self.connection.rows(query))

    def release(self) -> None:
        self._asked_for.clear()
        self._drop_all_but(set())

    def _compiled(self, body: Sequence[Literal], terms: Sequence[Term], origin: Origin | None) -> exp.Select:
        branch, kinds = self._plan.goal(body, terms, origin)
        return answers.marked(
            branch.select_distinct(Stored("answer", _column_names(terms), kinds), is_typed=True), kinds
        )

    def _evaluate(self, wanted: set[Predicate]) -> None:
        self._asked_for |= wanted
        pending = self._missing(wanted)
        while pending:
            stratum = self._plan.strata[next(iter(pending))]
            with answers.overflow_in(f"a rule for {' or '.join(map(str, stratum))}"):
                self._tables |= Fixpoint(self.connection, stratum, self._tables).run(self.knowledge.limits)
            for predicate in stratum:
                pending.pop(predicate, None)
            self._drop_all_but(self._asked_for.union(*pending.values()))

    def _missing(self, wanted: set[Predicate]) -> dict[Predicate, set[Predicate]]:
        """In order, those that need a table and have none, each with what its stratum reads."""
        reads: dict[Predicate, set[Predicate]] = {}
        order, wanted = self.knowledge.dependencies.needed(wanted), set(wanted)
        for predicate in reversed(order):
            if predicate in wanted and predicate in self._plan.strata and predicate not in self._tables:
                rules = (rule for member in self._plan.strata[predicate] for rule in self.knowledge.rules(member))
                reads[predicate] = {atom.predicate for rule in rules for atom in atoms(*rule.body)}
                wanted |= reads[predicate]
        return dict(reversed(reads.items()))

    def _drop_all_but(self, kept: set[Predicate]) -> None:
        """A stratum is kept or dropped whole."""
        for predicate in [each for each in self._tables if kept.isdisjoint(self._plan.strata[each])]:
            self.connection.drop(self._tables.pop(predicate))


def _column_names(terms: Sequence[Term]) -> tuple[str, ...]:
    """After the variables. Engines ignore case, so Xs and XS need telling apart."""
    names: dict[str, str] = {}
    for place, term in enumerate(terms, 1):
        label = term.name if isinstance(term, Variable) else f"arg{place}"
        label = f"{label} {place}" if label.casefold() in names else label
        names[label.casefold()] = label
    return tuple(names.values())
