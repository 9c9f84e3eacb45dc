"""One statement, in which each derived predicate that is needed is a CTE."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from rulelearn.knowledge import Knowledge
from rulelearn.language.names import FreshNames
from rulelearn.language.syntax import Predicate, Rule, Variable, atoms
from rulelearn.sources.catalog import TablePredicate
from rulelearn.sources.table import Table
from rulelearn.sql import tables
from rulelearn.sql.estimates import inflate_joined
from rulelearn.sql.operands import InexpressibleError, Sql, name
from rulelearn.sql.planner import Definition, Planner, delta
from rulelearn.sql.points import added_points
from rulelearn.sql.rules import (
    Branch,
    blamed_on,
    distinct_rows,
    stated,
    union,
)
from rulelearn.sql.tables import Stored
from rulelearn.sql.views import ExportedTable, Target

_LONGEST_NAME = 56  # PostgreSQL cuts a name at 63 bytes
_ELSEWHERE = "`rulelearn query` and `rulelearn predict` can evaluate it"


class Statement(Planner):
    is_exact = False

    def __init__(self, knowledge: Knowledge, target: Target) -> None:
        super().__init__(knowledge, target.dialect)
        self._target = target
        self._views: dict[Table, ExportedTable] = {}
        self._names = FreshNames(map(tables.title, knowledge.catalog.tables), key=str.casefold)  # as databases do
        self._ctes: list[exp.CTE] = []
        self._steps: dict[str, str] = {}
        self._recursive: set[str] = set()

    def view(self, table: Table) -> ExportedTable:
        if table not in self._views:
            self._views[table] = ExportedTable.of(table, self._target, _unique(f"{table.name}_read", self._names))
        return self._views[table]

    def text(self, query: exp.Query) -> str:
        self._name_steps(query, "answer")
        self._drop_unread(query)
        if self._recursive and self.dialect == "duckdb":
            # It takes each CTE that is a UNION for recursive, and so rounds it to the types of its first part.
            for cte in self._ctes:
                if isinstance(cte.this, exp.Union) and cte.alias not in self._recursive:
                    cte.set("this", tables.all_rows(cte.this))
        if ctes := [*self._readings([*self._ctes, query]), *self._ctes]:
            if self.dialect == "sqlite":
                inflate_joined(ctes, query, self._recursive)
            query.set("with_", exp.With(expressions=ctes, recursive=bool(self._recursive)))
        return query.sql(self.dialect, pretty=True, copy=False) + ";\n"

    def _drop_unread(self, query: exp.Query) -> None:
        read = {each.name for each in query.find_all(exp.Table)}
        for cte in reversed(self._ctes):
            if cte.alias in read:
                read.update(each.name for each in cte.find_all(exp.Table))
        self._ctes = [each for each in self._ctes if each.alias in read]

    def _readings(self, queries: Sequence[Sql]) -> list[exp.CTE]:
        """A CTE for each table that the queries use, with the columns that they name."""
        sources = {each.name for query in queries for each in query.find_all(exp.Table)}
        columns = [each for query in queries for each in query.find_all(exp.Column)]
        calculated = {each.name for each in columns if not isinstance(each.parent, exp.Predicate)}
        views = [each for each in self._views.values() if each.view in sources]
        return [self._cte(each.view, each.query({column.name for column in columns}, calculated)) for each in views]

    def _cte(self, label: str, query: exp.Query, *, is_recursive: bool = False) -> exp.CTE:
        is_kept = self.dialect == "sqlite" and not is_recursive  # or SQLite evaluates it anew for each row that asks
        return exp.CTE(this=query, alias=exp.TableAlias(this=name(label)), materialized=is_kept or None)

    def _compiled(self, rule: Rule) -> Branch:
        return added_points(rule, self.knowledge, self.place, self.dialect) or super()._compiled(rule)

    def _claim(self, predicate: Predicate) -> TablePredicate | None:
        claim = super()._claim(predicate)
        return claim and replace(claim, table=self.view(claim.table))

    def _table_names(self, predicate: Predicate) -> tuple[str, tuple[str, ...]]:
        label = "_".join(filter(None, (predicate.label, predicate.name)))
        return _unique(label, self._names), _column_names(predicate, self.knowledge.rules(predicate))

    def _delta_name(self, predicate: Predicate, target: Stored) -> str:
        """Only SQLite lets the step of a recursive CTE name it more than once."""
        is_shared = len(self._recursive_rules(predicate)) > 1 and self.dialect != "sqlite"
        return _unique("previous", self._names) if is_shared else target.name

    def _add_stratum(self, members: Sequence[Predicate]) -> None:
        if self.knowledge.dependencies.is_recursive(members[0]):
            self._refuse_unless_linear(members[0], self._recursive_rules(members[0]))
        [(predicate, definition)] = self._definitions(members).items()
        with blamed_on(next((rule.origin for rule in self.knowledge.rules(predicate)), None)):
            query = self._query(predicate, definition)
        self._name_steps(query, definition.target.name)
        self._ctes.append(self._cte(definition.target.name, query, is_recursive=bool(definition.steps)))

    def _name_steps(self, query: exp.Query, stem: str) -> None:
        """Inner ones first. Helpers that share a step compute it once."""
        for each in reversed(list(query.find_all(exp.Subquery, bfs=False))):
            if purpose := each.this.meta.get(tables.STEP):
                if (text := each.this.sql(self.dialect)) not in self._steps:
                    self._steps[text] = label = _unique(f"{stem[:40]}_{purpose}", self._names)
                    self._ctes.append(exp.CTE(this=each.this, alias=exp.TableAlias(this=name(label))))
                each.replace(tables.aliased(self._steps[text], each.alias))

    def _query(self, predicate: Predicate, definition: Definition) -> exp.Query:
        """The first rows fix the types of a recursive CTE, so those are stated."""
        target, bases = definition.target, definition.bases
        is_typed = bool(definition.steps) and self.dialect != "sqlite"
        if definition.facts or not bases:
            facts = stated(definition.facts, target, self.dialect, is_typed=is_typed)
            first = union([facts, *(each.select(target, is_typed=is_typed) for each in bases)])
        else:
            first = distinct_rows(bases, target, self.knowledge.is_ordered(predicate), is_typed=is_typed)
        if not definition.steps:
            return first
        self._recursive.add(target.name)
        later: list[exp.Query] = [each.branch.select(target, is_typed=is_typed) for each in definition.steps]
        if isinstance(source := self.place(delta(predicate)), Stored) and source.name != target.name:
            previous = self._cte(source.name, exp.select("*").from_(exp.Table(this=name(target.name))))
            (step := union(later)).set("with_", exp.With(expressions=[previous]))
            later = [exp.Subquery(this=step)]
        return union([first, *later])

    def _recursive_rules(self, predicate: Predicate) -> list[Rule]:
        rules = self.knowledge.rules(predicate)
        return [rule for rule in rules if any(atom.predicate == predicate for atom in atoms(*rule.body))]

    def _refuse_unless_linear(self, predicate: Predicate, steps: Sequence[Rule]) -> None:
        if len(stratum := self.knowledge.dependencies.stratum(predicate)) > 1:
            message = f"{' and '.join(map(str, stratum[:5]))} depend on each other, and SQL has no mutual recursion"
            raise InexpressibleError(message, hint=_ELSEWHERE)
        for rule in steps:
            if sum(atom.predicate == predicate for atom in atoms(*rule.body)) > 1:
                message = f"this rule uses {predicate} more than once, and recursion in SQL must be linear"
                hint = "let it take one step at a time, as in path(X, Y) :- edge(X, Z), path(Z, Y)."
                raise InexpressibleError(message, rule.origin, hint)
        if self.dialect == "spark":
            message = f"{predicate} is recursive, and Spark's recursive queries keep duplicates, so a cycle never ends"
            raise InexpressibleError(message, steps[0].origin, _ELSEWHERE)


def _column_names(predicate: Predicate, rules: Sequence[Rule]) -> tuple[str, ...]:
    """After the variables in the heads of its rules."""
    taken = FreshNames(["rule #", "first #"], key=str.casefold)
    found = (
        [t.name for rule in rules if isinstance(t := rule.head.terms[n], Variable)] for n in range(predicate.arity)
    )
    return tuple(_unique(names[0].lower() if names else f"arg{n}", taken) for n, names in enumerate(found, 1))


def _unique(wanted: str, names: FreshNames) -> str:
    return names.fresh(wanted.encode()[:_LONGEST_NAME].decode(errors="ignore") or "unnamed")
