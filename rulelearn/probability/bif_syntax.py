"""BIF text as blocks, before anything is checked against anything else."""

from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any, Literal, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken

from rulelearn.errors import Origin, SourceError
from rulelearn.language.grammar import read_grammar
from rulelearn.spelling import SpellingError, unquote

_TERMINALS = {
    **dict.fromkeys(("WORD", "WORDS", "QUOTED"), "a name"),
    **dict.fromkeys(("NUMBERS", "COUNT"), "a number"),
    "_NETWORK_NAMED": "`network`",
    "PLAIN_ROWS": "`(`",
    "_PROPERTY": "`property`",
}


class Entry(NamedTuple):
    kind: Literal["row", "table", "default"]
    labels: list[str]
    numbers: list[float]
    line: int


@dataclass(frozen=True)
class VariableBlock:
    name: str
    count: int
    states: list[str]
    line: int


@dataclass(frozen=True)
class ProbabilityBlock:
    name: str
    parents: list[str]
    entries: list[Entry]
    line: int


class _TokenError(Exception):
    def __init__(self, message: str, line: int | None) -> None:
        self.message, self.line = message, line or 0


def parse_blocks(text: str, source: str) -> list[VariableBlock | ProbabilityBlock]:
    try:
        blocks: Any = _lark().parse(text)
    except _TokenError as error:
        raise SourceError(error.message, Origin(source, error.line)) from None
    except UnexpectedInput as error:
        raise _syntax_error(error, text, source) from None
    return list(blocks)


def _syntax_error(error: UnexpectedInput, text: str, source: str) -> SourceError:
    if text.lstrip().startswith("<"):
        return SourceError("this file is XML, which is another format than BIF", Origin(source), "save it as plain BIF")
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        return SourceError("this BIF file ends in the middle of a block", Origin(source, text.rstrip().count("\n") + 1))
    names = error.accepts if isinstance(error, UnexpectedToken) else getattr(error, "allowed", set())
    expected = {_TERMINALS.get(name) or f"`{_lark().get_terminal(name).pattern.value}`" for name in names - {"$END"}}
    origin = Origin(source, error.line, error.column, text=text.split("\n")[error.line - 1])
    return SourceError("cannot read this as BIF", origin, f"expected {' or '.join(sorted(expected))}")


def _words(token: Token) -> list[str]:
    try:
        return [unquote(token)] if token.type == "QUOTED" else token.replace(",", " ").split()
    except SpellingError as error:
        raise _TokenError(error.message, token.line) from None


def _numbers(text: str, line: int | None) -> list[float]:
    try:
        return list(map(float, text.replace(",", " ").split()))
    except ValueError:
        raise _TokenError("a number is misspelt here", line) from None


class _Blocks(Transformer[Token, Any]):
    def start(self, blocks: list[Any]) -> list[Any]:
        return blocks

    def variable(self, parts: list[Any]) -> VariableBlock:
        (name, line), count, states = parts
        return VariableBlock(name, int(count), states, line)

    def probability(self, parts: list[Any]) -> ProbabilityBlock:
        (name, line), parents, *entries = parts
        return ProbabilityBlock(name, parents or [], list(chain.from_iterable(entries)), line)

    def plain_rows(self, tokens: list[Token]) -> list[Entry]:
        entries, line = [], tokens[0].line or 0
        for row in tokens[0].split("(")[1:]:
            labels, _, rest = row.partition(")")
            entries.append(Entry("row", labels.replace(",", " ").split(), _numbers(rest.replace(";", ""), line), line))
            line += row.count("\n")
        return entries

    def row(self, parts: list[Any]) -> list[Entry]:
        return [Entry("row", parts[0], *parts[1])]

    def table(self, parts: list[Any]) -> list[Entry]:
        return [Entry("table", [], *parts[0])]

    def default(self, parts: list[Any]) -> list[Entry]:
        return [Entry("default", [], *parts[0])]

    def name(self, tokens: list[Token]) -> tuple[str, int | None]:
        return _words(tokens[0])[0], tokens[0].line

    def names(self, tokens: list[Token]) -> list[str]:
        return [word for token in tokens for word in _words(token)]

    def numbers(self, tokens: list[Token]) -> tuple[list[float], int | None]:
        return _numbers(" ".join(tokens), tokens[0].line), tokens[0].line


@cache
def _lark() -> Lark:
    return Lark(read_grammar("bif"), parser="lalr", transformer=_Blocks())
