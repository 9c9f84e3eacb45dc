"""The queries that evaluate each stratum. Nothing runs here, so what SQL cannot do is known before any work."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from sqlglot import exp

from rulelearn.engine.invention import invents_numbers
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Atom, Predicate, Rule, atoms
from rulelearn.sql.cases import formula
from rulelearn.sql.moments import loose_in
from rulelearn.sql.operands import (
    Dialect,
    Holds,
    InexpressibleError,
    Kind,
    Operand,
    check_text,
    common_kind,
    fill,
)
from rulelearn.sql.rules import Branch, blamed_on, compile_rule, compile_table, first_match, kinds_of, union
from rulelearn.sql.statement import checked_needs
from rulelearn.sql.tables import Place, Stored
from rulelearn.sql.whole_numbers import has_only_whole_numbers, is_large
from rulelearn.values import Value

Fact = tuple[Value, ...]

_FRACTIONS = (Kind.REAL, Kind.GAPPED)
_RAISE = {"duckdb": "ERROR", "spark": "RAISE_ERROR"}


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
    steps: list[Step] = field(default_factory=list)


Stratum = dict[Predicate, Derivation]


def recent(predicate: Predicate) -> Predicate:
    """Stands for the rows that the last round found. No program can spell it."""
    return predicate._replace(name=f"\0{predicate.name}")


def stand_in(predicate: Predicate) -> str:
    """What queries call the predicate's table, which gets its real name only when it is made."""
    return f"derived\0{predicate!r}"


def exact_kinds(branches: Sequence[Branch], facts: Sequence[Fact], arity: int) -> tuple[Holds, ...]:
    return _with_tags(kinds_of(branches, facts, arity))


def _with_tags(kinds: Iterable[Holds]) -> tuple[Holds, ...]:
    """Where numbers meet symbols they are tagged, so that 2 stays apart from "2"."""
    return tuple(Kind.TAGGED if kind is Kind.MIXED else kind for kind in kinds)


