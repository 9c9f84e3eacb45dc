"""A program as plain Datalog, in which each predicate has a table of its own.

A predicate that needs arguments bound has no such table. So each call gets a copy of it, for the keys that the
literals before the call give. Where those keys would come from a recursion, its clauses take the place of the call.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from itertools import accumulate
from operator import or_

from rulelearn.errors import Origin
from rulelearn.knowledge import Knowledge
from rulelearn.language.control import is_commitment
from rulelearn.language.flattening import flattened
from rulelearn.language.names import FreshNames
from rulelearn.language.renaming import substituted
from rulelearn.language.scheduling import Call, Scheduler, bound_columns, names_in
from rulelearn.language.syntax import (
    CONTROL,
    Aggregate,
    Atom,
    Comparison,
    Control,
    Literal,
    Negation,
    Predicate,
    Query,
    Rule,
    Term,
    Variable,
    atoms,
    controls,
    outer_variables,
    variables,
)
from rulelearn.sql.determinacy import determined
from rulelearn.sql.operands import InexpressibleError
from rulelearn.sql.planner import refuse_unless_rules
from rulelearn.sql.refusals import EMBEDDED, refuse_patterns
from rulelearn.terms import EMPTY_LIST, LIST
from rulelearn.values import GroundTerm

MAX_RULES = 5000
_MEMBER = (Predicate("member", 2), Predicate("memberchk", 2))


def unfolded(knowledge: Knowledge, goal: Query) -> tuple[Knowledge, Query]:
    """A view and a goal with the same answers."""
    knowledge.admit(goal.body)
    needed = knowledge.dependencies.needed(each.predicate for each in atoms(*goal.body))
    question = Rule(Atom("goal"), goal.body, goal.origin)
    for rule in (question, *(rule for each in needed for rule in knowledge.rules(each))):
        refuse_patterns(rule)
    unfolder = _Unfolder(knowledge)
    if not any(unfolder.has_no_table(each) or unfolder.is_membership(each) for each in needed):
        return knowledge, goal
    knowledge.check_calls(goal)
    for predicate in needed:  # a copy would have only its rules
        refuse_unless_rules(knowledge, predicate)
    changed: dict[Predicate, list[Rule]] = {}
    for predicate in (each for each in needed if not unfolder.has_no_table(each)):
        stratum = knowledge.dependencies.stratum(predicate)
        own = knowledge.rules(predicate)
        if (rules := [each for rule in own for each in unfolder.rules(rule, stratum)]) != own:
            changed[predicate] = [*_stated(knowledge, predicate), *rules]
    [question] = unfolder.rules(question, ())
    return knowledge.redefined(changed | unfolder.added), replace(goal, body=question.body)


def clauses_of(knowledge: Knowledge, predicate: Predicate) -> list[Rule]:
    """With the facts that are stated in text."""
    return [*_stated(knowledge, predicate), *knowledge.rules(predicate)]


def _stated(knowledge: Knowledge, predicate: Predicate) -> list[Rule]:
    return [Rule(Atom(predicate.name, row, predicate.label)) for row in knowledge.stated_facts(predicate)]


class _Unfolder:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, self._modes = knowledge, knowledge.modes
        self._scheduler = Scheduler(self._modes.is_safe, lambda _: False)
        self._names = FreshNames(each.name for each in knowledge.predicates())
        self._count = 0
        self.added: dict[Predicate, list[Rule]] = {}

    def has_no_table(self, predicate: Predicate) -> bool:
        return predicate.label == CONTROL or self._needs_keys(predicate)

    def is_membership(self, predicate: Predicate) -> bool:
        return predicate in _MEMBER and self._knowledge.is_builtin(predicate)

    def rules(self, rule: Rule, recursive: Collection[Predicate]) -> Iterator[Rule]:
        """Plain rules that say what this one does. `recursive` is the stratum of its head."""
        rule = replace(rule, body=tuple(map(self._listed, self._uncommitted(rule))), inputs=(), written=None)
        if not any(self.has_no_table(each.predicate) for each in atoms(*rule.body)):
            yield rule
            return
        outside = [each for each in rule.body if all(atom.predicate not in recursive for atom in atoms(each))]
        outer = [*variables(rule.head), *outer_variables(*rule.body)]
        ordered = self._scheduler.schedule(outside, set(), outer).ordered
        late = [each for each in rule.body if each not in ordered]
        for literal in late:
            if isinstance(literal, Atom) and self.has_no_table(literal.predicate):
                for each in self._in_place(rule, literal):
                    yield from self.rules(each, recursive)
                return
        if any(self._needs_keys(each.predicate) for each in atoms(*late)):
            message = "SQL cannot express this rule: a negation, condition or aggregate needs a value of the recursion"
            raise InexpressibleError(message, rule.origin, EMBEDDED)
        yield replace(rule, body=tuple(self._body([*ordered, *late], [], rule)))

    def _listed(self, literal: Literal) -> Literal:
        """A list that is written out in `member` becomes facts."""
        match literal:
            case Atom(_, (item, GroundTerm() as items)) if self.is_membership(literal.predicate):
                if items.functor == LIST and items.arguments[-1] == EMPTY_LIST:
                    listed = Atom(self._names.fresh("listed"), (item,), origin=literal.origin)
                    self.added[listed.predicate] = [Rule(Atom(listed.name, (each,))) for each in items.arguments[:-1]]
                    return listed
            case Negation(atom) if isinstance(inner := self._listed(atom), Atom):
                return Negation(inner)
            case Aggregate():
                return replace(literal, body=tuple(map(self._listed, literal.body)))
        return literal

    def _uncommitted(self, rule: Rule) -> Iterator[Literal]:
        """The engine checks that a condition has but one solution. SQL cannot, so that must be evident."""
        for literal in rule.body:
            if isinstance(literal, Control) and is_commitment(literal):
                inputs = names_in(*(literal.form.parameters[each] for each in literal.rules[0].inputs))
                if not names_in(*literal.form.parameters) <= determined(
                    literal.form.bodies[0], inputs, self._knowledge
                ):
                    message = "SQL cannot commit to a condition that may have several solutions"
                    hint = "choose one of them with min or max"
                    raise InexpressibleError(message, literal.origin or rule.origin, hint)
                goals = next(controls(*literal.rules[0].body))
                literal = replace(goals, terms=literal.terms)
            yield literal

    def _needs_keys(self, predicate: Predicate) -> bool:
        return not (self._knowledge.is_builtin(predicate) or self._modes.is_safe(Call(predicate, ())))

    def _body(self, ordered: Iterable[Literal], before: Sequence[Literal], host: Rule) -> list[Literal]:
        done = list(before)
        for literal in ordered:
            match literal:
                case Atom():
                    done.append(self._call(literal, done, host))
                case Negation(atom):
                    done.append(Negation(self._call(atom, done, host)))
                case Aggregate() if any(self.has_no_table(each.predicate) for each in atoms(literal)):
                    done.append(self._aggregate(literal, done, host))
                case _:
                    done.append(literal)
        return done[len(before) :]

    def _aggregate(self, aggregate: Aggregate, before: Sequence[Literal], host: Rule) -> Aggregate:
        """Its own variables get new names, since in a rule for keys they stand outside the braces."""
        outer = names_in(host.head, *outer_variables(*host.body))
        renamed = substituted(aggregate, self._fresh(names_in(aggregate) - outer, host))
        assert isinstance(renamed, Aggregate)
        inner = self._scheduler.schedule(renamed.body, outer).ordered
        return replace(renamed, body=tuple(self._body(inner, before, host)))

    def _call(self, atom: Atom, before: Sequence[Literal], host: Rule) -> Atom:
        if not self.has_no_table(atom.predicate):
            return atom
        self._number(host.origin)
        name = self._names.fresh(f"{host.head.name}_part" if atom.label == CONTROL else atom.name)
        copy, rules = Atom(name, atom.terms, origin=atom.origin), self._clauses(atom.predicate, host)
        if self._needs_keys(atom.predicate):
            columns, keys = bound_columns(atom.terms, names_in(*outer_variables(*before))), f"{name}_keys"
            head = Atom(self._names.fresh(keys), tuple(atom.terms[each] for each in columns))
            self.added[head.predicate] = [Rule(head, self._binding(names_in(head), before), host.origin)]
            rules = [
                replace(it, body=(replace(head, terms=tuple(it.head.terms[each] for each in columns)), *it.body))
                for it in rules
            ]
        renamed = (replace(rule, head=Atom(name, rule.head.terms)) for rule in rules)
        self.added[copy.predicate] = [each for rule in renamed for each in self.rules(rule, ())]
        return copy

    def _binding(self, wanted: Set[str], ordered: Sequence[Literal]) -> tuple[Literal, ...]:
        """The literals that bind these variables, and the plain tests on them.

        Other copies are left out: a database that writes out each CTE where it is read would double them at each call.
        """
        bound = list(accumulate((names_in(*outer_variables(each)) for each in ordered), or_, initial=frozenset[str]()))
        binders = set()
        for place in reversed(range(len(ordered))):
            if wanted & (bound[place + 1] - bound[place]):
                binders.add(place)
                wanted = wanted | (names_in(ordered[place]) & bound[place + 1])
        return tuple(
            each
            for place, each in enumerate(ordered)
            if place in binders
            or (names_in(each) <= wanted and all(it.predicate not in self.added for it in atoms(each)))
        )

    def _in_place(self, rule: Rule, call: Atom) -> Iterator[Rule]:
        """The rule once for each clause of the call."""
        place = rule.body.index(call)
        for clause in self._clauses(call.predicate, rule):
            terms: dict[str, Term] = {}
            equations = []
            fresh = self._fresh(names_in(clause.head, *clause.body), rule)
            for own, given in zip(clause.head.terms, call.terms, strict=True):
                if given == Variable("_"):
                    continue
                if isinstance(own, Variable) and own.name not in terms:
                    terms[own.name] = given
                else:
                    equations.append(Comparison(given, "=", terms[own.name] if isinstance(own, Variable) else own))
            body = (substituted(each, fresh | terms) for each in clause.body)
            yield replace(rule, body=(*rule.body[:place], *equations, *body, *rule.body[place + 1 :]))

    def _clauses(self, predicate: Predicate, host: Rule) -> list[Rule]:
        knowledge, rules = self._knowledge, self._knowledge.rules(predicate)
        is_special = predicate.label != CONTROL and (
            knowledge.is_ordered(predicate) or knowledge.choices(predicate) or knowledge.catalog.find(predicate)
        )
        if is_special or (predicate.label != CONTROL and knowledge.dependencies.is_recursive(predicate)):
            kind = "it is more than plain rules" if is_special else "it is recursive"
            message = f"SQL cannot express {predicate}, as {kind} and needs an argument bound"
            raise InexpressibleError(message, rules[0].origin if rules else host.origin, EMBEDDED)
        return list(map(flattened, clauses_of(knowledge, predicate)))

    def _fresh(self, names: Iterable[str], host: Rule) -> dict[str, Term]:
        number = self._number(host.origin)
        return {name: Variable(f"{name} {number}") for name in names}

    def _number(self, origin: Origin | None) -> int:
        self._count += 1
        if self._count > MAX_RULES:
            raise InexpressibleError("this rule has too many cases once its calls are written out", origin, EMBEDDED)
        return self._count
