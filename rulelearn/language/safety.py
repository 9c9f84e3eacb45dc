"""A rule is safe when its body gives every variable finitely many values."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set

from rulelearn.errors import Origin, ProgramError, did_you_mean
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Choice,
    Comparison,
    Compound,
    Evidence,
    Expression,
    Form,
    Literal,
    Negation,
    Operation,
    Predicate,
    Query,
    Rule,
    Variable,
    controls,
    head_parts,
    lone_variables,
    outer_variables,
    variables,
)


def check_callable(clause: Rule | Choice | Evidence | Query, follows_cut: Callable[[], bool] = bool) -> None:
    """Raise ProgramError for a variable that no call could bind. `modes.py` judges each call.

    After a clause with a cut, one that ignores an argument is the usual last resort, and no slip.
    """
    if isinstance(clause, Evidence | Query) or (isinstance(clause, Rule) and _has_slip(clause) and not follows_cut()):
        check_safety(clause)
    else:
        heads = [part for part in head_parts(clause) if isinstance(part, Atom)]
        check_safety(clause, {"_", *_names(variables(*heads))})


def _check_helpers(body: Sequence[Literal], seen: set[Predicate]) -> None:
    for control in controls(*body):
        if control.predicate not in seen and not _may_be_data(control.form):
            seen.add(control.predicate)
            for rule in control.rules:
                _check_clause(rule, _names(variables(*control.form.parameters)))
                _check_helpers(rule.body, seen)


def _may_be_data(form: Form) -> bool:
    """`findall(X, yes, Y)` is more likely a call of the program's own predicate."""
    return form.plain is not None and not any(variables(*(each for body in form.bodies for each in body)))


def _has_slip(rule: Rule) -> bool:
    """An argument that nothing else mentions may mean any value, as in `max(X, Y, Y).`

    But `likes(Ann, tea).` lacks its quotes, and `above(X, Y) :- on(X, Z).` has a wrong letter.
    """
    if any(isinstance(term, Compound) for term in rule.head.terms) or is_safe(rule):
        return False
    lone = lone_variables(rule)
    unused = [each for each in lone if each in rule.head.terms]
    return any(len(each.name) > 2 or len(lone) > len(unused) for each in unused)


def is_safe(rule: Rule) -> bool:
    """Whether the body binds all that the rule needs, whatever the call binds."""
    outer = _names(outer_variables(*rule.body)) | _names(variables(rule.head))
    return not rule.inputs and outer <= _bound(rule.body, set(), outer)


def check_safety(clause: Rule | Choice | Evidence | Query, given: Set[str] = frozenset()) -> None:
    """Raise ProgramError for a variable that nothing binds. With `_` among the given, the head may hold that too."""
    if isinstance(clause, Evidence):
        _check_ground(clause)
    else:
        _check_clause(clause, given)
        _check_helpers(clause.body, set())


def _check_clause(clause: Rule | Choice | Query, given: Set[str]) -> None:
    head = head_parts(clause)
    for part in head:
        if not (isinstance(part, Atom) and "_" in given):
            _refuse_anonymous(part.terms if isinstance(part, Atom) else [part], "a head", clause.origin)
    outer = _names(outer_variables(*clause.body)) | _names(variables(*head))
    bound = _bound(clause.body, set(given), outer)
    aggregates = [literal for literal in clause.body if isinstance(literal, Aggregate)]
    for aggregate in aggregates:
        _check_shared(aggregate, outer - bound)
    _check_body(clause.body, bound, clause.origin)
    for variable in variables(*head):
        if variable.name not in bound:
            raise _unbound_in_head(variable, clause, bound)
    for aggregate in aggregates:
        _check_inside(aggregate, outer)


def _check_ground(evidence: Evidence) -> None:
    for term in evidence.atom.terms:
        if isinstance(term, Variable):
            message = f"the variable {term.name} cannot stand in evidence"
            raise ProgramError(message, term.origin or evidence.origin, "state each observed atom by itself")


def _names(found: Iterable[Variable]) -> set[str]:
    return {variable.name for variable in found}


def _bound(body: Sequence[Literal], given: set[str], outer: set[str]) -> set[str]:
    """The given variables, those of the positive atoms, and all that `=` computes from them."""
    known = given | _names(variables(*(literal for literal in body if isinstance(literal, Atom))))
    equations = [equation for literal in body for equation in _equations(literal, outer)]
    while ready := {name for name, inputs in equations if name not in known and inputs <= known}:
        known |= ready
    return known


