"""Which variables a control construct shares with its clause, and which of those a condition must be given."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple, TypeAlias

from rulelearn.language.builtins import builtin
from rulelearn.language.scheduling import names_in
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Body,
    Comparison,
    Control,
    Form,
    Literal,
    Negation,
    Term,
    Variable,
    variables,
)

Case: TypeAlias = tuple[Body, Body]
"""A condition and what follows from it. The condition of an else is empty."""

_CONDITIONALS = ("if", "soft", "once", "ignore")


class Scope(NamedTuple):
    outer: Set[str]
    """The variables that occur around."""
    earlier: Set[str] = frozenset()
    """Those of them that stand in an earlier literal."""
    head: tuple[Term, ...] = ()
    is_counted: bool = False
    """Whether it matters how many solutions there are, as it does in `findall`."""

    def each(self, body: Sequence[Literal]) -> Iterator[tuple[Literal, "Scope"]]:
        """Each literal, with the scope that the others make for it."""
        own = [exposed([literal]) for literal in body]
        uses, earlier = Counter(name for names in own for name in names), self.earlier
        for literal, names in zip(body, own, strict=True):
            others = {name for name, times in uses.items() if times > (name in names)}
            yield literal, self._replace(outer=self.outer | others, earlier=earlier)
            earlier = earlier | names


def cases(form: Form) -> list[Case]:
    if form.kind in ("once", "ignore"):
        return [(form.bodies[0], ()), *([((), ())] if form.kind == "ignore" else [])]
    pairs = list(zip(form.bodies[::2], form.bodies[1::2], strict=False))
    return [*pairs, ((), form.bodies[-1])] if len(form.bodies) % 2 else pairs


def mentioned(body: Sequence[Literal]) -> Iterator[Variable]:
    """Each variable, however deep inside a construct that has yet to be defined."""
    for literal in body:
        match literal:
            case Control(rules=()):
                yield from variables(*literal.form.terms)
                yield from mentioned([each for inner in literal.form.bodies for each in inner])
            case Negation():
                yield from mentioned([literal.atom])
            case Aggregate():
                yield from variables(literal.left, *literal.terms)
                yield from mentioned(literal.body)
            case _:
                yield from variables(literal)


def exposed(body: Sequence[Literal], by_every_branch: bool = False) -> frozenset[str]:
    """The variables that the rest of the clause can see. A negated group, `forall` and `findall` hide theirs."""
    return frozenset(name for literal in body for name in _exposed(literal, by_every_branch))


def _exposed(literal: Literal, by_every_branch: bool) -> Set[str]:
    match literal:
        case Negation(Control()) | Control(form=Form(kind="forall"), rules=()):
            return frozenset()
        case Aggregate():
            return names_in(literal.left)
        case Control(form=Form(kind="findall" | "aggregate_all") as form, rules=()):
            return names_in(form.terms[0])
        case Control(form=Form(kind="bagof" | "setof") as form, rules=()):
            return names_in(form.terms[0]) | (exposed(form.bodies[0], by_every_branch) - names_in(*form.terms[1:]))
        case Control(form=form, rules=()) if form.bodies:
            branches = [(*test, *then) for test, then in cases(form)] if form.kind in _CONDITIONALS else form.bodies
            found = [exposed(each, by_every_branch) for each in branches if not _fails(each)] or [frozenset()]
            return frozenset.intersection(*found) if by_every_branch else frozenset.union(*found)
    return names_in(literal)


def inputs_of(condition: Body, later: Sequence[Case], scope: Scope) -> frozenset[str]:
    """The variables whose values the condition tests. It finds values for its others."""
    branches = [(*test, *then) for test, then in later if not _fails(then)]

    def is_output(name: str) -> bool:
        if name in scope.earlier or name not in exposed(condition):
            return False
        if name not in names_in(*scope.head):
            return all(name in exposed(each, by_every_branch=True) for each in branches)
        # Only the caller knows whether an argument has a value. To take it for an input is the choice that is checked.
        if name in names_in(scope.head[0]):
            is_set = all(any(_assigns(literal, name) for literal in each) for each in branches)
            return len(scope.head) == 1 and bool(branches) and is_set and _yields(condition, name)
        is_last = name in names_in(scope.head[-1])
        is_set = all(
            any(_assigns(literal, name) for literal in each) or (is_last and _yields(each, name)) for each in branches
        )
        is_found = _yields(condition, name) or (is_last and any(_assigns(each, name) for each in condition))
        return is_set and is_found and (is_last or bool(branches))

    return frozenset(name for name in names_in(*mentioned(condition)) & scope.outer if not is_output(name))


def _fails(body: Body) -> bool:
    return Atom("fail") in body or Atom("false") in body


def _assigns(literal: Literal, name: str) -> bool:
    is_equation = isinstance(literal, Aggregate) or (isinstance(literal, Comparison) and not literal.is_test)
    return (
        is_equation
        and isinstance(literal, Aggregate | Comparison)
        and (literal.left, literal.operator) == (Variable(name), "=")
    )


def _yields(body: Body, name: str) -> bool:
    """Whether an atom has the variable where results stand: after its first argument, or where a built-in's do."""
    for atom in (each for each in body if isinstance(each, Atom)):
        if isinstance(atom, Control):
            if name in exposed([atom], by_every_branch=True):
                return True
            continue
        known = builtin(atom.predicate)
        for column, term in enumerate(atom.terms):
            if name in names_in(term) and (any(mode[column] != "+" for mode in known.modes) if known else column > 0):
                return True
    return False
