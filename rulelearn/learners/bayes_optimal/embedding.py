"""A hypothesis's statements under a name of their own, so that many can stand in one model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rulelearn.errors import TaskError
from rulelearn.knowledge.functions import computed_predicate
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Datum,
    Directive,
    Facts,
    Literal,
    Negation,
    Predicate,
    Query,
    Rule,
    Statement,
)

_Names = Mapping[Predicate, str]


def embedded(statements: Sequence[Statement], defines: Predicate, name: str, prefix: str) -> list[Statement]:
    """`defines` becomes `name`, and each helper `<prefix>_<helper>`.

    A model's helper also holds wherever the data says that it does. One more rule keeps that so under the new name.
    """
    helpers = [each for each in _defined(statements) if each != defines]
    names = {each: f"{prefix}_{each.name}" for each in helpers} | {defines: name}
    own = [renamed for each in statements for renamed in _renamed(each, names)]
    for helper in helpers:
        if not helper.name.startswith(computed_predicate(defines).name):
            own += [Directive("dynamic", (helper,)), Rule(_atom(helper.open_atom, names), (helper.open_atom,))]
    return own


def _defined(statements: Sequence[Statement]) -> list[Predicate]:
    parts = (each for each in statements if isinstance(each, Rule | Facts))
    return list(dict.fromkeys(each.head.predicate if isinstance(each, Rule) else each.predicate for each in parts))


def _renamed(statement: Statement, names: _Names) -> Iterator[Statement]:
    match statement:
        case Rule():
            body = tuple(_literal(each, names) for each in statement.body)
            yield replace(statement, head=_atom(statement.head, names), body=body, numbers=())
        case Facts():
            yield replace(statement, predicate=_predicate(statement.predicate, names))
        case Directive("ordered" | "dynamic"):
            yield replace(statement, arguments=tuple(_datum(each, names) for each in statement.arguments))
        case Directive("load" | "include" | "consult" | "ensure_loaded"):
            hint = "write the rules that it needs into it, so that the model is complete"
            raise TaskError("a hypothesis cannot read another file", statement.origin, hint)
        case Directive() | Query():
            pass
        case _:
            raise TaskError("a hypothesis must be plain rules, without probabilities", statement.origin)


def _literal(literal: Literal, names: _Names) -> Literal:
    match literal:
        case Atom():
            return _atom(literal, names)
        case Negation():
            return Negation(_atom(literal.atom, names))
        case Aggregate():
            return replace(literal, body=tuple(_literal(each, names) for each in literal.body))
    return literal


def _atom(atom: Atom, names: _Names) -> Atom:
    return replace(atom, name=names.get(atom.predicate, atom.name))


def _predicate(predicate: Predicate, names: _Names) -> Predicate:
    return predicate._replace(name=names.get(predicate, predicate.name))


def _datum(datum: Datum, names: _Names) -> Datum:
    if isinstance(datum, list):
        return [_datum(each, names) for each in datum]
    return _predicate(datum, names) if isinstance(datum, Predicate) else datum
