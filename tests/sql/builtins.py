"""The built-ins and functions that SQL has give the engine's answers, in any dialect."""

from itertools import product

from rulelearn.language.builtins import BUILTINS
from rulelearn.language.functions import NAMED
from tests.engine.builtin_calls import NUMBERS, OPERATIONS

_VALUES = {
    "t": ['""', "a", "ab", '"Ab%ab"', '"it\'s 東"'],
    "i": [-1, 0, 1, 2, 2147483647],
    "n": [-1, 2, 0.5, 1e30],
    "s": ["a", '"2"'],
    "a": ["a"],
    "d": ['"2024-02-29"', '"2024-02-29T06:07:08.5"', '"2024-03-01 18:30"', "soon"],
    "x": NUMBERS,
}
FACTS = "".join(f"{kind}({each}). " for kind, values in _VALUES.items() for each in values)


def goals(dialect):
    for builtin in BUILTINS.values():
        for call in builtin.sql if builtin.meaning == builtin.name and builtin.parameters else ():
            if call.dialect in (None, dialect):
                terms = ["_" if sign == "_" else name for name, sign in zip("ABCDE", call.signs, strict=False)]
                places = list(zip(terms, call.signs, call.types, strict=True))
                given = ", ".join(f"{kind}({name})" for name, sign, kind in places if sign == "+")
                both = ", ".join(f"{kind}({name})" for name, sign, kind in places if sign != "_")
                atom = f"{builtin.name}({', '.join(terms)})"
                yield from (f"{given}, {atom}", f"{both}, not {atom}")
    yield from (f"{kind}(A), {test}(A)" for kind, test in product("isn", ("number", "integer", "float", "atom")))
    yield from ("i(A), true, not fail", "i(A), false")
    yield "i(A), atom_concat(n, A, B), atom_length(B, N), succ(N, M)"
    yield "i(A), N = count { B : i(B), between(0, A, B) }"
    yield "i(A), i(C), N = count { B : i(B), between(0, A, B), B < C }"
    for each in OPERATIONS:
        if each.sql:
            yield f"x(X), x(Y), N is {each.signature}"
            yield f"i(X), i(Y), X < 9, Y < 9, N is {each.signature}"
    yield from (f"d(D), N is {each.signature}" for each in NAMED if each.reads_date)
