"""How deep the shortest proof of a fact is. Worked out only when someone asks why, so queries record nothing.

A first fixpoint goes backward from the fact to all that takes part in some proof of it. A second derives just those
facts again, all strata together, so that the round in which one appears is its depth.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rulelearn.core.relation import Relation
from rulelearn.core.rows import Rows, concatenate
from rulelearn.engine.faults import Reporter
from rulelearn.engine.fixpoint import Clause, Environment, Fixpoint
from rulelearn.engine.goals import Source, Stored
from rulelearn.engine.limits import Limits
from rulelearn.engine.on_demand import OnDemand
from rulelearn.language.renaming import with_named_blanks
from rulelearn.language.syntax import Atom, Literal, Predicate, Rule, atoms, variables

_NEEDED, _PROVED, _INSTANCE = "needed ", "proved ", "instance"
_RULES_MAY_FIRE = Atom("rules may fire", label=_PROVED)
"""Holds from the second round, so that stated facts are shallower than any derived one."""


def proof_depths(
    predicate: Predicate, facts: Rows, clauses_of: Callable[[Predicate], Sequence[Clause]], environment: Environment
) -> dict[Predicate, Relation]:
    """For each derived predicate in a proof of these facts, its facts there with their depths in one more column."""
    clauses = reachable(predicate, clauses_of)
    everything = [clause for some in clauses.values() for clause in some]
    recorded: list[Clause] = []
    for place, clause in enumerate(everything):
        if any(isinstance(environment.source(atom.predicate), OnDemand) for atom in atoms(*clause.body)):
            instances, everything[place] = _through_instances(clause, place, clauses)
            recorded.append(instances)
    backward = Fixpoint(
        [*(_marked(each.open_atom, _NEEDED).predicate for each in clauses), *(it.head.predicate for it in recorded)],
        [*recorded, *(each for clause in everything for each in _backward(clause, clauses))],
        environment,
    )
    backward.relations[_marked(predicate.open_atom, _NEEDED).predicate].add(facts)
    proved = {_marked(each.open_atom, _PROVED).predicate: each for each in clauses}
    forward = Fixpoint(
        [*proved, _RULES_MAY_FIRE.predicate],
        [Clause(_RULES_MAY_FIRE, (), everything[0].written), *(_forward(clause, clauses) for clause in everything)],
        _Extended(environment, backward.finish()),
    )
    found: dict[Predicate, list[Rows]] = {each: [] for each in clauses}
    for depth, _ in enumerate(forward.rounds()):
        for marked, each in proved.items():
            if len(recent := forward.relations[marked].recent):
                found[each].append(np.concatenate([recent.columns, np.full((1, len(recent)), depth, np.int32)]))
    return {each: Relation(concatenate(parts, each.arity + 1)) for each, parts in found.items()}


def reachable(first: Predicate, clauses_of: Callable[[Predicate], Sequence[Clause]]) -> dict[Predicate, list[Clause]]:
    """The predicates with rules that positive atoms lead to."""
    clauses: dict[Predicate, list[Clause]] = {}
    pending = [first]
    for predicate in pending:
        if predicate not in clauses and (own := clauses_of(predicate)):
            clauses[predicate] = [clause._replace(body=with_named_blanks(clause.body)) for clause in own]
            pending += [each.predicate for clause in own for each in clause.body if isinstance(each, Atom)]
    return clauses


def _through_instances(clause: Clause, number: int, derived: Mapping[Predicate, object]) -> tuple[Clause, Clause]:
    """A clause that records the instances of this one, and this one as it reads them.

    A term cannot be found from one of its parts, so without them each round forward would open every term again.
    """
    premises = [each for each in clause.body if isinstance(each, Atom) and each.predicate in derived]
    instance = Atom(str(number), tuple(dict.fromkeys(variables(clause.head, *premises))), _INSTANCE)
    recording = Clause(instance, (_marked(clause.head, _NEEDED), *clause.body), clause.written)
    return recording, clause._replace(body=(instance, *premises))


def _backward(clause: Clause, derived: Mapping[Predicate, object]) -> Iterator[Clause]:
    instances: tuple[Literal, ...] = tuple(
        each for each in clause.body if isinstance(each, Atom) and each.label == _INSTANCE
    )
    body = instances or (_marked(clause.head, _NEEDED), *clause.body)
    for literal in clause.body:
        if isinstance(literal, Atom) and literal.predicate in derived:
            yield Clause(_marked(literal, _NEEDED), body, clause.written)


def _forward(clause: Clause, derived: Mapping[Predicate, object]) -> Clause:
    body: list[Literal] = [_marked(clause.head, _NEEDED)]
    body += [] if clause.is_stated else [_RULES_MAY_FIRE]
    body += [
        _marked(each, _PROVED) if isinstance(each, Atom) and each.predicate in derived else each for each in clause.body
    ]
    return Clause(_marked(clause.head, _PROVED), tuple(body), clause.written)


def _marked(atom: Atom, mark: str) -> Atom:
    return replace(atom, label=mark + atom.label)


@dataclass(frozen=True)
class _Extended:
    """An environment with some more relations."""

    inner: Environment
    relations: Mapping[Predicate, Relation]

    @property
    def limits(self) -> Limits:
        return self.inner.limits

    def source(self, predicate: Predicate) -> Source:
        return Stored.of(self.relations[predicate]) if predicate in self.relations else self.inner.source(predicate)

    def has_repeats(self, predicate: Predicate) -> bool:
        return self.inner.has_repeats(predicate)

    def reporter(self, rule: Rule) -> Reporter:
        return self.inner.reporter(rule)
