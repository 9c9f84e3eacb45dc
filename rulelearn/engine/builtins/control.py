"""`true`, `fail`, and the check that a condition or a cut has no choice to make."""

from collections.abc import Iterator

from rulelearn.engine.builtins.store import Solvers, Store
from rulelearn.engine.on_demand import Row
from rulelearn.errors import ProgramError
from rulelearn.language.printer import show
from rulelearn.language.syntax import Predicate

solves = Solvers({Predicate("true", 0): lambda _: [()], Predicate("fail", 0): lambda _: []})


def sole(store: Store, name: int, one: int, other: int, _value: int | None) -> Iterator[Row]:
    """Given each pair of the values that a condition finds for the variable of this name."""
    if one != other:
        first, second = sorted(show(store.decode(each))[:40] for each in (one, other))
        variable = store.decode(name)
        raise ProgramError(
            f"{variable} could be {first} or {second}, and Prolog would keep whichever it found first",
            hint=f"to keep all, write (Condition *-> Then ; Else); to keep the least, {variable} = min {{ X : ... }}",
        )
    yield name, one, other, one
