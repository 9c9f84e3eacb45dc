"""Grounds the part of a probabilistic program that some goals need. The engine does the joining.

A view gains a `possible` twin of each uncertain predicate: what would hold if every outcome were drawn and no
uncertain negation failed. Grounding then runs down from the goals in waves. Each wave asks the view for the instances
of the clauses whose heads the last one needed, so a clause is only ever called with its head bound.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

from rulelearn.errors import LimitError, ProgramError
from rulelearn.knowledge.base import Knowledge
from rulelearn.language.denials import guarded
from rulelearn.language.renaming import with_lone_variables_meant, with_named_blanks
from rulelearn.language.scheduling import Call, names_in
from rulelearn.language.scopes import exposed
from rulelearn.language.syntax import (
    DENIED,
    Aggregate,
    Atom,
    Choice,
    Comparison,
    Compound,
    Control,
    Expression,
    Literal,
    Negation,
    Operation,
    Predicate,
    Rule,
    Variable,
    atoms,
    outer_variables,
    variables,
)
from rulelearn.probability.ground import Clause, Fact, GroundChoice, GroundProgram, chances
from rulelearn.terms import ground_term
from rulelearn.values import Value

MOST_CLAUSES = 500_000

_Source: TypeAlias = Rule | Choice
_Row: TypeAlias = tuple[Value, ...]


@dataclass(eq=False)
class _Prepared:
    """A clause that is ready to ground."""

    clause: _Source
    written: _Source
    """But for a name for each `_` that stands for a value."""
    number: int
    denied: Collection[Predicate]
    ground_choices: dict[_Row, GroundChoice] = field(default_factory=dict)

    @cached_property
    def heads(self) -> list[Atom]:
        return [each.atom for each in self.clause.outcomes] if isinstance(self.clause, Choice) else [self.clause.head]

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(dict.fromkeys([*variables(*self.heads), *outer_variables(*self.clause.body)]))

    def body(self, place: int) -> tuple[Literal, ...]:
        """Of one head. The outcomes of a choice share theirs, but for the guards of negated heads."""
        head = self.heads[place]
        return guarded(Rule(head, self.clause.body)).body if head.predicate in self.denied else self.clause.body

    def instances(self, place: int) -> Atom:
        """Holds of one head's arguments, and of the values of all the variables under which it is possible."""
        return Atom(f"{self.number} {place}", (*self.heads[place].terms, *self.variables), "instance")


def ground(knowledge: Knowledge, goals: Sequence[Rule], *, is_learning: bool = False) -> GroundProgram:
    """The clauses of all that the goals' heads may hold of, and of every uncertain fact below those.

    For learning, a probability that is unknown stands as 0.
    """
    needed = knowledge.dependencies.needed(atom.predicate for goal in goals for atom in atoms(*goal.body))
    predicates = [each for each in needed if each in knowledge.uncertain]
    for predicate in predicates:
        _refuse_unsupported(knowledge, predicate)
    uncertain = {*predicates, *(goal.head.predicate for goal in goals)}
    choices = {id(choice): choice for each in predicates for choice in knowledge.choices(each)}
    if not is_learning and (unknown := next((each for each in choices.values() if each.has_unknowns), None)):
        hint = "rulelearn learn PROGRAM --examples FILE writes the program with its numbers"
        raise ProgramError("the goal rests on a probability that has not been learned yet", unknown.origin, hint)
    plain = [rule for each in predicates for rule in knowledge.rules(each)]
    pairs = _prepared([*goals, *plain, *choices.values()], uncertain)
    denied = {each._replace(label="") for each in needed if each.label == DENIED}
    clauses = [_Prepared(*pair, number, denied) for number, pair in enumerate(pairs)]
    facts = {_possible(each.open_atom).predicate: knowledge.facts(each) for each in predicates}
    rules = [with_lone_variables_meant(rule) for each in clauses for rule in _relaxed_rules(each, uncertain)]
    grounder = _Grounder(knowledge.view(facts=facts, rules=rules), clauses, uncertain)
    return grounder.run({goal.head.predicate for goal in goals})


def unknown_choices(knowledge: Knowledge) -> list[Choice]:
    """Those with a probability to learn."""
    found = {id(each): each for predicate in sorted(knowledge.uncertain) for each in knowledge.choices(predicate)}
    return [each for each in found.values() if each.has_unknowns]


