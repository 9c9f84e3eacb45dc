"""Compound terms and lists that hold no variable, as values."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from rulelearn import values
from rulelearn.errors import LimitError
from rulelearn.spelling import spell
from rulelearn.values import GroundTerm, Shape, Value, shape_of

LIST, NIL, TUPLE = values.LIST, "[]", ","
"""Functors. So that a long list is not deep, the arguments of a list are all its items, and then its tail."""

INFIX = ("-", "+", "*", "/")

MAX_TEXT = 50_000_000
"""A term that shares its parts can have far more characters than it takes memory."""

_Part = TypeVar("_Part")


def ground_term(functor: str, arguments: Sequence[Value]) -> GroundTerm:
    """
    >>> str(ground_term("f", ["b", list_of([1, "New York", ground_term("-", ["k", -1])])]))
    'f(b, [1, "New York", k-(-1)])'
    """
    if functor == LIST and isinstance(tail := arguments[-1], GroundTerm) and tail.functor == LIST:
        arguments = [*arguments[:-1], *tail.arguments]
    text = term_text((functor, arguments), shape_of, spell)
    return GroundTerm.of(text, functor, lambda: arguments)


def list_of(items: Sequence[Value]) -> GroundTerm:
    return ground_term(LIST, [*items, EMPTY_LIST]) if items else EMPTY_LIST


def as_text(value: Value) -> Value:
    """What Python's side of the API gets: there a term is its text."""
    return str(value) if isinstance(value, GroundTerm) else value


def term_text(
    root: Shape[_Part], shape_of: Callable[[_Part], Shape[_Part] | None], spelt: Callable[[_Part], str]
) -> str:
    """Without recursion, since a term that a program builds may be of any depth."""
    pieces: list[str] = []
    pending, size = [_pieces(root, shape_of, spelt)], 0
    while pending:
        piece = next(pending[-1], None)
        if piece is None:
            pending.pop()
        elif isinstance(piece, str):
            pieces.append(piece)
            if (size := size + len(piece)) > MAX_TEXT:
                raise LimitError(f"a term is too large to write: it has more than {MAX_TEXT:,} characters")
        else:
            pending.append(_pieces(piece, shape_of, spelt))
    return "".join(pieces)


def _pieces(
    shape: Shape[_Part], shape_of: Callable[[_Part], Shape[_Part] | None], spelt: Callable[[_Part], str]
) -> Iterator[str | Shape[_Part]]:
    functor, arguments = shape
    parts = [shape_of(each) or spelt(each) for each in arguments]
    if functor in INFIX and len(parts) == 2:
        left, right = parts
        yield from ("(", left, ")") if _is_infix(left) and left[0] != functor else (left,)
        yield functor
        yield from ("(", right, ")") if _is_infix(right) or right[0][:1] == "-" else (right,)
        return
    if functor == LIST:
        tail = parts.pop()
        opening, closing = (
            "[",
            ["]"] if not isinstance(tail, str) and tail[0] == NIL and not tail[1] else ["|", tail, "]"],
        )
    elif not parts:
        opening, closing = NIL, []
    else:
        opening, closing = "(" if functor == TUPLE and len(parts) > 1 else spell(functor, "'") + "(", [")"]
    yield opening
    for place, part in enumerate(parts):
        yield from (", ", part) if place else (part,)
    yield from closing


def _is_infix(part: str | Shape[_Part]) -> bool:
    return not isinstance(part, str) and part[0] in INFIX and len(part[1]) == 2


EMPTY_LIST = ground_term(NIL, ())
