"""A knowledge base that is small enough to learn from: some examples, with all that is known of them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sqlglot import exp

from rulelearn.backends.answers import marked, value
from rulelearn.backends.connection import Connection
from rulelearn.backends.drawing import KEY, Drawing, keys_of, share
from rulelearn.backends.driver import Driver
from rulelearn.backends.evidence import take_evidence
from rulelearn.core.relation import Relation
from rulelearn.errors import Origin, TaskError
from rulelearn.features.database.account import connected
from rulelearn.features.database.schema import Path, Schema, Step, paths_from
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate, Query
from rulelearn.sources.table import Table
from rulelearn.sources.text import Mask
from rulelearn.sql.operands import Operand, labelled
from rulelearn.sql.tables import aliased, all_rows, cell, field, row
from rulelearn.tasks.attributes import MOST_WORDS
from rulelearn.tasks.regression import MOST_CODES, are_quantities
from rulelearn.tasks.selection import attribute_predicates, is_linked, is_timed
from rulelearn.tasks.targets import ColumnTarget
from rulelearn.values import Value

WITHOUT_ENGINE = "learn it without --engine, from a part of the data that you choose"
BROUGHT_WHOLE = 1_000_000
"""A database with no more rows is not worth cutting down, since links soon lead to most of them."""
_CLASS = "class"


class Scope(NamedTuple):
    """The user's choices of what may be read."""

    use: Sequence[str] = ()
    ignore: Sequence[str] = ()
    as_of: str | None = None
    outcome: Sequence[str] = ()


class Sample(NamedTuple):
    knowledge: Knowledge
    drawn: int
    total: int
    examples: Mask | None = None
    """Among the rows of the target's table."""


