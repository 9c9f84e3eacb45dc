"""A rule's body as independent yes-or-no questions about the row that its head names."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Comparison, Literal, Rule, Variable, variables


@dataclass(frozen=True)
class Question:
    text: str
    bound: tuple[str, str, int | float] | None = None
    """The column, operator and threshold, if that is all it asks."""
    literals: tuple[Literal, ...] = field(default=(), compare=False)

    def implies(self, other: "Question") -> bool:
        if not self.bound or not other.bound or self.bound[:2] != other.bound[:2]:
            return self == other
        return self.bound[2] <= other.bound[2] if "<" in self.bound[1] else self.bound[2] >= other.bound[2]


def questions(rule: Rule, columns: Collection[str]) -> list[Question]:
    """A row passes the body just if it passes them all. `columns` name the predicates with one value a row."""
    row = rule.head.terms[0]
    found = []
    for group in _linked(rule.body, row):
        match group:
            case [Atom(name, (key, Variable() as number), ""), *rest] if name in columns and key == row != number:
                bounds = [bound for each in rest if (bound := _bound(group[0], name, number, each))]
                if bounds and len(bounds) == len(rest) and number not in rule.head.terms:
                    found.extend(bounds)
                    continue
            case [Atom(name, (key, str() | int() | float() as value), "")] if name in columns and key == row:
                found.append(Question(f"{show(name)} = {show(value)}", literals=tuple(group)))
                continue
        found.append(Question(", ".join(map(show, group)), literals=tuple(group)))
    return found


def _bound(cell: Literal, column: str, number: Variable, literal: Literal) -> Question | None:
    match literal:
        case Comparison(left, "<" | "<=" | ">" | ">=" as operator, int() | float() as threshold) if left == number:
            return Question(
                f"{show(column)} {operator} {show(threshold)}", (column, operator, threshold), (cell, literal)
            )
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
