"""Says when a change to the session breaks a constraint."""

from collections.abc import Iterator
from contextlib import contextmanager

from rulelearn.cli.repl.journal import Journal
from rulelearn.errors import ProgramError, warn
from rulelearn.explanation.constraints import Violations, violations
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Rule
from rulelearn.values import Value

_SHOWN = 3


class ConstraintWatch:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._known: dict[Rule, set[tuple[Value, ...]]] | None = None

    @contextmanager
    def over_a_change(self) -> Iterator[None]:
        """The change stands, as the next one may mend what it broke. Only new bindings are reported."""
        before = self._known if self._known is not None else _rows(_broken(self._journal.knowledge, False))
        yield
        self._known = None
        broken = _broken(self._journal.knowledge, True)
        self._known = _rows(broken)
        for each in broken:
            known = before.get(each.constraint, ())
            if new := [row for row in each.bindings.rows() if row not in known]:
                more = f"; and {len(new) - _SHOWN:,} more" if len(new) > _SHOWN else ""
                shown = "; ".join(map(each.label, new[:_SHOWN])) + more
                warn(f"a constraint is now broken: {shown}", each.constraint.origin, ":why false shows a proof")


def _broken(knowledge: Knowledge, warns: bool) -> list[Violations]:
    """A program that is being typed in may not yet define all that a constraint uses, and that is passed over."""
    broken = []
    for each in violations(knowledge):
        if isinstance(each, Violations):
            broken.append(each)
        elif warns and not isinstance(each, ProgramError):
            warn(f"a constraint is not checked, since {each.message}", each.origin, each.hint)
    return broken


def _rows(broken: list[Violations]) -> dict[Rule, set[tuple[Value, ...]]]:
    return {each.constraint: set(each.bindings.rows()) for each in broken}