@dataclass(frozen=True)
class Sampler:
    connection: Connection
    knowledge: Knowledge
    drawing: Drawing
    size: int
    seed: int

    def holds_quantities(self, goal: ColumnTarget) -> bool:
        """So few of the target's values are fetched that either they are all, or they are too many for codes."""
        table, column = goal
        if (kind := table.cells(column).kind) != "numeric":
            return False
        cells = self.knowledge.catalog.name_of(table, column).open_atom
        with Driver(self.connection, self.knowledge) as driver:
            some = driver.select([cells], cells.terms[1:]).limit(MOST_CODES + MOST_WORDS + 1)
            values = [value for (value,) in driver.values(some)]
        rows = keys_of(table).where(cell(table, column, "t").sql.is_(exp.null()).not_())
        return are_quantities(kind, values, self.connection.count(rows))

    def of_column(self, goal: ColumnTarget, regresses: bool, scope: Scope) -> Sample:
        """Other rows of the target's table may come along as history, with their targets, and are no examples."""
        table, column = goal
        attributes = attribute_predicates(self.knowledge, goal, scope.use, scope.ignore)
        derived = [each for each in attributes if self.knowledge.rules(each) and self._tables_read([each])]
        Driver(self.connection, self.knowledge).check(each.open_atom for each in derived)
        target = cell(table, column, "t").sql
        known = keys_of(table).select(labelled(target, _CLASS)).where(target.is_(exp.null()).not_())
        if not (total := self.connection.count(known)):
            raise TaskError(
                f"no row has a value in {column.header}, so there is nothing to learn", Origin(table.source)
            )
        strata, order = ([], [_CLASS]) if regresses else ([_CLASS], [])
        chosen = aliased(share(known, strata, order, self.size, total, self.seed), "d")
        examples = self.drawing.follow(table, exp.select(field("d", KEY)).from_(chosen), ())
        if is_linked(self.knowledge, table) or is_timed(self.knowledge, scope.as_of, scope.outcome):
            sample = self._with_history(goal, examples, scope, self._tables_read(derived))
        else:
            self._take_the_rest(self._tables_read(derived))
            sample = self._fetched()
        drawn = self._keys(table, examples)
        for predicate in derived:
            self._check_alike(sample, predicate, table, examples, drawn)
        keys = self._counterpart(sample, goal).table.keys
        return Sample(sample, len(drawn), total, np.array([each in drawn for each in keys.values])[keys.codes])

    def _with_history(self, goal: ColumnTarget, examples: str, scope: Scope, read: Sequence[Table]) -> Knowledge:
        """The paths depend on the rules of time, and those on the rows, so rows are added until no path is new."""
        tables, links = self.knowledge.catalog.tables, self.knowledge.links
        if sum(map(len, tables)) <= BROUGHT_WHOLE:
            for table in tables:
                self.drawing.take_whole(table)
            return self._fetched()
        linked = connected(goal.table, links)
        for table in linked:
            take_evidence(self.drawing, table, goal, links)
        self._take_the_rest(read)
        followed: set[Path] = set()
        while True:
            self.drawing.take_ancestors(linked)
            sample = self._fetched()
            originals = {(str(each), each.parent_columns): each for each in links}
            found = Schema(sample, self._counterpart(sample, goal), *scope).paths()
            paths = [tuple(Step(originals[str(x), x.parent_columns], is_down) for x, is_down in each) for each in found]
            reached = {goal.table, *(step.end for path in paths for step in path)}
            unreached = [each for each in read if each not in reached and not self.drawing.has_whole(each)]
            if followed.issuperset(paths) and not unreached:
                return sample
            for table in unreached:
                self.drawing.take_whole(table)
            self.drawing.follow(goal.table, all_rows(examples), [each for each in paths if each not in followed])
            followed.update(paths)

    def _fetched(self) -> Knowledge:
        return self.knowledge.view(catalog=self.drawing.fetch(self.knowledge.catalog))

    def _counterpart(self, sample: Knowledge, goal: ColumnTarget) -> ColumnTarget:
        return ColumnTarget(sample.catalog.tables[self.knowledge.catalog.tables.index(goal.table)], goal.column)

    def _keys(self, table: Table, stored: str) -> set[Value]:
        return {value(key, row(table, "t").kind) for (key,) in self.connection.rows(all_rows(stored))}

    def of_predicate(self, goal: Predicate) -> Sample:
        """Links are followed from each table that has an example's argument as a key. Other tables are taken whole."""
        labelled_goals = [goal._replace(label=label) for label in ("pos", "neg")]
        with Driver(self.connection, self.knowledge) as driver:
            queries = {each: _all_of(driver, each) for each in labelled_goals if self.knowledge.defines(each)}
            counts = {each: self.connection.count(query) for each, query in queries.items()}
            if len(counts) < len(labelled_goals) or not all(counts.values()):
                message = f"a sample needs both pos and neg examples of {goal}: else all that it omits would be false"
                raise TaskError(message, hint=WITHOUT_ENGINE)
            total, facts = sum(counts.values()), {}
            for each, query in queries.items():
                size = math.ceil(self.size * counts[each] / total)
                chosen = marked(share(query, [], [], size, counts[each], self.seed), query.meta["kinds"])
                facts[each] = self._relation(driver.values(chosen))
                if self.size < total:
                    self._follow_arguments(chosen)
        self._take_the_rest(self.knowledge.catalog.tables)
        sample = self.knowledge.view(labelled_goals, facts, catalog=self.drawing.fetch(self.knowledge.catalog))
        return Sample(sample, sum(map(len, facts.values())), total)

    def _follow_arguments(self, examples: exp.Select) -> None:
        stored = self.drawing.keep(examples)
        for table in self.knowledge.catalog.tables:
            if table.key is None:
                continue
            paths = paths_from(table, self.knowledge.links)
            for name, kind in zip(examples.named_selects, examples.meta["kinds"], strict=True):
                values = exp.select().from_(aliased(stored, "x"))
                keys = self.drawing.keys_among(table, values, Operand(field("x", name), kind))
                if self.connection.count(keys):
                    self.drawing.follow(table, keys, paths)

    def _take_the_rest(self, tables: Iterable[Table]) -> None:
        for table in tables:
            if table not in self.drawing:
                self.drawing.take_whole(table)

    def _tables_read(self, predicates: Sequence[Predicate]) -> list[Table]:
        claims = map(self.knowledge.catalog.find, self.knowledge.dependencies.needed(predicates))
        return [each.table for each in claims if each]

    def _check_alike(
        self, sample: Knowledge, attribute: Predicate, table: Table, examples: str, drawn: set[Value]
    ) -> None:
        """A user's rule may read rows that no link leads to, as one that compares with an average does."""
        with Driver(self.connection, self.knowledge) as driver:
            query = _all_of(driver, attribute)
            subject = Operand(field("a", query.named_selects[0]), query.meta["kinds"][0])
            is_drawn = self.drawing.is_key(subject, table, [examples])
            true = set(
                driver.values(marked(exp.select("*").from_(aliased(query, "a")).where(is_drawn), query.meta["kinds"]))
            )
        if true != {each for each in sample.query(Query((attribute.open_atom,))) if each[0] in drawn}:
            message = f"{attribute} reads rows that are not linked to the examples, so a sample would change it"
            hint = f"use --ignore {attribute.name}, or make it a column of {table.name}"
            raise TaskError(message, self.knowledge.rules(attribute)[0].origin, hint)

    def _relation(self, rows: Iterable[Sequence[object]]) -> Relation:
        return Relation(np.stack([self.knowledge.dictionary.encode_all(each) for each in zip(*rows, strict=True)]))


def _all_of(driver: Driver, predicate: Predicate) -> exp.Query:
    return driver.select([predicate.open_atom], predicate.open_atom.terms)
