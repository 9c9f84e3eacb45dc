"""Aleph's declarations: modes, determinations and settings."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from rulelearn.errors import ParseError
from rulelearn.files import read_text
from rulelearn.language.aleph import COMPARISONS, MODES, consulted, roles
from rulelearn.language.foreign import Clause, Nest, Phrase, word
from rulelearn.language.syntax import Predicate
from rulelearn.tasks.declarations.declared import LIST_PARTS, Declarations, whole_number
from rulelearn.tasks.types import Place

_ORDERS = (*COMPARISONS, "<", ">", "=<", ">=")
_FORMS = dict.fromkeys(MODES, "modeb(*, parent(+person, -person))") | {"determination": "determination(p/1, q/2)"}


def read_aleph(path: Path, loaded: Collection[Path]) -> Declarations:
    """`loaded` are the sources. Background in any other file has no effect, and counts as skipped."""
    declared = Declarations(str(path), is_exhaustive=True)
    for clause, is_declaration in _clauses(path, {os.path.realpath(each) for each in loaded}):
        if not (is_declaration and _declare(declared, clause)):
            declared.skipped.append(clause)
    return declared


def _clauses(path: Path, loaded: set[str]) -> Iterator[tuple[Clause, bool]]:
    pending, seen = [path], set()
    for file in pending:
        if (identity := os.path.realpath(file)) not in seen:
            seen.add(identity)
            for role, clause in roles(read_text(file), str(file)):
                if role == "consult":
                    pending += consulted(clause, file.parent)
                elif role == "declaration" or (role != "nothing" and identity not in loaded):
                    yield clause, role == "declaration"


def _declare(declared: Declarations, clause: Clause) -> bool:
    """Whether the clause applies here."""
    parts = clause.parse() or ()
    match parts[clause.is_directive :]:
        case (Nest(name, (_, template) | (template,)),) if name in MODES:
            return _add_mode(declared, name, template, clause)
        case (Nest("determination", (head, body)),) if target := _indicator(head):
            if (called := _indicator(body)) and called.name not in (*_ORDERS, "=", "not", "\\+"):
                declared.determinations[target].setdefault(called, clause.origin)
            return True
        case (Nest("set" | "aleph_set", (("clauselength",), length)),):
            declared.most_literals = whole_number(word(length), 2, "clauselength", clause.origin) - 1
            return True
    if clause.name in _FORMS:
        hint = f"write it as  :- {_FORMS[clause.name]}.  with its full stop"
        raise ParseError(f"this {clause.name} cannot be read", clause.origin, hint)
    return False


def _add_mode(declared: Declarations, kind: str, template: Phrase, clause: Clause) -> bool:
    name, phrases = _call(template)
    if name == "=" and kind != "modeh" and (parts := _list_parts(phrases[1])):
        name, phrases = LIST_PARTS.name, (phrases[0], *parts)
    arguments = [found for each in phrases if (found := _argument(each))]
    if not name or not arguments or len(arguments) < len(phrases):
        if kind == "modeh":
            hint = "each argument is +type, -type or #type; for a list or a term, name a type, as in +list"
            raise ParseError("this modeh cannot be read", clause.origin, hint)
        return False
    if name in _ORDERS:
        declared.quantities.update(type_name for _, type_name in arguments)
    elif name == "=":
        declared.constants.update(type_name for mark, type_name in arguments if mark == "#")
    else:
        _add_predicate(declared, kind, Predicate(name, len(arguments)), arguments, clause)
    return True


def _add_predicate(
    declared: Declarations, kind: str, predicate: Predicate, arguments: list[tuple[str, str]], clause: Clause
) -> None:
    sides = {"modeh": (declared.heads, declared.head_marks), "modeb": (declared.body, declared.body_marks)}
    for predicates, marks in [sides[kind]] if kind in sides else sides.values():
        predicates.setdefault(predicate, clause.origin)
        for position, (mark, type_name) in enumerate(arguments):
            marks[Place(predicate, position)].add(mark)
            if type_name:
                declared.types.append((Place(predicate, position), type_name))


def _call(template: Phrase) -> tuple[str | None, tuple[Phrase, ...]]:
    """The name and the arguments. Negation is taken off, since any call may be negated."""
    match template:
        case (Nest("(" | "not", (inner,)),):
            return _call(inner)
        case ("not" | "\\+", *rest):
            return _call(tuple(rest))
        case (Nest(name, phrases),):
            return word((name,)), phrases
    for place, part in enumerate(template):
        if isinstance(part, str) and part in (*_ORDERS, "="):
            return part, (template[:place], template[place + 1 :])
    return None, ()


def _list_parts(phrase: Phrase) -> tuple[Phrase, Phrase] | None:
    """The two sides of `[-any|-list]`."""
    match phrase:
        case (Nest("(", (inner,)),):
            return _list_parts(inner)
        case (Nest("[", (inner,)),) if "|" in inner:
            return inner[: inner.index("|")], inner[inner.index("|") + 1 :]
    return None


def _argument(phrase: Phrase) -> tuple[str, str] | None:
    """The mark and the type. A constant that is written out counts as a `#` without a type."""
    match phrase:
        case (Nest("(", (inner,)),):
            return _argument(inner)
        case ("+" | "-" | "#" as mark, str(name)) | ("+" | "-" | "#" as mark, Nest("(", ((str(name),),))):
            return mark, word((name,)) or name
    return ("#", "") if word(phrase) else None


def _indicator(phrase: Phrase) -> Predicate | None:
    match phrase:
        case (str(name), "/", str(arity)) if arity.isdecimal() and len(arity) < 10:
            return Predicate(word((name,)) or name, int(arity))
    return None
