"""Why a fact holds: a proof of least depth."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain

from rulelearn.core.relation import Relation
from rulelearn.engine.selections import is_selection
from rulelearn.errors import Origin, quietly
from rulelearn.explanation.constructs import arguments_of, collection_in, goals_in, is_added, width, with_blanks
from rulelearn.explanation.steps import Kind, Step, branch
from rulelearn.explanation.witnesses import Binding, bound, holds, matching, solutions, values_of, witness
from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.language.renaming import instance, substituted, with_named_blanks
from rulelearn.language.solutions import takes_every_solution
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Body,
    Comparison,
    Control,
    Literal,
    Negation,
    Predicate,
    Rule,
    Variable,
    outer_variables,
    variables,
)
from rulelearn.language.windows import window_of
from rulelearn.plurals import counted
from rulelearn.values import Value, order_key

_MANY_RULES = 32
_TIMES = Variable("how many times")


class _Depths:
    """The depth of each derived fact in the proofs of one fact, as relations that a body can look up."""

    def __init__(self, knowledge: Knowledge, relations: Mapping[Predicate, Relation]) -> None:
        self._derived = set(relations)
        self.view = knowledge.view(
            facts={self._atom(each.open_atom, 0).predicate: relations[each] for each in relations}
        )

    def of(self, fact: Atom) -> int:
        """0 if it rests on a value that was bettered later, and so has no proof from the facts that hold."""
        return int(solutions(self.view, [self._atom(fact, 0)], [Variable("depth 0")]).columns.max(initial=0))

    def shallower_than(self, depth: int, body: Sequence[Literal]) -> Iterator[Literal]:
        """The body, where it holds by facts whose proofs are shallower."""
        for place, literal in enumerate(body):
            if isinstance(literal, Atom) and literal.predicate in self._derived:
                yield (atom := self._atom(literal, place))
                yield Comparison(atom.terms[-1], "<", depth)
            else:
                yield literal

    @staticmethod
    def _atom(atom: Atom, place: int) -> Atom:
        return Atom(atom.name, (*atom.terms, Variable(f"depth {place}")), f"depth {atom.label}")


class Prover:
    def __init__(self, knowledge: Knowledge, miss: Callable[[Rule, Atom], Step], chances: Mapping[Atom, float]) -> None:
        """`miss` says why a rule does not fire, which an ordered predicate's proof needs of the earlier rules.

        `chances` has the probability of each fact that holds because it was drawn.
        """
        self._knowledge, self._miss, self._chances = knowledge, miss, chances
        self._proofs: dict[Atom, Step] = {}
        self._cuts: dict[Origin | None, Rule] = {}
        self._holds = cache(lambda atom: holds(knowledge, [atom]))

    def rules(self, predicate: Predicate) -> list[Rule]:
        rules = self._knowledge.rules(predicate)
        self._cuts |= {rule.origin: rule for rule in rules if rule.written and rule.origin}
        return rules

    def cutting(self, negated: Atom) -> Rule | None:
        """The earlier clause, if the atom says that it reaches its cut. One that stands for many names none."""
        is_one = isinstance(negated, Control) and negated.form.kind == "and"
        return self._cuts.get(negated.origin) if is_one else None

    def truths(self, rule: Rule, given: Binding) -> list[bool] | None:
        """Whether each literal holds, if the rule is one of many that only select. They share the answers."""
        if not (given and len(self._knowledge.rules(rule.head.predicate)) > _MANY_RULES and is_selection(rule)):
            return None
        return [self._holds(each) for each in bound(rule.body, given)]

    def start_from(self, fact: Atom, depths: Mapping[Predicate, Relation]) -> None:
        """Proves a fact whose depths have been found already."""
        self.proof(fact, _Depths(self._knowledge, depths))

    def proof(self, fact: Atom, depths: _Depths | None = None) -> Step:
        if fact not in self._proofs:
            step = self._stated(fact) or self._derived(fact, depths or self._depths(fact))
            if fact in self._chances:
                step = replace(step, kind=Kind.CHOICE, remark=f"probability {self._chances[fact]:.6g}")
            self._proofs[fact] = step
        return self._proofs[fact]

    def premise(self, literal: Literal, binding: Binding, depths: _Depths | None = None) -> Step:
        """The step for a literal that holds under the binding."""
        ground = substituted(literal, binding)
        match ground:
            case Control():
                return self._construct(ground, depths)
            case Atom():
                return self.proof(ground, depths)
            case Negation(atom) if clause := self.cutting(atom):
                return Step(Kind.ABSENT, f"not cut off by {show(clause)}", clause.origin)
            case Negation(Control()):
                return Step(Kind.ABSENT, show(with_blanks(ground)), remark="it does not hold")
            case Negation(atom):
                remark = "built in" if self._knowledge.is_builtin(atom.predicate) else "there is no such fact"
                return Step(Kind.ABSENT, show(with_blanks(ground)), remark=remark)
            case Comparison():
                return Step(Kind.TEST, show(ground), remark=show(literal) if ground != literal else "")
            case Aggregate():
                return self.aggregate(Kind.AGGREGATE, show(ground), ground, is_window(literal, binding))

    def premises(self, body: Sequence[Literal], binding: Binding, depths: _Depths | None = None) -> Iterator[Step]:
        for literal in body:
            if (goals := goals_in(literal)) is not None:
                group = substituted(literal, binding)
                assert isinstance(group, Control)
                yield from self._grouped(group, with_named_blanks(goals), depths or self._depths(group))
            elif not is_added(literal):
                yield self.premise(literal, binding, depths)

    def aggregate(self, kind: Kind, text: str, aggregate: Aggregate, is_brief: bool, remark: str = "") -> Step:
        """With the tuples or solutions that it ranges over below it."""
        body, terms = with_named_blanks(aggregate.body), aggregate.terms
        if is_over_solutions := takes_every_solution(aggregate, ()):
            terms = (*terms, *(each for each in dict.fromkeys(variables(*body)) if each not in terms))
            weight: Literal = Aggregate(_TIMES, "=", "count", (), body)  # above 1 where a table repeats a row
        else:
            weight = Comparison(_TIMES, "=", 1)
        found = solutions(self._knowledge, [*body, weight], [*terms, _TIMES])
        members: Iterable[Sequence[Value]] = self._knowledge.tuples(found).rows()
        if aggregate.function == "sum":
            members = _largest_first(members)
        elif aggregate.function == "latest":
            members = sorted(members, key=lambda row: order_key(row[0]), reverse=True)
        total = counted(int(found.columns[-1].sum()), "solution" if is_over_solutions else "tuple")

        def member(row: Sequence[Value]) -> Step:
            *values, times = row
            given = matching(Atom("", terms), Atom("", tuple(values))) or {}
            find = partial(self.premises, body, given | complete(self._knowledge, bound(body, given)))
            shown = ", ".join(map(show, values[: len(aggregate.terms) or None])) or "true"
            return Step(Kind.MEMBER, shown, None, f"{times:,} times" if times != 1 else "", width(body), find)

        return Step(kind, text, None, remark or f"over {total}", len(found), lambda: map(member, members), is_brief)

    def _depths(self, fact: Atom) -> _Depths:
        self._knowledge.admit([fact])
        knowledge, predicate, values = self._knowledge, fact.predicate, values_of(fact)
        with quietly():
            relations = knowledge.thin_proof_depths(predicate, values) or knowledge.proof_depths(predicate, values)
        return _Depths(knowledge, relations)

    def _stated(self, fact: Atom) -> Step | None:
        values = values_of(fact)
        if self._knowledge.is_builtin(fact.predicate):
            return Step(Kind.BUILTIN, show(fact), remark="built in")
        if (reasons := self._knowledge.reasons(fact.predicate, values)) is not None:
            return branch(Kind.COMPUTED, show(fact), [Step(Kind.NOTE, reason) for reason in reasons])
        origin = self._knowledge.origin(fact.predicate, values)
        return Step(Kind.FACT, show(fact), origin) if origin else None

    def _derived(self, fact: Atom, depths: _Depths) -> Step:
        if not depths.of(fact) and any(
            map(self._knowledge.optimum, self._knowledge.dependencies.needed([fact.predicate]))
        ):
            return Step(Kind.NOTE, show(fact), remark="it rests on a value that has been bettered since")
        place, body, binding = self._firing(fact, depths)
        rules = self.rules(fact.predicate)
        first = self._first(fact, rules[:place]) if self._knowledge.is_ordered(fact.predicate) else []
        find = partial(chain, self.premises(body, binding, depths), first)
        return Step(Kind.RULE, show(fact), rules[place].origin, count=width(body) + len(first), find=find)

    def _firing(self, fact: Atom, depths: _Depths) -> tuple[int, Body, Binding]:
        """The place of the rule that gives the fact, its body, and the values under which that holds."""
        for place, rule in enumerate(self.rules(fact.predicate)):
            if (given := matching(rule.head, fact)) is None or not all(self.truths(rule, given) or ()):
                continue
            body = with_named_blanks(rule.body)
            wanted = bound(body, given)
            shallower = list(depths.shallower_than(depths.of(fact), wanted))
            if holds(depths.view, shallower):
                return place, body, given | witness(depths.view, shallower, _names(wanted))
            if self._knowledge.is_ordered(fact.predicate) and holds(self._knowledge, wanted):
                return place, body, given | complete(self._knowledge, wanted)  # first, though a later rule is shallower
        raise AssertionError(f"no rule derives {show(fact)}")

    def _grouped(self, group: Control, goals: Body, depths: _Depths) -> Iterator[Step]:
        wanted = bound(goals, given := arguments_of(group))
        shallower = list(depths.shallower_than(depths.of(group), wanted))
        return self.premises(goals, given | witness(depths.view, shallower, _names(wanted)), depths)

    def _construct(self, control: Control, depths: _Depths | None) -> Step:
        """Below it is the branch that holds, or each case that it ranges over."""
        text, form = show(control), control.form
        self._knowledge.admit([control])
        if self._knowledge.rules(control.predicate) == list(control.rules):  # else the program has its own of that name
            if form.kind in ("unify", "member", "cut"):
                return Step(Kind.BUILTIN, text, remark="built in" if form.kind == "member" else "")
            if form.kind == "forall":
                condition, action = instance(control).bodies
                cases = Aggregate(
                    0, "=", "count", tuple(dict.fromkeys(outer_variables(*condition))), condition + action
                )
                step = self.aggregate(Kind.AGGREGATE, text, cases, False)
                return replace(step, remark=f"in {counted(step.count, 'case')}")
        _, body, binding = self._firing(control, depths := depths or self._depths(control))
        if collection_in(control) and isinstance(collected := substituted(body[-1], binding), Aggregate):
            return self.aggregate(Kind.AGGREGATE, text, collected, False)
        return Step(Kind.CONTROL, text, count=width(body), find=partial(self.premises, body, binding, depths))

    def _first(self, fact: Atom, earlier: Sequence[Rule]) -> list[Step]:
        any_value = replace(fact, terms=(*fact.terms[:-1], Variable("_")))
        rivals = [rule for rule in earlier if matching(rule.head, any_value) is not None]
        misses = (self._miss(rule, any_value) for rule in rivals)
        return [Step(Kind.FIRST, "no earlier rule fires", count=len(rivals), find=lambda: misses)] if rivals else []


def is_window(literal: Literal, binding: Binding) -> bool:
    window = window_of(literal, [*map(Variable, binding)]) if isinstance(literal, Aggregate) else None
    return bool(window and window.bounds)


def _largest_first(members: Iterable[Sequence[Value]]) -> Iterator[Sequence[Value]]:
    """What moves a sum most, either way, is its first reason. A symbol adds nothing."""
    yield from sorted(members, key=lambda row: 0 if isinstance(row[0], str) else -abs(row[0]))


def complete(knowledge: Knowledge, body: Sequence[Literal]) -> Binding:
    """Values for all the variables of a body that holds."""
    return witness(knowledge, body, _names(body))


def _names(body: Sequence[Literal]) -> list[str]:
    return list(dict.fromkeys(each.name for each in outer_variables(*body)))
