"""`plan(C, Basic)` holds for every plan, as a capital starts a variable. Where a plan is so called, that is a slip."""

from collections.abc import Iterator

from rulelearn.errors import RulelearnWarning
from rulelearn.knowledge.program import Program
from rulelearn.language.control import as_written
from rulelearn.language.printer import show
from rulelearn.language.syntax import (
    CONTROL,
    Aggregate,
    Choice,
    Comparison,
    Predicate,
    Query,
    Rule,
    Variable,
    atoms,
    lone_variables,
)


def unquoted_values(clause: Rule | Choice | Query, program: Program) -> dict[Variable, RulelearnWarning]:
    """A warning for each variable that is used once, in a place where a fact has its name as a value."""
    if isinstance(clause, Rule) and clause.head.label == CONTROL:
        return {}
    found, clause = {}, as_written(clause)
    for variable in lone_variables(clause):
        for predicate, place in _places(variable, clause):
            for value in _spellings(variable.name, clause):
                if _occurs(value, predicate, place, program):
                    found[variable] = RulelearnWarning(
                        f"{variable.name} is a variable, so it matches every value",
                        variable.origin,
                        f"{_holder(predicate, program)} has the value {value}: to test for it, write {show(value)}",
                    )
    return found


def _spellings(name: str, clause: Rule | Choice | Query) -> list[str]:
    """The best comes last. A goal's variable names a column of its answers, so there it must match exactly."""
    if len(name) == 1:
        return [name] if not isinstance(clause, Query) else []
    return [name.upper(), name.lower(), name] if not isinstance(clause, Query) else [name]


def _places(variable: Variable, clause: Rule | Choice | Query) -> Iterator[tuple[Predicate, int]]:
    """The arguments in which the variable stands, or one that it is equated with."""
    inner = [each for literal in clause.body if isinstance(literal, Aggregate) for each in literal.body]
    equal: list[object] = [variable]
    for literal in (*clause.body, *inner):
        if isinstance(literal, Comparison) and literal.operator == "=" and variable in (literal.left, literal.right):
            equal += [side for side in (literal.left, literal.right) if isinstance(side, Variable)]
    for atom in atoms(*clause.body):
        yield from ((atom.predicate, place) for place, term in enumerate(atom.terms) if term in equal)


def _occurs(value: str, predicate: Predicate, place: int, program: Program) -> bool:
    if any(rule.head.terms[place] == value for rule in program.rules(predicate)):
        return True
    return bool((program.facts(predicate).columns[place] == program.dictionary.encode(value)).any())


def _holder(predicate: Predicate, program: Program) -> str:
    return str(claim if (claim := program.claim(predicate)) and claim.column else predicate)
