"""BIF text as blocks, before anything is checked against anything else."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken

from rulelearn.errors import Origin, SourceError
from rulelearn.language.grammar import read_grammar
from rulelearn.spelling import SpellingError, unquote

_TERMINALS = {
    **dict.fromkeys(("WORD", "WORDS", "QUOTED"), "a name"),
    **dict.fromkeys(("NUMBERS", "COUNT"), "a number"),
    "_NETWORK_NAMED": "`network`",
    "PLAIN_VARIABLE": "`variable`",
    "PLAIN_FAMILY": "`probability`",
    "PLAIN_ROWS": "`(`",
    "_PROPERTY": "`property`",
}


class Entry(NamedTuple):
    kind: Literal["row", "table", "default"]
    labels: list[str]
    numbers: list[float]
    line: int


class PlainRows(NamedTuple):
    """A run of rows, each of the form `(labels) numbers;`."""

    text: str
    line: int

    def columns(self, labels: int, numbers: int) -> tuple[list[list[str]], list[list[float]]]:
        """All rows at once. It is a `ValueError` unless each has just so many labels and numbers."""
        words = self.text.replace(",", " ").replace("(", " ").replace(")", " ) ").replace(";", " ; ").split()
        count, step = self.text.count(";"), labels + numbers + 2
        if words[labels::step] != [")"] * count or words[step - 1 :: step] != [";"] * count:
            raise ValueError("the rows are of another length")
        floats = [list(map(float, words[place::step])) for place in range(labels + 1, step - 1)]
        return [words[place::step] for place in range(labels)], floats

    def entries(self, source: str) -> Iterator[Entry]:
        line = self.line
        for row in self.text.split("(")[1:]:
            labels, _, rest = row.partition(")")
            try:
                numbers = _numbers(rest.replace(";", ""), line)
            except _TokenError as error:
                raise SourceError(error.message, Origin(source, line)) from None
            yield Entry("row", labels.replace(",", " ").split(), numbers, line)
            line += row.count("\n")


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
    parts: list[Entry | PlainRows]
    line: int

    def entries(self, source: str) -> Iterator[Entry]:
        for part in self.parts:
            yield from part.entries(source) if isinstance(part, PlainRows) else [part]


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

    def plain_variable(self, tokens: list[Token]) -> VariableBlock:
        head, kind, rest = tokens[0].split("{")
        count, states = kind.partition("[")[2].partition("]")[0], rest.partition("}")[0]
        return VariableBlock(head.split()[1], int(count.strip()), states.replace(",", " ").split(), tokens[0].line or 0)

    def probability(self, parts: list[Any]) -> ProbabilityBlock:
        (name, parents, line), *entries = parts
        return ProbabilityBlock(name, parents, entries, line)

    def family(self, parts: list[Any]) -> tuple[str, list[str], int | None]:
        (name, line), parents = parts
        return name, parents or [], line

    def plain_family(self, tokens: list[Token]) -> tuple[str, list[str], int | None]:
        name, *parents = tokens[0].partition("(")[2].partition(")")[0].replace("|", " ").replace(",", " ").split()
        return name, parents, tokens[0].line

    def plain_rows(self, tokens: list[Token]) -> PlainRows:
        return PlainRows(tokens[0].value, tokens[0].line or 0)

    def row(self, parts: list[Any]) -> Entry:
        return Entry("row", parts[0], *parts[1])

    def table(self, parts: list[Any]) -> Entry:
        return Entry("table", [], *parts[0])

    def default(self, parts: list[Any]) -> Entry:
        return Entry("default", [], *parts[0])

    def name(self, tokens: list[Token]) -> tuple[str, int | None]:
        return _words(tokens[0])[0], tokens[0].line

    def names(self, tokens: list[Token]) -> list[str]:
        return [word for token in tokens for word in _words(token)]

    def numbers(self, tokens: list[Token]) -> tuple[list[float], int | None]:
        return _numbers(" ".join(tokens), tokens[0].line), tokens[0].line


@cache
def _lark() -> Lark:
    return Lark(read_grammar("bif"), parser="lalr", transformer=_Blocks())
