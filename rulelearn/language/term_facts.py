"""Reads a fact with ground terms in one pass, with no token for its parts."""

import re
from functools import lru_cache

from rulelearn.language.limits import MAX_ARITY, MAX_DEPTH
from rulelearn.language.syntax import LABELS, Predicate
from rulelearn.spelling import read_number, unquote
from rulelearn.terms import LIST, NIL, ground_term, list_of
from rulelearn.values import GroundTerm, Value

_PIECE = re.compile(r""""(?:[^"\\]++|\\.|"")*+"|'(?:[^'\\]++|\\.|'')*+'|[-\w][-+.\w]*+\(?|[][)]""")


def term_fact(text: str) -> tuple[Predicate, list[Value]] | None:
    """Its predicate and its arguments. None if its brackets do not match, or it is near a limit.

    >>> term_fact("pos(last([a, b], b)).")[0], term_fact("p([a)).")
    (Predicate(name='last', arity=2, label='pos'), None)
    """
    opening, *pieces, _ = _PIECE.findall(text)
    parts: list[Value] = []
    around: list[tuple[str, list[Value]]] = []
    for piece in pieces:
        if piece[-1] in "([":
            around.append((piece[:-1], parts))
            parts = []
        elif piece not in (")", "]"):
            parts.append(_constant(piece))
        elif not 0 < len(around) < MAX_DEPTH or bool(around[-1][0]) != (piece == ")"):
            return None
        else:
            (functor, outer), inner = around.pop(), parts
            (parts := outer).append(ground_term(functor, inner) if functor else list_of(inner))
    predicate, arguments = _labelled(opening[:-1], parts)
    return None if around or predicate.arity > MAX_ARITY else (predicate, arguments)


@lru_cache(4096)
def _constant(word: str) -> Value:
    return unquote(word) if word[0] in "\"'" else word if word[0].isalpha() else read_number(word)


def _labelled(name: str, arguments: list[Value]) -> tuple[Predicate, list[Value]]:
    match arguments:
        case [GroundTerm() as example] if name in LABELS and example.functor not in (LIST, NIL):
            return Predicate(example.functor, len(example.arguments), name), list(example.arguments)
    return Predicate(name, len(arguments)), arguments
