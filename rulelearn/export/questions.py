"""The bodies of rules as independent yes-or-no questions about the row that their heads name."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Comparison, Literal, Negation, Rule, Variable, variables
from rulelearn.moments import canonical_moment
from rulelearn.values import Value, order_key


class Bound(NamedTuple):
    column: str
    operator: str
    threshold: Value

    def is_as_strict_as(self, value: Value) -> bool:
        own, other = order_key(self.threshold), order_key(value)
        return own[0] == other[0] and (own <= other if "<" in self.operator else own >= other)

    def rejects(self, word: str) -> bool:
        """A word fails against a number, but against a date it is ordered as text."""
        return not isinstance(self.threshold, str) or (word != self.threshold and self.is_as_strict_as(word))


@dataclass(frozen=True)
class Question:
    text: str
    bound: Bound | None = None
    """If that is all it asks. A word that some rule keeps out of the column fails it."""
    literals: tuple[Literal, ...] = field(default=(), compare=False)

    def implies(self, other: "Question") -> bool:
        if not self.bound or not other.bound or self.bound[:2] != other.bound[:2]:
            return self == other
        return self.bound.is_as_strict_as(other.bound.threshold)


def questions(rules: Sequence[Rule], columns: Collection[str]) -> list[list[Question]]:
    """A row passes a rule's body just if it passes all its questions. `columns` have one value a row."""
    guards = {each: word for rule in rules for each in rule.body if (word := stray_word(each))}
    return [_questions(rule, columns, guards) for rule in rules]


def stray_word(literal: Literal) -> str | None:
    """The word that a guard such as `not shipped(R, never)` keeps out."""
    match literal:
        case Negation(Atom(_, (_, str(word)), "")) if not canonical_moment(word):
            return word
    return None


def _questions(rule: Rule, columns: Collection[str], guards: dict[Literal, str]) -> list[Question]:
    row = rule.head.terms[0]
    found: list[Question] = []
    implied: set[Literal] = set()
    for group in _linked(rule.body, row):
        match group:
            case [Atom(name, (key, Variable() as cell), ""), *tests] if name in columns and key == row != cell:
                bounds = {each: bound for each in tests if (bound := _bound(name, cell, each))}
                own = {each: word for each, word in guards.items() if each == Negation(Atom(name, (row, word)))}
                unguarded = (word for each, word in own.items() if each not in rule.body)
                rejects_words = all(any(each.rejects(word) for each in bounds.values()) for word in unguarded)
                if tests and set(bounds) == set(tests) and cell not in rule.head.terms and rejects_words:
                    for test, bound in bounds.items():
                        text = f"{show(name)} {bound.operator} {show(bound.threshold)}"
                        found.append(Question(text, bound, (group[0], test)))
                    implied.update(own)
                    continue
            case [Atom(name, (key, str() | int() | float() as value), "")] if name in columns and key == row:
                found.append(Question(f"{show(name)} = {show(value)}", literals=tuple(group)))
                continue
        found.append(Question(", ".join(map(show, group)), literals=tuple(group)))
    return [each for each in found if each.literals[0] not in implied]


def _bound(column: str, cell: Variable, literal: Literal) -> Bound | None:
    match literal:
        case Comparison(left, "<" | "<=" | ">" | ">=" as operator, str() | int() | float() as limit) if left == cell:
            return Bound(column, operator, limit)
    return None


def _linked(body: Sequence[Literal], row: object) -> list[list[Literal]]:
    """The literals in groups, of which no two share a variable other than the row."""
    groups: list[tuple[list[int], set[Variable]]] = []
    for place, literal in enumerate(body):
        places, shared = [place], {each for each in variables(literal) if each != row}
        for group in [each for each in groups if each[1] & shared]:
            groups.remove(group)
            places, shared = group[0] + places, group[1] | shared
        groups.append((sorted(places), shared))
    return [[body[place] for place in places] for places in sorted(places for places, _ in groups)]
