"""A table's repeated rows, for systems in which a fact holds once however often it is stated."""

from collections.abc import Collection, Iterator

from rulelearn.knowledge import Knowledge
from rulelearn.language.solutions import COPY, original, over_tuples
from rulelearn.language.syntax import Aggregate, Atom, Predicate, Rule, Variable, atoms


class Copies:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._counted: set[Predicate] = set()

    def over_tuples(self, aggregate: Aggregate, outer: Collection[Variable]) -> Aggregate:
        aggregate = over_tuples(aggregate, outer, lambda predicate: len(self._knowledge.repeats(predicate)) > 0)
        self._counted |= {original(atom.predicate) for atom in atoms(*aggregate.body) if atom.label == COPY}
        return aggregate

    def rules(self) -> Iterator[Rule]:
        """What the aggregates so far look up: each fact with a 0 after it, and each repeated row with its number."""
        for predicate in sorted(self._counted):
            fact, repeats = predicate.open_atom, self._knowledge.repeats(predicate)
            yield Rule(Atom(fact.name, (*fact.terms, 0), COPY), (fact,))
            for row in self._knowledge.tuples(repeats).rows():
                yield Rule(Atom(fact.name, row, COPY))
