"""The user's rules about the target's rows, rewritten so that they see only the past of each row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from rulelearn.features.database.schema import Path, Schema, Step
from rulelearn.features.helper_rules import clause_helper
from rulelearn.language.names import FreshNames
from rulelearn.language.renaming import substituted, substituted_atom
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Control,
    Literal,
    Negation,
    Predicate,
    Rule,
    Term,
    Variable,
    variables,
)
from rulelearn.sources.table import Table
from rulelearn.tasks.attributes import ANY, ROW
from rulelearn.tasks.entities import defined_of


class _UnheldError(Exception):
    """A literal to which no test of time can be added."""


class HeldRules:
    """Each row that a rule reads is tested as a feature would test it. The user's own rules stay as they are."""

    def __init__(self, schema: Schema, names: FreshNames) -> None:
        self._schema, self._knowledge, self._names = schema, schema.knowledge, names
        self._held: dict[Predicate, str | None] = {}
        self._numbers = count()
        self.rules: list[Rule] = []

    def name_of(self, predicate: Predicate) -> str | None:
        """That of its twin among `rules`. None if it cannot be held, as a recursion cannot."""
        if predicate not in self._held:
            self._held[predicate], rules, knowledge = None, self._knowledge.rules(predicate), self._knowledge
            if not rules or knowledge.is_ordered(predicate) or knowledge.has_facts(predicate):
                return None
            name = self._names.fresh(f"past_{predicate.name}")
            try:
                held = [self._rule(each, name) for each in rules]
            except _UnheldError:
                return None
            self._held[predicate] = name
            self.rules += held
        return self._held[predicate]

    def _rule(self, rule: Rule, name: str) -> Rule:
        row, moment = rule.head.terms[0], self._schema.moment
        if not (moment and isinstance(row, Variable)) or self._knowledge.catalog.find(rule.head.predicate):
            raise _UnheldError
        terms = {each.name: Variable(f"{each.name} own") for each in variables(*rule.body) if each != ANY}
        terms[row.name] = ROW
        body = self._body([substituted(each, terms) for each in rule.body], {ROW: ()}, set())
        head = replace(substituted_atom(rule.head, terms), name=name)
        held = clause_helper(head, (), list(dict.fromkeys([*moment.literals, *body])))
        return replace(held, comment=f"{rule.head.name}, of what was known at the time")

    def _body(
        self, body: Sequence[Literal], outer: Mapping[Term, Path], tested: set[object], in_braces: bool = False
    ) -> Iterator[Literal]:
        """The tests of positive atoms are made first, so that braces and negations need not repeat them."""
        paths = self._pointed_at(body, outer)
        positive = {at: self._atom(x, paths, tested) for at, x in enumerate(body) if isinstance(x, Atom)}
        for at, literal in enumerate(body):
            if isinstance(literal, Aggregate):
                yield replace(literal, body=tuple(self._body(literal.body, paths, set(tested), in_braces=True)))
            elif isinstance(literal, Negation):
                atom, *tests = self._atom(literal.atom, paths, set(tested))
                assert isinstance(atom, Atom)
                if tests and in_braces:
                    raise _UnheldError
                found = self._fresh("found")
                none = Aggregate(found, "=", "count", atom.terms[:1], (atom, *tests)), Comparison(found, "=", 0)
                yield from none if tests else [Negation(atom)]
            else:
                yield from positive.get(at, [literal])

    def _atom(self, atom: Atom, paths: Mapping[Term, Path], tested: set[object]) -> list[Literal]:
        """The atom, then the tests that it needs and that are not yet among those `tested`."""
        schema, rules, claim = self._schema, self._schema.row_rules, self._knowledge.catalog.find(atom.predicate)
        if rules.is_timeless(atom.predicate):
            return [atom]
        if not atom.terms or isinstance(atom, Control):
            raise _UnheldError
        row = self._fresh("row") if atom.terms[0] == ANY else atom.terms[0]
        atom, table = replace(atom, terms=(row, *atom.terms[1:])), claim.table if claim else self._owner(atom.predicate)
        is_cell = claim and claim.role != "positional" and not self._knowledge.rules(atom.predicate)
        if row == ROW and rules.is_known_with(atom.predicate, schema.table):
            return [atom]
        if row == ROW and not claim and (name := self.name_of(atom.predicate)):
            return [replace(atom, name=name)]
        if not (table and (is_cell or rules.is_known_with(atom.predicate, table)) and isinstance(row, Variable)):
            raise _UnheldError
        column = claim.column if claim else None
        is_outcome = table is schema.table and column in schema.timeline.outcomes
        if schema.is_left_out(table) or (is_outcome and (row == ROW or not schema.has_history)):
            raise _UnheldError
        assert schema.moment
        path, clock, later = paths.get(row), schema.clock(table), column and schema.later_clock(table, column)
        limit = schema.limit(path, len(path) - 1) if path else clock and row != ROW and schema.moment.limit(clock)
        later = None if later is clock else later
        tests: list[Literal] = []
        for key, each, bound in ((row, clock, limit), ((row, column), later, later and schema.moment.limit(later))):
            if each and bound and key not in tested:
                tested.add(key)
                day = self._fresh("day")
                tests += [*each.literals(row, day), bound.literal(day)]
        return [atom, *tests]

    def _pointed_at(self, body: Sequence[Literal], known: Mapping[Term, Path]) -> dict[Term, Path]:
        """The way up from the target's row to each row that it points to."""
        paths = dict(known)
        links = [(x.terms, link) for x in body if isinstance(x, Atom) and (link := self._schema.row_rules.link_in(x))]
        for _ in links:
            for (child, parent), link in links:
                if child in paths and parent not in paths and parent != ANY:
                    paths[parent] = (*paths[child], Step(link, False))
        return paths

    def _owner(self, predicate: Predicate) -> Table | None:
        tables = self._knowledge.catalog.tables
        return next((each for each in tables if predicate in defined_of(self._knowledge, each)), None)

    def _fresh(self, noun: str) -> Variable:
        return Variable(f"{noun} {next(self._numbers)}")
