"""Bodies as ProbLog's goals. Where a binding has no result it must fail, and ProbLog would raise an error."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count

from rulelearn.errors import ProgramError
from rulelearn.export.copies import Copies
from rulelearn.export.prolog import PREFIX, clause, compound, expression, operand, term
from rulelearn.export.sequencing import in_running_order
from rulelearn.language.functions import function_of
from rulelearn.language.printer import show
from rulelearn.language.scheduling import Call
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Expression,
    Literal,
    Negation,
    Operation,
    Term,
    Variable,
    has_blank,
    variables,
)

_COMPARE = {"<": "<", "<=": "=<", ">": ">", ">=": ">="}
_SHARED = ("between/3", "fail/0", "false/0", "length/2", "true/0")
"""The built-ins that ProbLog has too."""
_TRY_PROLOG = "the Prolog export has it"
_EXTREME = """\
rl_{0}([[X|_]], X).
rl_{0}([[X|_], Y|T], X) :- rl_{0}([Y|T], Z), rl_place(X, K, A), rl_place(Z, K, B), A {1} B.
rl_{0}([[X|_], Y|T], Z) :- rl_{0}([Y|T], Z), rl_place(X, K, A), rl_place(Z, K, B), B {1} A.
"""
_LIBRARY = {
    "number": "rl_number(X, N) :- X =:= truncate(X), N is truncate(X).\nrl_number(X, X) :- X =\\= truncate(X).\n",
    "key": "rl_key(X, number, X) :- number(X).\nrl_key(X, symbol, N) :- rl_rank(X, N, _).\n",
    "place": "rl_place(X, number, X) :- number(X).\nrl_place(X, symbol, N) :- rl_rank(X, _, N).\n",
    "numbers": "rl_numbers([], []).\n"
    "rl_numbers([[X|R]|T], [[X|R]|N]) :- number(X), rl_numbers(T, N).\n"
    "rl_numbers([[X|_]|T], N) :- \\+ number(X), rl_numbers(T, N).\n",
    "either": "rl_either([], All, All).\nrl_either([X|T], _, [X|T]).\n",
    "total": "rl_total([], 0).\nrl_total([[X|_]|T], S) :- rl_total(T, Rest), S is Rest + X.\n",
    "member": "rl_member(X, [X|_]).\nrl_member(X, [_|T]) :- rl_member(X, T).\n",
    "append": "rl_append([], L, L).\nrl_append([X|T], L, [X|R]) :- rl_append(T, L, R).\n",
    "min": _EXTREME.format("min", "=<"),
    "max": _EXTREME.format("max", ">="),
}


class Goals:
    """`library` names the parts of the support that the goals call."""

    def __init__(self, spell: Callable[[Atom], str], copies: Copies, allows: Callable[[Call], bool]) -> None:
        self._spell, self._copies, self._allows = spell, copies, allows
        self._numbers = count(1)
        self._helpers: list[str] = []
        self.library: set[str] = set()

    def of(self, body: Sequence[Literal], given: Iterable[Variable] = ()) -> list[str]:
        ordered = in_running_order(body, given, self._allows)
        goals = (goal for literal, bound in ordered for goal in self._goals(literal, bound))
        return list(dict.fromkeys(goals))

    def builtin(self, atom: Atom) -> str:
        if str(atom.predicate) in _SHARED:
            return compound(atom.name, atom.terms)
        if str(atom.predicate) in ("member/2", "append/3"):
            return self._call(atom.name, *atom.terms)
        lacked = "condition or cut that finds values" if atom.label else atom.predicate
        raise ProgramError(f"the ProbLog export has no {lacked}", atom.origin, _TRY_PROLOG)

    def support(self) -> list[str]:
        return [*self._helpers, *(text for name, text in _LIBRARY.items() if name in self.library)]

    def _goals(self, literal: Literal, bound: frozenset[Variable]) -> Iterator[str]:
        match literal:
            case Atom():
                yield self._spell(literal)
            case Negation(atom) if has_blank(atom):  # a choice may have no variable left unbound
                yield "\\+ " + self._helper("some", variables(atom), [self._spell(atom)])
            case Negation(atom):
                yield "\\+ " + self._spell(atom)
            case Comparison():
                yield from self._comparison(literal)
            case Aggregate(function="latest" | "bag" | "set"):
                lacked = literal.name if literal.rank else "findall, bagof or setof"
                raise ProgramError(f"the ProbLog export has no {lacked}", literal.origin, _TRY_PROLOG)
            case Aggregate():
                shared, result = (
                    [each for each in variables(*literal.terms, *literal.body) if each in bound],
                    self._new(),
                )
                yield self._helper(literal.function, [*shared, result], self._aggregate(literal, shared, result))
                yield from self._comparison(Comparison(literal.left, literal.operator, result))

    def _comparison(self, comparison: Comparison) -> list[str]:
        left, operator, right = comparison.left, comparison.operator, comparison.right
        goals: list[str] = []
        if operator in ("=", "!="):
            left, right = self._value(left, goals), self._value(right, goals)
            test = "=" if operator == "=" else "\\="
            return [*goals, f"{operand(left)} {test} {operand(right)}"]
        if all(isinstance(side, Variable | str) for side in (left, right)):
            kind, first, second = self._new(), self._new(), self._new()
            goals += [self._call("key", self._value(left, goals), kind, first)]
            goals += [self._call("key", self._value(right, goals), kind, second)]
            return [*goals, f"{term(first)} {_COMPARE[operator]} {term(second)}"]
        left, right = self._numeric(left, goals), self._numeric(right, goals)
        return [*goals, f"{operand(left)} {_COMPARE[operator]} {operand(right)}"]

    def _value(self, side: Expression, goals: list[str]) -> Term:
        """A term for the side, in which 2.0 is 2."""
        if not isinstance(side, Operation):
            return side
        raw, value = self._named(self._numeric(side, goals), goals), self._new()
        goals.append(self._call("number", raw, value))
        return value

    def _numeric(self, part: Expression, goals: list[str]) -> Expression:
        """The part in ProbLog's arithmetic. The goals gain the guards that give it a result."""
        if not isinstance(part, Operation):
            goals += [f"number({term(part)})"] if isinstance(part, Variable | str) else []
            return part
        if (function := function_of(part)).reads_date:
            goals.append(self._call(part.operator, self._value(part.operands[0], goals), number := self._new()))
            return number
        if function.problog is None:
            raise ProgramError(f"the ProbLog export has no {show(part)}", hint=_TRY_PROLOG)
        operands = [self._numeric(each, goals) for each in part.operands]
        if function.problog:
            operands = [self._named(each, goals) for each in operands]
            goals.append(f"{operand(operands[-1])} {function.problog} 0")
        if part.operator == "//":  # which ProbLog rounds down
            sizes = tuple(Operation("abs", (each,)) for each in operands)
            return Operation("*", (Operation("sign", (Operation("*", tuple(operands)),)), Operation("//", sizes)))
        return Operation(part.operator, tuple(operands))

    def _named(self, part: Expression, goals: list[str]) -> Term:
        if not isinstance(part, Operation):
            return part
        goals.append(f"{term(name := self._new())} is {expression(part)}")
        return name

    def _aggregate(self, aggregate: Aggregate, shared: Sequence[Variable], result: Variable) -> list[str]:
        aggregate = self._copies.over_tuples(aggregate, shared)
        member = self._helper("member", [*shared, *variables(*aggregate.terms)], self.of(aggregate.body, shared))
        found, tuples, numbers, size, total = (self._new() for _ in range(5))
        goals = [f"findall([{', '.join(map(term, aggregate.terms))}], {member}, {term(found)})"]
        goals.append(compound("sort", [found, tuples]))
        if aggregate.function == "count":
            return [*goals, compound("length", [tuples, result])]
        goals.append(self._call("numbers", tuples, numbers))  # symbols among them are left out
        match aggregate.function:
            case "sum":
                return [*goals, self._call("total", numbers, total), self._call("number", total, result)]
            case "mean":
                goals += [self._call("total", numbers, total), compound("length", [numbers, size])]
                mean = self._value(Operation("/", (total, size)), goals)
                return [*goals, f"{term(result)} = {term(mean)}"]
        goals.append(self._call("either", numbers, tuples, ordered := self._new()))
        return [*goals, self._call(aggregate.function, ordered, result)]

    def _helper(self, kind: str, arguments: Iterable[Variable], goals: Sequence[str]) -> str:
        head = compound(f"{PREFIX}{kind}_{len(self._helpers) + 1}", dict.fromkeys(arguments))
        self._helpers.append(clause(head, goals))
        return head

    def _call(self, name: str, *arguments: Term) -> str:
        self.library |= {name, "place"} if name in ("min", "max") else {name}
        return compound(PREFIX + name, arguments)

    def _new(self) -> Variable:
        return Variable(f"{next(self._numbers)}")
