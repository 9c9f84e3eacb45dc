"""Definite clause grammars: `head --> body` is a clause whose atoms have two more arguments, a list and its rest."""

from dataclasses import replace
from itertools import count

from lark import Token

from rulelearn.language.nodes import ClauseNode, Node, Shape, Text
from rulelearn.language.terms import names_variable


def translated(head: Node, body: list[Node], text: Text) -> ClauseNode:
    translator = _Translator([head, *body], text)
    start, rest = translator.fresh(head), translator.fresh(head)
    return ClauseNode(translator.nonterminal(head, start, rest), translator.sequence(body, start, rest))


class _Translator:
    def __init__(self, nodes: list[Node], text: Text) -> None:
        for node in nodes:
            nodes += node.parts
        taken = {str(node.word) for node in nodes}
        self._text, self._names = text, (name for number in count() if (name := f"S{number}") not in taken)

    def fresh(self, place: Node) -> Node:
        return _made(Shape.LEAF, "NAME", next(self._names), [], place)

    def nonterminal(self, node: Node, start: Node, rest: Node) -> Node:
        if node.shape not in (Shape.LEAF, Shape.CALL) or node.word.type != "NAME" or names_variable(node.word):
            hint = "words stand in a list, as in [the, cat], and goals in braces, as in { N > 0 }"
            raise self._text.error("expected the name of a phrase here", node, hint)
        return replace(node, shape=Shape.CALL, parts=[*node.parts, start, rest])

    def sequence(self, nodes: list[Node], start: Node, rest: Node) -> list[Node]:
        places = [start, *map(self.fresh, nodes[1:]), rest]
        return [each for at, node in enumerate(nodes) for each in self._goals(node, places[at], places[at + 1])]

    def _goals(self, node: Node, start: Node, rest: Node) -> list[Node]:
        def equation(right: Node) -> Node:
            return _made(Shape.INFIX, "COMPARE", "=", [start, right], node)

        match node.shape:
            case Shape.LIST:
                return [
                    equation(replace(node, shape=Shape.OPEN_LIST, parts=[*node.parts, rest]) if node.parts else rest)
                ]
            case Shape.BRACES:
                return [*node.parts, equation(rest)]
            case Shape.LEAF if node.word.type == "CUT":
                return [node, equation(rest)]
            case Shape.GROUP:
                return self.sequence(node.parts, start, rest)
            case Shape.ALTERNATIVES:
                return [replace(node, parts=[self._one(each, start, rest) for each in node.parts])]
            case Shape.CONDITIONAL:
                (condition, consequence), middle = node.parts, self.fresh(node)
                return [
                    replace(node, parts=[self._one(condition, start, middle), self._one(consequence, middle, rest)])
                ]
            case Shape.PREFIX if node.word.type == "NOT":
                return [replace(node, parts=[self._one(node.parts[0], start, self.fresh(node), True)]), equation(rest)]
        return [self.nonterminal(node, start, rest)]

    def _one(self, node: Node, start: Node, rest: Node, is_negated: bool = False) -> Node:
        goals = self._goals(node, start, rest)
        if is_negated:  # so that the rest is local to a group
            goals.append(_made(Shape.INFIX, "COMPARE", "==", [rest, rest], node))
        return goals[0] if len(goals) == 1 else _made(Shape.GROUP, "_COMMA", ",", goals, node)


def _made(shape: Shape, kind: str, word: str, parts: list[Node], place: Node) -> Node:
    return Node(shape, Token.new_borrow_pos(kind, word, place.first), parts, place.first, place.last)
