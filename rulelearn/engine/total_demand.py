"""Notices that the keys asked of a predicate are all that it could have, so that its partial result is the whole.

A rule such as `reach(X, N) :- node(X), N = count { Y : path(X, Y) }.` asks `path` by key, and for every key.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from rulelearn.core.changes import outside
from rulelearn.core.relation import GrowingRelation, Relation
from rulelearn.core.rows import Rows, concatenate
from rulelearn.engine.fixpoint import Clause
from rulelearn.engine.goals import Source
from rulelearn.engine.magic_sets import magic_predicate
from rulelearn.language.scheduling import Call
from rulelearn.language.syntax import Atom, Predicate, Variable


class TotalDemand:
    """For plain rules that are recursive at most through their own predicate."""

    def __init__(self, clauses: Sequence[Clause], source_of: Callable[[Predicate], Source]) -> None:
        self._predicate, self._clauses, self._source_of = clauses[0].head.predicate, clauses, source_of
        self._domains: dict[int, Rows] = {}

    def is_met(self, relations: Mapping[Predicate, GrowingRelation]) -> bool:
        """Whether, in the fixpoint of a magic-set rewriting, some column has been asked for each of its values."""
        for column in range(self._predicate.arity):
            asked = relations.get(magic_predicate(Call(self._predicate, (column,))))
            if asked is None or (domain := self._domain(column)) is None:
                continue
            if len(asked) >= domain.size and not outside(domain, asked.known()).size:
                return True
        return False

    def _domain(self, column: int) -> Rows | None:
        """At least the values that the column can hold. None if some clause takes them from no rows at hand."""
        if column in self._domains:
            return self._domains[column]
        columns, parts = [column], []
        for each in columns:
            for clause in self._clauses:
                places = _places(clause, each)
                if stored := next(filter(None, (self._stored_column(*place) for place in places)), None):
                    parts += stored
                elif own := [place for atom, place in places if atom.predicate == self._predicate]:
                    columns += {own[0]}.difference(columns)
                else:
                    return None
        self._domains[column] = Relation.distinct(concatenate(parts, 1)).columns
        return self._domains[column]

    def _stored_column(self, atom: Atom, column: int) -> list[Rows] | None:
        stored = None if atom.predicate == self._predicate else self._source_of(atom.predicate).stored()
        return [np.ascontiguousarray(part.columns[column : column + 1]) for part in stored] if stored else None


def _places(clause: Clause, column: int) -> list[tuple[Atom, int]]:
    """Where the body's atoms hold the variable that the head has in this column."""
    term = clause.head.terms[column]
    joined = [each for each in clause.body if isinstance(each, Atom)] if isinstance(term, Variable) else []
    return [(atom, atom.terms.index(term)) for atom in joined if term in atom.terms]
