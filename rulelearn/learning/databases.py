"""The task for a column of a database: what its rows may see at their moment, and what is said of that."""

from collections.abc import Sequence
from dataclasses import replace

from rulelearn import progress
from rulelearn.features.database.account import account_of, check_digits
from rulelearn.features.database.generation import with_features
from rulelearn.features.database.held_rules import HeldRules
from rulelearn.features.database.own_columns import unread_columns
from rulelearn.features.database.schema import Schema
from rulelearn.language.names import FreshNames
from rulelearn.language.syntax import Predicate, Rule, atoms
from rulelearn.search.budget import Run
from rulelearn.tasks.entities import defined_of
from rulelearn.tasks.selection import attribute_predicates, barred_predicates
from rulelearn.tasks.tabular import TabularTask, tabular_task
from rulelearn.tasks.view import rows_of


class DatabaseTask:
    def __init__(self, schema: Schema, use: Sequence[str], ignore: Sequence[str]) -> None:
        self._schema, knowledge, table = schema, schema.knowledge, schema.table
        chosen = attribute_predicates(knowledge, schema.target, use, ignore)
        named = {each for name in use if (each := table.column(name))}
        unread = {x: y for x, y in unread_columns(schema.timeline).items() if y == "moment" or x not in named}
        hidden = [knowledge.catalog.name_of(table, each) for each in (*unread, *schema.timeline.outcomes)]
        unread = {x: why for x, why in unread.items() if knowledge.catalog.name_of(table, x) in chosen}
        peeking = [x for x in chosen if knowledge.rules(x) and not schema.row_rules.is_known_with(x, table)]
        task = tabular_task(knowledge, schema.target, use=use, ignore=[*ignore, *map(str, (*hidden, *peeking))])
        held = HeldRules(schema, FreshNames(each.name for each in knowledge.predicates()))
        twins = {each: held.name_of(each) for each in peeking}
        self.task = self._with_twins(task, [Predicate(y, x.arity) for x, y in twins.items() if y], held.rules)
        unheld = [*(each for each, twin in twins.items() if not twin), *self._unheld_elsewhere()]
        self._account = account_of(schema, unread, unheld)

    @property
    def notes(self) -> list[str]:
        return [f"{each[0].upper()}{each[1:]}." for each in self._account.notes]

    def with_features(self, task: TabularTask, regresses: bool, run: Run) -> TabularTask:
        check_digits(self._schema)
        for line in (*self._account.notes, *self._account.details):
            progress.notice.info("%s", line)
        return with_features(task, self._schema, regresses, run)

    def history(self, helpers: Sequence[Rule]) -> tuple[str, ...]:
        """The tables, and as `table.column` the outcomes, whose earlier rows these helpers read."""
        schema, found = self._schema, []
        if not schema.has_history:
            return ()
        for rule in helpers:
            for atom in atoms(*rule.body):
                claim = schema.knowledge.catalog.find(atom.predicate)
                if not claim or atom.terms[0] == rule.head.terms[0] or not schema.clock(claim.table):
                    continue
                if claim.table is schema.table and claim.column in schema.timeline.outcomes:
                    found.append(f"{claim.table.name}.{claim.column.name}")
                if claim.table is schema.table or claim.table not in schema.timeline.routes:
                    found.append(claim.table.name)
        return tuple(sorted(set(found)))

    def _with_twins(self, task: TabularTask, twins: Sequence[Predicate], rules: Sequence[Rule]) -> TabularTask:
        if not twins:
            return task
        view, rows = self._schema.knowledge.view(rules=rules), rows_of(self._schema.knowledge, self._schema.table)
        found = (each for twin in twins for each in rows.attributes(twin.name, view.relation(twin)))
        return replace(task, view=task.view.extended([each.take(task.source.places) for each in found], rules))

    def _unheld_elsewhere(self) -> list[Predicate]:
        """A rule about the rows of another table does not know whose past it is to see."""
        schema, knowledge = self._schema, self._schema.knowledge
        tables = dict.fromkeys(step.end for path in schema.paths() for step in path if step.end is not schema.table)
        defined = [
            (each, table)
            for table in tables
            for each in defined_of(knowledge, table)
            if schema.is_asked_for(table, each)
        ]
        barred = barred_predicates(knowledge, schema.target, [each for each, _ in defined])
        return [x for x, table in defined if x not in barred and not schema.row_rules.is_known_with(x, table)]
