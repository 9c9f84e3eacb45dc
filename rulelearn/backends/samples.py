"""A knowledge base that is small enough to learn from: some examples, with all that is known of them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sqlglot import exp

from rulelearn.backends.answers import marked
from rulelearn.backends.connection import Connection
from rulelearn.backends.drawing import KEY, Drawing, keys_of, share
from rulelearn.backends.driver import Driver
from rulelearn.core.relation import Relation
from rulelearn.errors import Origin, TaskError
from rulelearn.features.database.schema import Schema
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate, Query
from rulelearn.sources.table import Table
from rulelearn.sql.operands import Operand, labelled
from rulelearn.sql.tables import aliased, cell, field, row
from rulelearn.tasks.attributes import MOST_WORDS
from rulelearn.tasks.regression import MOST_CODES, are_quantities
from rulelearn.tasks.selection import attribute_predicates
from rulelearn.tasks.targets import ColumnTarget

WITHOUT_ENGINE = "learn it without --engine, from a part of the data that you choose"
_CLASS = "class"


class Sample(NamedTuple):
    knowledge: Knowledge
    drawn: int
    total: int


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

    def of_column(self, goal: ColumnTarget, regresses: bool, use: Sequence[str], ignore: Sequence[str]) -> Sample:
        """A row of the target's table that only a link leads to has its target emptied, so it is no example."""
        table, column = goal
        attributes = attribute_predicates(self.knowledge, goal, use, ignore)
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
        paths = Schema(self.knowledge, goal, use, ignore, None).paths()
        examples = self.drawing.follow(table, exp.select(field("d", KEY)).from_(chosen), paths)
        self._take_the_rest(self._tables_read(derived))
        sample = self.knowledge.view(catalog=self.drawing.fetch(self.knowledge.catalog, (table, column, examples)))
        for predicate in derived:
            self._check_alike(sample, predicate, table, examples)
        return Sample(sample, self.connection.count(examples), total)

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
            paths = Schema(self.knowledge, ColumnTarget(table, table.key), (), (), None).paths()
            for name, kind in zip(examples.named_selects, examples.meta["kinds"], strict=True):
                values = exp.select().from_(aliased(stored, "x"))
                keys = self.drawing.keys_among(table, values, Operand(field("x", name), kind))
                if self.connection.count(keys):
                    self.drawing.follow(table, keys, paths)

    def _take_the_rest(self, tables: Iterable[Table]) -> None:
        for table in tables:
            if table not in self.drawing:
                self.drawing.follow(table, keys_of(table), ())

    def _tables_read(self, predicates: Sequence[Predicate]) -> list[Table]:
        claims = map(self.knowledge.catalog.find, self.knowledge.dependencies.needed(predicates))
        return [each.table for each in claims if each]

    def _check_alike(self, sample: Knowledge, attribute: Predicate, table: Table, examples: str) -> None:
        """A user's rule may read rows that no link leads to, as one that compares with an average does."""
        keys = marked(exp.select(field("e", KEY)).from_(aliased(examples, "e")), [row(table, "t").kind])
        with Driver(self.connection, self.knowledge) as driver:
            query = _all_of(driver, attribute)
            subject = Operand(field("a", query.named_selects[0]), query.meta["kinds"][0])
            is_drawn = self.drawing.is_key(subject, table, examples)
            true = set(
                driver.values(marked(exp.select("*").from_(aliased(query, "a")).where(is_drawn), query.meta["kinds"]))
            )
            drawn = {key for (key,) in driver.values(keys)}
        if true != {each for each in sample.query(Query((attribute.open_atom,))) if each[0] in drawn}:
            message = f"{attribute} reads rows that are not linked to the examples, so a sample would change it"
            hint = f"use --ignore {attribute.name}, or make it a column of {table.name}"
            raise TaskError(message, self.knowledge.rules(attribute)[0].origin, hint)

    def _relation(self, rows: Iterable[Sequence[object]]) -> Relation:
        return Relation(np.stack([self.knowledge.dictionary.encode_all(each) for each in zip(*rows, strict=True)]))


def _all_of(driver: Driver, predicate: Predicate) -> exp.Query:
    return driver.select([predicate.open_atom], predicate.open_atom.terms)
