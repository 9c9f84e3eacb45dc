"""Factoring of a linear recursion whose answers pass unchanged, as in `path(X, Y) :- edge(X, Z), path(Z, Y).`

Magic sets would find the answers of every node on the way, which is most of the closure. It is enough to find the
nodes that each key reaches, and to apply the other rules there.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from rulelearn.engine.fixpoint import Clause
from rulelearn.engine.magic_sets import Rewriting, magic_atom, magic_predicate
from rulelearn.language.optima import Optimum
from rulelearn.language.scheduling import Call, names_in
from rulelearn.language.syntax import (
    Atom,
    Comparison,
    Expression,
    Literal,
    Negation,
    Operation,
    Term,
    Variable,
    atoms,
    variables,
)


def rewrite_linear(call: Call, clauses: Sequence[Clause]) -> Rewriting | None:
    """The clauses that answer a call to a predicate that is recursive only through itself, if it has this form."""
    starts = tuple(Variable(f"start #{column}") for column in call.key_columns)
    at_start = dict(zip(call.key_columns, starts, strict=True))

    def reached(terms: Sequence[Term]) -> Atom:
        return Atom(call.predicate.name, (*starts, *magic_atom(call, terms).terms), f"reached {call}")

    rewritten, is_recursive = [], False
    for clause in clauses:
        head = clause.head
        answer = tuple(at_start.get(column, term) for column, term in enumerate(head.terms))
        inner = [each for each in clause.body if isinstance(each, Atom) and each.predicate == call.predicate]
        rest = tuple(each for each in clause.body if each not in inner)
        if not inner:
            rewritten.append(Clause(Atom(head.name, answer, head.label), (reached(head.terms), *rest), clause.written))
        elif len(inner) == 1 and _is_a_step(call, head, inner[0], rest):
            rewritten.append(Clause(reached(inner[0].terms), (reached(head.terms), *rest), clause.written))
            is_recursive = True
        else:
            return None
    first = Clause(reached(answer), (magic_atom(call, answer),), clause.written)
    return Rewriting([magic_predicate(call), first.head.predicate], [first, *rewritten]) if is_recursive else None


def rewrite_additive(call: Call, clauses: Sequence[Clause], optimum: Optimum) -> Rewriting | None:
    """The same where each step adds to a best value, as in `cost(X, Z, C) :- road(X, Y, A), cost(Y, Z, B), C is A + B.`

    Each node is reached with the best sum so far. That adds in another order, so it is the same only for integers.
    """
    column, so_far, total = optimum.column, Variable("so far #"), Variable("total #")
    shorn = Call(
        call.predicate._replace(arity=call.predicate.arity - 1), tuple(n - (n > column) for n in call.key_columns)
    )

    def without_value(atom: Atom) -> Atom:
        return replace(atom, terms=(*atom.terms[:column], *atom.terms[column + 1 :]))

    bare, addends = [], list[Expression]()
    for clause in clauses:
        inner = [each for each in clause.body if isinstance(each, Atom) and each.predicate == call.predicate]
        rest = [each for each in clause.body if each not in inner]
        found = _addend(clause.head, inner[0], rest, column) if inner else (clause.head.terms[column], rest)
        if found is None or shorn.predicate in (each.predicate for each in atoms(*rest)):
            return None
        addends.append(found[0])
        bare.append(Clause(without_value(clause.head), (*map(without_value, inner), *found[1]), clause.written))
    if (factored := rewrite_linear(shorn, bare)) is None:
        return None
    first, *others = factored.clauses
    reached = replace(first.head, terms=(*first.head.terms, 0))
    asked = replace(magic_predicate(call).open_atom, terms=first.head.terms[: len(call.key_columns)])
    rewritten = [Clause(reached, (asked,), first.written)]
    for clause, addend in zip(others, addends, strict=True):
        (here, *rest), terms = clause.body, clause.head.terms
        assert isinstance(here, Atom)
        place = len(terms) if clause.head.predicate == first.head.predicate else column
        adding = Comparison(total, "=", Operation("+", (so_far, addend)), clause.written.origin)
        head = replace(clause.head, terms=(*terms[:place], total, *terms[place:]))
        rewritten.append(Clause(head, (replace(here, terms=(*here.terms, so_far)), *rest, adding), clause.written))
    sums = Optimum(reached.predicate, len(first.head.terms), optimum.function)
    return Rewriting([magic_predicate(call), reached.predicate], rewritten, (sums,))


def _addend(head: Atom, inner: Atom, rest: Sequence[Literal], column: int) -> tuple[Expression, list[Literal]] | None:
    """What the rule adds to the inner value, if it does no more with either value, and its other literals."""
    result, value = head.terms[column], inner.terms[column]
    uses = Counter(variables(head, inner, *rest))
    if not (isinstance(result, Variable) and isinstance(value, Variable) and uses[result] == uses[value] == 2):
        return None
    for literal in rest:
        match literal:
            case Comparison(left, "=", Operation("+", (one, other))) if left == result and value in (one, other):
                addend, others = other if one == value else one, [each for each in rest if each is not literal]
                found = names_in(*(each for each in others if isinstance(each, Atom)))
                return (addend, others) if names_in(addend) <= found else None
    return None


def _is_a_step(call: Call, head: Atom, inner: Atom, rest: Sequence[Literal]) -> bool:
    """Whether the answers pass through untouched, and the rest of the rule finds the next keys by itself."""
    free = [column for column in range(len(head.terms)) if column not in call.key_columns]
    passed = names_in(*(head.terms[column] for column in free))
    if not free or len(passed) < len(free) or any(head.terms[column] != inner.terms[column] for column in free):
        return False
    here, there = magic_atom(call, head.terms), magic_atom(call, inner.terms)
    bound = {each.name for each in variables(here, *(literal for literal in rest if isinstance(literal, Atom)))}
    used = {each.name for each in variables(there, *rest)}
    return used <= bound and passed.isdisjoint(bound) and Variable("_") not in there.terms and all(map(is_plain, rest))


def is_plain(literal: Literal) -> bool:
    """It can neither invent a value nor warn."""
    if isinstance(literal, Comparison):
        computes = isinstance(literal.left, Operation) or isinstance(literal.right, Operation)
        return literal.operator in ("=", "!=") and not computes
    return isinstance(literal, Atom | Negation)
