"""The helper rules that define `;`, `->`, `\\+ (...)`, `forall` and `findall`, so that the engine sees plain atoms."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from hashlib import sha256
from itertools import count
from typing import TypeVar, cast

from rulelearn.errors import Origin
from rulelearn.language.builtins import SOLE
from rulelearn.language.printer import show
from rulelearn.language.renaming import substituted_form, with_named_blanks
from rulelearn.language.scheduling import names_in
from rulelearn.language.scopes import Scope, cases, exposed, inputs_of, mentioned
from rulelearn.language.syntax import (
    CONTROL,
    Aggregate,
    Atom,
    Body,
    Choice,
    Comparison,
    Compound,
    Control,
    Form,
    Literal,
    Negation,
    Operation,
    Query,
    Rule,
    Term,
    Variable,
    atoms,
    compound,
    controls,
    has_blank,
    variables,
)
from rulelearn.terms import LIST

_COLLECTED = {"findall": "bag", "bagof": "bag", "setof": "set"}
_Clause = TypeVar("_Clause", bound=Rule | Choice | Query)
_NEVER = Comparison(0, "=", 1)


def written(form: Form, origin: Origin | None) -> Control:
    """A construct as it is read. It has no terms and no rules until `defined` has seen the clause around it."""
    return Control(form.kind, (), CONTROL, origin, form)


def defined(body: Sequence[Literal], scope: Scope) -> Body:
    """The body, with each construct in it given the variables that it shares, and its rules."""
    if not any(controls(*body)):
        return tuple(body)
    return tuple(_literal(literal, its, place) for place, (literal, its) in enumerate(scope.each(body)))


def negated(body: Body, outer: Set[str], origin: Origin | None) -> Negation:
    """That a defined body has no solution, for given values of the outer variables."""
    match body:
        case [Atom() as atom] if names_in(atom) <= outer and not any(map(has_blank, _compounds(atom))):
            return Negation(atom)
    return Negation(group(body, _among(body, outer), origin))


def group(body: Body, shared: Sequence[Variable], origin: Origin | None) -> Control:
    return _control(Form("and", (body,)), shared, [body], origin)


def either(helpers: Sequence[Control]) -> Control:
    """That one of some helpers, all of one arity, holds."""
    shared = tuple(Variable(f"Input {place}") for place in range(len(helpers[0].terms)))
    bodies = tuple((replace(each, terms=shared),) for each in helpers)
    return _control(Form("or", bodies), shared, bodies, helpers[0].origin)


def committed(body: Body, inputs: Set[str], used: Set[str], origin: Origin | None) -> Body:
    """A defined body, of which Prolog takes the first solution. Here it is an error if the choice would matter."""
    given, outputs = _among(body, inputs), _among(body, (exposed(body) & used) - inputs)
    if not outputs or not any(isinstance(each, Atom) for each in body):
        return body
    every = group(body, [*given, *outputs], origin)
    first, second = ([Variable(f"{each.name} {copy}") for each in outputs] for copy in (1, 2))
    checks = [
        Atom("sole", (each.name, one, other, each), SOLE, origin)
        for each, one, other in zip(outputs, first, second, strict=True)
    ]
    both = [replace(every, terms=tuple(given + copy)) for copy in (first, second)]
    return (_control(Form("once", (body,)), [*given, *outputs], [(*both, *checks)], origin, names_in(*given)),)


def is_commitment(control: Control) -> bool:
    """Whether `committed` made it."""
    return any(each.label == SOLE for each in atoms(*control.rules[0].body))


def as_written(clause: _Clause) -> _Clause:
    """With the literals of each construct in its place. It no longer means the same, but has each occurrence once."""
    written = clause.written if isinstance(clause, Rule) and clause.written else clause
    return cast(
        _Clause, replace(written, body=tuple(_opened(written.body))) if any(controls(*written.body)) else written
    )


def _opened(body: Body) -> Iterator[Literal]:
    for literal in body:
        match literal:
            case Control(form=form) | Negation(Control(form=form)):
                yield from (Comparison(each, "<", 0) for each in form.terms)
                yield from (each for inner in form.bodies for each in _opened(inner))
            case Aggregate():
                yield replace(literal, body=tuple(_opened(literal.body)))
            case _:
                yield literal


def own_meaning(control: Control, plain: Atom) -> Rule:
    """The helper's rule in a program that has its own `forall` or the like."""
    head, shared = control.rules[0].head, list[Term](control.form.parameters)
    return Rule(replace(head, terms=tuple([*shared, 0][: len(head.terms)])), (plain,), control.origin)


