"""Factoring of a linear recursion whose answers pass unchanged, as in `path(X, Y) :- edge(X, Z), path(Z, Y).`

Magic sets would find the answers of every node on the way, which is most of the closure. It is enough to find the
nodes that each key reaches, and to apply the other rules there.
"""

from collections.abc import Sequence

from rulelearn.engine.fixpoint import Clause
from rulelearn.engine.magic_sets import Rewriting, magic_atom, magic_predicate
from rulelearn.language.scheduling import Call, names_in
from rulelearn.language.syntax import Atom, Comparison, Literal, Negation, Operation, Term, Variable, variables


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


def _is_a_step(call: Call, head: Atom, inner: Atom, rest: Sequence[Literal]) -> bool:
    """Whether the answers pass through untouched, and the rest of the rule finds the next keys by itself."""
    free = [column for column in range(len(head.terms)) if column not in call.key_columns]
    passed = names_in(*(head.terms[column] for column in free))
    if not free or len(passed) < len(free) or any(head.terms[column] != inner.terms[column] for column in free):
        return False
    here, there = magic_atom(call, head.terms), magic_atom(call, inner.terms)
    bound = {each.name for each in variables(here, *(literal for literal in rest if isinstance(literal, Atom)))}
    used = {each.name for each in variables(there, *rest)}
    return used <= bound and passed.isdisjoint(bound) and Variable("_") not in there.terms and all(map(_is_plain, rest))


def _is_plain(literal: Literal) -> bool:
    """It can neither invent a value nor warn."""
    if isinstance(literal, Comparison):
        computes = isinstance(literal.left, Operation) or isinstance(literal.right, Operation)
        return literal.operator in ("=", "!=") and not computes
    return isinstance(literal, Atom | Negation)
