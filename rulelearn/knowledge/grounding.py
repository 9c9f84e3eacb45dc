"""Grounds the part of a probabilistic program that some goals need. The engine does the joining.

Two families of predicates are added in a view. `possible` is what would hold if every outcome were drawn and no
uncertain negation failed. `wanted` runs from the goals down through the possible bodies.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

from rulelearn.core.relation import Relation
from rulelearn.errors import LimitError, ProgramError
from rulelearn.knowledge.base import Knowledge
from rulelearn.language.renaming import with_named_blanks
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Choice,
    Comparison,
    Expression,
    Literal,
    Negation,
    Operation,
    Predicate,
    Rule,
    Variable,
    atoms,
    outer_variables,
)
from rulelearn.probability.ground import Clause, Fact, GroundChoice, GroundProgram, chances
from rulelearn.values import Value

MOST_CLAUSES = 500_000

_Source: TypeAlias = Rule | Choice
_BLANK = Variable("_")


def ground(knowledge: Knowledge, goals: Sequence[Rule]) -> GroundProgram:
    """The clauses of all that the goals' heads may hold of, and of every uncertain fact below those."""
    needed = knowledge.dependencies.needed(atom.predicate for goal in goals for atom in atoms(*goal.body))
    predicates = [each for each in needed if each in knowledge.uncertain]
    for predicate in predicates:
        _refuse_unsupported(knowledge, predicate)
    uncertain = {*predicates, *(goal.head.predicate for goal in goals)}
    choices = {id(choice): choice for each in predicates for choice in knowledge.choices(each)}
    plain = [rule for each in predicates for rule in knowledge.rules(each)]
    clauses = list(_prepared([*goals, *plain, *choices.values()], uncertain))
    facts = {_as("possible", each.open_atom).predicate: knowledge.facts(each) for each in predicates}
    facts |= {_as("wanted", each.open_atom).predicate: Relation.empty(each.arity) for each in predicates}
    asked = (head.open_atom for head in dict.fromkeys(goal.head.predicate for goal in goals))
    rules = [Rule(_as("wanted", atom), (_as("possible", atom),)) for atom in asked]
    rules += (rule for clause, _ in clauses for rule in _relaxed_rules(clause, uncertain))
    grounder = _Grounder(knowledge.view(facts=facts, rules=rules), uncertain)
    for predicate in predicates:
        grounder.add_facts(predicate, knowledge.facts(predicate))
    for clause, written in clauses:
        grounder.add(clause, written)
    return dict(grounder.program)


class _Grounder:
    def __init__(self, view: Knowledge, uncertain: Collection[Predicate]) -> None:
        self.program: defaultdict[Fact, list[Clause]] = defaultdict(list)
        self._view, self._uncertain = view, uncertain
        self._wanted: dict[Predicate, set[tuple[Value, ...]]] = {}
        self._size = 0

    def add_facts(self, predicate: Predicate, facts: Relation) -> None:
        for values in self._rows(facts):
            if self._is_wanted((predicate, values)):
                self.program[predicate, values].append(Clause())

    def add(self, clause: _Source, written: _Source) -> None:
        ground_choices: dict[tuple[Value, ...], GroundChoice] = {}
        present = [each for each in clause.body if isinstance(each, Atom) and each.predicate in self._uncertain]
        absent = list(atoms(*(each for each in clause.body if _is_uncertain_negation(each, self._uncertain))))
        for place, head in enumerate(_heads(clause)):
            for binding in self._bindings(head, clause) if head.predicate in self._uncertain else ():
                ground_choice = None
                if isinstance(clause, Choice) and isinstance(written, Choice):
                    if (key := tuple(binding.values())) not in ground_choices:
                        given = [_value(each.probability, binding) for each in clause.outcomes]
                        ground_choices[key] = GroundChoice(written, binding, chances(given, clause.origin))
                    ground_choice = ground_choices[key]
                needs = (tuple(_fact(atom, binding) for atom in each) for each in (present, absent))
                self.program[_fact(head, binding)].append(Clause(next(needs), next(needs), ground_choice, place))

    def _bindings(self, head: Atom, clause: _Source) -> list[dict[str, Value]]:
        names = list(dict.fromkeys(each.name for each in outer_variables(*clause.body) if not each.is_anonymous))
        if not clause.body:
            return [{}] if self._is_wanted(_fact(head, {})) else []
        body = (_as("wanted", head), *_relaxed(clause.body, self._uncertain))
        found = self._view.solve(body, list(map(Variable, names)), clause.origin)
        self._size += len(found)
        if self._size > MOST_CLAUSES:
            message = f"the goal rests on more than {MOST_CLAUSES:,} uncertain instances of rules"
            raise LimitError(message, clause.origin, "ask a narrower goal, or make some of the choices certain")
        return [dict(zip(names, row, strict=True)) for row in self._rows(found)]

    def _is_wanted(self, fact: Fact) -> bool:
        predicate, values = fact
        if predicate not in self._wanted:
            self._wanted[predicate] = set(self._rows(self._view.relation(_as("wanted", predicate.open_atom).predicate)))
        return values in self._wanted[predicate]

    def _rows(self, relation: Relation) -> list[tuple[Value, ...]]:
        columns = map(self._view.dictionary.decode_all, relation.columns)
        return list(zip(*columns, strict=True)) if relation.arity else [()] * len(relation)


