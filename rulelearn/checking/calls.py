"""Calls that can never have bound an argument which they need."""

from collections.abc import Iterable, Iterator

from rulelearn.errors import ProgramError
from rulelearn.knowledge.program import Program
from rulelearn.language.open_arguments import check_calls
from rulelearn.language.syntax import Atom, Choice, Comparison, Query, Rule, atoms, head_parts, variables


def open_calls(clauses: Iterable[Rule | Choice | Query], program: Program) -> Iterator[ProgramError]:
    """An error for each clause that cannot run even when its own caller binds all of its head."""
    for clause in clauses:
        if all(program.modes.is_datalog(atom.predicate) for atom in atoms(*clause.body)) and all(
            program.is_datalog(each.predicate) for each in head_parts(clause) if isinstance(each, Atom)
        ):
            continue
        given = [Comparison(each, "=", 0) for each in dict.fromkeys(variables(*head_parts(clause)))]
        try:
            check_calls(Rule(Atom("goal"), (*given, *clause.body), clause.origin), program.modes, program)
        except ProgramError as error:
            yield error
