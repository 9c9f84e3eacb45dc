"""Which of the user's rules read only what is known as soon as their row is."""

from collections.abc import Iterator

from rulelearn.features.database.timeline import Timeline
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Atom, Predicate, Rule, Term, atoms
from rulelearn.sources.catalog import TablePredicate
from rulelearn.sources.links import Link
from rulelearn.sources.table import Table
from rulelearn.tasks.attributes import ANY


class RowRules:
    def __init__(self, knowledge: Knowledge, timeline: Timeline) -> None:
        self._knowledge, self._timeline = knowledge, timeline

    def is_timeless(self, predicate: Predicate) -> bool:
        """Whether all that it reads is always known."""
        claims = filter(None, map(self._knowledge.catalog.find, self._knowledge.dependencies.needed([predicate])))
        timeline = self._timeline
        return not any(timeline.clock(x.table) or timeline.is_left_out(x.table) or self._is_late(x) for x in claims)

    def is_known_with(self, predicate: Predicate, table: Table, callers: tuple[Predicate, ...] = ()) -> bool:
        """With the row of the table that is its first argument. A recursion is taken not to be."""
        if not self._timeline.moment or self.is_timeless(predicate):
            return True
        claim, rules = self._knowledge.catalog.find(predicate), self._knowledge.rules(predicate)
        if claim and (claim.table is not table or claim.role == "positional" or self._is_late(claim)):
            return False
        if predicate in callers or not (claim or rules) or not predicate.arity:
            return False
        return all(self._stays_with_row(rule, table, (*callers, predicate)) for rule in rules)

    def link_in(self, atom: Atom) -> Link | None:
        claim = self._knowledge.catalog.find(atom.predicate)
        if not claim or claim.role != "cell":
            return None
        return next((x for x in self._knowledge.links if x.table is claim.table and x.column == claim.column), None)

    def _stays_with_row(self, rule: Rule, table: Table, callers: tuple[Predicate, ...]) -> bool:
        """A row that one pair of braces reaches is not thereby reached in another."""
        outer = [each for each in rule.body if isinstance(each, Atom)]
        for literal in rule.body:
            inner = [each for each in getattr(literal, "body", ()) if isinstance(each, Atom)]
            rows = {rule.head.terms[0]: table}
            while further := {x: y for x, y in self._neighbours([*outer, *inner], rows) if x not in rows}:
                rows |= further
            for atom in (each for each in atoms(literal) if not self.is_timeless(each.predicate)):
                owner = rows.get(atom.terms[0]) if atom.terms else None
                if not (owner and self.is_known_with(atom.predicate, owner, callers)):
                    return False
        return True

    def _neighbours(self, body: list[Atom], rows: dict[Term, Table]) -> Iterator[tuple[Term, Table]]:
        """The parents that are no later than these rows, and the children that were written with them."""
        timeline = self._timeline
        for atom in body:
            if not (link := self.link_in(atom)) or timeline.is_left_out(link.table):
                continue
            (child, parent), below = atom.terms, timeline.clock(link.table)
            if rows.get(child) is link.table and parent != ANY and self._is_no_later(link):
                yield parent, link.parent
            is_outcome = link.parent in timeline.routes  # as all is that hangs from the target's row or its parents
            if rows.get(parent) is link.parent and below and below.route[:1] == (link,) and not is_outcome:
                yield child, link.table

    def _is_no_later(self, link: Link) -> bool:
        """Whether each parent is known when its children are."""
        below, above = self._timeline.clock(link.table), self._timeline.clock(link.parent)
        if not (above and below):
            return not above
        return not (above.through(link, self._timeline.parents).numbers > below.numbers).any()

    def _is_late(self, claim: TablePredicate) -> bool:
        timeline, table = self._timeline, claim.table
        columns = table.columns if claim.role == "positional" else filter(None, [claim.column])
        return any(timeline.comes_later(table, each) for each in columns)
