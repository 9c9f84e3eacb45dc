"""The queries that fill each stratum's temporary tables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from rulelearn.engine.invention import invents_numbers
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Atom, Literal, Predicate, Rule, atoms
from rulelearn.sql.operands import (
    Dialect,
    InexpressibleError,
    Kind,
    Operand,
    check_text,
    failure,
    fill,
)
from rulelearn.sql.planner import Definition, Planner, delta
from rulelearn.sql.rules import Branch, distinct_rows
from rulelearn.sql.tables import Stored
from rulelearn.sql.whole_numbers import is_large
from rulelearn.values import Value

Fact = tuple[Value, ...]

_FRACTIONS = (Kind.REAL, Kind.NULLABLE)


@dataclass(frozen=True)
class Step:
    """A recursive rule, in which one atom reads only the rows that the last round found."""

    rule: Rule
    driving: Predicate
    others: list[Predicate]
    """What its other recursive atoms read."""
    query: exp.Select
    invents_numbers: bool


@dataclass(frozen=True)
class Derivation:
    target: Stored
    facts: list[Fact]
    base: exp.Query | None
    """The distinct rows from its table and from the rules that are not recursive."""
    steps: list[Step]


Stratum = dict[Predicate, Derivation]


def stand_in(predicate: Predicate) -> str:
    """What queries call the predicate's table, which gets its real name only when it is made."""
    return f"derived\0{predicate!r}"


class Plan(Planner):
    is_exact = True

    def __init__(self, knowledge: Knowledge, dialect: Dialect) -> None:
        super().__init__(knowledge, dialect)
        self.strata: dict[Predicate, Stratum] = {}
        """Of each predicate that needs a table of its own."""

    def _table_names(self, predicate: Predicate) -> tuple[str, tuple[str, ...]]:
        return stand_in(predicate), tuple(f"arg{place + 1}" for place in range(predicate.arity))

    def _delta_name(self, predicate: Predicate, target: Stored) -> str:
        return stand_in(delta(predicate))

    def _driven_by(self, rule: Rule, place: int, driving: Atom) -> tuple[Literal, ...]:
        """The join starts from the new rows."""
        return (driving, *rule.body[:place], *rule.body[place + 1 :])

    def _add_stratum(self, members: Sequence[Predicate]) -> None:
        stratum = {each: self._derivation(each, found, members) for each, found in self._definitions(members).items()}
        self.strata.update(dict.fromkeys(members, stratum))

    def _derivation(self, predicate: Predicate, definition: Definition, members: Sequence[Predicate]) -> Derivation:
        target = definition.target
        _check_facts(predicate, target, definition.facts)
        steps = []
        for rule, driving, branch in definition.steps:
            query = _unrounded(branch, predicate, target).select(target, is_typed=True)
            steps.append(Step(rule, driving, _others(rule, driving, members), query, invents_numbers(rule)))
        bases = [_unrounded(each, predicate, target) for each in definition.bases]
        base = distinct_rows(bases, target, self.knowledge.is_ordered(predicate), is_typed=True) if bases else None
        return Derivation(target, definition.facts, base, steps)


def _others(rule: Rule, driving: Predicate, members: Sequence[Predicate]) -> list[Predicate]:
    recursive = [atom.predicate for atom in atoms(*rule.body) if atom.predicate in members]
    recursive.remove(driving)
    return recursive


def _unrounded(branch: Branch, predicate: Predicate, target: Stored) -> Branch:
    """The rule fails in the engine rather than put into a column of floats an integer that no float holds."""
    message = f"{predicate} has an integer past 2^53 among fractions, where SQL would round it"
    template = "CASE WHEN :is_large THEN :failure ELSE :x END"
    head = [
        Operand(
            fill(template, x=each.sql, is_large=is_large(each.sql), failure=failure(message, branch.body.dialect)),
            Kind.INTEGER,
        )
        if each.kind is Kind.INTEGER and kind in _FRACTIONS
        else each
        for each, kind in zip(branch.head, target.kinds, strict=True)
    ]
    return replace(branch, head=head)


def _check_facts(predicate: Predicate, target: Stored, facts: Sequence[Fact]) -> None:
    for fact in facts:
        for value, kind in zip(fact, target.kinds, strict=True):
            if isinstance(value, str):
                check_text(value)
            elif kind in _FRACTIONS and float(value) != value:
                raise InexpressibleError(f"{predicate} has {value} among fractions, where SQL would round it")
