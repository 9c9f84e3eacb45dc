"""Gives nodes their meaning as terms, arithmetic, or the data of a directive."""

from lark import Token

from rulelearn.errors import ParseError, did_you_mean
from rulelearn.language.functions import CONSTANTS, FUNCTIONS
from rulelearn.language.limits import MAX_DEPTH
from rulelearn.language.nodes import Node, Shape, Text
from rulelearn.language.syntax import (
    LABELS,
    Datum,
    Expression,
    Operation,
    Predicate,
    Structure,
    Term,
    Variable,
    compound,
    looks_computed,
)
from rulelearn.language.syntax_errors import stray_character
from rulelearn.spelling import SpellingError, is_name_part, is_variable, read_number, spell, unquote
from rulelearn.terms import EMPTY_LIST, INFIX, LIST, TUPLE
from rulelearn.values import Value

_OPERATORS = ("PLUS", "MINUS", "TIMES", "POWER")
_ARGUMENTS = {1: "one argument", 2: "two arguments", 3: "three"}


def is_constant(node: Node) -> bool:
    """Whether the node is a name, a quoted symbol or a number with or without a sign."""
    if node.shape is Shape.PREFIX and node.word == "-":
        operand = node.parts[0]
        return operand.word.type == "NUMBER" and not operand.bracketed
    return node.shape is Shape.LEAF and node.word.type != "CUT" and not names_variable(node.word)


def names_variable(word: Token) -> bool:
    return word.type == "NAME" and is_variable(word)


def is_ground(node: Node) -> bool:
    return not names_variable(node.word) and all(map(is_ground, node.parts))


def _signs_a_base(node: Node) -> bool:
    """In Prolog `-2 ** 2` is 4, since a sign that touches a number is a part of it."""
    [power] = node.parts
    is_power = node.word == "-" and power.word.type == "POWER" and not power.bracketed
    return is_power and power.parts[0].word.type == "NUMBER" and power.parts[0].word.start_pos == node.word.end_pos


