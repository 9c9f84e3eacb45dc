"""Features from the relational rule search: its clauses, each prefix of one, and how often those hold."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from rulelearn.features.aggregates.naming import OPERATOR_WORDS, value_words
from rulelearn.features.helper_rules import aggregate_helper, clause_helper
from rulelearn.language.names import FreshNames
from rulelearn.language.syntax import (
    Atom,
    Comparison,
    Literal,
    Negation,
    Rule,
    Variable,
    atoms,
    constants,
    variables,
)
from rulelearn.language.words import snake_case
from rulelearn.search.budget import Run
from rulelearn.search.coverage import Coverage
from rulelearn.search.one_rule import RuleSearch
from rulelearn.search.rewriting import readable, renamed
from rulelearn.search.settings import SearchSettings
from rulelearn.tasks.examples import Negatives
from rulelearn.tasks.relational import RelationalTask

ProgramLearner: TypeAlias = Callable[[RelationalTask, Run], list[Rule]]

_LONGEST_NAME = 48
_MOST_OBJECTIONS = 3


def proposed(
    task: RelationalTask, domain: str, names: FreshNames, learn: ProgramLearner, run: Run
) -> Iterator[list[Rule]]:
    """The rules of each feature. Whole clauses come first, and so are kept rather than their equals."""
    program = learn(task, run)
    defined = dict.fromkeys([task.target, *(rule.head.predicate for rule in program)])
    own = (rule for rule in program if rule.head.predicate == task.target)
    clauses = [rule for rule in own if all(atom.predicate not in defined for atom in atoms(*rule.body))]
    if len(clauses) < len(program):
        whole = f"{task.target.name}_by_{'recursion' if len(defined) == 1 else 'rules'}"
        for each in defined:
            name = names.fresh(whole if each == task.target else each.name)
            program = [renamed(rule, each, name) for rule in program]
        yield [replace(rule, comment="") for rule in program]
    clauses += _objections(task, run)
    prefixes = [Rule(rule.head, rule.body[:length]) for rule in clauses for length in range(1, len(rule.body))]
    parts = {(rule.head.terms, rule.body): _stem(rule) for rule in (*clauses, *prefixes)}
    for (head, body), stem in parts.items():
        yield [clause_helper(Atom(names.fresh(stem), head), [Atom(domain, head)], body)]
    for (head, body), stem in parts.items():
        things = [each for each in variables(*body) if each not in head]
        if things and len({each for each in head if isinstance(each, Variable)}) == len(head):
            counted = Atom(names.fresh(f"{stem}_count"), head)
            yield [aggregate_helper(counted, [Atom(domain, head)], "count", things[:1], body)]


def _stem(rule: Rule) -> str:
    """Says what the body tests, and of which arguments unless it is about all."""
    head, used = rule.head.terms, set(variables(*rule.body))
    about = [f"arg{at}" for at, term in enumerate(head, 1) if term in used]
    stem = snake_case("_".join(dict.fromkeys([*(about if len(about) < len(head) else ()), *map(_words, rule.body)])))
    return f"{rule.head.name}_{stem if len(stem) <= _LONGEST_NAME else stem[:_LONGEST_NAME].rsplit('_', 1)[0]}"


def _words(literal: Literal) -> str:
    verb = OPERATOR_WORDS[literal.operator] if isinstance(literal, Comparison) else ""
    verb = "not" if isinstance(literal, Negation) else verb
    return "_".join([verb, *(each.name for each in atoms(literal)), *map(value_words, constants(literal))])


def _objections(task: RelationalTask, run: Run) -> Iterator[Rule]:
    """A few clauses that speak against the target. Drawn negatives have nothing in common to find."""
    examples = task.examples
    if examples.source is not Negatives.GIVEN:
        return
    columns = np.ascontiguousarray(np.roll(examples.columns, examples.negatives, axis=1))
    opposite = replace(examples, columns=columns, positives=examples.negatives)
    coverage = Coverage(replace(task, examples=opposite))
    search, left = RuleSearch(coverage, SearchSettings(beam=1), run), opposite.is_positive
    for _ in range(_MOST_OBJECTIONS):
        if not left.any() or (found := search.learn_one_rule(search.goal(left), most_joins=2)) is None:
            return
        yield readable(found.rule)
        left = left & ~coverage.covered(found.rule)