def _equations(literal: Literal, outer: set[str]) -> Iterator[tuple[str, set[str]]]:
    """Each variable that the literal can bind, with the variables it needs for that."""
    match literal:
        case Aggregate(Variable() as result, "="):
            inputs = _names(variables(*literal.terms, *literal.body)) & outer
            yield from ((each.name, inputs) for each in variables(result))
        case Comparison(left, "=", right, is_test=False):
            for lone, other in ((left, right), (right, left)):
                if isinstance(lone, Variable):
                    yield from ((each.name, _names(variables(other))) for each in variables(lone))


def _check_body(body: Sequence[Literal], bound: set[str], origin: Origin | None) -> None:
    for literal in body:
        if isinstance(literal, Comparison | Aggregate):
            sides = [literal.left, literal.right] if isinstance(literal, Comparison) else [literal.left]
            _refuse_anonymous(sides, "a comparison", literal.origin or origin)
    unbound = [(each, literal) for literal in body for each in outer_variables(literal) if each.name not in bound]
    if not unbound:
        return
    # In `Y = X + 1` the fault is X: Y is unbound only because X is.
    results = {name for literal in body for name, _ in _equations(literal, set())}
    variable, literal = min(unbound, key=lambda use: use[0].name in results)
    if isinstance(literal, Negation):
        hint = "not binds nothing: use it in a positive atom too, or write _ for any value"
    elif isinstance(literal, Comparison) and literal.is_test:
        hint = "== only tests: to give it a value, write ="
    elif isinstance(literal, Comparison) and any(map(_may_be_pair, (literal.left, literal.right))):
        hint = "use it in a positive atom too; beside =, K-V is a subtraction, and the pair is written '-'(K, V)"
    else:
        hint = "use it in a positive atom too; = binds only a variable that is alone on one side"
    raise _unbound(variable, origin, did_you_mean(variable.name, bound) or hint)


def _may_be_pair(side: Expression) -> bool:
    return isinstance(side, Operation) and side.operator == "-" and [*map(type, side.operands)] == [Variable] * 2


def _check_shared(aggregate: Aggregate, unbound: set[str]) -> None:
    for variable in variables(*aggregate.terms, *aggregate.body):
        if variable.name in unbound:
            raise ProgramError(
                f"{variable.name} is used inside and outside the braces of {aggregate.function}, but not bound outside",
                variable.origin or aggregate.origin,
                f"add an atom outside the braces that lists the values of {variable.name}, or rename it inside them",
            )


def _check_inside(aggregate: Aggregate, outer: set[str]) -> None:
    _refuse_anonymous(aggregate.terms, "the terms of an aggregate", aggregate.origin)
    bound = _bound(aggregate.body, outer, outer)
    _check_body(aggregate.body, bound, aggregate.origin)
    for variable in variables(*aggregate.terms):
        if variable.name not in bound:
            raise _unbound(variable, aggregate.origin, "use it in a positive atom after the colon")


def _refuse_anonymous(parts: Iterable[Expression], place: str, origin: Origin | None) -> None:
    for part in parts:
        if isinstance(part, Operation):
            _refuse_anonymous(part.operands, place, origin)
        elif isinstance(part, Variable) and part.is_anonymous:
            hint = "_ matches any value, so it belongs in an atom of the body"
            raise ProgramError(f"_ cannot stand in {place}", part.origin or origin, hint)


def _unbound_in_head(variable: Variable, clause: Rule | Choice | Query, bound: set[str]) -> ProgramError:
    if isinstance(clause, Choice) and not clause.body:
        hint = f"give it a body that lists the values of {variable.name}, as in 0.5::heads(C) :- coin(C)."
        return _unbound(variable, clause.origin, hint)
    if not clause.body:
        hint = f'a capital or _ starts a variable: for a symbol write "{variable.name}", and for any value _'
        message = f"the variable {variable.name} cannot stand in a fact"
        return ProgramError(message, variable.origin or clause.origin, hint)
    hint = f'use it in a positive atom of the body, or write "{variable.name}" for a symbol'
    return _unbound(variable, clause.origin, did_you_mean(variable.name, bound) or hint)


def _unbound(variable: Variable, origin: Origin | None, hint: str) -> ProgramError:
    return ProgramError(f"nothing binds the variable {variable.name}", variable.origin or origin, hint)
