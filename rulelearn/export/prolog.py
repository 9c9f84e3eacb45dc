"""How standard Prolog spells terms and clauses. It knows no system's built-in predicates."""

import re
from collections.abc import Iterable, Sequence

from rulelearn.language.syntax import Expression, Operation, Term, Variable, term_shape
from rulelearn.spelling import printable
from rulelearn.terms import term_text

PREFIX = "rl_"
"""Of every predicate that an export adds."""

_BARE = re.compile(r"[a-z][A-Za-z0-9_]*")
_VARIABLE = re.compile(r"[A-Z_][A-Za-z0-9]*")
_OPERATOR_WORDS = re.compile(
    "as|discontiguous|div|divmod|dynamic|initialization|is|meta_predicate|mod|module_transparent|multifile|not|public|"
    "rdiv|rem|table|thread_initialization|thread_local|tnot|volatile|xor"
)
_OPERATOR = re.compile(rf"{_OPERATOR_WORDS.pattern}|[-+*/\\^<>=~:.?@#&$,;|]+")
_INFIX = ("+", "-", "*", "/", "//", "div", "mod", "rem", "**", "^")


def term(part: Term) -> str:
    r"""A symbol is always one atom, whatever it holds.

    >>> print(*map(term, ["york", "New York", "it's", "a\\", "f(x)", 1e-07]))
    york 'New York' 'it\'s' 'a\u005c' 'f(x)' 1.0e-07
    """
    if shape := term_shape(part):
        return term_text(shape, term_shape, _argument)
    if isinstance(part, Variable):
        return part.name if _VARIABLE.fullmatch(part.name) else _respelt(part.name)
    if not isinstance(part, str):
        return re.sub(r"^(-?[0-9]+)e", r"\1.0e", repr(part))
    if _BARE.fullmatch(part) and not _OPERATOR_WORDS.fullmatch(part):
        return part
    # Not two backslashes: before the closing quote, ProbLog would take the second for an escape.
    return "'" + printable(part.replace("\\", "\\u005c").replace("'", "\\'")) + "'"


def _argument(part: Term) -> str:
    """A symbol that is an operator needs brackets beside another."""
    text = term(part)
    return f"({text})" if isinstance(part, str) and _OPERATOR.fullmatch(part) else text


def _respelt(name: str) -> str:
    """No two names become one, since the result has an inner _ and so is never left as it is."""
    if " " in name:  # no program can spell it: a rewriting made it, as "Copy 1" or "_ 1"
        return name.replace("_", "Any").replace(" ", "_")
    return "V_" + "".join(each if each.isascii() and each.isalnum() else f"_{ord(each):x}_" for each in name)


def compound(name: str, arguments: Iterable[Term]) -> str:
    inside = ", ".join(map(term, arguments))
    return f"{term(name)}({inside})" if inside else term(name)


def expression(part: Expression) -> str:
    match part:
        case Operation("-", (only,)):
            return f"-({expression(only)})"
        case Operation(operator, (left, right)) if operator in _INFIX:
            return f"{operand(left)} {operator} {operand(right)}"
        case Operation(function, operands):
            return f"{function}({', '.join(map(expression, operands)) or '_'})"
    return term(part)


def operand(part: Expression) -> str:
    """An expression that can stand beside any operator."""
    text = expression(part)
    return f"({text})" if text.startswith("-") or (isinstance(part, Operation) and part.operator in _INFIX) else text


def clause(head: str, goals: Sequence[str] = ()) -> str:
    return f"{head} :- {', '.join(goals)}.\n" if goals else f"{head}.\n"
