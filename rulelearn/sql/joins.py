"""The FROM and WHERE of a SELECT."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlglot import exp

from rulelearn.language.syntax import Term, Variable
from rulelearn.sources.table import Table
from rulelearn.sql import tables
from rulelearn.sql.operands import Sql, all_of


@dataclass
class Joins:
    sources: dict[str, Table | str] = field(default_factory=dict)
    """By alias."""
    conditions: list[Sql] = field(default_factory=list)
    identities: list[Sequence[Term]] = field(default_factory=list)
    """For each source, the terms that single out one of its rows."""
    implied: list[tuple[Term, Term]] = field(default_factory=list)
    """A row and one of its cells."""

    totals: list[exp.Join] = field(default_factory=list)
    """Grouped aggregates, each joined so that a row with no group stays."""

    def add(self, alias: str, source: Table | str, identity: Sequence[Term]) -> None:
        self.sources[alias] = source
        self.identities.append(identity)

    def is_determined_by(self, terms: Sequence[Term]) -> bool:
        """Whether no two rows of the join agree on these terms, so that DISTINCT would change nothing."""
        known = set(terms)

        def is_known(term: Term) -> bool:
            return not isinstance(term, Variable) or (term in known and not term.is_anonymous)

        while fresh := {cell for row, cell in self.implied if is_known(row)} - known:
            known |= fresh
        return all(is_known(term) for identity in self.identities for term in identity)

    def select(self, columns: list[Sql], conditions: list[Sql]) -> exp.Select:
        query = exp.Select(expressions=[each.copy() for each in columns])
        left, later = list(dict.fromkeys(conditions)), set(self.sources)
        for place, alias in enumerate(self.sources):
            later.remove(alias)
            source = self._source(alias)
            if place == 0:
                query.set("from_", exp.From(this=source))
                continue
            links = [each for each in left if self._links(each, alias, later)]
            left = [each for each in left if each not in links]
            query.append("joins", exp.Join(this=source, on=all_of(links)))
        for total in self.totals:
            query.append("joins", total.copy())
        if (test := all_of(left)) != exp.true():
            query.set("where", exp.Where(this=test))
        return query

    def exist(self, conditions: list[Sql]) -> Sql:
        """One EXISTS for each group of linked sources, and outside them what tests none. That lets a database hash."""
        groups = [{alias} for alias in self.sources]
        used = [{each.table for each in condition.find_all(exp.Column)} for condition in conditions]
        for aliases in used:
            if linked := [group for group in groups if group & aliases]:
                groups = [group for group in groups if group is linked[0] or not group & aliases]
                linked[0].update(*linked[1:])
        tests = [test for test, aliases in zip(conditions, used, strict=True) if aliases.isdisjoint(self.sources)]
        for group in groups:
            part = Joins({alias: source for alias, source in self.sources.items() if alias in group})
            own = [test for test, aliases in zip(conditions, used, strict=True) if aliases & group]
            tests.append(exp.Exists(this=part.select([exp.Literal.number(1)], own)))
        return all_of(tests)

    def _source(self, alias: str) -> Sql:
        source = self.sources[alias]
        return tables.aliased(source if isinstance(source, str) else tables.title(source), alias)

    def _links(self, condition: Sql, alias: str, later: set[str]) -> bool:
        """Whether it equates a column of this source with one of an earlier source."""
        used = {each.table for each in condition.find_all(exp.Column)}
        is_plain = isinstance(condition, exp.EQ) and not condition.find(exp.Select)
        return is_plain and alias in used and len(used) > 1 and used <= self.sources.keys() - later
