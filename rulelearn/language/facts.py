"""Gathers ground facts into columns. A run of simple facts is split in bulk, with no token for its parts."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, repeat

from lark import Token

from rulelearn.errors import ParseError
from rulelearn.language.nodes import Text
from rulelearn.language.symbols import Symbols
from rulelearn.language.syntax import Facts, Predicate
from rulelearn.spelling import is_variable, read_number, unquote
from rulelearn.values import Value

_SHORT_TEXT = 10_000
_QUOTE_OR_COMMENT = r"""("(?:[^"\\]++|\\.|"")*+"|'(?:[^'\\]++|\\.|'')*+'|%[^\n]*+|/\*(?s:.*?)\*/)"""


class _VariableError(Exception):
    """The grammar cannot tell a capital outside ASCII, so a run may turn out to hold a variable."""


class _Constants(dict[str, Value]):
    """The value of each word of a run."""

    def __missing__(self, word: str) -> Value:
        if word[0] in "-0123456789":
            return read_number(word)
        if is_variable(word):
            raise _VariableError(word)
        self[word] = word
        return word


class _Masks(dict[str, str]):
    """What stands in for each quoted symbol and comment, so that no punctuation is left inside a word."""

    def __init__(self, constants: _Constants) -> None:
        self._constants = constants

    def __missing__(self, written: str) -> str:
        if written[0] in "%/":
            return "\n" * written.count("\n")
        mask = self[written] = f"#{len(self)}"
        self._constants[mask] = unquote(written)
        return mask


class _Column:
    """One argument of a predicate's facts. It stays text for as long as it gets nothing but plain symbols."""

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._values: list[Value] = []

    def extend(self, more: Sequence[Value]) -> None:
        if isinstance(more, Symbols) and not self._values:
            self._texts.append(more.text)
            return
        if self._texts:
            self._values, self._texts = list(Symbols(",".join(self._texts))), []
        self._values.extend(more)

    def finish(self) -> Sequence[Value]:
        if not self._texts:
            return self._values
        symbols = Symbols(",".join(self._texts))
        return symbols if len(symbols.text) > _SHORT_TEXT else list(symbols)


class FactColumns:
    """The facts read since the last statement of any other kind."""

    def __init__(self, text: Text) -> None:
        self._text = text
        self._constants = _Constants()
        self._masks = _Masks(self._constants)
        self._gathered: dict[Predicate, tuple[list[_Column], array[int]]] = {}

    def add(self, predicate: Predicate, columns: Iterable[Sequence[Value]], lines: Iterable[int]) -> None:
        if predicate not in self._gathered:
            self._gathered[predicate] = [_Column() for _ in range(predicate.arity)], array("q")
        all_columns, all_lines = self._gathered[predicate]
        for column, more in zip(all_columns, columns, strict=True):
            column.extend(more)
        all_lines.extend(lines)

    def add_run(self, run: Token) -> None:
        try:
            for (opening, commas), (rows, lines) in _split(self._squeeze(run), run.line or 1).items():
                label, _, name = opening.rpartition("(")
                predicate = Predicate(str(self._constants[name]), commas + 1, label)
                words = ",".join(rows).split(",")
                columns = [self._values(words[place :: predicate.arity]) for place in range(predicate.arity)]
                self.add(predicate, columns, lines)
        except _VariableError as error:
            raise self._variable_in(run, str(error)) from None

    def take(self) -> list[Facts]:
        gathered, self._gathered = self._gathered, {}
        source = self._text.source
        return [
            Facts(predicate, tuple(map(_Column.finish, columns)), source, lines)
            for predicate, (columns, lines) in gathered.items()
        ]

    def _squeeze(self, run: str) -> str:
        """The run with no quotes, comments or spaces, and with every fact on its old line and ending in `).`"""
        if any(mark in run for mark in "\"'%/"):
            pieces = re.split(_QUOTE_OR_COMMENT, run)
            pieces[1::2] = map(self._masks.__getitem__, pieces[1::2])
            run = "".join(pieces)
        return run.replace(" ", "").replace("\t", "").replace(")).", ").").rstrip()

    def _values(self, words: list[str]) -> Sequence[Value]:
        if min(words) >= "a" and max(words) < "{":  # all start with a small ASCII letter
            return Symbols(",".join(words))
        try:
            return list(map(int, words))  # the grammar has bounded their digits
        except ValueError:
            return list(map(self._constants.__getitem__, words))

    def _variable_in(self, run: Token, name: str) -> ParseError:
        uses = (each for each in re.finditer(rf"{_QUOTE_OR_COMMENT}|\b{name}\b", run) if each[0] == name)
        origin = self._text.origin_at((run.start_pos or 0) + next(uses).start(), len(name))
        hint = f"a capital starts a variable: write {name.lower()} or '{name}'"
        return ParseError(f"the variable {name} cannot stand in a fact", origin, hint)


def _split(run: str, first_line: int) -> dict[tuple[str, int], tuple[list[str], Sequence[int]]]:
    """The argument lists of a squeezed run and their lines, by the text before them and their number of commas."""
    opening = run[: run.rfind("(", 0, run.index(")"))]
    rows = run[len(opening) + 1 : -2].split(f").\n{opening}(")
    if len(rows) == run.count(")"):  # the usual file: one predicate, and one fact a line
        commas = set(map(str.count, rows, repeat(",")))
        if len(commas) == 1 and run.count("(") == len(rows) * (opening.count("(") + 1):
            return {(opening, commas.pop()): (rows, range(first_line, first_line + len(rows)))}
    facts = run[:-2].split(").")
    lines = accumulate(map(str.count, facts, repeat("\n")))
    groups: defaultdict[tuple[str, int], tuple[list[str], list[int]]] = defaultdict(lambda: ([], []))
    for fact, line in zip(facts, lines, strict=True):
        opening, _, row = fact.lstrip().rpartition("(")
        group_rows, group_lines = groups[opening, row.count(",")]
        group_rows.append(row)
        group_lines.append(first_line + line)
    return dict(groups)
