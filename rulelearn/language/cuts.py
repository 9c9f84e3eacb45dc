"""A cut commits to its clause: a later clause holds only where the head's inputs and the goals before the cut do not.

Prolog's answer depends on which arguments a call binds. Here the inputs are a fixed prefix of the arguments, which
every call must bind, so that the order of a join changes nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import count

from rulelearn.language.builtins import builtin
from rulelearn.language.control import committed, either, group
from rulelearn.language.flattening import flattened
from rulelearn.language.modes import is_complete
from rulelearn.language.scheduling import Call, Scheduler, names_in
from rulelearn.language.scopes import exposed
from rulelearn.language.syntax import (
    Atom,
    Body,
    Comparison,
    Compound,
    Control,
    Literal,
    Negation,
    Rule,
    Term,
    Variable,
    compound,
    controls,
    term_shape,
    variables,
)

_BUNDLE = 16
"""So many conditions of earlier clauses are negated as one, lest the rules grow as the square of the clauses."""


def has_cut(rule: Rule) -> bool:
    return any(map(_is_cut, rule.body))


def without_cuts(clauses: Sequence[Rule]) -> list[Rule]:
    """For all the clauses of a predicate, in order, rules that mean the same in any order.

    >>> from rulelearn.language.parser import parse_program
    >>> from rulelearn.language.printer import show
    >>> [show(each) for each in without_cuts(parse_program("max(X, Y, X) :- X >= Y, !. max(A, B, B)."))[1].body]
    ['not (A >= B)']
    """
    size = _count_inputs(clauses)
    inputs = tuple(column for column in range(size) if any(_tests(each, column) for each in clauses))
    rules, commits = [], _Commits()
    for clause in clauses:
        head = _with_named_inputs(clause.head, size)
        given = head.terms[:size]
        passed = [Negation(replace(each, terms=given)) for each in commits.bundled(list(commits.overlapping(given)))]
        rules.append(replace(clause, head=head, body=(*passed, *_body(clause, size)), inputs=inputs, written=clause))
        if has_cut(clause):
            commits.add(clause.head.terms[:size], _commit(clause, size))
    return rules


def tested_outputs(rules: Sequence[Rule]) -> list[int]:
    """The outputs that Prolog would compare before a cut, were they bound, and then go on to a later clause."""
    clauses = [each.written for each in rules if each.written]
    size = _count_inputs(clauses)
    deciding = [
        clause
        for place, clause in enumerate(clauses)
        if has_cut(clause)
        and any(all(map(_may_match, clause.head.terms[:size], each.head.terms)) for each in clauses[place + 1 :])
    ]
    return [
        column for column in range(size, len(clauses[0].head.terms)) if any(_tests(each, column) for each in deciding)
    ]


class _Commits:
    """The conditions under which earlier clauses commit. Those with constant inputs are found without a search."""

    def __init__(self) -> None:
        self._ground: dict[tuple[Term, ...], list[Control]] = {}
        self._open: list[tuple[tuple[Term, ...], Control]] = []
        self._either = cache(either)

    def add(self, inputs: tuple[Term, ...], commit: Control) -> None:
        if _is_ground(inputs):
            self._ground.setdefault(inputs, []).append(commit)
        else:
            self._open.append((inputs, commit))

    def bundled(self, commits: list[Control]) -> list[Control]:
        if not (whole := len(commits) - len(commits) % _BUNDLE):
            return commits
        bundles = [self._either(tuple(commits[start : start + _BUNDLE])) for start in range(0, whole, _BUNDLE)]
        return [*self.bundled(bundles), *commits[whole:]]

    def overlapping(self, inputs: tuple[Term, ...]) -> Iterator[Control]:
        for key in [inputs] if _is_ground(inputs) else self._ground:
            yield from self._ground.get(key, ()) if all(map(_may_match, key, inputs)) else ()
        yield from (commit for pattern, commit in self._open if all(map(_may_match, pattern, inputs)))


def _is_cut(literal: Literal) -> bool:
    return isinstance(literal, Control) and literal.form.kind == "cut"


def _is_ground(terms: Sequence[Term]) -> bool:
    return not any(isinstance(each, Variable) for each in terms)


def _segments(clause: Rule) -> list[Body]:
    """What stands before, between and after the cuts."""
    cuts = [place for place, literal in enumerate(clause.body) if _is_cut(literal)]
    return [clause.body[start + 1 : stop] for start, stop in zip([-1, *cuts], [*cuts, None], strict=True)]


def _body(clause: Rule, size: int) -> Iterator[Literal]:
    known, rest = names_in(*clause.head.terms[:size]), _segments(clause)
    while len(rest) > 1:
        guard, *rest = rest
        used = names_in(clause.head, *(literal for each in rest for literal in each))
        yield from committed(guard, known, used, clause.origin)
        known |= exposed(guard)
    yield from rest[0]


def _commit(clause: Rule, size: int) -> Control:
    """That the clause reaches its cut, for the inputs that are its terms."""
    parameters: list[Variable] = []
    matches: list[Literal] = []
    for place, term in enumerate(clause.head.terms[:size]):
        if type(term) is Variable and not term.is_anonymous and term not in parameters:
            parameters.append(term)
            continue
        parameters.append(Variable(f"Input {place}"))
        if term != Variable("_"):
            matches.append(Comparison(parameters[-1], "=", term, clause.origin))
    return group((*matches, *_segments(clause)[0]), parameters, clause.origin)


def _with_named_inputs(head: Atom, size: int) -> Atom:
    fresh = (Variable(f"_ {number}a") for number in count())

    def named(term: Term) -> Term:
        if isinstance(term, Compound):
            return compound(term.functor, [*map(named, term.arguments)], term.origin)
        return next(fresh) if term == Variable("_") else term

    return replace(head, terms=(*map(named, head.terms[:size]), *head.terms[size:]))


def _tests(clause: Rule, column: int) -> bool:
    """Whether it depends on this argument that the clause reaches a cut."""
    term, guards = clause.head.terms[column], _segments(clause)[:-1]
    seen = list(variables(clause.head, *(literal for guard in guards for literal in guard)))
    return bool(guards) and (type(term) is not Variable or seen.count(term) > 1)


def _may_match(one: Term, other: Term) -> bool:
    """False only if no value fits both."""
    if Variable in (type(one), type(other)):
        return True
    if not (isinstance(one, Compound) or isinstance(other, Compound)):
        return one == other
    ours, theirs = term_shape(one), term_shape(other)
    return bool(ours and theirs and ours[0] == theirs[0])


def _count_inputs(clauses: Sequence[Rule]) -> int:
    """All arguments but the last and those before it that are evidently built, as far as the clauses can find them."""
    arity = len(clauses[0].head.terms)
    is_test = arity == 1 and any(isinstance(each.head.terms[0], Variable) and _tests(each, 0) for each in clauses)
    size = arity if is_test else max(arity - 1, 0)
    while size > 1 and any(_builds(each, size - 1) for each in clauses):
        size -= 1
    is_dead_anyway = _shadows(clauses, arity)
    while size < arity and ((_shadows(clauses, size) and not is_dead_anyway) or not _runs(clauses, size)):
        size += 1
    return size


def _builds(clause: Rule, column: int) -> bool:
    """Whether the argument is computed by `=`, copies an input, or wraps what a recursive call gives there."""
    term, (*guards, rest) = clause.head.terms[column], _segments(clause)
    own = names_in(term) - names_in(*clause.head.terms[:column], *(each for guard in guards for each in guard))
    for literal in rest:
        match literal:
            case Comparison(Variable(name), "=", is_test=False) if name in own:
                return True
            case Atom() if literal.predicate == clause.head.predicate and isinstance(term, Compound):
                if own & names_in(literal.terms[column]):
                    return True
    before, last = clause.head.terms[:column], clause.head.terms[-1]  # as in order(X, Y, X, Y) :- X < Y, !.
    return bool(guards) and term != last and all(type(each) is Variable and each in before for each in (term, last))


def _shadows(clauses: Sequence[Rule], size: int) -> bool:
    """Whether a clause could never be reached with so few inputs, as in `colour(red) :- !. colour(blue).`"""
    ground, patterns = set(), list[Sequence[Term]]()
    for clause in clauses:
        inputs = clause.head.terms[:size]
        if inputs in ground or any(all(map(_covers, each, inputs)) for each in patterns):
            return True
        names = list(variables(*inputs))
        if has_cut(clause) and not _segments(clause)[0] and len(names) == len(set(names)):
            if _is_ground(inputs):
                ground.add(inputs)
            else:
                patterns.append(inputs)
    return False


def _covers(pattern: Term, term: Term) -> bool:
    """Whether a pattern with no variable twice matches whatever the term does."""
    if not isinstance(pattern, Compound):
        return isinstance(pattern, Variable) or pattern == term
    shape = term_shape(term)
    is_alike = shape and (shape[0], len(shape[1])) == (pattern.functor, len(pattern.arguments))
    return bool(shape and is_alike and all(map(_covers, pattern.arguments, shape[1])))


def _runs(clauses: Sequence[Rule], size: int) -> bool:
    """Whether the inputs suffice for each clause, and for the goals before its cut, if other predicates need none."""
    helpers: dict[object, Sequence[Rule]] = {}

    def completes(rule: Rule, columns: Sequence[int]) -> bool:
        helpers.update({each.predicate: each.rules for each in controls(*rule.body)})
        flat = flattened(rule)
        given = names_in(*(flat.head.terms[each] for each in columns))
        is_given = set(rule.inputs).issubset(columns)
        return is_given and is_complete(flat, scheduler.schedule(flat.body, given, flat.head.terms))

    @cache
    def allows(call: Call) -> bool:
        if call.predicate == clauses[0].head.predicate:
            return set(range(size)).issubset(call.key_columns)
        if known := builtin(call.predicate):
            return known.allows(call.key_columns)
        return all(completes(each, call.key_columns) for each in helpers.get(call.predicate, ()))

    scheduler = Scheduler(allows, lambda _: False)
    guards = [Rule(Atom("guard", each.head.terms[:size]), _segments(each)[0]) for each in clauses if has_cut(each)]
    return all(completes(each, range(size)) for each in (*clauses, *guards))