class _Grounder:
    def __init__(self, view: Knowledge, clauses: Iterable[_Prepared], uncertain: Collection[Predicate]) -> None:
        self._view, self._uncertain = view, uncertain
        self._program: defaultdict[Fact, list[Clause]] = defaultdict(list)
        self._by_head: defaultdict[Fact | Predicate, list[tuple[_Prepared, int]]] = defaultdict(list)
        for clause in clauses:
            for place, head in enumerate(clause.heads):
                self._by_head[head.predicate if names_in(head) else _fact(head, {})].append((clause, place))
        self._seen: set[Fact] = set()
        self._wanted: defaultdict[Predicate, list[_Row]] = defaultdict(list)
        self._size = 0

    def run(self, goals: Collection[Predicate]) -> GroundProgram:
        for head, own in self._by_head.items():
            if (head if isinstance(head, Predicate) else head[0]) in goals:
                for clause, place in own:
                    self._add(clause, place, [()])
        while self._wanted:
            wave, self._wanted = self._wanted, defaultdict(list)
            for predicate, rows in wave.items():
                self._expand(predicate, rows)
        return dict(self._program)

    def _expand(self, predicate: Predicate, rows: Sequence[_Row]) -> None:
        for row in self._view.stated_among(predicate, rows):
            self._program[predicate, row].append(Clause())
        for clause, place in self._by_head.get(predicate, ()):
            self._add(clause, place, rows)
        for row in rows:
            for clause, place in self._by_head.get((predicate, row), ()):
                self._add(clause, place, [()])

    def _add(self, prepared: _Prepared, place: int, keys: Sequence[_Row]) -> None:
        body, head = prepared.body(place), prepared.heads[place]
        present = [each for each in body if isinstance(each, Atom) and each.predicate in self._uncertain]
        absent = list(atoms(*(each for each in body if _is_uncertain_negation(each, self._uncertain))))
        for binding in self._bindings(prepared, place, keys):
            needs = (tuple(_fact(atom, binding) for atom in each) for each in (present, absent))
            clause = Clause(next(needs), next(needs), _ground_choice(prepared, binding), place)
            self._program[_fact(head, binding)].append(clause)
            for fact in clause.facts:
                if fact not in self._seen:
                    self._seen.add(fact)
                    self._wanted[fact[0]].append(fact[1])

    def _bindings(self, prepared: _Prepared, place: int, keys: Sequence[_Row]) -> list[dict[str, Value]]:
        names, origin = [each.name for each in prepared.variables], prepared.clause.origin
        if not (names or prepared.body(place)):
            return [{}]
        instances = prepared.instances(place).predicate
        if not self._view.modes.allows(Call(instances, tuple(range(len(keys[0]))))):
            message = f"a call of {prepared.heads[place].predicate} leaves a variable of this clause open"
            raise ProgramError(
                message, origin, "a choice is drawn for values of all its variables: bind it in the body"
            )
        found = self._view.starting_with(instances, keys)
        self._size += len(found)
        if self._size > MOST_CLAUSES:
            message = f"the goal rests on more than {MOST_CLAUSES:,} uncertain instances of rules"
            raise LimitError(message, origin, "ask a narrower goal, or make some of the choices certain")
        rows = self._view.tuples(found).rows()
        return [dict(zip(names, row[len(row) - len(names) :], strict=True)) for row in rows]


def _ground_choice(prepared: _Prepared, binding: Mapping[str, Value]) -> GroundChoice | None:
    clause, written = prepared.clause, prepared.written
    if not (isinstance(clause, Choice) and isinstance(written, Choice)):
        return None
    if (key := tuple(binding.values())) not in prepared.ground_choices:
        given = [_value(each.probability, binding) for each in clause.outcomes]
        prepared.ground_choices[key] = GroundChoice(written, binding, chances(given, clause.origin))
    return prepared.ground_choices[key]


def _refuse_unsupported(knowledge: Knowledge, predicate: Predicate) -> None:
    rules = knowledge.rules(predicate)
    if knowledge.is_ordered(predicate) or knowledge.computed(predicate):
        kind = "is ordered" if knowledge.is_ordered(predicate) else "is computed by a model"
        origin = rules[0].origin if rules else None
        raise ProgramError(f"{predicate} {kind}, so it cannot depend on a probabilistic choice", origin)


