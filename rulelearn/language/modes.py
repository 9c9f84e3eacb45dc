"""Which arguments a call must bind. `first([X|_], X).` has no end of facts, but few for any one list."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Protocol

from rulelearn.language.builtins import Builtin
from rulelearn.language.flattening import flattened
from rulelearn.language.optima import Optimum
from rulelearn.language.scheduling import Call, Schedule, Scheduler, names_in
from rulelearn.language.strata import Dependencies
from rulelearn.language.syntax import Atom, Predicate, Rule


class Rules(Protocol):
    @property
    def dependencies(self) -> Dependencies: ...

    def rules(self, predicate: Predicate) -> Sequence[Rule]: ...

    def is_datalog(self, predicate: Predicate) -> bool:
        """Whether its own rules hold no compound term, and are safe whatever the call binds."""

    def is_ordered(self, predicate: Predicate) -> bool: ...

    def optimum(self, predicate: Predicate) -> Optimum | None: ...

    def builtin(self, predicate: Predicate) -> Builtin | None: ...


class _Kind(IntEnum):
    DATALOG = 0
    """And so is all that it depends on."""
    LISTED = 1
    """It can be evaluated whole."""
    FINITE = 2
    """It needs some argument bound, and then has finitely many answers."""
    ENDLESS = 3
    """It is, or calls, a recursion that can go on making new values."""


class Modes:
    """Worked out for each stratum when it is first asked about."""

    def __init__(self, program: Rules) -> None:
        self._program = program
        self._kinds: dict[Predicate, _Kind] = {}
        self._flat: dict[Predicate, list[Rule]] = {}
        self._verdicts: dict[Call, bool] = {}
        self.scheduler = Scheduler(self.allows, self.may_be_endless)

    def is_datalog(self, predicate: Predicate) -> bool:
        return self._kind(predicate) == _Kind.DATALOG

    def is_on_demand(self, predicate: Predicate) -> bool:
        """Whether it should be evaluated only for the keys that are asked for."""
        return self._kind(predicate) >= _Kind.FINITE

    def may_be_endless(self, predicate: Predicate) -> bool:
        return self._kind(predicate) == _Kind.ENDLESS

    def flat_rules(self, predicate: Predicate) -> Sequence[Rule]:
        """One for each of its rules."""
        if self._program.is_datalog(predicate):
            return self._program.rules(predicate)
        if predicate not in self._flat:
            self._flat[predicate] = list(map(flattened, self._program.rules(predicate)))
        return self._flat[predicate]

    def allows(self, call: Call) -> bool:
        """Whether every rule that the call leads to can bind all its variables."""
        return not self.is_on_demand(call.predicate) or self.is_safe(call)

    def is_safe(self, call: Call) -> bool:
        """A greatest fixpoint: each call is taken to be safe until one of its rules refutes that."""
        while (verdict := self._verdict(call)) is None:
            assumed = [call]
            hopeful = Scheduler(lambda each: self._verdict(each) is not False, self.may_be_endless)
            for each in assumed:
                found = [self.schedule(rule, each, hopeful) for rule in self.flat_rules(each.predicate)]
                if not all(map(is_complete, self.flat_rules(each.predicate), found)):
                    self._verdicts[each] = False
                    break
                made = dict.fromkeys(inner for schedule in found for inner in schedule.calls)
                assumed += [inner for inner in made if self._verdict(inner) is None and inner not in assumed]
            else:
                self._verdicts |= dict.fromkeys(assumed, True)
        return verdict

    def passed_on(self, call: Call) -> Call:
        """What its rules are told of a call. A given value must hide neither an earlier rule's nor a better one."""
        predicate, optimum = call.predicate, self._program.optimum(call.predicate)
        hidden = optimum.column if optimum else predicate.arity - 1 if self._program.is_ordered(predicate) else None
        return Call(predicate, tuple(each for each in call.key_columns if each != hidden))

    def schedule(self, flat: Rule, call: Call, scheduler: Scheduler | None = None) -> Schedule:
        terms = flat.head.terms
        given = names_in(*(terms[each] for each in self.passed_on(call).key_columns))
        return (scheduler or self.scheduler).schedule(flat.body, given, terms)

    def _verdict(self, call: Call) -> bool | None:
        if builtin := self._program.builtin(call.predicate):
            return builtin.allows(call.key_columns)
        if (rules := self._program.rules(call.predicate)) and not set(rules[0].inputs).issubset(call.key_columns):
            return False
        return True if self.is_datalog(call.predicate) else self._verdicts.get(call)

    def _kind(self, predicate: Predicate) -> _Kind:
        if predicate not in self._kinds:
            for each in self._program.dependencies.needed([predicate]):
                if each not in self._kinds:
                    self._classify(self._program.dependencies.stratum(each))
        return self._kinds[predicate]

    def _classify(self, stratum: Sequence[Predicate]) -> None:
        """All below it have their kind."""
        program, first = self._program, stratum[0]
        below = {used for each in stratum for used in program.dependencies.uses(each)}.difference(stratum)
        if program.builtin(first):
            self._kinds[first] = _Kind.FINITE
            return
        if all(map(program.is_datalog, stratum)) and all(self._kinds[each] == _Kind.DATALOG for each in below):
            self._kinds |= dict.fromkeys(stratum, _Kind.DATALOG)
            return
        bodies = [rule.body for each in stratum for rule in self.flat_rules(each)]
        joined = {each.predicate for body in bodies for each in body if isinstance(each, Atom)}.difference(stratum)
        most = max(map(self._kind, joined), default=_Kind.DATALOG)
        if program.dependencies.is_recursive(first):
            is_listed = most <= _Kind.LISTED and all(map(program.is_datalog, stratum))
            self._kinds |= dict.fromkeys(stratum, _Kind.LISTED if is_listed else _Kind.ENDLESS)
        else:
            self._kinds[first] = max(most, _Kind.FINITE)
            if most < _Kind.ENDLESS and self.is_safe(Call(first, ())):
                self._kinds[first] = _Kind.LISTED


def is_complete(flat: Rule, schedule: Schedule) -> bool:
    return not schedule.left and names_in(flat.head) <= schedule.bound