class Plan:
    def __init__(self, knowledge: Knowledge, dialect: Dialect) -> None:
        self._knowledge, self._dialect = knowledge, dialect
        self._places: dict[Predicate, Place] = {}
        self.strata: dict[Predicate, Stratum] = {}
        """Of each predicate that needs a table of its own."""

    def place(self, predicate: Predicate) -> Place:
        return self._places[predicate]

    def need(self, used: Iterable[Atom]) -> None:
        for predicate in checked_needs(self._knowledge, used):
            if predicate not in self._places and not self._read_in_place(predicate):
                members = self._knowledge.dependencies.stratum(predicate)
                try:
                    self.strata.update(dict.fromkeys(members, self._stratum(members)))
                except BaseException:
                    for member in members:
                        self._places.pop(member, None)
                    raise

    def _read_in_place(self, predicate: Predicate) -> bool:
        """Places it if it is a column of a table, or can be calculated from a row of one."""
        rules, claim = self._knowledge.rules(predicate), self._knowledge.catalog.find(predicate)
        if claim and not rules and not self._knowledge.has_facts(predicate):
            self._places[predicate] = claim
        elif not claim and self._knowledge.is_ordered(predicate):
            column = formula(rules, self.place, self._dialect)
            if column and column.value.kind is not Kind.MIXED:
                self._places[predicate] = column
        return predicate in self._places

    def _stratum(self, members: Sequence[Predicate]) -> Stratum:
        """The kinds of its columns start from nothing, and are widened until every rule fits."""
        facts = {each: list(dict.fromkeys(self._knowledge.stated_facts(each))) for each in members}
        kinds = {each: exact_kinds([], facts[each], each.arity) for each in members}
        bases = {each: self._bases(each, members) for each in members}
        fractional = {each: _with_fractions([], facts[each]) for each in members}
        while True:
            targets = {each: self._declare(each, kinds[each], fractional[each]) for each in members}
            steps = {each: self._steps(each, members) for each in members}
            for each in members:
                found = [*bases[each], *(branch for _, _, branch in steps[each])]
                with blamed_on(next((rule.origin for rule in self._knowledge.rules(each)), None)):
                    kinds[each] = _widened(kinds[each], exact_kinds(found, facts[each], each.arity))
                fractional[each] |= _with_fractions(found, [])
            if all(
                kinds[each] == targets[each].kinds and not fractional[each] & targets[each].wholes for each in members
            ):
                break
        stratum = {}
        for each, target in targets.items():
            _check_facts(each, target, facts[each])
            later = [
                Step(
                    rule,
                    driving,
                    _others(rule, driving, members),
                    _unrounded(branch, each, target).select(target, is_typed=True),
                    invents_numbers(rule),
                )
                for rule, driving, branch in steps[each]
            ]
            stratum[each] = Derivation(target, facts[each], self._base(each, target, bases[each]), later)
        return stratum

    def _declare(self, predicate: Predicate, kinds: tuple[Holds, ...], fractional: set[int]) -> Stored:
        columns = tuple(f"arg{place + 1}" for place in range(predicate.arity))
        claim, moments = self._knowledge.catalog.find(predicate), loose_in(self._knowledge, predicate)
        wholes = frozenset(place for place, kind in enumerate(kinds) if kind is Kind.TAGGED) - fractional
        self._places[predicate] = target = Stored(stand_in(predicate), columns, kinds, claim, moments, wholes)
        self._places[recent(predicate)] = replace(target, name=stand_in(recent(predicate)))
        return target

    def _bases(self, predicate: Predicate, members: Sequence[Predicate]) -> list[Branch]:
        rules = self._knowledge.rules(predicate)
        plain = (rule for rule in rules if not any(atom.predicate in members for atom in atoms(*rule.body)))
        branches = [compile_rule(rule, self.place, self._dialect) for rule in plain]
        if claim := self._knowledge.catalog.find(predicate):
            branches.append(compile_table(predicate, claim, self.place, self._dialect))
        return branches

    def _steps(self, predicate: Predicate, members: Sequence[Predicate]) -> list[tuple[Rule, Predicate, Branch]]:
        steps = []
        for rule in self._knowledge.rules(predicate):
            for place, atom in enumerate(rule.body):
                if isinstance(atom, Atom) and atom.predicate in members:
                    driving = replace(atom, name=recent(atom.predicate).name)
                    variant = replace(rule, body=(driving, *rule.body[:place], *rule.body[place + 1 :]))
                    steps.append((rule, atom.predicate, compile_rule(variant, self.place, self._dialect)))
        return steps

    def _base(self, predicate: Predicate, target: Stored, branches: list[Branch]) -> exp.Query | None:
        branches = [_unrounded(each, predicate, target) for each in branches]
        if len(branches) == 1:
            select = branches[0].select(target, is_typed=True)
            return select if branches[0].is_distinct else select.distinct(copy=False)
        if branches and self._knowledge.is_ordered(predicate):
            return first_match(branches, target, is_typed=True)
        return union([each.select(target, is_typed=True) for each in branches]) if branches else None


def _others(rule: Rule, driving: Predicate, members: Sequence[Predicate]) -> list[Predicate]:
    recursive = [atom.predicate for atom in atoms(*rule.body) if atom.predicate in members]
    recursive.remove(driving)
    return recursive


def _with_fractions(branches: Sequence[Branch], facts: Sequence[Fact]) -> set[int]:
    """The columns to which these may give a float."""
    derived = {place for each in branches for place, value in enumerate(each.head) if not has_only_whole_numbers(value)}
    return derived | {place for fact in facts for place, value in enumerate(fact) if isinstance(value, float)}


def _widened(old: tuple[Holds, ...], new: tuple[Holds, ...]) -> tuple[Holds, ...]:
    """A kind never narrows, so that the search for kinds ends."""
    return _with_tags(map(common_kind, zip(old, new, strict=True)))


def _unrounded(branch: Branch, predicate: Predicate, target: Stored) -> Branch:
    """The rule fails in the engine rather than put into a column of floats an integer that no float holds."""
    message = exp.Literal.string(f"{predicate} has an integer past 2^53 among fractions, where SQL would round it")
    failure = exp.Anonymous(this=_RAISE[branch.body.dialect], expressions=[message])
    template = "CASE WHEN :is_large THEN :failure ELSE :x END"
    head = [
        Operand(fill(template, x=each.sql, is_large=is_large(each.sql), failure=failure), Kind.INTEGER)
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
