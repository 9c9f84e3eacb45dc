"""Changing some rules of a program in its own text, so that its layout and comments stay as a person left them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lark import Token

from rulelearn.errors import Origin
from rulelearn.language.clauses import conjuncts
from rulelearn.language.nodes import ClauseNode, DirectiveNode, Node, Text
from rulelearn.language.parser import parse_nodes
from rulelearn.language.printer import show, shown_numbers
from rulelearn.language.syntax import Rule

_CLAUSE_END = re.compile(r"(?:\s|%[^\n]*|/\*.*?\*/|\))*\.", re.DOTALL)
_TALLY = re.compile(r"[ \t]*(?:% (?P<tally>[\d,]+ rows?\b(?:, (?:\d+ wrong|RMSE [\d.e+-]*\d))?)|(?=\n|\Z))")
"""After a clause: the counts that a learner wrote, or the end of the line."""


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def edited(program: str, changes: Sequence[tuple[Rule, Rule]], header: str | None = None) -> str:
    """Each change is a rule as parsed from this text, and what it becomes. `header` replaces the first directive.

    >>> from rulelearn.language.parser import parse_program
    >>> text = "p(X, 1) :-  q(X),  % why\\n  X > 2."
    >>> print(edited(text, [(parse_program(text)[0], parse_program("p(X, 7) :- q(X), X > 2 with a=1.")[0])]))
    p(X, 7) :-  q(X),  % why
      X > 2 with a=1.
    """
    text = Text(program, "<text>")
    nodes = parse_nodes(text, "program")
    heads = {_place(each.head): each for each in nodes if isinstance(each, ClauseNode) and each.head}
    edits = [] if header is None else [_header_edit(nodes[0], header, text.content)]
    for old, new in changes:
        if old.body and old.origin:
            edits += _rule_edits(heads[old.origin.line, old.origin.column], old, new, text.content)
    return _applied(edits, text.content)


def with_probabilities(program: str, learned: Mapping[Origin, Mapping[int, float]]) -> str:
    """For the choice at each origin, the probabilities of the outcomes at some places."""
    text = Text(program, "<text>")
    heads = {
        _place(each.head): each.head
        for each in parse_nodes(text, "program")
        if isinstance(each, ClauseNode) and each.head
    }
    edits = [
        _over(heads[origin.line, origin.column].parts[place].parts[:1], show(probability))
        for origin, own in learned.items()
        for place, probability in own.items()
    ]
    return _applied(edits, text.content)


def _applied(edits: Sequence[_Edit], content: str) -> str:
    pieces, done = [], 0
    for edit in sorted(edits):
        pieces += [content[done : edit.start], edit.text]
        done = edit.end
    return "".join(pieces) + content[done:]


def _header_edit(node: DirectiveNode, header: str, content: str) -> _Edit:
    start = content.rindex(":-", 0, node.name.start_pos)
    return _Edit(start, _clause_end(node.settings[-1].last, content), header)


def _rule_edits(node: ClauseNode, old: Rule, new: Rule, content: str) -> Iterator[_Edit]:
    assert node.head
    literals = conjuncts(node.body)
    if new.head != old.head:
        yield _over([node.head], show(new.head))
    if len(new.body) != len(old.body):
        yield _over(node.body, ", ".join(map(show, new.body)))
    else:
        pairs = zip(literals, old.body, new.body, strict=True)
        yield from (_over([written], show(after)) for written, before, after in pairs if before != after)
    last, numbers = (node.numbers or node.body)[-1].last, ", ".join(shown_numbers(new))
    if node.numbers and new.numbers:
        yield _over(node.numbers, numbers.removeprefix("with "))
    elif new.numbers:
        yield _Edit(last.end_pos or 0, last.end_pos or 0, f" {numbers}")
    if new.comment and (found := _TALLY.match(content, _clause_end(last, content))):
        yield (
            _Edit(*found.span("tally"), new.comment) if found["tally"] else _Edit(*found.span(), f"   % {new.comment}")
        )


def _over(nodes: Sequence[Node], text: str) -> _Edit:
    return _Edit(nodes[0].first.start_pos or 0, nodes[-1].last.end_pos or 0, text)


def _clause_end(last: Token, content: str) -> int:
    found = _CLAUSE_END.match(content, last.end_pos or 0)
    assert found
    return found.end()


def _place(node: Node) -> tuple[int | None, int | None]:
    return node.first.line, node.first.column
