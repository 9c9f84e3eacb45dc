"""A goal that fails because it names something that is nowhere is a typo, and is reported as one."""

from collections.abc import Iterator, Sequence

import numpy as np

from rulelearn.errors import did_you_mean
from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.language.syntax import (
    Atom,
    Comparison,
    Expression,
    Literal,
    Negation,
    Predicate,
    Variable,
    atoms,
    term_shape,
)
from rulelearn.sources.table import Table
from rulelearn.values import Value

_COMPARED = 20_000


def unknown_constants(knowledge: Knowledge, goal: Sequence[Literal]) -> Iterator[tuple[str, str]]:
    """A message and a hint for each. Rules over terms may take any value, so nothing is unknown to them."""
    used = [each for each in goal if type(each) is Atom and knowledge.modes.is_datalog(each.predicate)]
    needed = knowledge.dependencies.needed(atom.predicate for atom in used)
    rules = [rule for each in {*knowledge.predicates(), *needed} for rule in knowledge.rules(each)]
    written: set[Expression] = {term for rule in rules for atom in atoms(rule.head, *rule.body) for term in atom.terms}
    sides = (each for rule in rules for each in rule.body if isinstance(each, Comparison))
    written.update(side for each in sides for side in (each.left, each.right))
    for value in dict.fromkeys(term for atom in used for term in atom.terms if term_shape(term) is None):
        if isinstance(value, Variable):
            continue
        may_be_computed = not isinstance(value, str) and _computes(knowledge, needed)
        if not (value in written or may_be_computed or _is_stated(knowledge, value, needed)):
            known = [*_symbols(knowledge, needed), *(each for each in written if isinstance(each, str))]
            hint = did_you_mean(show(value), map(show, known)) if isinstance(value, str) else ""
            yield f"{show(value)} is an unknown constant: no fact, rule or table has it", hint


def _computes(knowledge: Knowledge, predicates: Sequence[Predicate]) -> bool:
    literals = (literal for each in predicates for rule in knowledge.rules(each) for literal in rule.body)
    return any(not isinstance(each, Atom | Negation) and each.operator == "=" for each in literals)


def _is_stated(knowledge: Knowledge, value: Value, needed: Sequence[Predicate]) -> bool:
    code = knowledge.dictionary.encode(value)
    in_text = [each for each in knowledge.predicates() if knowledge.has_facts(each)]
    if any((knowledge.facts(each).columns == code).any() for each in (*needed, *in_text)):
        return True
    return any(_has_cell(table, value) for table in knowledge.catalog.tables)


def _has_cell(table: Table, value: Value) -> bool:
    columns = [table.cells(column) for column in table.columns] + ([table.keys] if table.has_header else [])
    if isinstance(value, str):
        return any(value in cells.values for cells in columns if cells.kind == "nominal")
    return any((cells.numbers == value).any() for cells in columns)


def _symbols(knowledge: Knowledge, predicates: Sequence[Predicate]) -> list[str]:
    codes = np.unique(np.concatenate([knowledge.facts(each).columns.ravel() for each in predicates]))
    return [each for each in knowledge.dictionary.decode_all(codes[codes < 0][-_COMPARED:]) if isinstance(each, str)]
