"""Popper's declarations: predicates, types, directions and limits."""

from pathlib import Path

from rulelearn.errors import ParseError
from rulelearn.language.foreign import Clause, Nest, Phrase, clauses, word
from rulelearn.language.syntax import Predicate
from rulelearn.tasks.declarations.asp import AspProgram
from rulelearn.tasks.declarations.declared import Declarations, whole_number
from rulelearn.tasks.types import Place

_FORMS = {
    "head_pred": "head_pred(ancestor, 2)",
    "body_pred": "body_pred(parent, 2)",
    "type": "type(parent, (person, person))",
    "direction": "direction(parent, (in, out))",
    "max_vars": "max_vars(6)",
    "max_body": "max_body(6)",
    "max_clauses": "max_clauses(2)",
    "max_rules": "max_rules(2)",
    **{each: each for each in ("enable_recursion", "enable_pi", "allow_singletons", "non_datalog", "functional")},
}
_LIMITS = {
    "max_vars": "most_variables",
    "max_body": "most_literals",
    "max_clauses": "most_rules",
    "max_rules": "most_rules",
}
_MARKS = {"in": "+", "out": "-"}


def read_popper(text: str, path: Path) -> Declarations:
    declared = Declarations(str(path), is_exhaustive=False)
    found = list(clauses(text, str(path), is_asp=True))
    program, obeyed = AspProgram(found), set()
    for clause in found:
        if _is_declaration(clause) and (facts := _facts(clause, program)) is not None:
            obeyed.add(clause)
            for fact in facts:
                _declare(declared, fact, clause)
    # Before there was enable_recursion, the head was named as a body predicate too.
    declared.recursion |= not declared.heads.keys().isdisjoint(declared.body)
    declared.skipped = [each for each in found if each not in obeyed and each not in program.used]
    return declared


def _is_declaration(clause: Clause) -> bool:
    """`type(list)` and `functional(tail, 2)` only share a name with one: they serve a file's own constraints."""
    match clause.parse():
        case (Nest("type", ((str(),),)) | Nest("functional", _), *_):
            return False
    return clause.name in _FORMS and not clause.is_directive


def _facts(clause: Clause, program: AspProgram) -> list[Phrase] | None:
    """What a fact states or a rule derives. None if only an ASP solver could tell."""
    parts = clause.parse() or ()
    if parts[1:2] == (":-",):
        return program.instances(parts[:1], parts[2:])
    return None if ";" in clause.text or ".." in clause.text else [parts]


def _declare(declared: Declarations, fact: Phrase, clause: Clause) -> None:
    match fact:
        case (Nest("head_pred" | "body_pred" as kind, (called, arity)),) if name := word(called):
            predicate = Predicate(name, whole_number(word(arity), 0, "an arity", clause.origin))
            (declared.heads if kind == "head_pred" else declared.body).setdefault(predicate, clause.origin)
        case (Nest("type", (called, types)),) if places := _by_place(called, types):
            declared.types += places.items()
        case (Nest("direction", (called, ways)),) if (places := _by_place(called, ways)) and _are_directions(places):
            for place, way in places.items():
                declared.body_marks[place].add(_MARKS[way])
        case (Nest(kind, (most,)),) if kind in _LIMITS:
            setattr(declared, _LIMITS[kind], whole_number(word(most), 1, kind, clause.origin))
        case ("enable_recursion",):
            declared.recursion = True
        case ("enable_pi",):
            declared.invention = True
        case ("functional",):
            declared.is_functional = True
        case ("allow_singletons" | "non_datalog",):
            pass  # Each lifts a ban of Popper's own.
        case _:
            hint = f"write it as  {_FORMS[clause.name]}.  with its full stop"
            raise ParseError(f"this {clause.name} cannot be read", clause.origin, hint)


def _are_directions(places: dict[Place, str]) -> bool:
    return all(way in _MARKS for way in places.values())


def _by_place(called: Phrase, items: Phrase) -> dict[Place, str]:
    """The items of a tuple, each under the argument that it describes. One item needs no brackets."""
    match items:
        case (Nest("(", phrases),):
            pass
        case _:
            phrases = (items,)
    if not (name := word(called)):
        return {}
    return {Place(Predicate(name, len(phrases)), at): word(each) or str(each) for at, each in enumerate(phrases)}
