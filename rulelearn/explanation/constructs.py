"""What the user wrote of a control construct. Its rules hold more, which no explanation shows."""

from collections.abc import Iterable

from rulelearn.explanation.witnesses import Binding
from rulelearn.language.control import is_commitment
from rulelearn.language.printer import show
from rulelearn.language.renaming import substituted
from rulelearn.language.scopes import cases
from rulelearn.language.syntax import Aggregate, Body, Comparison, Control, Literal, Variable, variables


def goals_in(literal: Literal) -> Body | None:
    """If it only groups some goals, they are shown in its place."""
    is_group = isinstance(literal, Control) and (literal.form.kind == "and" or is_commitment(literal))
    return literal.form.bodies[0] if isinstance(literal, Control) and is_group else None


def collection_in(control: Control) -> Aggregate | None:
    """What `findall` or the like stands for."""
    last = control.rules[0].body[-1] if control.form.terms else None
    return last if isinstance(last, Aggregate) else None


def arguments_of(control: Control) -> Binding:
    """The values that it is called with, by the names that its goals have for them."""
    pairs = zip(control.form.parameters, control.terms, strict=False)
    return {name.name: term for name, term in pairs if not isinstance(term, Variable)}


def is_added(literal: Literal) -> bool:
    """Whether it is an equation that only a rewriting has."""
    return isinstance(literal, Comparison) and type(literal.left) is Variable and _is_made_up(literal.left)


def width(body: Iterable[Literal]) -> int:
    """How many steps show that it holds."""
    return sum(int(not is_added(each)) if (inner := goals_in(each)) is None else width(inner) for each in body)


def with_blanks(literal: Literal) -> Literal:
    """With `_` again for each variable that was given a name."""
    return substituted(literal, {each.name: Variable("_") for each in variables(literal) if _is_made_up(each)})


def branch_titles(control: Control) -> list[str]:
    """One for each of its rules."""
    form = control.form
    if form.kind == "or":
        return list(map(_goals, form.bodies))
    return [f"{_goals(test)} -> {_goals(then)}" if test else f"else {_goals(then)}" for test, then in cases(form)]


def _goals(body: Body) -> str:
    return ", ".join(show(with_blanks(each)) for each in body) or "true"


def _is_made_up(variable: Variable) -> bool:
    return " " in variable.name