def _literal(literal: Literal, scope: Scope, place: int) -> Literal:
    match literal:
        case Control():
            return _construct(literal, scope, place)
        case Negation(Control() as inner):
            return Negation(_construct(inner, scope._replace(is_counted=False), place))
        case Aggregate():
            outer = scope.outer | names_in(literal.left, *literal.terms)
            return replace(literal, body=defined(literal.body, Scope(outer, scope.outer)))
    return literal


def _construct(control: Control, scope: Scope, place: int) -> Control:
    form, origin = control.form, control.origin
    shared = _among([control], scope.outer - _collected(form, scope))
    inner = scope._replace(outer=names_in(*shared))
    match form.kind:
        case "cut":
            return _control(form, (), [()], origin)
        case "and" | "or" | "unify":
            form = replace(form, bodies=tuple(defined(each, inner) for each in form.bodies))
            bodies = [tuple(part for each in body for part in _unified(each)) for body in form.bodies]
            return _control(form, shared, bodies, origin, way=_way(scope, place) if form.kind != "unify" else None)
        case "member":
            [[atom]], way = form.bodies, _way(scope, place)
            assert isinstance(atom, Atom)
            assert way
            indexed = Atom("nth0", (Variable("Item place"), *reversed(atom.terms)), origin=origin)
            return _control(form, shared, [(indexed,)], origin, way=way)
        case "forall":
            condition, action = _in_turn(form.bodies[0], form.bodies[1], Scope(inner.outer, inner.outer))
            exception = (*condition, negated(action, inner.outer | exposed(condition), origin))
            holds = negated(exception, inner.outer, origin)
            return _control(replace(form, bodies=(condition, action)), shared, [(holds,)], origin)
        case "if" | "soft" | "once" | "ignore":
            return _conditional(form, shared, inner, origin, _way(scope, place))
    return _collection(form, shared, origin)


def _collected(form: Form, scope: Scope) -> Set[str]:
    """In `findall(X, p(X), L), member(X, L)` the second X is another."""
    if form.kind not in (*_COLLECTED, "aggregate_all"):
        return frozenset()
    return names_in(*form.terms[1:]) - scope.earlier - names_in(form.terms[0], *scope.head)


def _in_turn(first: Body, second: Body, scope: Scope) -> tuple[Body, Body]:
    before = scope._replace(outer=scope.outer | exposed(second), is_counted=False)
    after = scope._replace(outer=scope.outer | exposed(first), earlier=scope.earlier | exposed(first))
    return defined(first, before), defined(second, after)


def _conditional(
    form: Form, shared: Sequence[Variable], scope: Scope, origin: Origin | None, way: Variable | None
) -> Control:
    """A rule for each case, which holds only where the earlier conditions do not."""
    all_cases, failed = cases(form), list[Literal]()
    parts, bodies, needed = list[Body](), list[Body](), set[str]()
    for place, (condition, consequence) in enumerate(all_cases):
        inputs = inputs_of(condition, all_cases[place + 1 :], scope)
        used = scope.outer | names_in(*mentioned(consequence))
        condition, consequence = _in_turn(condition, consequence, scope)
        taken = condition if form.kind == "soft" else committed(condition, inputs, used, origin)
        if way and form.kind != "soft" and taken is condition and condition:  # its other solutions do not count
            taken = (group(condition, _among(condition, used), origin),)
        bodies.append((*failed, *taken, *consequence))
        failed.append(negated(condition, inputs, origin))
        parts += [condition, consequence] if condition else [consequence]
        needed |= inputs
    return _control(replace(form, bodies=tuple(parts[: len(form.bodies)])), shared, bodies, origin, needed, way)


