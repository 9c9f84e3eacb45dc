"""Reads long runs of one-line rules over binary atoms with numbers, as a model of links has by the ten thousand.

A line means what the grammar would make of it, with the same origins.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from rulelearn.errors import Origin
from rulelearn.language.syntax import Atom, Rule, Term, Variable
from rulelearn.spelling import is_variable, read_number

_QUOTED = r""""[^"\\\n]*+"|'[^'\\\n]*+'"""
_PLAIN = r"""(?!["']?(?:not|forall|phrase)\b)"""
_NUMBER = r"-?[0-9]{1,18}+(?:\.[0-9]++)?(?:e-?[0-9]{1,2}+)?"
_TERM = rf"{_PLAIN}(?:[^\W\d]\w*+|{_QUOTED}|{_NUMBER})"
_NAME = rf"{_PLAIN}(?:[a-z]\w*+|{_QUOTED})"
_ATOM = rf"{_NAME}\({_TERM}, {_TERM}\)"
_LINE = rf"{_ATOM} :- {_ATOM}(?:, {_ATOM}){{0,9}}+ with (?:confidence={_NUMBER}, )?weight={_NUMBER}\.\n"
_SHORTEST_RUN = 16


def runs(content: str) -> list[tuple[int, int]]:
    """Where each begins and ends. One that stands inside a comment or a clause is found too."""
    if " weight=" not in content:
        return []
    return [each.span() for each in re.finditer(rf"(?m)^(?:{_LINE}){{{_SHORTEST_RUN},}}+", content)]


def rules_of_run(run: str, source: str, first_line: int) -> Iterator[Rule]:
    parts = re.compile(rf"({_NAME})\(({_TERM}), ({_TERM})\)")
    for number, line in enumerate(run.split("\n")[:-1], first_line):
        found = list(parts.finditer(line))
        head, *body = (_atom(each, source, number) for each in found)
        stated = (each.split("=") for each in line[found[-1].end() + len(" with ") : -1].split(", "))
        numbers = tuple((name, read_number(value)) for name, value in stated)
        yield Rule(head, tuple(body), Origin(source, number, 1, found[0].end(), line), numbers=numbers)


def _atom(found: re.Match[str], source: str, line: int) -> Atom:
    name, text = found[1], found.string
    terms: list[Term] = []
    for place in (2, 3):
        if (term := _constant(word := found[place])) is None:
            term = Variable(word, Origin(source, line, found.start(place) + 1, len(word), text))
        terms.append(term)
    return Atom(str(_constant(name)), tuple(terms), "", Origin(source, line, found.start() + 1, len(name), text))


@lru_cache(1 << 16)
def _constant(word: str) -> Term | None:
    if word[0] in "\"'":
        return word[1:-1]
    if word[0] in "-0123456789":
        return read_number(word)
    return None if is_variable(word) else word
