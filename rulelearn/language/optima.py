"""`:- table cost(_, _, min).` Of the facts that agree in all other arguments, only that with the best value holds."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from rulelearn.errors import ProgramError, did_you_mean
from rulelearn.language.syntax import Atom, Datum, Directive, Predicate, Structure, Variable
from rulelearn.values import Value, order_key, sort_key

_ANY = Variable("_")
_FUNCTIONS = ("min", "max")
_KEYS = ("index", "+")
"""What SWI-Prolog takes in the place of `_`."""
_BY_ORDER = "it would depend on the order of the clauses"
_INSTEAD = {
    **dict.fromkeys(("first", "last", "-"), f"{_BY_ORDER}; write min or max"),
    "sum": "add up in a rule of its own, with sum { ... }",
    **dict.fromkeys(("lattice", "po"), "compute a number to compare by, and write min or max for it"),
}


class Optimum(NamedTuple):
    predicate: Predicate
    column: int
    function: str
    """`min` or `max`."""

    @property
    def superlative(self) -> str:
        return "least" if self.function == "min" else "greatest"

    @property
    def directive(self) -> Directive:
        modes = tuple(self.function if each == self.column else _ANY for each in range(self.predicate.arity))
        return Directive("table", (Structure(self.predicate.name, modes),))

    def with_any_value(self, atom: Atom) -> Atom:
        return replace(atom, terms=(*atom.terms[: self.column], _ANY, *atom.terms[self.column + 1 :]))

    def prefers(self, value: Value, other: Value) -> bool:
        low, high = (value, other) if self.function == "min" else (other, value)
        return preference_key(low) < preference_key(high)


def preference_key(value: Value) -> tuple[Any, ...]:
    """The standard order, but with moments by their time. No two values tie."""
    return (*order_key(value), value) if type(value) is str else sort_key(value)


def declared_optima(directive: Directive) -> Iterator[Optimum]:
    """Those of a `table` directive. `p/2` declares none, as every recursion ends anyway."""
    for argument in directive.arguments:
        for each in argument if isinstance(argument, list) else [argument]:
            if isinstance(each, Structure) and each.name.isidentifier():
                yield from _optimum(each)


def _optimum(head: Structure) -> list[Optimum]:
    predicate = Predicate(head.name, len(head.arguments))
    found = [
        Optimum(predicate, column, _function(mode))
        for column, mode in enumerate(head.arguments)
        if not isinstance(mode, Variable) and mode not in _KEYS
    ]
    if len(found) > 1:
        hint = "give each a predicate of its own, or join them in one term, as in Cost-Path"
        raise ProgramError(f"only one argument of {predicate} can be min or max", hint=hint)
    return found


def _function(mode: Datum) -> str:
    name = mode.name if isinstance(mode, Structure) else str(mode)
    if mode not in _FUNCTIONS:
        hint = _INSTEAD.get(name) or did_you_mean(name, _FUNCTIONS) or "as in  :- table cost(_, _, min)."
        raise ProgramError(f"a table's arguments are _, min or max, and not {name}", hint=hint)
    return name
