"""Bodies as SWI-Prolog's goals. Where a binding has no result it must fail, and Prolog would raise an error."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from operator import add

from rulelearn.export.copies import Copies
from rulelearn.export.prolog import clause, compound, expression, term
from rulelearn.export.sequencing import in_running_order
from rulelearn.language.builtins import SOLE
from rulelearn.language.functions import NAMED, OPERATORS
from rulelearn.language.scheduling import Call
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Expression,
    Literal,
    Negation,
    Operation,
    Rule,
    Term,
    Variable,
    variables,
)
from rulelearn.values import Value, in_time_order

_COMPARE = {"=": "=", "!=": "\\==", "<": "<", "<=": "=<", ">": ">", ">=": ">="}
_LIBRARY = {
    "order": """
% Only two numbers or two symbols have an order. The engine would order a term by its text, which differs here.
rl_order(X, _, Y) :-
    \\+ number(X), \\+ number(Y), ( compound(X) ; compound(Y) ), throw(error(type_error(atomic, X-Y), _)).
rl_order(X, Test, Y) :- ( number(X) -> number(Y) ; atom(Y) ), rl_key(X, A), rl_key(Y, B), call(Test, A, B).
""",
    "key": """
% A moment stands where its spelling in UTC does.
rl_key(X, Key) :- ( rl_moment(X, Spelt) -> Key = Spelt ; Key = X ).
""",
    "is": r"""
% As is/2, but 2.0 is 2, a symbol is never a function, and what has no result fails.
rl_is(V, E) :- number(E), !, V = E.
rl_is(V, E) :-
    E =.. [F, D], rl_reads_date(F), !, rl_key(D, Date), rl_date(Date, Fields, Stamp),
    rl_of_date(F, Fields, Stamp, N), rl_is(V, N + 0).
rl_is(V, E) :-
    compound(E), E =.. [F|Parts], rl_each(Parts, Numbers), Applied =.. [F|Numbers], rl_apply(Applied, N),
    ( abs(N) < 2 ** 63, N =:= truncate(N) -> V is truncate(N) ; V = N ).

rl_each([], []).
rl_each([E|Es], [V|Vs]) :- rl_is(V, E), rl_each(Es, Vs).

rl_date(Date, [Y, M, D, H, Min, S], Stamp) :-
    atom(Date), sub_atom(Date, 4, 1, _, -), sub_atom(Date, 7, 1, _, -),
    split_string(Date, "-T :", "", Parts), Parts = [_, _, Day|_], string_length(Day, 2),
    rl_fields(Parts, [Y, M, D, H, Min, S]), rl_stamp([Y, M, D, H, Min, S], Stamp).

rl_stamp([Y, M, D, H, Min, S], Stamp) :-
    date_time_stamp(date(Y, M, D, H, Min, S, 0, -, -), Stamp),
    stamp_date_time(Stamp, date(Y, M, D, H, Min, _, _, _, _), 0).

rl_fields([], []).
rl_fields([], [0|Ns]) :- rl_fields([], Ns).
rl_fields([P|Ps], [N|Ns]) :-
    split_string(P, "", "0123456789.", [""]), number_string(N, P), ( Ns = [] -> true ; integer(N) ), rl_fields(Ps, Ns).
""",
    "aggregate": """
% Over distinct tuples, whose first term is the value. Among numbers, symbols are left out.
rl_aggregate(F, Tuple, Goal, V) :-
    findall(Tuple, Goal, Found), sort(Found, Tuples), rl_numbers(Tuples, Numbers), rl_reduce(F, Tuples, Numbers, V).

rl_numbers([], []).
rl_numbers([[X|_]|Ts], Ns) :- ( number(X) -> Ns = [X|Rest] ; Ns = Rest ), rl_numbers(Ts, Rest).

rl_reduce(count, Ts, _, V) :- length(Ts, Size), V = Size.
rl_reduce(bag, Ts, _, V) :- findall(X, lists:member([X|_], Ts), Xs), V = Xs.
rl_reduce(set, Ts, Ns, V) :- rl_reduce(bag, Ts, Ns, V).
rl_reduce(sum, _, Ns, V) :- rl_total(Ns, 0, V).
rl_reduce(mean, _, Ns, V) :- rl_total(Ns, 0, Total), length(Ns, Size), rl_is(V, Total / Size).
rl_reduce(min, Ts, Ns, V) :- rl_first(@=<, Ts, Ns, V).
rl_reduce(max, Ts, Ns, V) :- rl_first(@>=, Ts, Ns, V).
rl_reduce(latest(K), Ts, [], V) :- rl_keyed(Ts, Ps), sort(Ps, Spelt), sort(1, @>, Spelt, Down), rl_nth(K, Down, _-V).
rl_reduce(latest(K), _, Ns, V) :- sort(0, @>, Ns, Down), rl_nth(K, Down, V).

rl_nth(K, [X|Rest], V) :- ( ( K =:= 1 ; Rest = [] ) -> V = X ; Next is K - 1, rl_nth(Next, Rest, V) ).

rl_first(Order, Ts, [], V) :- rl_keyed(Ts, Pairs), sort(0, Order, Pairs, [_-V|_]).
rl_first(Order, _, Ns, V) :- sort(0, Order, Ns, [V|_]).

rl_keyed([], []).
rl_keyed([[X|_]|Ts], [Key-X|Pairs]) :- rl_key(X, Key), rl_keyed(Ts, Pairs).

