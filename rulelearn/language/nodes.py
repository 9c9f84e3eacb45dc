"""The shape of a statement as it was written, before its parts have a meaning."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from lark import Token, Transformer, v_args

from rulelearn.errors import LimitError, Origin, ParseError
from rulelearn.language.limits import MAX_DEPTH


class Shape(Enum):
    LEAF = auto()  # a name, a quoted symbol or a number
    PREFIX = auto()  # -X, not p
    INFIX = auto()  # X + 1, X < 1
    CALL = auto()  # f(a, b)
    LIST = auto()  # [a, b]
    OPEN_LIST = auto()  # [a, b|T]; its last part is the tail
    GROUP = auto()  # (a, b)
    ALTERNATIVES = auto()  # a ; b
    CONDITIONAL = auto()  # a -> b
    BRACES = auto()  # { a, b }
    AGGREGATE = auto()  # count { X : p(X) }; its parts are a group of terms, if it has any, and a group of literals
    INDICATOR = auto()  # p/2
    OPTION = auto()  # key=value
    OUTCOME = auto()  # 0.3::p
    CHOICE = auto()  # 0.3::p; 0.7::q


@dataclass(slots=True)
class Node:
    shape: Shape
    word: Token
    """The name or operator."""
    parts: list[Node]
    first: Token
    last: Token
    depth: int = 0
    bracketed: bool = False
    call: Node | None = None
    """The `latest(5)` before the braces of an aggregate."""


class ClauseNode(NamedTuple):
    """A fact, a rule or a choice, or with no head a query."""

    head: Node | None
    body: list[Node]
    numbers: tuple[Node, ...] = ()
    """After `with`: a name, its number, a name, and so on."""
    is_grammar_rule: bool = False


class DirectiveNode(NamedTuple):
    name: Token
    settings: list[Node]


class TooDeepError(Exception):
    def __init__(self, token: Token) -> None:
        self.token = token


def _node(shape: Shape, word: Token, parts: list[Node], first: Token, last: Token) -> Node:
    depth = 1 + max((part.depth for part in parts), default=0)
    if depth > MAX_DEPTH + 5:  # room for the literals around an expression, which clauses.py measures exactly
        raise TooDeepError(word)
    return Node(shape, word, parts, first, last, depth)


def _joined(literals: list[Node]) -> Node:
    first, last = literals[0].first, literals[-1].last
    return (
        literals[0]
        if len(literals) == 1
        else _node(Shape.GROUP, Token.new_borrow_pos("_COMMA", ",", first), literals, first, last)
    )


@v_args(inline=True)
class NodeBuilder(Transformer[Token, object]):
    """Called by the parser at each reduction, so no parse tree is built. It keeps no state."""

    def program(self, *items: object) -> list[object]:
        return list(items)

    literals = terms = settings = data = program

    def body(self, *branches: list[Node]) -> list[Node]:
        if len(branches) == 1:
            return branches[0]
        parts = list(map(_joined, branches))
        return [
            _node(
                Shape.ALTERNATIVES,
                Token.new_borrow_pos("_OR", ";", parts[0].first),
                parts,
                parts[0].first,
                parts[-1].last,
            )
        ]

    def conditional(self, condition: list[Node], arrow: Token, consequence: list[Node]) -> list[Node]:
        parts = [_joined(condition), _joined(consequence)]
        return [_node(Shape.CONDITIONAL, arrow, parts, parts[0].first, parts[1].last)]

    def clause(self, head: Node, *rest: list[Node] | tuple[Node, ...]) -> ClauseNode:
        body = next((each for each in rest if isinstance(each, list)), [])
        return ClauseNode(head, body, next((each for each in rest if isinstance(each, tuple)), ()))

    def grammar_rule(self, head: Node, body: list[Node]) -> ClauseNode:
        return ClauseNode(head, body, is_grammar_rule=True)

    def braces(self, opening: Token, goals: list[Node], closing: Token) -> Node:
        return _node(Shape.BRACES, opening, goals, opening, closing)

    def numbers(self, *parts: Node | Token) -> tuple[Node, ...]:
        return tuple(each for each in parts if isinstance(each, Node))

    def choice(self, *parts: Node | list[Node]) -> ClauseNode:
        outcomes = [each for each in parts if isinstance(each, Node)]
        head = Node(Shape.CHOICE, outcomes[0].word, outcomes, outcomes[0].first, outcomes[-1].last)
        return ClauseNode(head, parts[-1] if isinstance(parts[-1], list) else [])

    def outcome(self, probability: Node, sign: Token, atom: Node) -> Node:
        return Node(Shape.OUTCOME, sign, [probability, atom], probability.first, atom.last)

    def query(self, body: list[Node]) -> ClauseNode:
        return ClauseNode(None, body)

    goal = query

    def directive(self, name: Token, *rest: Token | list[Node]) -> DirectiveNode:
        return DirectiveNode(name, next((each for each in rest if isinstance(each, list)), []))

    def consultation(self, opening: Token, files: list[Node], _closing: Token) -> DirectiveNode:
        return DirectiveNode(opening.update("NAME", "consult"), files)

    def leaf(self, word: Token) -> Node:
        return Node(Shape.LEAF, word, [], word, word)

    def prefix(self, operator: Token, operand: Node) -> Node:
        if operator == "-" and operand.word.type == "POWER" and not operand.bracketed:
            base, exponent = operand.parts
            if base.word.type == "NUMBER" and base.first.start_pos == operator.end_pos:  # -2 is one number
                return self.infix(self.prefix(operator, base), operand.word, exponent)
        return _node(Shape.PREFIX, operator, [operand], operator, operand.last)

    def infix(self, left: Node, operator: Token, right: Node) -> Node:
        return _node(Shape.INFIX, operator, [left, right], left.first, right.last)

    def call(self, name: Token, _opening: Token, arguments: list[Node], closing: Token) -> Node:
        return _node(Shape.CALL, name, arguments, name, closing)

    def sequence(self, opening: Token, items: list[Node] | Token, closing: Token | None = None) -> Node:
        if isinstance(items, Token):
            return _node(Shape.LIST, opening, [], opening, items)
        return _node(Shape.LIST, opening, items, opening, closing or opening)

    def open_sequence(self, opening: Token, items: list[Node], tail: Node, closing: Token) -> Node:
        return _node(Shape.OPEN_LIST, opening, [*items, tail], opening, closing)

    def group(self, opening: Token, items: list[Node], closing: Token) -> Node:
        if len(items) > 1:
            return _node(Shape.GROUP, opening, items, opening, closing)
        inner = items[0]
        inner.first, inner.last, inner.bracketed = opening, closing, True
        return inner

    def aggregate(self, name: Token, opening: Token, *rest: list[Node] | Token) -> Node:
        *inside, closing = rest
        assert isinstance(closing, Token)
        parts = [_node(Shape.GROUP, opening, each, opening, closing) for each in inside if isinstance(each, list)]
        return _node(Shape.AGGREGATE, name, parts, name, closing)

    def ranked_aggregate(
        self, name: Token, left: Token, arguments: list[Node], right: Token, opening: Token, *rest: list[Node] | Token
    ) -> Node:
        node = self.aggregate(name, opening, *rest)
        node.call = self.call(name, left, arguments, right)
        return node

    def indicator(self, name: Token, _slash: Token, arity: Token) -> Node:
        return _node(Shape.INDICATOR, name, [self.leaf(arity)], name, arity)

    def option(self, key: Token, _equals: Token, value: Node) -> Node:
        return _node(Shape.OPTION, key, [value], key, value.last)


class Text:
    """The text being read, which turns positions into origins in constant time."""

    def __init__(self, content: str, source: str) -> None:
        self.content = content.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.source = source
        self._lines: dict[int, str] = {}

    def origin(self, place: Token | Node) -> Origin:
        first, last = (place.first, place.last) if isinstance(place, Node) else (place, place)
        start, line, column = first.start_pos or 0, first.line or 1, first.column or 1
        if line not in self._lines:
            self._lines[line] = self._line_from(start - column + 1)
        return Origin(self.source, line, column, (last.end_pos or 0) - start, self._lines[line])

    def origin_at(self, position: int, length: int = 1) -> Origin:
        """For a place where there is no token. It scans the text, so it is for errors only."""
        start = self.content.rfind("\n", 0, position) + 1
        line = self.content.count("\n", 0, start) + 1
        return Origin(self.source, line, position - start + 1, length, self._line_from(start))

    def error(self, message: str, place: Token | Node, hint: str = "") -> ParseError:
        return ParseError(message, self.origin(place), hint)

    def too_deep(self, place: Token | Node) -> LimitError:
        hint = "each operator of a chain such as A + B + C is a level: put brackets around parts of a long sum"
        return LimitError(f"this is nested more than {MAX_DEPTH} levels deep", self.origin(place), hint)

    def _line_from(self, start: int) -> str:
        end = self.content.find("\n", start)
        return self.content[start : end if end >= 0 else None]