class TermReader:
    def __init__(self, text: Text) -> None:
        self._text = text

    def argument(self, node: Node) -> Term:
        """Of an atom. Brackets say that what looks like arithmetic is meant as a term."""
        term = self.term(node)
        if node.shape is Shape.INFIX and not node.bracketed and looks_computed(term):
            raise self._not_an_argument(node)
        return term

    def term(self, node: Node) -> Term:
        """An argument: a variable, a constant, a compound term or a list."""
        if node.shape is Shape.LEAF and names_variable(node.word):
            return Variable(self.word(node.word), self._text.origin(node.word))
        if is_constant(node):
            return self._constant(node)
        if node.depth > MAX_DEPTH:
            raise self._text.too_deep(node)
        if node.shape is Shape.INFIX and node.word in INFIX:
            return compound(str(node.word), [self.term(part) for part in node.parts], self._text.origin(node))
        if node.shape is Shape.GROUP:
            return self._tuple(node)
        if node.shape not in (Shape.CALL, Shape.LIST, Shape.OPEN_LIST) or names_variable(node.word):
            raise self._not_an_argument(node)
        parts, origin = [self.term(part) for part in node.parts], self._text.origin(node)
        if node.shape is Shape.CALL:
            return compound(self.word(node.word), parts, origin)
        if node.shape is Shape.OPEN_LIST:
            return compound(LIST, parts, origin)
        return compound(LIST, [*parts, EMPTY_LIST], origin) if parts else EMPTY_LIST

    def expression(self, node: Node, depth: int = 0) -> Expression:
        if depth and node.shape is Shape.LEAF and node.word in CONSTANTS:
            return CONSTANTS[node.word]
        if (node.shape is Shape.LEAF and node.word.type != "CUT") or is_constant(node):
            return self.term(node)
        if depth == MAX_DEPTH:
            raise self._text.too_deep(node.word)
        if node.shape is Shape.CALL:
            operator = self._function(node)
        elif node.word.type in _OPERATORS:
            operator = str(node.word)
        elif node.shape is Shape.AGGREGATE:
            hint = "give it a variable first: N = count { X : p(X) }, M = N + 1"
            raise self._text.error("an aggregate must be one whole side of a comparison", node, hint)
        else:
            raise self._text.error("expected a number, a variable or arithmetic here", node)
        operands = [self.expression(part, depth + 1) for part in node.parts]
        match operands:
            case [Operation(power, (int(base) | float(base), exponent))] if _signs_a_base(node):
                return Operation(power, (-base, exponent))
        return Operation(operator, tuple(operands))

    def datum(self, node: Node, has_variables: bool = False) -> Datum:
        if is_constant(node):
            return self._constant(node)
        if has_variables and node.shape is Shape.LEAF:
            return Variable(self.word(node.word), self._text.origin(node.word))
        if names_variable(node.word):
            hint = "put a name that starts with a capital in quotes; a rule needs a head before its :-"
            raise self._text.error(f"a directive cannot hold the variable {self.word(node.word)}", node.word, hint)
        parts = [self.datum(part, has_variables) for part in node.parts]
        if node.shape is Shape.LIST:
            return parts
        name = self.word(node.word)
        match node.shape, parts:
            case Shape.INDICATOR, [int(arity)]:
                return Predicate(name, arity)
            case Shape.INDICATOR, _:
                raise self._text.error("a number of arguments must be a whole number", node.parts[0])
            case Shape.CALL, [Predicate(label="") as predicate] if name in LABELS:
                return predicate._replace(label=name)
        return Structure(name, tuple(parts))

    def word(self, token: Token) -> str:
        """The name that a bare or quoted word stands for."""
        if token.type == "QUOTED":
            try:
                return unquote(token)
            except SpellingError as fault:
                raise self._misspelt(fault, token) from None
        if not token.isascii():
            for offset, character in enumerate(token):
                if not is_name_part(character):
                    raise stray_character(self._text, (token.start_pos or 0) + offset)
        return str(token)

    def _tuple(self, node: Node) -> Term:
        """As in Prolog, `(a, b, c)` is `(a, (b, c))`."""
        if node.depth + len(node.parts) > MAX_DEPTH:
            raise self._text.too_deep(node)
        *firsts, term = map(self.term, node.parts)
        for first in reversed(firsts):
            term = compound(TUPLE, [first, term], self._text.origin(node))
        return term

    def _constant(self, node: Node) -> Value:
        if node.shape is Shape.LEAF and node.word.type != "NUMBER":
            return self.word(node.word)
        try:
            return read_number("-" + node.parts[0].word if node.parts else node.word)
        except SpellingError as fault:
            raise self._misspelt(fault, node.word) from None

    def _not_an_argument(self, node: Node) -> ParseError:
        if node.shape is Shape.CALL:
            return self._text.error("the name of a term cannot start with a capital or _", node.word)
        if node.word.type in _OPERATORS:
            hint = "compute it in a comparison, as in p(Y) :- q(X), Y = X + 1, or for a term use brackets: p((X + 1))"
            return self._text.error("arithmetic cannot stand inside an argument", node, hint)
        hint = "several goals in an argument need brackets, as in findall(X, (p(X), X > 1), L)"
        message = "an argument must be a variable, a constant, a term or a list"
        return self._text.error(message, node, hint if node.word.type in ("COMPARE", "DENIAL") else "")

    def _function(self, node: Node) -> str:
        name = self.word(node.word)
        if name not in FUNCTIONS:
            hint = did_you_mean(name, FUNCTIONS) or f"the functions are {', '.join(FUNCTIONS)}"
            raise self._text.error(f"there is no function {spell(name)}", node.word, hint)
        if len(node.parts) not in FUNCTIONS[name]:
            wanted = " or ".join(_ARGUMENTS[each] for each in FUNCTIONS[name])
            raise self._text.error(f"{name} takes {wanted}, not {len(node.parts)}", node)
        return name

    def _misspelt(self, fault: SpellingError, token: Token) -> ParseError:
        origin = self._text.origin_at((token.start_pos or 0) + fault.offset, fault.length)
        return ParseError(fault.message, origin, fault.hint)
