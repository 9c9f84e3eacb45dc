"""The whole check: read the sources, then look at each table and each clause."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from rulelearn import progress
from rulelearn.checking.calls import open_calls
from rulelearn.checking.domains import Domains
from rulelearn.checking.links import describe_links
from rulelearn.checking.literals import contradictions, mismatches
from rulelearn.checking.reading import Reading, read
from rulelearn.checking.tables import describe
from rulelearn.errors import Origin, ProgramError, RulelearnError, RulelearnWarning, did_you_mean
from rulelearn.knowledge.absent_values import AbsentValues
from rulelearn.knowledge.draft import Resolver
from rulelearn.knowledge.program import Program
from rulelearn.knowledge.unquoted import unquoted_values
from rulelearn.language.control import as_written
from rulelearn.language.syntax import (
    CONTROL,
    Choice,
    Predicate,
    Query,
    Rule,
    atoms,
    head_parts,
    lone_variables,
    variables,
)
from rulelearn.sources.options import TableOptions

Clause: TypeAlias = Rule | Choice | Query
Finding = TypeVar("Finding", RulelearnError, RulelearnWarning)

_HINTED = 100
"""Finding the nearest name takes a pass over all names, so only so many undefined predicates get one."""


@dataclass(frozen=True)
class Review:
    errors: list[RulelearnError]
    warnings: list[RulelearnWarning]
    tables: list[str]
    """How each was read, and then how they are linked."""
    program: Program


def review(sources: Sequence[object], options: TableOptions, resolver: Resolver | None = None) -> Review:
    """All that is wrong with the sources, in the order of their files and lines. No rule is evaluated."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RulelearnWarning)
        reading = read(sources, options, resolver)
        program, _ = reading.finish()
        tables = [describe(table, program.catalog, reading.refuse) for table in program.catalog.tables]
        tables.append(_links(program))
        errors = [*reading.errors, *_undefined(program, reading), *open_calls(_sound(program, reading), program)]
        warned = list(_warnings(program, reading))
    warned += [each.message for each in caught if isinstance(each.message, RulelearnWarning)]
    if not reading.is_whole:
        progress.notice.info("names and values are checked only once every file can be read")
    files = [str(path) for path in program.files]
    return Review(_in_order(errors, files), _in_order(warned, files), [each for each in tables if each], program)


def _links(program: Program) -> str:
    try:
        return describe_links(program.catalog.tables, program.links)
    except RulelearnError:
        return ""  # a faulty table, which has its own error


def _clauses(program: Program) -> list[Clause]:
    """Evidence is looked at as the query of its literal."""
    written = (each for each in program.definitions if program.source_of(each) == each)
    rules = [rule for each in written for rule in program.plain_rules(each)]
    choices = {id(choice): choice for each in program.definitions for choice in program.choices(each)}
    observed = [Query((each.literal,), each.origin) for each in program.evidence]
    return [*rules, *choices.values(), *observed, *program.queries]


def _sound(program: Program, reading: Reading) -> list[Clause]:
    """Those with a body, and with no error so far."""
    unsafe = set(reading.unsafe)
    return [clause for clause in _clauses(program) if clause.body and clause not in unsafe]


def _is_learned(clause: Clause, program: Program) -> bool:
    rule = clause.rules[0] if isinstance(clause, Choice) else clause
    return isinstance(rule, Rule) and program.is_from_a_model(rule.head.predicate)


def _undefined(program: Program, reading: Reading) -> Iterator[RulelearnError]:
    """An error for the first use of each name that has no meaning, or two."""
    if program.models and not program.catalog.tables and all(map(program.is_from_a_model, program.definitions)):
        progress.notice.info("give a model's data too, to check the names that it uses")
        return
    used: dict[Predicate, Origin | None] = {}
    for clause in (*_clauses(program), *reading.unsafe):
        for atom in atoms(*clause.body):
            used.setdefault(atom.predicate, atom.origin)
    hints = _HINTED
    for predicate, origin in used.items():
        try:
            if not (program.defines(predicate) or program.builtin(predicate)) and not reading.may_be_unread(predicate):
                hints -= 1
                yield (
                    program.undefined(predicate, origin)
                    if hints >= 0
                    else ProgramError(f"nothing defines {predicate}", origin)
                )
        except RulelearnError as error:
            yield type(error)(error.message, error.origin or origin, error.hint)


def _warnings(program: Program, reading: Reading) -> Iterator[RulelearnWarning]:
    absent_values, clauses = AbsentValues(), _sound(program, reading)
    used = {atom.predicate for clause in clauses if not _is_learned(clause, program) for atom in atoms(*clause.body)}
    domains = Domains(program, used, reading.may_be_unread)
    for clause in clauses:
        yield from contradictions(clause.body)
        try:
            yield from _lone_variables(clause, program)
            if not _is_learned(clause, program):
                yield from mismatches(clause.body, domains)
                continue
            for atom in atoms(*clause.body):  # new rows need not have all that a model tests for
                absent_values.check(atom, program, in_model=True)
        except RulelearnError:
            continue  # an ambiguous name or a faulty table, which has its own error


def _lone_variables(clause: Clause, program: Program) -> Iterator[RulelearnWarning]:
    unquoted = unquoted_values(clause, program)
    yield from unquoted.values()
    if isinstance(clause, Query):  # its variables are its answers
        return
    if isinstance(clause, Rule) and clause.head.label == CONTROL:  # they are counted in the clause around it
        return
    clause = as_written(clause)
    names = {each.name for each in variables(*head_parts(clause), *clause.body)}
    for variable in lone_variables(clause):
        if variable not in unquoted:
            name = variable.name
            nearest = did_you_mean(name, names - {name}) if len(name) > 2 else ""
            hint = nearest or f'write _ or _{name} for any value, or "{name}" for a symbol'
            yield RulelearnWarning(f"the variable {name} is used only once", variable.origin, hint)


def _in_order(findings: Iterable[Finding], files: Sequence[str]) -> list[Finding]:
    ranks = {file: rank for rank, file in enumerate(files)}

    def place(finding: Finding) -> tuple[int, str, int, int]:
        origin = finding.origin or Origin("")
        return ranks.get(origin.source, -1), origin.source, origin.line, origin.column

    return sorted({str(each): each for each in findings}.values(), key=place)
