"""Clauses written for other systems, in Prolog or ASP. They are found first, and parsed only if they matter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeAlias

from lark import Lark, Token, Tree, UnexpectedInput

from rulelearn.errors import Origin
from rulelearn.language.grammar import read_grammar
from rulelearn.spelling import SpellingError, unquote

_MOST_BRACKETS = 100
_QUOTED = r""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'"""
_PROLOG_COMMENT = r"%[^\n]*+|/\*(?:[^*]++|\*(?!/))*+\*/"
_ASP_COMMENT = r"%\*(?:[^*]++|\*(?!%))*+\*%|%[^\n]*+"


class Nest(NamedTuple):
    """What a pair of brackets holds. `name` is the functor of a call, or else the opening bracket."""

    name: str
    phrases: tuple["Phrase", ...]


Phrase: TypeAlias = tuple[str | Nest, ...]
"""Words, signs and nests side by side, each as it was written."""


@dataclass(frozen=True)
class Clause:
    text: str
    """Without its comments and its full stop."""
    span: tuple[int, int]
    source: str
    line: int

    @property
    def origin(self) -> Origin:
        return Origin(self.source, self.line, text=" ".join(self.text.split()))

    @property
    def is_directive(self) -> bool:
        return self.text.startswith((":-", "?-"))

    @property
    def name(self) -> str:
        """The first word of the head or the directive. A list of files to consult has the name `[`."""
        found = re.match(r"(?:[:?]-)?\s*(#?\w+|\[)", self.text)
        return found[1] if found else ""

    def parse(self) -> Phrase | None:
        """None if the brackets do not match."""
        if sum(map(self.text.count, "([{")) > _MOST_BRACKETS:
            return None
        try:
            return _phrase(_lark().parse(self.text))
        except UnexpectedInput:
            return None


def clauses(text: str, source: str, is_asp: bool = False) -> Iterator[Clause]:
    """Each clause, whatever it says. The last may lack its full stop, or hold a comment that is never closed."""
    comment = _ASP_COMMENT if is_asp else _PROLOG_COMMENT
    gap, comments = re.compile(rf"(?:\s++|{comment})*+"), re.compile(rf"({_QUOTED})|{comment}")
    body = re.compile(rf"""((?:[^.%/"']++|{_QUOTED}|{comment}|/\*[\s\S]*|\.\.|(?<=\d)\.\d|[^.])*+)\.?""")
    line, start, end = 1, 0, 0
    while (blank := gap.match(text, end)) and blank.end() < len(text) and (found := body.match(text, blank.end())):
        line += text.count("\n", start, found.start())
        start, end = found.span()
        bare = comments.sub(lambda each: each[1] or " ", found[1]) if "%" in found[1] or "/*" in found[1] else found[1]
        yield Clause(bare.rstrip(), (start, end), source, line)


def word(phrase: Phrase) -> str | None:
    """The text of a phrase that is one name or number, without its quotes."""
    match phrase:
        case (str(only),) if only[0] in "'\"":
            try:
                return unquote(only)
            except SpellingError:
                return None
        case (str(only),) if only[0].isalnum():
            return only
    return None


def _phrase(tree: Tree[Token]) -> Phrase:
    return tuple(str(each) if isinstance(each, Token) else _nest(each) for each in tree.children)


def _nest(tree: Tree[Token]) -> Nest:
    phrases = tuple(_phrase(each) for each in tree.children if isinstance(each, Tree))
    opening = {"group": "(", "list": "[", "braces": "{"}.get(tree.data)
    return Nest(opening or str(tree.children[0])[:-1], phrases)


@cache
def _lark() -> Lark:
    return Lark(read_grammar("declaration"), parser="lalr")
