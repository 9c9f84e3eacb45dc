"""Long lists and deep terms, cut down to what fits in a line of a tree."""

import re

_SHORT = 120
_ITEMS = 6
_NESTING = 6
_TOKEN = re.compile(r"""(["'])(?:\\.|[^\\])*?\1|[^][(),|"']+|.""", re.DOTALL)


def abridged(text: str) -> str:
    """The text of a literal or a rule. Only lists lose items: an atom keeps all its arguments.

    >>> abridged(f"size({list(range(3000))}, 3000)")
    'size([0, 1, 2, 3, 4, 5, ... 2,994 more], 3000)'
    >>> abridged(f"nat({'s(' * 90}z{')' * 90})")
    'nat(s(s(s(s(s(s(...)))))))'
    """
    if len(text) <= _SHORT:
        return text
    kept: list[str] = []
    opened: list[tuple[str, int]] = []  # each bracket, and the commas so far in it
    hidden_from = 0  # the number of open brackets at which hiding began
    for token in (each[0] for each in _TOKEN.finditer(text)):
        if opened and (token in (")", "]") or (token, opened[-1][0]) == ("|", "[")):
            if hidden_from == len(opened):
                kept.append("..." if hidden_from > _NESTING else f", ... {opened[-1][1] + 1 - _ITEMS:,} more")
                hidden_from = 0
            if token != "|":
                opened.pop()
        elif opened and token == ",":
            opened[-1] = (opened[-1][0], opened[-1][1] + 1)
            if not hidden_from and opened[-1] == ("[", _ITEMS):
                hidden_from = len(opened)
        if not hidden_from:
            kept.append(token)
        if token in ("(", "["):
            opened.append((token, 0))
            if not hidden_from and len(opened) > _NESTING:
                hidden_from = len(opened)
    return text if hidden_from else "".join(kept)
