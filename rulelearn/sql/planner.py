"""Plans the strata that a goal needs: where each predicate's rows are, what its columns hold, and its rules as SQL.

An export makes each stratum a CTE, and an engine makes it temporary tables. Nothing runs here, so what SQL cannot do
is known before any work.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

from rulelearn.errors import Origin
from rulelearn.knowledge import Knowledge
from rulelearn.language.builtins import builtin
from rulelearn.language.syntax import Atom, Literal, Predicate, Rule, Term, atoms
from rulelearn.sources.catalog import TablePredicate
from rulelearn.sql.cases import formula
from rulelearn.sql.moments import loose_in
from rulelearn.sql.operands import Dialect, Holds, InexpressibleError, Kind, RowOf, common_kind, kind_of
from rulelearn.sql.refusals import refuse_patterns, refuse_unless_listed
from rulelearn.sql.rules import Branch, blamed_on, compile_rule, compile_table
from rulelearn.sql.tables import Place, Stored
from rulelearn.sql.whole_numbers import has_only_whole_numbers
from rulelearn.values import Value


class Variant(NamedTuple):
    """A recursive rule, in which one atom reads only the rows that the last round found."""

    rule: Rule
    driving: Predicate
    branch: Branch


@dataclass(frozen=True)
class Definition:
    target: Stored
    facts: list[tuple[Value, ...]]
    bases: list[Branch]
    """From the rules that are not recursive, and from its table."""
    steps: list[Variant]


def delta(predicate: Predicate) -> Predicate:
    """Stands for the rows that the last round found. No program can spell it."""
    return predicate._replace(name=f"\0{predicate.name}")


class Planner(ABC):
    is_exact: ClassVar[bool]
    """Whether numbers are tagged wherever they meet symbols, so that 2 stays apart from "2"."""

    def __init__(self, knowledge: Knowledge, dialect: Dialect) -> None:
        self.knowledge, self.dialect = knowledge, dialect
        self._places: dict[Predicate, Place] = {}

    def place(self, predicate: Predicate) -> Place:
        return self._places[predicate]

    def need(self, used: Iterable[Atom]) -> None:
        """Gives a place to the predicates of these atoms, and to all that they depend on."""
        for predicate in _checked_needs(self.knowledge, list(used)):
            if predicate not in self._places and not self._read_in_place(predicate):
                members = self.knowledge.dependencies.stratum(predicate)
                try:
                    self._add_stratum(members)
                except BaseException:
                    for member in members:
                        self._places.pop(member, None)
                    raise

    def goal(
        self, body: Sequence[Literal], terms: Sequence[Term], origin: Origin | None
    ) -> tuple[Branch, tuple[Holds, ...]]:
        """A safe body that gives the terms, and their kinds."""
        refuse_patterns(rule := Rule(Atom("answer", tuple(terms)), tuple(body), origin))
        self.need(atoms(*body))
        branch = compile_rule(rule, self.place, self.dialect)
        kinds = self._stored_kinds(each.kind for each in branch.head)
        if rows := next((kind for kind in kinds if isinstance(kind, RowOf)), None):
            with blamed_on(origin):
                raise rows.refusal()
        return branch, kinds

    @abstractmethod
    def _add_stratum(self, members: Sequence[Predicate]) -> None:
        """Keeps the queries that it makes of their `_definitions`."""

    @abstractmethod
    def _table_names(self, predicate: Predicate) -> tuple[str, tuple[str, ...]]:
        """Of its table and of its columns."""

    @abstractmethod
    def _delta_name(self, predicate: Predicate, target: Stored) -> str:
        """Of the table that its recursive rules read."""

    def _compiled(self, rule: Rule) -> Branch:
        return compile_rule(rule, self.place, self.dialect)

    def _claim(self, predicate: Predicate) -> TablePredicate | None:
        return self.knowledge.catalog.find(predicate)

    def _driven_by(self, rule: Rule, place: int, driving: Atom) -> tuple[Literal, ...]:
        return (*rule.body[:place], driving, *rule.body[place + 1 :])

    def _read_in_place(self, predicate: Predicate) -> bool:
        """Places it if it is a built-in or a column of a table, or can be calculated from a row of one."""
        rules, claim = self.knowledge.rules(predicate), self._claim(predicate)
        if self.knowledge.is_builtin(predicate) and (found := builtin(predicate)):
            self._places[predicate] = found
        elif claim and not rules and not self.knowledge.has_facts(predicate):
            self._places[predicate] = claim
        elif not claim and self.knowledge.is_ordered(predicate):
            column = formula(rules, self.place, self.dialect)
            if column and not (self.is_exact and column.value.kind is Kind.MIXED):
                self._places[predicate] = column
        return predicate in self._places

    def _definitions(self, members: Sequence[Predicate]) -> dict[Predicate, Definition]:
        """The kinds of the columns start as those of the first rows, and are widened until every step fits."""
        definitions = {each: self._without_recursion(each, members) for each in members}
        deltas = {each: self._delta_name(each, definitions[each].target) for each in members}
        while True:
            for each, definition in definitions.items():
                self._places[each] = definition.target
                self._places[delta(each)] = replace(definition.target, name=deltas[each])
            widened = {
                each: self._widened(each, replace(definition, steps=self._variants(each, members)))
                for each, definition in definitions.items()
            }
            if all(widened[each].target == definitions[each].target for each in members):
                return widened
            definitions = widened

    def _without_recursion(self, predicate: Predicate, members: Sequence[Predicate]) -> Definition:
        rules, claim = self.knowledge.rules(predicate), self._claim(predicate)
        plain = (rule for rule in rules if not any(atom.predicate in members for atom in atoms(*rule.body)))
        bases = [self._compiled(rule) for rule in plain]
        if claim:
            bases.append(compile_table(predicate, claim, self.place, self.dialect))
        name, columns = self._table_names(predicate)
        facts = list(dict.fromkeys(self.knowledge.stated_facts(predicate)))
        wholes = {place for place in range(predicate.arity) if not any(isinstance(f[place], float) for f in facts)}
        kinds = tuple(kind_of(fact[place] for fact in facts) for place in range(predicate.arity))
        moments = loose_in(self.knowledge, predicate)
        target = Stored(name, columns, kinds, claim, moments, frozenset(wholes if self.is_exact else ()))
        if len(bases) == 1 and not facts and not self.knowledge.dependencies.is_recursive(predicate):
            target = replace(target, key_width=bases[0].key_width)
        return self._widened(predicate, Definition(target, facts, bases, []))

    def _variants(self, predicate: Predicate, members: Sequence[Predicate]) -> list[Variant]:
        variants = []
        for rule in self.knowledge.rules(predicate):
            for place, atom in enumerate(rule.body):
                if isinstance(atom, Atom) and atom.predicate in members:
                    body = self._driven_by(rule, place, replace(atom, name=delta(atom.predicate).name))
                    branch = compile_rule(replace(rule, body=body), self.place, self.dialect, is_recursive=True)
                    variants.append(Variant(rule, atom.predicate, branch))
        return variants

    def _widened(self, predicate: Predicate, definition: Definition) -> Definition:
        """A kind never narrows, so that the search for kinds ends."""
        target = definition.target
        heads = [each.head for each in (*definition.bases, *(step.branch for step in definition.steps))]
        with blamed_on(next((rule.origin for rule in self.knowledge.rules(predicate)), None)):
            kinds = self._stored_kinds(
                common_kind([kind, *(head[place].kind for head in heads)]) for place, kind in enumerate(target.kinds)
            )
        wholes = frozenset(at for at in target.wholes if all(has_only_whole_numbers(head[at]) for head in heads))
        return replace(definition, target=replace(target, kinds=kinds, wholes=wholes))

    def _stored_kinds(self, kinds: Iterable[Holds]) -> tuple[Holds, ...]:
        return tuple(Kind.TAGGED if self.is_exact and kind is Kind.MIXED else kind for kind in kinds)


def _checked_needs(knowledge: Knowledge, used: Sequence[Atom]) -> list[Predicate]:
    """The predicates of these atoms and all that they depend on, in order, if each is defined by facts and rules."""
    needed = knowledge.dependencies.needed(each.predicate for each in used)
    for predicate in needed:
        refuse_unless_rules(knowledge, predicate)
        refuse_unless_listed(knowledge, predicate)
    for atom in (*used, *(a for each in needed for rule in knowledge.rules(each) for a in atoms(*rule.body))):
        knowledge.require(atom.predicate, atom.origin)
    return needed


def refuse_unless_rules(knowledge: Knowledge, predicate: Predicate) -> None:
    if choices := knowledge.choices(predicate):
        message = f"{predicate} is a probabilistic choice, and SQL has no probabilities"
        raise InexpressibleError(message, choices[0].origin, "`export --to problog` and the embedded engine have them")
    if optimum := knowledge.optimum(predicate):
        message = f"{predicate} is tabled to keep only its {optimum.superlative} value, which has no SQL"
        hint = f"the embedded engine has it; outside a recursion, write {optimum.function} {{ ... }} instead"
        raise InexpressibleError(message, next((each.origin for each in knowledge.rules(predicate)), None), hint)
    if knowledge.computed(predicate):
        message = f"{predicate} is computed by its learner's code, not by rules, so it has no SQL"
        raise InexpressibleError(message, hint="models by `rules`, `tree` and `linear` are rules")