def _collection(form: Form, shared: Sequence[Variable], origin: Origin | None) -> Control:
    """`bagof` and `setof` give a list for each binding of the goal's free variables, and never an empty one."""
    result, template, *hidden = form.terms
    function, outer = _COLLECTED.get(form.kind, form.function), names_in(*shared)
    scope = Scope(outer | names_in(template), outer, is_counted=function in ("bag", "sum", "count"))
    goal = defined(form.bodies[0], scope._replace(outer=scope.outer | exposed(form.bodies[0])))
    body, groups = goal, list[Literal]()
    if form.kind in ("bagof", "setof"):
        body = _with_free_blanks(goal)
        own = names_in(template, *hidden) - outer
        free = [each for each in _among(body, exposed(body) | outer) if each.name not in own and not _is_way(each)]
        groups.append(group(body, free, origin))
    if any(isinstance(each, Aggregate) for each in body):  # aggregates do not nest
        body = (group(body, _among(body, exposed(body) | outer), origin),)
    value = Variable("The value")
    if isinstance(template, Operation) or function == "count":
        body, template = (*body, Comparison(value, "=", template, origin)), value
    terms = () if function == "count" else (template,)
    found = Aggregate(result, "=", function, terms, body, origin)
    return _control(replace(form, bodies=(goal,)), shared, [(*groups, found)], origin)


def _with_free_blanks(body: Body) -> Body:
    """As in Prolog, `bagof` groups by each `_` too."""
    return with_named_blanks(body, "Free")


def _way(scope: Scope, place: int) -> Variable | None:
    """Where solutions are counted, one more argument tells apart the ways in which a construct holds."""
    return Variable(f"Way {place}") if scope.is_counted else None


def _is_way(variable: Variable) -> bool:
    return variable.name.startswith("Way ")


def _control(
    form: Form,
    shared: Sequence[Variable],
    bodies: Sequence[Body],
    origin: Origin | None,
    inputs: Set[str] = frozenset(),
    way: Variable | None = None,
) -> Control:
    columns = tuple(column for column, each in enumerate(shared) if each.name in inputs)
    form = replace(form, parameters=tuple(shared))
    name = _name(form, bodies, columns, bool(way))

    def rule(number: int, body: Body) -> Rule:
        terms: list[Term] = [*shared]
        if way:
            body = with_named_blanks(body, "Blank")
            terms.append(compound("way", [number, *_among(body, exposed(body) - names_in(*shared))]))
        return Rule(Atom(name, tuple(terms), CONTROL, origin), body, origin, inputs=columns)

    terms = (*shared, way) if way else tuple(shared)
    return Control(name, terms, CONTROL, origin, form, tuple(rule(*each) for each in enumerate(bodies)))


def _name(form: Form, rule_bodies: Sequence[Body], inputs: tuple[int, ...], is_counted: bool) -> str:
    """The same for constructs that differ only in their variables' names. The digest stands for what text omits."""
    literals = [literal for body in form.bodies for literal in body]
    found = dict.fromkeys(each.name for each in variables(*form.parameters, *form.terms, *literals))
    renamed = substituted_form(form, {name: Variable(f"V{place}") for name, place in zip(found, count())})
    nested = [[each.predicate for each in controls(*body)] for body in rule_bodies]
    digest = sha256(ascii((form.kind, inputs, is_counted, nested)).encode()).hexdigest()[:12]
    return f"{show(written(replace(renamed, parameters=()), None))} % {digest}"


def _among(body: Sequence[Literal], names: Set[str]) -> list[Variable]:
    return [each for each in dict.fromkeys(mentioned(body)) if each.name in names]


def _compounds(atom: Atom) -> Iterator[Term]:
    return (each for each in atom.terms if isinstance(each, Compound))


def _unified(literal: Literal) -> Iterator[Literal]:
    """`f(X, b) = f(a, Y)` is an equation for each argument."""
    match literal:
        case Comparison(Compound() as left, "=", Compound() as right, is_test=False):
            ours, theirs = left.arguments, right.arguments
            if left.functor == right.functor == LIST:
                size = min(len(ours), len(theirs)) - 1
                ours, theirs = ((*each[:size], _rest(each[size:])) for each in (ours, theirs))
            if left.functor != right.functor or len(ours) != len(theirs):
                yield _NEVER
                return
            for one, other in zip(ours, theirs, strict=True):
                if Variable("_") not in (one, other):
                    yield from _unified(Comparison(one, "=", other, literal.origin))
        case _:
            yield literal


def _rest(items: Sequence[Term]) -> Term:
    return compound(LIST, items) if len(items) > 1 else items[0]
