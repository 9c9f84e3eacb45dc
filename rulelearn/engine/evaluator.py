"""Decides what to evaluate, and keeps the results until the program changes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import numpy as np

from rulelearn.core import memory
from rulelearn.core.dictionary import Dictionary
from rulelearn.core.relation import Relation
from rulelearn.core.rows import Rows, concatenate, one_row
from rulelearn.core.tuple_set import number_rows
from rulelearn.engine import builtins
from rulelearn.engine.best_first import thin_proof_depths
from rulelearn.engine.best_rows import BestRows
from rulelearn.engine.definitions import STATED, Definitions, stated_clause
from rulelearn.engine.faults import GOAL, Reporter
from rulelearn.engine.fixpoint import Clause, FirstMatch, Fixpoint
from rulelearn.engine.goals import Source, Stored
from rulelearn.engine.limits import Limits
from rulelearn.engine.linear_recursion import rewrite_additive, rewrite_linear
from rulelearn.engine.magic_sets import magic_predicate, rewrite
from rulelearn.engine.on_demand import Finder, OnDemand, Row, answers, probing
from rulelearn.engine.outdated import Outdated, is_worth_keeping
from rulelearn.engine.proof_depth import proof_depths, reachable
from rulelearn.engine.relaxation import Relaxation
from rulelearn.engine.selections import Selections, is_selection
from rulelearn.engine.tabling import Tabling
from rulelearn.engine.total_demand import TotalDemand
from rulelearn.errors import LimitError, Origin
from rulelearn.language.flattening import CELL, flattened
from rulelearn.language.open_arguments import check_calls
from rulelearn.language.optima import Optimum
from rulelearn.language.scheduling import Call, names_in
from rulelearn.language.solutions import COPY, original
from rulelearn.language.syntax import Atom, Literal, Predicate, Rule, Term, atoms

_DEEPEST_ASKING = 24
"""Below so many strata that ask one another, the rest are evaluated in full and bottom up, to spare the stack."""

_FEW_KEYS = 32

_MANY_USES = 32
"""So many askers cost more than to evaluate a simple helper in full."""


@dataclass(frozen=True)
class _Inheritance:
    """A view takes from its parent what its changes do not reach, as long as the parent stays as it was."""

    parent: Evaluator
    definitions: Definitions
    affected: Set[Predicate]


class Evaluator:
    def __init__(self, definitions: Definitions, dictionary: Dictionary) -> None:
        self.limits = Limits()
        self._definitions, self._dictionary = definitions, dictionary
        self._whole: dict[Predicate, Relation] = {}
        self._outdated = Outdated()
        self._partial: dict[tuple[Call, bool], Fixpoint | None] = {}
        self._demands: dict[Predicate, TotalDemand] = {}
        self._tablings: dict[Predicate, Tabling] = {}
        self._copies: dict[Predicate, Relation] = {}
        self._warned: set[Rule] = set()
        self._inheritance: _Inheritance | None = None
        self._depth = 0

    def update(self, definitions: Definitions, changed: Set[Predicate]) -> None:
        """Forgets only what depends on the changed predicates. Unless this is a view, a query may yet mend that."""
        if not self._inheritance:
            self._outdated.keep(self._definitions, definitions, changed, self._whole)
        stale = definitions.dependencies.dependents(changed)
        self._whole = {predicate: rows for predicate, rows in self._whole.items() if predicate not in stale}
        self._copies = {predicate: rows for predicate, rows in self._copies.items() if predicate not in stale}
        self._partial = {key: state for key, state in self._partial.items() if key[0].predicate not in stale}
        self._tablings, self._demands = {}, {}
        if inherited := self._inheritance:
            self._inheritance = _Inheritance(inherited.parent, inherited.definitions, stale | inherited.affected)
        self._definitions = definitions

    def branch(self) -> Evaluator:
        """An evaluator that shares this one's results, and can be updated without disturbing it."""
        child = Evaluator(self._definitions, self._dictionary)
        child.limits, child._warned = self.limits, self._warned
        child._inheritance = _Inheritance(self, self._definitions, frozenset())
        return child

    def relation(self, predicate: Predicate) -> Relation:
        if not self._definitions.modes.is_datalog(predicate):
            self._check(Rule(atom := predicate.open_atom, (atom,)))
        with self._guarded():
            return self._evaluate(predicate)

    def solve(self, body: Sequence[Literal], terms: Sequence[Term], origin: Origin | None = None) -> Relation:
        """The distinct values of the terms under which the body holds."""
        flat = flattened(goal := Rule(Atom(GOAL, tuple(terms)), tuple(body), origin))
        if not all(self._definitions.modes.is_datalog(each.predicate) for each in atoms(*flat.body)):
            self._check(goal)
        match flat.body:
            case [Atom() as atom] if atom.terms == tuple(terms) and len(names_in(*terms)) == len(terms):
                return self.relation(atom.predicate)
        self._warned.discard(goal)
        with self._guarded():
            head = goal.head.predicate
            return Fixpoint([head], [Clause(flat.head, flat.body, goal)], self).finish()[head]

    def starting_with(self, predicate: Predicate, keys: Rows) -> Relation:
        """The rows whose first columns are one of these distinct keys. The call must be safe."""
        if not (columns := tuple(range(len(keys)))):
            return self.relation(predicate)
        with self._guarded():
            indexes = [part.index(columns) for part in self.source(predicate).supply(columns, keys)]
        return Relation(concatenate([each.columns[:, each.matches(keys)[1]] for each in indexes], predicate.arity))

    def finder(self, call: Call) -> Finder:
        """Answers a safe call one key at a time."""
        definitions, predicate = self._definitions, call.predicate
        if definitions.builtin(predicate):
            return builtins.finder(call, self._dictionary, self.limits.work)
        if definitions.is_ordered(predicate) or not definitions.modes.is_on_demand(predicate):
            source = self.source(predicate)
            return probing(source.supply, source.stored(), predicate.arity, call.key_columns)
        if predicate not in self._tablings:
            tabling = Tabling(
                self._together(predicate), self._clauses, definitions.optimum, definitions.modes, self, self._dictionary
            )
            self._tablings |= dict.fromkeys(self._answered_with(predicate), tabling)
        return self._tablings[predicate].finder(call)

    def guarded_finder(self, call: Call) -> Finder:
        """For a caller outside the engine."""
        find = self.finder(call)

        def guarded(key: Row) -> Iterable[Row]:
            try:
                return find(key)
            except BaseException:
                with self._guarded():  # to enter it for each key would take as long as the call
                    raise

        return guarded

    def proof_depths(self, predicate: Predicate, facts: Rows) -> dict[Predicate, Relation]:
        """For some true facts of a predicate with rules: see `proof_depth`."""
        with self._guarded():
            if not (selections := self._selections(predicate)):
                return proof_depths(predicate, facts, self._clauses, self)
            giving = [Clause(rule.head, rule.body, rule) for rule in selections.giving(facts)]
            return proof_depths(
                predicate, facts, lambda each: giving if each == predicate else self._clauses(each), self
            )

    def thin_proof_depths(self, predicate: Predicate, fact: Row) -> dict[Predicate, Relation] | None:
        """For a fact that may not hold, if it rests on a recursion of plain Datalog: see `best_first`."""
        known = self._definitions
        needed = known.dependencies.needed([predicate])
        if not (known.modes.is_datalog(predicate) and any(map(known.dependencies.is_recursive, needed))):
            return None
        if any(known.is_ordered(each) or known.optimum(each) or known.computed(each) for each in needed):
            return None
        with self._guarded():
            return thin_proof_depths(predicate, fact, reachable(predicate, self._clauses), self)

    def source(self, predicate: Predicate) -> Source:
        if predicate.label.startswith(STATED):
            return Stored.of(self._definitions.facts(predicate._replace(label=predicate.label.removeprefix(STATED))))
        if predicate.label == COPY:
            return Stored.of(self._with_repeats(original(predicate)))
        modes, known = self._definitions.modes, self._known(predicate)
        if known is None and modes.is_on_demand(predicate):
            in_batches = None if self._goes_by_key(predicate) else partial(self._ask, predicate)
            is_builtin = predicate.label != CELL and self._definitions.builtin(predicate) is not None
            return OnDemand(
                predicate, modes.allows, modes.may_be_endless(predicate), self.finder, in_batches, is_builtin
            )
        return _Derived(self, predicate) if known is None else Stored.of(known)

    def has_repeats(self, predicate: Predicate) -> bool:
        return len(self._definitions.repeats(predicate)) > 0

    def reporter(self, rule: Rule) -> Reporter:
        is_learned = rule.origin is None or self._definitions.is_learned(rule)  # a learner's own have no text
        return Reporter(rule, self._dictionary, self._warned, is_learned)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with memory.limited_to(self.limits.memory):
                yield
        except BaseException as error:  # a limit or Ctrl-C leaves partial results in the middle of a round
            self._partial.clear()
            self._tablings.clear()
            if isinstance(error, MemoryError | LimitError):
                self._outdated.clear()
            if isinstance(error, RecursionError):
                raise LimitError("the goal rests on too long a chain of rules that each need their arguments") from None
            if isinstance(error, MemoryError):
                raise LimitError("the facts need more memory than the limit allows", hint="see --max-memory") from None
            raise

    def _check(self, goal: Rule) -> None:
        check_calls(goal, self._definitions.modes, self._definitions)

    def _goes_by_key(self, predicate: Predicate) -> bool:
        definitions = self._definitions
        is_tabled = definitions.modes.is_on_demand(predicate) and definitions.dependencies.is_recursive(predicate)
        return is_tabled or definitions.builtin(predicate) is not None

    def _owner(self, predicate: Predicate) -> Evaluator:
        """The furthest ancestor for which the predicate means the same."""
        owner = self
        while (link := owner._inheritance) and link.parent._definitions is link.definitions:
            if predicate in link.affected:
                break
            owner = link.parent
        return owner

    def _known(self, predicate: Predicate) -> Relation | None:
        definitions = self._definitions
        if not (definitions.rules(predicate) or definitions.computed(predicate) or definitions.builtin(predicate)):
            if not (optimum := definitions.optimum(predicate)):
                return definitions.facts(predicate)
            if predicate not in self._whole:
                (best := BestRows(optimum, self._dictionary)).add(definitions.facts(predicate).columns)
                self._whole[predicate] = best.finish()
            return self._whole[predicate]
        return self._owner(predicate)._whole.get(predicate)

    def _evaluate(self, predicate: Predicate) -> Relation:
        if (known := self._known(predicate)) is not None:
            return known
        owner = self._owner(predicate)
        owner._outdated.mend(predicate, owner._definitions, owner._whole, owner.reporter)
        is_too_deep = self._depth >= _DEEPEST_ASKING
        for each in self._definitions.dependencies.needed([predicate]) if is_too_deep else [predicate]:
            if self._known(each) is None and (each == predicate or not self._definitions.modes.is_on_demand(each)):
                with self._deeper():
                    self._owner(each)._whole |= self._stratum(each)
        return self._owner(predicate)._whole[predicate]

    def _with_repeats(self, predicate: Predicate) -> Relation:
        """Its facts with a 0 after them, and its table's repeated rows with their numbers."""
        if predicate not in self._copies:
            firsts = np.pad(self._evaluate(predicate).columns, ((0, 1), (0, 0)))
            self._copies[predicate] = Relation(np.hstack([firsts, self._definitions.repeats(predicate).columns]))
        return self._copies[predicate]

    def _stratum(self, predicate: Predicate) -> dict[Predicate, Relation]:
        if computed := self._definitions.computed(predicate):
            inputs = {each: self._evaluate(each) for each in computed.inputs}
            return {predicate: computed.evaluate(inputs, self._dictionary)}
        if self._goes_by_key(predicate):
            return {predicate: answers(Call(predicate, ()), self.finder, one_row())}
        if selections := self._selections(predicate):
            return {predicate: selections.relation()}
        stratum = self._together(predicate)
        clauses = [clause for each in stratum for clause in self._clauses(each)]
        relations = self._fixpoint(stratum, clauses).finish()
        return {each: relations[each] for each in self._answered_with(predicate)}

    def _together(self, predicate: Predicate) -> Sequence[Predicate]:
        """Those that are evaluated with it.

        Beside a best value, the rest of a recursion takes up rows that are bettered later. So it is evaluated again.
        """
        is_optimised = self._definitions.optimum(predicate)
        return self._definitions.dependencies.stratum(predicate) if is_optimised else self._answered_with(predicate)

    def _answered_with(self, predicate: Predicate) -> list[Predicate]:
        optimum, stratum = self._definitions.optimum, self._definitions.dependencies.stratum(predicate)
        return [each for each in stratum if (optimum(each) is None) == (optimum(predicate) is None)]

    def _ask(self, predicate: Predicate, key_columns: tuple[int, ...], keys: Rows) -> Sequence[Relation]:
        call = self._definitions.modes.passed_on(Call(predicate, key_columns))
        keys = keys[[key_columns.index(column) for column in call.key_columns]]
        may_ask = self._depth < _DEEPEST_ASKING or self._definitions.modes.is_on_demand(predicate)
        is_worth_it = call.key_columns and self._known(predicate) is None and may_ask
        is_worth_it = is_worth_it and ((call, False) in self._partial or not self._selections(predicate))
        fixpoint = (self._factored_for(call, keys) or self._fixpoint_for(call, False)) if is_worth_it else None
        if fixpoint is None:
            return [self._evaluate(predicate)]
        fixpoint.relations[magic_predicate(call)].add(keys)
        with self._deeper():
            fixpoint.run()
        if fixpoint is self._partial.get((call, True)) and isinstance(fixpoint, Relaxation) and not fixpoint.is_exact():
            self._partial[call, True] = None
            return self._ask(predicate, call.key_columns, keys)
        if keys.shape[1] > _FEW_KEYS and self._has_become_whole(call, fixpoint):
            self._whole[predicate] = fixpoint.finish()[predicate]
            self._partial = {key: state for key, state in self._partial.items() if key[0].predicate != predicate}
            return [self._whole[predicate]]
        return fixpoint.relations[predicate].settled()

    def _has_become_whole(self, call: Call, fixpoint: Fixpoint) -> bool:
        """Only a whole result is mended after an edit, so nothing else is worth the check."""
        predicate = call.predicate
        if self._inheritance or fixpoint is not self._partial.get((call, False)):
            return False
        if predicate not in self._demands:
            if not is_worth_keeping(self._definitions, predicate, len(fixpoint.relations[predicate])):
                return False
            self._demands[predicate] = TotalDemand(self._clauses(predicate), self.source)
        return self._demands[predicate].is_met(fixpoint.relations)

    def _factored_for(self, call: Call, keys: Rows) -> Fixpoint | None:
        """A factored recursion shares no work between keys, so it serves only while there are few."""
        factored = self._fixpoint_for(call, True)
        return (
            factored
            if factored and len(factored.relations[magic_predicate(call)]) + number_rows(keys)[1] <= _FEW_KEYS
            else None
        )

    def _fixpoint_for(self, call: Call, is_factored: bool) -> Fixpoint | None:
        if (call, is_factored) not in self._partial:
            stratum, optimum = self._together(call.predicate), self._definitions.optimum(call.predicate)
            if self._definitions.computed(call.predicate) or (is_factored and len(stratum) > 1):
                rewriting = None
            elif is_factored:
                clauses = self._clauses(call.predicate)
                rewriting = rewrite_linear(call, clauses) or (optimum and rewrite_additive(call, clauses, optimum))
            else:
                rewriting = rewrite(call, stratum, self._clauses, self.source, self._definitions.modes.passed_on)
            fixpoint = rewriting and self._fixpoint(
                [*stratum, *rewriting.predicates], rewriting.clauses, rewriting.optima
            )
            self._partial[call, is_factored] = fixpoint
        return self._partial[call, is_factored]

    def _fixpoint(
        self, predicates: Sequence[Predicate], clauses: Sequence[Clause], added: Sequence[Optimum] = ()
    ) -> Fixpoint:
        uses = Counter(each.predicate for clause in clauses for each in clause.body if isinstance(each, Atom))
        for helper, count in uses.items():
            if count >= _MANY_USES and helper not in predicates and self._reads_one_row(helper):
                self._evaluate(helper)
        if optima := [*filter(None, map(self._definitions.optimum, predicates)), *added]:
            return Relaxation(predicates, clauses, self, optima, self._dictionary)
        return (FirstMatch if self._definitions.is_ordered(predicates[0]) else Fixpoint)(predicates, clauses, self)

    def _selections(self, predicate: Predicate) -> Selections | None:
        """The predicate's rules, if they are many, and all select from what is stated or cheap to derive."""
        definitions, rules = self._definitions, self._definitions.rules(predicate)
        if len(rules) < _MANY_USES or definitions.is_ordered(predicate) or not all(map(is_selection, rules)):
            return None
        if definitions.optimum(predicate) or not definitions.modes.is_datalog(predicate):
            return None
        read = {each.predicate for rule in rules for each in rule.body if isinstance(each, Atom)}
        if len(definitions.facts(predicate)) or predicate in read:
            return None
        is_cheap = all(not definitions.rules(each) or self._reads_one_row(each) for each in read)
        return Selections(rules, self._evaluate, self._dictionary) if is_cheap else None

    def _reads_one_row(self, predicate: Predicate) -> bool:
        """Whether each of its rules joins only stated facts that share their first argument, as a row's cells do."""
        rules = self._definitions.rules(predicate)
        joins = [[each for each in rule.body if isinstance(each, Atom)] for rule in rules]
        is_stated = not any(self._definitions.rules(each.predicate) for join in joins for each in join)
        is_stated = is_stated and self._definitions.modes.is_datalog(predicate)
        return bool(rules) and is_stated and all(len({each.terms[:1] for each in join}) == 1 for join in joins)

    def _clauses(self, predicate: Predicate) -> list[Clause]:
        rules = self._definitions.rules(predicate)
        pairs = zip(self._definitions.modes.flat_rules(predicate), rules, strict=True)
        clauses = [Clause(flat.head, flat.body, rule) for flat, rule in pairs]
        if rules and len(self._definitions.facts(predicate)):
            clauses.insert(0, stated_clause(predicate, rules[0]))
        return clauses

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1


@dataclass(frozen=True)
class _Derived:
    """A predicate that has not been evaluated, and need not be beyond the keys that a join brings."""

    evaluator: Evaluator
    predicate: Predicate

    def stored(self) -> Sequence[Relation] | None:
        known = self.evaluator._known(self.predicate)
        return None if known is None else [known]

    def supply(self, key_columns: tuple[int, ...], keys: Rows) -> Sequence[Relation]:
        return self.evaluator._ask(self.predicate, key_columns, keys)