def _refuse_unsupported(knowledge: Knowledge, predicate: Predicate) -> None:
    rules = knowledge.rules(predicate)
    if knowledge.is_ordered(predicate) or knowledge.computed(predicate):
        kind = "is ordered" if knowledge.is_ordered(predicate) else "is computed by a model"
        origin = rules[0].origin if rules else None
        raise ProgramError(f"{predicate} {kind}, so it cannot depend on a probabilistic choice", origin)


def _prepared(clauses: Iterable[_Source], uncertain: set[Predicate]) -> Iterator[tuple[_Source, _Source]]:
    """Each clause ready to ground, and as written but for a name for each positive `_`.

    Each probability becomes a term, and an uncertain negation that has a `_` gets a new predicate.
    """
    for each in clauses:
        written = replace(each, body=with_named_blanks(each.body))
        body = list(written.body)
        for place, literal in enumerate(body):
            inner = [atom for atom in atoms(literal) if atom.predicate in uncertain]
            if inner and isinstance(literal, Aggregate):
                message = f"an aggregate cannot range over {inner[0].predicate}, which is uncertain"
                raise ProgramError(message, inner[0].origin or each.origin)
            if inner and _BLANK in inner[0].terms:
                some = Atom(f"some {len(uncertain)}", tuple(t for t in inner[0].terms if t != _BLANK), "chance")
                uncertain.add(some.predicate)
                body[place], rule = Negation(some), Rule(some, (_filled(inner[0]),), each.origin)
                yield rule, rule
        ready = replace(written, body=tuple(body))
        yield (_with_plain_probabilities(ready) if isinstance(ready, Choice) else ready), written


def _filled(atom: Atom) -> Atom:
    terms = (Variable(f"Any {place}") if term == _BLANK else term for place, term in enumerate(atom.terms))
    return replace(atom, terms=tuple(terms))


def _with_plain_probabilities(choice: Choice) -> Choice:
    outcomes, body = list(choice.outcomes), list(choice.body)
    for place, outcome in enumerate(outcomes):
        if isinstance(outcome.probability, Operation):
            outcomes[place] = replace(outcome, probability=Variable(f"Probability {place}"))
            body.append(Comparison(outcomes[place].probability, "=", outcome.probability))
    return replace(choice, outcomes=tuple(outcomes), body=tuple(body))


def _relaxed_rules(clause: _Source, uncertain: Collection[Predicate]) -> Iterator[Rule]:
    body = _relaxed(clause.body, uncertain)
    for head in _heads(clause):
        yield Rule(_as("possible", head), body, clause.origin)
        if head.predicate not in uncertain:
            continue
        for atom in atoms(*clause.body):
            if atom.predicate in uncertain:
                yield Rule(_as("wanted", atom), (_as("wanted", head), *body), clause.origin)


def _relaxed(body: Sequence[Literal], uncertain: Collection[Predicate]) -> tuple[Literal, ...]:
    kept = (each for each in body if not _is_uncertain_negation(each, uncertain))
    return tuple(
        _as("possible", each) if isinstance(each, Atom) and each.predicate in uncertain else each for each in kept
    )


def _is_uncertain_negation(literal: Literal, uncertain: Collection[Predicate]) -> bool:
    return isinstance(literal, Negation) and literal.atom.predicate in uncertain


def _heads(clause: _Source) -> list[Atom]:
    return [each.atom for each in clause.outcomes] if isinstance(clause, Choice) else [clause.head]


def _as(family: str, atom: Atom) -> Atom:
    return replace(atom, label=f"{family} {atom.label}")


def _fact(atom: Atom, binding: dict[str, Value]) -> Fact:
    return atom.predicate, tuple(_value(term, binding) for term in atom.terms)


def _value(term: Expression, binding: dict[str, Value]) -> Value:
    assert not isinstance(term, Operation)
    return binding[term.name] if isinstance(term, Variable) else term
