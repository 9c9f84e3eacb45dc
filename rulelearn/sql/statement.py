"""One statement, in which each derived predicate that is needed is a CTE."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlglot import exp

from rulelearn.knowledge import Knowledge
from rulelearn.language.names import FreshNames
from rulelearn.language.syntax import Atom, Predicate, Rule, Variable, atoms
from rulelearn.sources.catalog import TablePredicate
from rulelearn.sources.table import Table
from rulelearn.sql import tables
from rulelearn.sql.cases import formula
from rulelearn.sql.moments import loose_in
from rulelearn.sql.operands import InexpressibleError, Sql, name
from rulelearn.sql.rules import (
    Branch,
    blamed_on,
    compile_rule,
    compile_table,
    first_match,
    kinds_of,
    stated,
    union,
)
from rulelearn.sql.tables import Place, Stored
from rulelearn.sql.views import ExportedTable, Target
from rulelearn.values import Value

_LONGEST_NAME = 56  # PostgreSQL cuts a name at 63 bytes
_ELSEWHERE = "`rulelearn query` and `rulelearn predict` can evaluate it"


class Statement:
    def __init__(self, knowledge: Knowledge, target: Target) -> None:
        self.knowledge, self.dialect, self._target = knowledge, target.dialect, target
        self._views: dict[Table, ExportedTable] = {}
        self._places: dict[Predicate, Place] = {}
        self._names = FreshNames(map(tables.title, knowledge.catalog.tables), key=str.casefold)  # as databases do
        self._ctes: list[exp.CTE] = []
        self._recursive: set[str] = set()

    def place(self, predicate: Predicate) -> Place:
        return self._places[predicate]

    def view(self, table: Table) -> ExportedTable:
        if table not in self._views:
            self._views[table] = ExportedTable.of(table, self._target, _unique(f"{table.name}_read", self._names))
        return self._views[table]

    def need(self, used: Iterable[Atom]) -> None:
        """Gives a place to the predicates of these atoms, and to all that they depend on."""
        for predicate in checked_needs(self.knowledge, used):
            if predicate not in self._places:
                self._define(predicate)

    def text(self, query: exp.Query) -> str:
        if self._recursive and self.dialect == "duckdb":
            # It takes each CTE that is a UNION for recursive, and so rounds it to the types of its first part.
            for cte in self._ctes:
                if isinstance(cte.this, exp.Union) and cte.alias not in self._recursive:
                    cte.set("this", exp.select("*").from_(tables.aliased(cte.this, "part"), copy=False))
        if ctes := [*self._readings([*self._ctes, query]), *self._ctes]:
            query.set("with_", exp.With(expressions=ctes, recursive=bool(self._recursive)))
        return query.sql(self.dialect, pretty=True, copy=False) + ";\n"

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

    def _define(self, predicate: Predicate) -> None:
        rules, claim = self.knowledge.rules(predicate), self.knowledge.catalog.find(predicate)
        claim = claim and replace(claim, table=self.view(claim.table))
        if claim and not rules and not self.knowledge.has_facts(predicate):
            self._places[predicate] = claim
            return
        if not claim and self.knowledge.is_ordered(predicate) and (column := formula(rules, self.place, self.dialect)):
            self._places[predicate] = column
        else:
            self._add_cte(predicate, rules, claim)

    def _add_cte(self, predicate: Predicate, rules: list[Rule], claim: TablePredicate | None) -> None:
        steps = [rule for rule in rules if any(atom.predicate == predicate for atom in atoms(*rule.body))]
        if self.knowledge.dependencies.is_recursive(predicate):
            self._refuse_unless_linear(predicate, steps)
        branches = [compile_rule(rule, self.place, self.dialect) for rule in rules if rule not in steps]
        if claim:
            branches.append(compile_table(predicate, claim, self.place, self.dialect))
        facts = self._facts(predicate)
        with blamed_on(rules[0].origin if rules else None):
            label = "_".join(filter(None, (predicate.label, predicate.name)))
            kinds = kinds_of(branches, facts, predicate.arity)
            moments = loose_in(self.knowledge, predicate)
            target = Stored(_unique(label, self._names), _column_names(predicate, rules), kinds, claim, moments)
            self._places[predicate] = target
            if steps:
                query = self._recursion(predicate, target, branches, facts, steps)
            elif self.knowledge.is_ordered(predicate) and len(branches) > 1:
                query = first_match(branches, target)
            else:
                query = union(self._selects(target, branches, facts))
        self._ctes.append(self._cte(target.name, query, is_recursive=bool(steps)))

    def _facts(self, predicate: Predicate) -> list[tuple[Value, ...]]:
        """Those in the text of the program, in its order."""
        return list(dict.fromkeys(self.knowledge.stated_facts(predicate)))

    def _selects(
        self, target: Stored, branches: list[Branch], facts: list[tuple[Value, ...]], *, is_typed: bool = False
    ) -> list[exp.Query]:
        selects = [each.select(target, is_typed=is_typed) for each in branches]
        if facts or not branches:
            return [stated(facts, target, self.dialect, is_typed=is_typed), *selects]
        return [selects[0].distinct(copy=False)] if len(selects) == 1 and not branches[0].is_distinct else [*selects]

    def _recursion(
        self,
        predicate: Predicate,
        target: Stored,
        bases: list[Branch],
        facts: list[tuple[Value, ...]],
        rules: list[Rule],
    ) -> exp.Query:
        """The first rows fix the types of a recursive CTE, so its kinds are widened until every step fits."""
        self._recursive.add(target.name)
        is_shared = len(rules) > 1 and self.dialect != "sqlite"  # the others may name the CTE only once in its step
        source = _unique("previous", self._names) if is_shared else target.name
        while True:
            self._places[predicate] = replace(target, name=source)
            steps = [compile_rule(rule, self.place, self.dialect) for rule in rules]
            kinds = kinds_of([*bases, *steps], facts, predicate.arity)
            if kinds == target.kinds:
                break
            target = replace(target, kinds=kinds)
        self._places[predicate] = target
        is_typed = self.dialect != "sqlite"
        selects = self._selects(target, bases, facts, is_typed=is_typed)
        later: list[exp.Query] = [each.select(target, is_typed=is_typed) for each in steps]
        if is_shared:
            previous = exp.select("*").from_(exp.Table(this=name(target.name)))
            step = union(later)
            step.set("with_", exp.With(expressions=[exp.CTE(this=previous, alias=exp.TableAlias(this=name(source)))]))
            later = [exp.Subquery(this=step)]
        return union([*selects, *later])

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


def checked_needs(knowledge: Knowledge, used: Iterable[Atom]) -> list[Predicate]:
    """The predicates of these atoms and all that they depend on, in order, if each is defined by facts and rules."""
    used = list(used)
    needed = knowledge.dependencies.needed(each.predicate for each in used)
    for predicate in needed:
        refuse_unless_rules(knowledge, predicate)
    for atom in (*used, *(a for each in needed for rule in knowledge.rules(each) for a in atoms(*rule.body))):
        knowledge.require(atom.predicate, atom.origin)
    return needed


def refuse_unless_rules(knowledge: Knowledge, predicate: Predicate) -> None:
    if choices := knowledge.choices(predicate):
        message = f"{predicate} is a probabilistic choice, and SQL has no probabilities"
        raise InexpressibleError(message, choices[0].origin, "`export --to problog` and the embedded engine have them")
    if knowledge.computed(predicate):
        message = f"{predicate} is computed by its learner's code, not by rules, so it has no SQL"
        raise InexpressibleError(message, hint="models by `rules`, `tree` and `linear` are rules")


def _column_names(predicate: Predicate, rules: Sequence[Rule]) -> tuple[str, ...]:
    """After the variables in the heads of its rules."""
    taken = FreshNames(["rule #", "first #"], key=str.casefold)
    found = (
        [t.name for rule in rules if isinstance(t := rule.head.terms[n], Variable)] for n in range(predicate.arity)
    )
    return tuple(_unique(names[0].lower() if names else f"arg{n}", taken) for n, names in enumerate(found, 1))


def _unique(wanted: str, names: FreshNames) -> str:
    return names.fresh(wanted.encode()[:_LONGEST_NAME].decode(errors="ignore") or "unnamed")
