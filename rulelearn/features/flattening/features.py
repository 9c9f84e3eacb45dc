"""What can be said of an example, written as helper rules: that a clause holds, how often, and with what numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulelearn.knowledge import Knowledge
from rulelearn.language.renaming import substituted
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Literal,
    Negation,
    Predicate,
    Rule,
    Term,
    Variable,
    variables,
)
from rulelearn.tasks.attributes import ANY

_LONGEST_NAME = 48
_RESULT = Variable("Value")
_OPERATORS = {"<": "under", "<=": "at_most", ">": "over", ">=": "at_least", "=": "is", "!=": "other"}


class Writer:
    """Writes helpers under names that say what they test, and that nothing else has."""

    def __init__(self, knowledge: Knowledge, target: Predicate) -> None:
        self._prefix = target.name
        self._taken = {each.name for each in knowledge.predicates()}
        self.rows = self.name("row")
        """Holds of all that could be an example."""

    def name(self, *words: str, ending: str = "") -> str:
        stem = re.sub(r"[^a-z0-9]+", "_", "_".join(dict.fromkeys(words)).lower()).strip("_")
        stem = stem if len(stem) <= _LONGEST_NAME else stem[:_LONGEST_NAME].rsplit("_", 1)[0]
        name, number = f"{self._prefix}_{stem}{ending}", 1
        while name in self._taken:
            number += 1
            name = f"{self._prefix}_{stem}_{number}{ending}"
        self._taken.add(name)
        return name

    def holding(self, head: Sequence[Term], body: Sequence[Literal], *value: Variable) -> Rule:
        """Holds of an example if the body does, and gives it any `value`."""
        bound = set(variables(*(each for each in body if isinstance(each, Atom))))
        guard = [] if bound.issuperset(variables(Atom("", tuple(head)))) else [Atom(self.rows, tuple(head))]
        atom = Atom(self.name(*self._subject(head, body), *_words(body)), (*head, *value))
        return Rule(atom, _anonymous((*guard, *body), atom.terms))

    def summary(self, function: str, of: Sequence[Variable], head: Sequence[Term], body: Sequence[Literal]) -> Rule:
        """Gives an example the count, least, greatest or mean of what the body binds."""
        aggregate = Aggregate(_RESULT, "=", function, tuple(of), _anonymous(body, (*head, *of)))
        atom = Atom(self.name(*self._subject(head, body), *_words(body), ending=f"_{function}"), (*head, _RESULT))
        return Rule(atom, (Atom(self.rows, tuple(head)), aggregate))

    def _subject(self, head: Sequence[Term], body: Sequence[Literal]) -> list[str]:
        """Which arguments the body is about, unless it is about all."""
        used = set(variables(*body))
        about = [f"arg{place + 1}" for place, term in enumerate(head) if term in used]
        return about if len(about) < len(head) else []

    def renamed(self, program: Sequence[Rule]) -> list[Rule]:
        """A recursive program for the target, as one helper."""
        target, name = program[0].head.predicate, self.name("by_recursion")

        def own(atom: Atom) -> Atom:
            return replace(atom, name=name) if atom.predicate == target else atom

        return [
            Rule(own(rule.head), tuple(own(each) if isinstance(each, Atom) else each for each in rule.body))
            for rule in program
        ]


def _anonymous(body: Sequence[Literal], outside: Sequence[Term]) -> tuple[Literal, ...]:
    uses = Counter(variables(*body))
    lone = {each.name: ANY for each, times in uses.items() if times == 1 and each not in outside}
    return tuple(substituted(literal, lone) for literal in body)


def _words(body: Sequence[Literal]) -> Iterator[str]:
    for literal in body:
        match literal:
            case Atom(name, terms):
                yield "_".join([name, *_constants(terms)])
            case Negation(atom):
                yield "_".join(["not", atom.name, *_constants(atom.terms)])
            case Comparison(_, operator, right):
                yield "_".join([_OPERATORS[operator], *_constants([right])])


def _constants(terms: Sequence[object]) -> list[str]:
    return [
        str(each) if isinstance(each, str) else f"{each:g}".replace("-", "minus_")
        for each in terms
        if isinstance(each, str | int | float)
    ]
