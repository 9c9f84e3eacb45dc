"""Gives nodes their meaning as control constructs."""

from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches

from rulelearn.language.control import written
from rulelearn.language.nodes import Node, Shape, Text
from rulelearn.language.syntax import Atom, Body, Control, Expression, Form, Literal, Predicate, Term
from rulelearn.language.terms import TermReader, names_variable
from rulelearn.terms import EMPTY_LIST

_GOALS = {
    ("forall", 2): (0, 1),
    **dict.fromkeys([("once", 1), ("ignore", 1), ("phrase", 2), ("phrase", 3)], (0,)),
    **dict.fromkeys([("findall", 3), ("bagof", 3), ("setof", 3), ("aggregate_all", 3)], (1,)),
}
"""The predicates that take goals, and which of their arguments those are."""


_HIGHER_ORDER = ("call", "maplist", "foldl", "include", "exclude", "partition")
_EFFECTS = ("assert", "asserta", "assertz", "retract", "retractall", "write", "writeln", "print", "format", "nl")


def advice(missing: Predicate) -> str:
    """For a predicate that nothing defines, and that someone who knows Prolog may expect."""
    if (missing.name, missing.arity) in _GOALS or missing.name in _HIGHER_ORDER:
        return "a goal cannot be passed in a variable or by its name: write it out, or give it a rule of its own"
    if missing.name in _EFFECTS:
        return "rules only derive facts, and have no side effects"
    alike = [f"{name}/{arity}" for name, arity in _GOALS if get_close_matches(missing.name, [name], cutoff=0.85)]
    return f"did you mean {alike[0]}?" if alike else ""


class ConstructReader:
    def __init__(self, text: Text, body_of: Callable[[list[Node]], Body]) -> None:
        self._text, self._terms, self._body_of = text, TermReader(text), body_of

    def branches(self, node: Node) -> Control:
        """`a ; b`, `a -> b` or a chain of them. A chain of conditions is one construct, however long."""
        parts = node.parts if node.shape is Shape.ALTERNATIVES else [node]
        first = next((place for place, each in enumerate(parts) if each.shape is Shape.CONDITIONAL), len(parts))
        if first == len(parts) - 1 and first:
            first += 1
        if first:
            bodies = [self._body_of([each]) for each in parts[:first]]
            bodies += [self._rest(node, parts[first:])] if parts[first:] else []
            return written(Form("or", tuple(bodies)), self._text.origin(node))
        arrow, bodies = parts[0].word, []
        for place, part in enumerate(parts):
            if part.shape is not Shape.CONDITIONAL or part.word != arrow:
                bodies.append(self._rest(node, parts[place:]))
                break
            bodies += [self._body_of([each]) for each in part.parts]
        return written(Form("if" if arrow == "->" else "soft", tuple(bodies)), self._text.origin(node))

    def call(self, node: Node, as_atom: Atom | None) -> Control:
        """`forall` or the like. `as_atom` is its meaning as a plain atom."""
        name, origin = self._terms.word(node.word), self._text.origin(node.word)
        if name == "phrase":
            return written(
                Form("and", ((self._phrase(node),),), function=name, plain=as_atom, terms=self._lists(node)), origin
            )
        if len(node.parts) < 3:
            return written(Form(name, tuple(self._body_of([each]) for each in node.parts), plain=as_atom), origin)
        template, goal, result = node.parts
        hidden = []
        while goal.shape is Shape.INFIX and goal.word == "^":
            hidden.append(self._terms.term(goal.parts[0]))
            goal = goal.parts[1]
        function, value = self._summary(template) if name == "aggregate_all" else ("", self._terms.term(template))
        terms = (self._terms.term(result), value, *hidden)
        body = self._body_of([goal])
        is_counted = name in ("findall", "bagof") or function in ("bag", "sum", "count")
        return written(Form(name, (_counted(body) if is_counted else body,), terms, function, as_atom), origin)

    def _phrase(self, node: Node) -> Atom:
        phrase = node.parts[0]
        if phrase.shape not in (Shape.LEAF, Shape.CALL) or phrase.word.type != "NAME":
            raise self._text.error("phrase takes the name of a phrase", phrase, "give this a grammar rule of its own")
        terms = (*map(self._terms.term, phrase.parts), *(*self._lists(node), EMPTY_LIST)[:2])
        return Atom(self._terms.word(phrase.word), terms, origin=self._text.origin(phrase.word))

    def _lists(self, node: Node) -> tuple[Term, ...]:
        return tuple(map(self._terms.term, node.parts[1:]))

    def _rest(self, node: Node, parts: list[Node]) -> Body:
        return self._body_of(parts if len(parts) == 1 else [replace(node, parts=parts)])

    def _summary(self, node: Node) -> tuple[str, Expression]:
        match node.shape, str(node.word), node.parts:
            case Shape.LEAF, "count", _:
                return "count", 1
            case Shape.CALL, "sum" | "max" | "min" as function, [value]:
                return function, self._terms.expression(value)
            case Shape.CALL, "bag" | "set" as function, [value]:
                return function, self._terms.term(value)
        hint = "for what goes with the greatest, look it up afterwards: aggregate_all(max(A), age(_, A), M), age(P, M)"
        raise self._text.error("aggregate_all takes count, sum(X), max(X), min(X), bag(X) or set(X)", node, hint)


def takes_goals(name: str, node: Node) -> bool:
    places = _GOALS.get((name, len(node.parts)), ())
    return bool(places) and all(_may_be_goal(node.parts[each]) for each in places)


def _may_be_goal(node: Node) -> bool:
    if node.shape is Shape.LEAF:
        return node.word.type in ("NAME", "CUT") and not names_variable(node.word)
    return node.shape not in (Shape.LIST, Shape.OPEN_LIST) and node.word.type != "MINUS"


def _counted(body: Body) -> Body:
    """An item that a list holds twice is two solutions of `member`."""

    def counted(literal: Literal) -> Literal:
        match literal:
            case Control(form=Form(kind="or") as form):
                return replace(literal, form=replace(form, bodies=tuple(map(_counted, form.bodies))))
            case Atom("member", (_, _), ""):
                return written(Form("member", ((literal,),), plain=literal), literal.origin)
        return literal

    return tuple(map(counted, body))
