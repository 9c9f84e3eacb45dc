"""Why a fact holds: a proof of least depth."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain

from rulelearn.core.relation import Relation
from rulelearn.engine.selections import is_selection
from rulelearn.explanation.steps import Kind, Step, branch
from rulelearn.explanation.witnesses import Binding, bound, holds, matching, quietly, solutions, values_of, witness
from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.language.renaming import substituted, with_named_blanks
from rulelearn.language.solutions import takes_every_solution
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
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

    def __init__(self, knowledge: Knowledge, fact: Atom) -> None:
        with quietly():
            relations: Mapping[Predicate, Relation] = knowledge.proof_depths(fact.predicate, values_of(fact))
        self._derived = set(relations)
        self.view = knowledge.view(
            facts={self._atom(each.open_atom, 0).predicate: relations[each] for each in relations}
        )

    def of(self, fact: Atom) -> int:
        return int(solutions(self.view, [self._atom(fact, 0)], [Variable("depth 0")]).columns[0, 0])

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
        self._holds = cache(lambda atom: holds(knowledge, [atom]))

    def truths(self, rule: Rule, given: Binding) -> list[bool] | None:
        """Whether each literal holds, if the rule is one of many that only select. They share the answers."""
        if not (given and len(self._knowledge.rules(rule.head.predicate)) > _MANY_RULES and is_selection(rule)):
            return None
        return [self._holds(each) for each in bound(rule.body, given)]

    def proof(self, fact: Atom, depths: _Depths | None = None) -> Step:
        if fact not in self._proofs:
            step = self._stated(fact) or self._derived(fact, depths or _Depths(self._knowledge, fact))
            if fact in self._chances:
                step = replace(step, kind=Kind.CHOICE, remark=f"probability {self._chances[fact]:.6g}")
            self._proofs[fact] = step
        return self._proofs[fact]

    def premise(self, literal: Literal, binding: Binding, depths: _Depths | None = None) -> Step:
        """The step for a literal that holds under the binding."""
        ground = substituted(literal, binding)
        match ground:
            case Atom():
                return self.proof(ground, depths)
            case Negation(atom):
                remark = "built in" if self._knowledge.is_builtin(atom.predicate) else "there is no such fact"
                return Step(Kind.ABSENT, show(ground), remark=remark)
            case Comparison():
                return Step(Kind.TEST, show(ground), remark=show(literal) if ground != literal else "")
            case Aggregate():
                return self.aggregate(Kind.AGGREGATE, show(ground), ground, is_window(literal, binding))

    def premises(self, body: Sequence[Literal], binding: Binding, depths: _Depths | None = None) -> Iterator[Step]:
        return (self.premise(literal, binding, depths) for literal in body)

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
            return Step(Kind.MEMBER, shown, None, f"{times:,} times" if times != 1 else "", len(body), find)

        return Step(kind, text, None, remark or f"over {total}", len(found), lambda: map(member, members), is_brief)

    def _stated(self, fact: Atom) -> Step | None:
        values = values_of(fact)
        if self._knowledge.is_builtin(fact.predicate):
            return Step(Kind.BUILTIN, show(fact), remark="built in")
        if (reasons := self._knowledge.reasons(fact.predicate, values)) is not None:
            return branch(Kind.COMPUTED, show(fact), [Step(Kind.NOTE, reason) for reason in reasons])
        origin = self._knowledge.origin(fact.predicate, values)
        return Step(Kind.FACT, show(fact), origin) if origin else None

    def _derived(self, fact: Atom, depths: _Depths) -> Step:
        rules, is_ordered = self._knowledge.rules(fact.predicate), self._knowledge.is_ordered(fact.predicate)
        for place, rule in enumerate(rules):
            if (given := matching(rule.head, fact)) is None or not all(self.truths(rule, given) or ()):
                continue
            body = with_named_blanks(rule.body)
            wanted = bound(body, given)
            shallower = list(depths.shallower_than(depths.of(fact), wanted))
            if holds(depths.view, shallower):
                binding = given | witness(depths.view, shallower, _names(wanted))
            elif is_ordered and holds(self._knowledge, wanted):  # it fires first, though a later rule is shallower
                binding = given | complete(self._knowledge, wanted)
            else:
                continue
            first = self._first(fact, rules[:place]) if is_ordered else []
            find = partial(chain, self.premises(body, binding, depths), first)
            return Step(Kind.RULE, show(fact), rule.origin, count=len(body) + len(first), find=find)
        raise AssertionError(f"no rule derives {show(fact)}")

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
