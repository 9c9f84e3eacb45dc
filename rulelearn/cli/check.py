"""`rulelearn check`"""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

import typer

from rulelearn.cli.messages import say, working
from rulelearn.cli.options import Bounds, Reading, Sources, within
from rulelearn.cli.output import write

if TYPE_CHECKING:
    from rulelearn.knowledge import Knowledge

_SHOWN = 50
_PROOFS = 10


def check(sources: Sources, *, reading: Reading, bounds: Bounds) -> None:
    """List all errors, broken constraints and likely slips, and show how each table was read.

    Each SOURCE is a program, a model or a table. The exit code is 1 if there is an error.
    """
    from rulelearn.api import resolve_model
    from rulelearn.checking.review import review
    from rulelearn.knowledge import Knowledge
    from rulelearn.plurals import counted

    with working():
        found = review(sources, reading.table_options(), resolve_model)
    write(f"{table}\n\n" for table in found.tables)
    _list("error", found.errors)
    _list("warning", found.warnings)
    errors = len(found.errors) or _list_violations(within(Knowledge.of(found.program), bounds))
    write([f"{counted(errors, 'error')}, {counted(len(found.warnings), 'warning')}\n"])
    if errors:
        raise typer.Exit(1)


def _list_violations(knowledge: "Knowledge") -> int:
    """Returns how many constraints are broken, or cannot be evaluated."""
    from rulelearn.explanation.constraints import Violations, violations

    with working():
        found = list(violations(knowledge))
    for each in found[:_SHOWN]:
        say(f"error: {each.error() if isinstance(each, Violations) else each}")
        if isinstance(each, Violations):
            with working():
                proofs = [str(proof) for proof in islice(each.proofs(), _PROOFS)]
            for line in "\n".join(proofs).splitlines():
                say(f"  {line}")
            if len(each.bindings) > _PROOFS:
                say(f"note: these are the first {_PROOFS} of {len(each.bindings):,} bindings")
    if len(found) > _SHOWN:
        say(f"note: these are the first {_SHOWN} of {len(found):,} errors")
    return len(found)


def _list(kind: str, findings: Sequence[Exception]) -> None:
    for finding in findings[:_SHOWN]:
        say(f"{kind}: {finding}")
    if len(findings) > _SHOWN:
        say(f"note: these are the first {_SHOWN} of {len(findings):,} {kind}s")
