"""Parsing that carries on at the next clause after a fault, to find every fault in one pass."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from lark import Token

from rulelearn.errors import LimitError, ParseError, RulelearnError
from rulelearn.language.nodes import ClauseNode, DirectiveNode, Text
from rulelearn.language.parser import Statements, parse_nodes
from rulelearn.language.syntax import Statement

MAX_FAULTS = 500

_QUOTED = r""""(?:[^"\\\n]++|\\.)*+"|(?<!\w)'(?:[^'\\\n]++|\\.)*+'"""
_COMMENT = r"%[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
# A clause ends at a full stop. Where that is missing, a line that opens a clause follows one that could close one.
_ENDING = r"(?P<stop>\.(?=\s|%|\Z))|(?P<gap>(?<=[\w)}\"'])(?:\s|%[^\n]*+)*+(?<=\n)(?=[^\W\d]|:-\s*\w|\?-))"
_SCANNER = rf"{_ENDING}|{_QUOTED}|{_COMMENT}|\s++"


class Fault(NamedTuple):
    error: RulelearnError
    lost: str
    """The text that was passed over, or at least its head."""


def parse_past_faults(text: str, source: str = "<text>") -> tuple[list[Statement], list[Fault]]:
    """The statements that are in order, and a fault for each that is not.

    >>> statements, faults = parse_past_faults("p(a b). q(c). r(d.")
    >>> len(statements), [fault.lost.strip() for fault in faults]
    (1, ['p(a b).', 'r(d.'])
    """
    program = Text(text, source)
    gathered = Statements(program)
    faults = []
    for node in _nodes(program):
        if isinstance(node, Fault):
            faults.append(node)
            continue
        try:
            gathered.add(node)
        except (ParseError, LimitError) as error:
            faults.append(Fault(error, _head_of(node, program)))
    return gathered.finish(), sorted(faults, key=lambda fault: fault.error.origin.line if fault.error.origin else 0)


def _nodes(text: Text) -> Iterator[Token | ClauseNode | DirectiveNode | Fault]:
    spans, faults = [(0, len(text.content))], 0
    line_starts: list[int] = []
    while spans:
        begin, end = spans.pop()
        try:
            yield from parse_nodes(text, "program", begin, end)
        except (ParseError, LimitError) as error:
            faults += 1
            if faults > MAX_FAULTS:
                message = f"this file has more than {MAX_FAULTS} syntax errors, so the rest was not read"
                yield Fault(LimitError(message, error.origin), text.content[begin:])
                return
            line_starts = line_starts or [0, *accumulate(len(line) + 1 for line in text.content.split("\n"))]
            position = line_starts[error.origin.line - 1] + error.origin.column - 1 if error.origin else begin
            first, last = _clause_around(text.content, position, begin, end)
            yield Fault(error, text.content[first:last])
            spans += [span for span in ((last, end), (begin, first)) if span[0] < span[1]]


def _clause_around(content: str, position: int, begin: int, end: int) -> tuple[int, int]:
    first = begin
    for found in re.compile(_SCANNER).finditer(content, begin, end):
        if found.lastgroup and found.end() > position:
            return first, found.end()
        if found["stop"]:
            first = found.end()
    return first, end


def _head_of(node: Token | ClauseNode | DirectiveNode, text: Text) -> str:
    if isinstance(node, Token):
        return str(node)
    if isinstance(node, DirectiveNode):
        return f":- {node.name}"
    return text.content[node.head.first.start_pos : node.head.last.end_pos] if node.head else ""