def _refuse_hidden_variables(body: Sequence[Literal]) -> None:
    """ProbLog draws a choice for each value of such a variable, but a helper shows only that it has one."""
    for control in (each for each in body if isinstance(each, Control) and each.form.kind in ("and", "or")):
        for rule in control.rules:
            _refuse_hidden_variables(rule.body)
            if not exposed(with_named_blanks(rule.body)) <= names_in(rule.head):
                message = "a variable of this choice stands in only some of the alternatives"
                hint = "for a draw for each value write a choice for each alternative, or for one draw give them a rule"
                raise ProgramError(message, control.origin, hint)


def _prepared(clauses: Iterable[_Source], uncertain: set[Predicate]) -> Iterator[tuple[_Source, _Source]]:
    """Each clause ready to ground, and as written but for a name for each positive `_`.

    Each probability becomes a term, and an uncertain negation that has a `_` gets a new predicate.
    """
    for each in clauses:
        if isinstance(each, Choice):
            _refuse_hidden_variables(each.body)
        written = _without_blanks(each)
        body = list(written.body)
        for place, literal in enumerate(body):
            inner = [atom for atom in atoms(literal) if atom.predicate in uncertain]
            if inner and isinstance(literal, Aggregate):
                message = f"an aggregate cannot range over {inner[0].predicate}, which is uncertain"
                raise ProgramError(message, inner[0].origin or each.origin)
            if inner and (filled := with_named_blanks(inner)) != tuple(inner):
                some = Atom(f"some {len(uncertain)}", tuple(dict.fromkeys(variables(*inner))), "chance")
                uncertain.add(some.predicate)
                body[place], rule = Negation(some), Rule(some, filled, each.origin)
                yield rule, rule
        ready = replace(written, body=tuple(body))
        yield (_with_plain_probabilities(ready) if isinstance(ready, Choice) else ready), written


def _without_blanks(clause: _Source) -> _Source:
    heads = [each.atom for each in clause.outcomes] if isinstance(clause, Choice) else [clause.head]
    named = with_named_blanks([*heads, *clause.body])
    heads, body = list(atoms(*named[: len(heads)])), named[len(heads) :]
    if isinstance(clause, Rule):
        return replace(clause, head=heads[0], body=body)
    outcomes = (replace(each, atom=head) for each, head in zip(clause.outcomes, heads, strict=True))
    return replace(clause, outcomes=tuple(outcomes), body=body)


def _with_plain_probabilities(choice: Choice) -> Choice:
    outcomes, body = list(choice.outcomes), list(choice.body)
    for place, outcome in enumerate(outcomes):
        if outcome.is_unknown:
            outcomes[place] = replace(outcome, probability=0)
        elif isinstance(outcome.probability, Operation):
            outcomes[place] = replace(outcome, probability=Variable(f"Probability {place}"))
            body.append(Comparison(outcomes[place].probability, "=", outcome.probability))
    return replace(choice, outcomes=tuple(outcomes), body=tuple(body))


def _relaxed_rules(prepared: _Prepared, uncertain: Collection[Predicate]) -> Iterator[Rule]:
    for place, head in enumerate(prepared.heads):
        if head.predicate in uncertain:
            kept = (each for each in prepared.body(place) if not _is_uncertain_negation(each, uncertain))
            body = tuple(_possible(e) if isinstance(e, Atom) and e.predicate in uncertain else e for e in kept)
            inputs = prepared.clause.inputs if isinstance(prepared.clause, Rule) else ()
            yield Rule(_possible(head), body, prepared.clause.origin, inputs=inputs)
            if prepared.body(place) or prepared.variables:
                yield Rule(prepared.instances(place), body, prepared.clause.origin)


def _is_uncertain_negation(literal: Literal, uncertain: Collection[Predicate]) -> bool:
    return isinstance(literal, Negation) and literal.atom.predicate in uncertain


def _possible(atom: Atom) -> Atom:
    return Atom(atom.name, atom.terms, f"possible {atom.label}", atom.origin)


def _fact(atom: Atom, binding: Mapping[str, Value]) -> Fact:
    return atom.predicate, tuple(_value(term, binding) for term in atom.terms)


def _value(term: Expression, binding: Mapping[str, Value]) -> Value:
    assert not isinstance(term, Operation)
    if isinstance(term, Compound):
        return ground_term(term.functor, [_value(each, binding) for each in term.arguments])
    return binding[term.name] if isinstance(term, Variable) else term
