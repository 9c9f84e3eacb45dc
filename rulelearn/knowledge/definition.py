"""All that the program text says of one predicate, in the order in which it was said."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple, TypeAlias

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.core.relation import Relation
from rulelearn.core.rows import Rows, concatenate, flagged
from rulelearn.errors import Origin
from rulelearn.language.cuts import has_cut, tested_outputs, without_cuts
from rulelearn.language.denials import guarded
from rulelearn.language.flattening import flattened
from rulelearn.language.optima import Optimum, declared_optima
from rulelearn.language.safety import is_safe
from rulelearn.language.syntax import Atom, Choice, Control, Directive, Predicate, Rule, controls


@dataclass(frozen=True, eq=False)
class FactBlock:
    given: Rows | Callable[[], Rows]
    """A model's parameters are many and seldom queried, so they are interned on first use."""
    source: str
    lines: Sequence[int]

    @cached_property
    def rows(self) -> Rows:
        return self.given() if callable(self.given) else self.given

    def without(self, fact: Codes) -> "FactBlock":
        others = (self.rows != fact[:, None]).any(axis=0)
        if others.all():
            return self
        return FactBlock(flagged(self.rows, others), self.source, list(compress(self.lines, others)))


Part: TypeAlias = Rule | Choice | FactBlock | Directive


class Entry(NamedTuple):
    part: Part
    model: Predicate | None = None
    """The model that brought the part, and takes it away when it is replaced."""
    implied_by: Predicate | None = None
    """The ordered predicate from whose numbers the part follows, if nobody wrote it."""


@dataclass(frozen=True, eq=False)
class Definition:
    """Never changed, so that views share it, and with it its relation and that relation's indexes."""

    predicate: Predicate
    dictionary: Dictionary
    entries: tuple[Entry, ...] = ()
    is_denied: bool = False
    """Whether some clause negates it in its head. Its facts are then rules, and its rules have a guard."""

    @cached_property
    def blocks(self) -> list[FactBlock]:
        return [part for part, *_ in self.entries if isinstance(part, FactBlock)]

    @cached_property
    def is_ordered(self) -> bool:
        return any(isinstance(part, Directive) and part.name == "ordered" for part, *_ in self.entries)

    @cached_property
    def optima(self) -> dict[Optimum, Origin | None]:
        """With where each was declared. More than one is an error."""
        tables = [part for part, *_ in self.entries if isinstance(part, Directive) and part.name == "table"]
        return {each: table.origin for table in tables for each in declared_optima(table)}

    @cached_property
    def implied_by(self) -> Predicate | None:
        return next((each.implied_by for each in self.entries if each.implied_by), None)

    @cached_property
    def choices(self) -> list[Choice]:
        """One that is stated twice is drawn twice, but not because its file was loaded twice."""
        found: dict[object, Choice] = {}
        for part, *_ in self.entries:
            if isinstance(part, Choice):
                is_filed = part.origin and not part.origin.source.startswith("<")
                found.setdefault((part, part.origin) if is_filed else id(part), part)
        return list(found.values())

    @cached_property
    def rules(self) -> list[Rule]:
        """With a rule for each outcome of a choice: all by which the predicate could hold."""
        drawn = (rule for choice in self.choices for rule in choice.rules if rule.head.predicate == self.predicate)
        return [*self.plain_rules, *(map(guarded, drawn) if self.is_denied else drawn)]

    @cached_property
    def plain_rules(self) -> list[Rule]:
        """Each rule once. Where their order counts a fact has its place too, so there it is a rule with no body."""
        clauses = list(dict.fromkeys(map(guarded, self._rules()) if self.is_denied else self._rules()))
        return without_cuts(clauses) if self.has_cut else clauses

    @cached_property
    def tested_outputs(self) -> list[int]:
        return tested_outputs(self.plain_rules) if self.has_cut else []

    @cached_property
    def has_cut(self) -> bool:
        return any(isinstance(part, Rule) and has_cut(part) for part, *_ in self.entries)

    @property
    def has_facts_as_rules(self) -> bool:
        return self.is_ordered or self.has_cut or self.is_denied

    @cached_property
    def is_datalog(self) -> bool:
        """Whether its rules hold no compound term, and are safe whatever the call binds."""
        return all(flattened(rule) is rule and is_safe(rule) for rule in self.rules)

    @cached_property
    def controls(self) -> list[Control]:
        return [each for rule in self.rules for each in controls(*rule.body)]

    @cached_property
    def learned_rules(self) -> set[Rule]:
        return {part for part, model, _ in self.entries if model and isinstance(part, Rule)}

    @cached_property
    def facts(self) -> Relation:
        blocks = [] if self.has_facts_as_rules else self.blocks
        return Relation.distinct(concatenate([block.rows for block in blocks], self.predicate.arity))

    def _rules(self) -> Iterator[Rule]:
        name, _, label = self.predicate
        for part, *_ in self.entries:
            if isinstance(part, Rule):
                yield part
            elif isinstance(part, FactBlock) and self.has_facts_as_rules:
                for row, line in zip(part.rows.T, part.lines, strict=True):
                    yield Rule(Atom(name, tuple(self.dictionary.decode_all(row)), label), (), Origin(part.source, line))