rl_total([], Total, Total).
rl_total([N|Ns], Before, Total) :- rl_is(After, Before + N), rl_total(Ns, After, Total).
""",
}


def _functions() -> Iterator[str]:
    """What `rl_is` needs from the table of functions."""
    dated = [each for each in NAMED if each.reads_date]
    yield "\n"
    for each in (*OPERATORS, *NAMED):
        if each.prolog and not each.reads_date:
            yield f"rl_apply({term(each.name)}({', '.join(each.parameters)}), N) :- !, {each.prolog}.\n"
    yield "rl_apply(E, N) :- N is E.\n\n"
    yield from (f"rl_reads_date({each.name}).\n" for each in dated)
    yield from (f"rl_of_date({each.name}, [Y, M, D, H, Min, S], Stamp, N) :- {each.prolog}.\n" for each in dated)


class Goals:
    def __init__(self, spell: Callable[[Atom], str], copies: Copies, allows: Callable[[Call], bool]) -> None:
        self._spell, self._copies, self._allows = spell, copies, allows
        self._numbers = count(1)
        self.may_meet_terms = False
        """Then arithmetic must not take the term 1-2 for a sum."""
        self._library: set[str] = set()

    def of(self, body: Sequence[Literal], given: Iterable[Variable] = ()) -> list[str]:
        ordered = in_running_order(body, given, self._allows)
        return [goal for literal, bound in ordered for goal in self._goals(literal, bound)]

    def of_rule(self, rule: Rule, keys: Sequence[tuple[int, ...]]) -> list[str]:
        """For a call that binds any of these sets of arguments. If no one order suits all, it looks at the call."""
        givens = [list(dict.fromkeys(variables(*(rule.head.terms[each] for each in columns)))) for columns in keys]
        orders = [[literal for literal, _ in in_running_order(rule.body, each, self._allows)] for each in givens]
        if all(each == orders[0] for each in orders):
            return self.of(rule.body, givens[0])
        bodies = [", ".join(self.of(rule.body, each)) for each in givens]
        tests = [f"ground([{', '.join(map(term, each))}]) -> " for each in givens[:-1]]
        return [f"( {' ; '.join(map(add, [*tests, ''], bodies))} )"]

    def support(self, values: Iterable[Value], with_arithmetic: bool) -> Iterator[str]:
        """The predicates that the goals call. No rule invents a symbol, so all moments are among the `values`."""
        self._library |= {"is"} if with_arithmetic else set()
        if self._library:
            yield from (text for name, text in _LIBRARY.items() if name in (*self._library, "key"))
            yield from _functions() if "is" in self._library else ()
            yield "\nrl_moment(_, _) :- fail.\n"
            for symbol in sorted({each for each in values if isinstance(each, str) and in_time_order(each) != each}):
                yield clause(compound("rl_moment", [symbol, in_time_order(symbol)]))

    def _goals(self, literal: Literal, bound: frozenset[Variable]) -> Iterator[str]:
        match literal:
            case Atom(terms=(*_, one, other, value)) if literal.label == SOLE:
                fault = "throw(error(determinism_error(condition, det, nondet, guard), _))"
                yield f"( {term(one)} == {term(other)} -> {term(value)} = {term(one)} ; {fault} )"
            case Atom():
                yield self._spell(literal)
            case Negation(atom):  # sound under tabling, since it stands in a lower stratum
                yield "\\+ " + self._spell(atom)
            case Comparison(Variable() as result, "=", Operation() as work) | Comparison(
                Operation() as work, "=", Variable() as result
            ):
                yield self._is(result, work)
            case Comparison():
                yield from self._comparison(literal)
            case Aggregate(Variable() as result, "="):
                yield self._aggregate(literal, bound, result)
            case Aggregate():
                yield self._aggregate(literal, bound, result := self._new())
                yield from self._comparison(Comparison(literal.left, literal.operator, result))

    def _comparison(self, comparison: Comparison) -> list[str]:
        goals: list[str] = []
        left, right = self._value(comparison.left, goals), self._value(comparison.right, goals)
        operator = _COMPARE[comparison.operator]
        if comparison.operator in ("=", "!="):
            return [*goals, f"{term(left)} {operator} {term(right)}"]
        sides = (comparison.left, comparison.right)
        if all(isinstance(side, Variable | str) for side in sides):
            self._library.add("order")
            return [f"rl_order({term(left)}, @{operator}, {term(right)})"]
        goals += [f"number({term(side)})" for side in sides if isinstance(side, Variable | str)]
        return [*goals, f"{term(left)} {operator} {term(right)}"]

    def _value(self, side: Expression, goals: list[str]) -> Term:
        if not isinstance(side, Operation):
            return side
        goals.append(self._is(result := self._new(), side))
        return result

    def _is(self, result: Variable, work: Operation) -> str:
        self._library.add("is")
        guards = (f"atomic({term(each)}), " for each in dict.fromkeys(variables(work)) if self.may_meet_terms)
        return f"{''.join(guards)}rl_is({term(result)}, {expression(work)})"

    def _aggregate(self, aggregate: Aggregate, bound: frozenset[Variable], result: Variable) -> str:
        self._library |= {"aggregate", "is"}
        aggregate = self._copies.over_tuples(aggregate, bound)
        terms, goals = ", ".join(map(term, aggregate.terms)), ", ".join(self.of(aggregate.body, bound))
        return f"rl_aggregate({aggregate.name}, [{terms}], ({goals}), {term(result)})"

    def _new(self) -> Variable:
        return Variable(f"{next(self._numbers)}")
