"""The FROM and WHERE of a SELECT."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from sqlglot import exp

from rulelearn.language.syntax import Term, Variable
from rulelearn.sources.table import Table
from rulelearn.sql import tables
from rulelearn.sql.estimates import with_hidden_filters
from rulelearn.sql.operands import Sql, all_of

Source: TypeAlias = Table | str | exp.Query


@dataclass
class Joins:
    sources: dict[str, Source] = field(default_factory=dict)
    """By alias."""
    conditions: list[Sql] = field(default_factory=list)
    identities: dict[str, Sequence[Term]] = field(default_factory=dict)
    """For each source, the terms that single out one of its rows."""
    implied: list[tuple[Sequence[Term], Term]] = field(default_factory=list)
    """What singles out a row, and one of its cells."""

    optional: list[exp.Join] = field(default_factory=list)
    """What is joined so that a row with no partner stays."""

    partners: dict[tuple[Source, Sql], str] = field(default_factory=dict)
    """The alias of each optional source, by the condition on which it is joined."""

    def partner(self, source: Source, on: Callable[[str], Sql], fresh: Callable[[], str]) -> str:
        """Joins a source in which a row has at most one partner, unless it is already. `on` is given its alias."""
        if (known := (source, on("partner"))) not in self.partners:
            self.partners[known] = alias = fresh()
            self.optional.append(exp.Join(this=_named(source, alias), side="LEFT", on=on(alias)))
        return self.partners[known]

    def add(self, alias: str, source: Table | str, identity: Sequence[Term]) -> None:
        self.sources[alias] = source
        self.identities[alias] = identity

    def is_determined_by(self, terms: Sequence[Term]) -> bool:
        """Whether no two rows of the join agree on these terms, so that DISTINCT would change nothing."""
        return self._fixed_by(terms) == self.identities.keys()

    def determines(self, terms: Sequence[Term], variable: Variable, value: Sql) -> bool:
        """Whether rows that agree on these terms agree on the variable, which has this value."""
        return variable in terms or {each.table for each in value.find_all(exp.Column)} <= self._fixed_by(terms)

    def _fixed_by(self, terms: Sequence[Term]) -> set[str]:
        """The aliases of the sources in which the terms single out a row."""
        known = set(terms)

        def are_known(some: Sequence[Term]) -> bool:
            return all(not isinstance(term, Variable) or (term in known and not term.is_anonymous) for term in some)

        while fresh := {cell for row, cell in self.implied if are_known(row)} - known:
            known |= fresh
        return {alias for alias, identity in self.identities.items() if are_known(identity)}

    def select(self, columns: list[Sql], conditions: list[Sql], *, hides_filters: bool = False) -> exp.Select:
        query = exp.Select(expressions=[each.copy() for each in columns])
        left, later = list(dict.fromkeys(conditions)), set(self.sources)
        for place, alias in enumerate(self.sources):
            later.remove(alias)
            source = _named(self.sources[alias], alias)
            if place == 0:
                query.set("from_", exp.From(this=source))
                continue
            links = [each for each in left if self._links(each, alias, later)]
            left = [each for each in left if each not in links]
            query.append("joins", exp.Join(this=source, on=all_of(links)))
        for join in self.optional:
            query.append("joins", join.copy())
        if (
            test := all_of(with_hidden_filters(left) if hides_filters and query.args.get("joins") else left)
        ) != exp.true():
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

    def _links(self, condition: Sql, alias: str, later: set[str]) -> bool:
        """Whether it equates a column of this source with one of an earlier source."""
        used = {each.table for each in condition.find_all(exp.Column)}
        is_plain = isinstance(condition, exp.EQ) and not condition.find(exp.Select)
        return is_plain and alias in used and len(used) > 1 and used <= self.sources.keys() - later


def _named(source: Source, alias: str) -> Sql:
    if isinstance(source, exp.Query):
        return tables.aliased(source.copy(), alias)
    return tables.aliased(source if isinstance(source, str) else tables.title(source), alias)
