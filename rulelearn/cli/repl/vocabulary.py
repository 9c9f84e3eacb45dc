"""The names in a knowledge base, for completion. Nothing is evaluated to find them."""

import heapq
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate, Variable, atoms

_OFFERED = 200

_Place = tuple[Predicate, int]


def first(names: Iterable[str], start: str) -> list[str]:
    """The first few names with this start, in order."""
    return heapq.nsmallest(_OFFERED, dict.fromkeys(each for each in names if each.startswith(start)))


class Vocabulary:
    """It remembers the symbols that it has sorted, so a change to the knowledge calls for a new one."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self._stated: dict[_Place, list[str]] = {}

    def predicates(self, start: str) -> list[Predicate]:
        named = {each._replace(label="") for each in self.knowledge.predicates() if each.name.startswith(start)}
        return heapq.nsmallest(_OFFERED, named)

    def targets(self) -> list[str]:
        """Columns by name, and other predicates with their arity."""
        catalog = self.knowledge.catalog
        columns = [column.name for table in catalog.tables for column in table.columns if table.has_header]
        others = set(self.knowledge.predicates()) - set(catalog.predicates())
        return [*columns, *(str(each._replace(label="")) for each in others)]

    def symbols(self, name: str, position: int, start: str) -> list[str]:
        """The symbols that may stand as this argument of a predicate with this name."""
        named = {each for each in self.knowledge.predicates() if each.name == name} or {Predicate(name, 1)}
        places = [(each, position) for each in named if position < each.arity]
        return first(self._feeding(places, start), start)

    def _feeding(self, places: list[_Place], start: str) -> Iterator[str]:
        """The symbols stated at these places, and at those from which rules fill them."""
        seen = set(places)
        for predicate, position in places:  # which grows
            stated = self._stated_at(predicate, position)
            begin = bisect_left(stated, start)
            yield from stated[begin : begin + _OFFERED]
            drawn = [rule for choice in self.knowledge.choices(predicate) for rule in choice.rules]
            for rule in (
                each for each in (*self.knowledge.rules(predicate), *drawn) if each.head.predicate == predicate
            ):
                term = rule.head.terms[position]
                if type(term) is str:
                    yield term
                elif isinstance(term, Variable):
                    uses = {(a.predicate, at) for a in atoms(*rule.body) for at, t in enumerate(a.terms) if t == term}
                    places += uses - seen
                    seen |= uses

    def _stated_at(self, predicate: Predicate, position: int) -> list[str]:
        if (predicate, position) not in self._stated:
            symbols = dict.fromkeys(self.knowledge.stated_symbols(predicate, position))
            self._stated[predicate, position] = sorted(symbols)
        return self._stated[predicate, position]
