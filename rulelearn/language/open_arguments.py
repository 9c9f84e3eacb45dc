"""The error for a call that leaves open an argument which it must bind."""

from collections.abc import Iterator

from rulelearn.errors import ProgramError
from rulelearn.language.flattening import CELL, flattened
from rulelearn.language.modes import Modes, Rules, is_complete
from rulelearn.language.safety import check_safety
from rulelearn.language.scheduling import Call, Schedule, Scheduler, bound_columns
from rulelearn.language.syntax import Aggregate, Atom, Comparison, Control, Negation, Rule, outer_variables, variables

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_ONLY_GROUND = "every value is ground: bind each variable of the term, and write no _ in it"


def check_calls(goal: Rule, modes: Modes, program: Rules) -> None:
    """Raises ProgramError unless the body can run with nothing bound."""
    rule, flat = goal, flattened(goal)
    schedule = _strict(modes).schedule(flat.body, set(), flat.head.terms)
    entered: set[Call] = set()
    while not is_complete(flat, schedule):
        refused = list(_refused_calls(schedule, modes))
        for atom, call in refused:
            is_inner = isinstance(atom, Control) and call not in entered and _is_refused_inside(call, modes, program)
            if not is_inner and modes.is_safe(call._replace(key_columns=tuple(range(call.predicate.arity)))):
                raise _left_open(atom, call, rule, modes, program)
        inner = next((call for _, call in refused if call not in entered), None)
        if inner is None:
            check_safety(rule, schedule.bound)
            raise ProgramError("a term cannot be built while a part of it is open", rule.origin, _ONLY_GROUND)
        entered.add(inner)
        rule, flat, schedule = _first_fault(inner, modes, program)


def _refused_calls(schedule: Schedule, modes: Modes) -> Iterator[tuple[Atom, Call]]:
    for literal in schedule.left:
        if isinstance(literal, Aggregate):
            yield from _refused_calls(_strict(modes).schedule(literal.body, schedule.bound), modes)
        elif not isinstance(literal, Comparison):
            atom = literal.atom if isinstance(literal, Negation) else literal
            call = Call(atom.predicate, bound_columns(atom.terms, schedule.bound))
            if atom.label != CELL and not modes.is_safe(call):
                yield atom, call


def _is_refused_inside(call: Call, modes: Modes, program: Rules) -> bool:
    """Whether a construct fails for a call that it makes, which is then the one to name."""
    return not _untested(call, program) and any(_refused_calls(_first_fault(call, modes, program)[2], modes))


def _untested(call: Call, program: Rules) -> set[int]:
    """The open arguments among those that a condition or a cut tests."""
    return {each for rule in program.rules(call.predicate)[:1] for each in rule.inputs}.difference(call.key_columns)


def _strict(modes: Modes) -> Scheduler:
    return Scheduler(modes.is_safe, modes.may_be_endless)


def _first_fault(call: Call, modes: Modes, program: Rules) -> tuple[Rule, Rule, Schedule]:
    """The rule that refutes the call: as written, flat, and as far as it runs. A recursive call is not to blame."""
    pairs = zip(program.rules(call.predicate), modes.flat_rules(call.predicate), strict=True)
    tried = [(rule, flat, modes.schedule(flat, call, _strict(modes))) for rule, flat in pairs]
    stratum = program.dependencies.stratum(call.predicate)
    faults = [each for each in tried if not is_complete(*each[1:])]
    return min(
        faults or tried, key=lambda each: any(atom.predicate in stratum for atom, _ in _refused_calls(each[2], modes))
    )


def _left_open(atom: Atom, call: Call, caller: Rule, modes: Modes, program: Rules) -> ProgramError:
    needed = [each for each in range(call.predicate.arity) if each not in call.key_columns]
    for column in reversed(needed[:]):  # inputs usually come first
        others = tuple(sorted({*call.key_columns, *needed} - {column}))
        if modes.is_safe(call._replace(key_columns=others)):
            needed.remove(column)
    if isinstance(atom, Control):
        name = next((each.name for column in needed for each in variables(atom.terms[column])), "_")
        why = "a condition only tests it" if _untested(call, program) else "not every branch gives it a value"
        why = why if len(atom.rules) > 1 or _untested(call, program) else "it is used outside this construct too"
        return ProgramError(f"nothing binds the variable {name}", atom.origin, f"{why}: bind it by another literal")
    named = " and ".join(_ORDINALS[each] if each < len(_ORDINALS) else f"{each + 1}th" for each in needed)
    message = f"{call.predicate} needs its {named} argument{'s' if len(needed) > 1 else ''} bound"
    hint = "give it a value, or bind it by another literal"
    if _untested(call, program):
        origin = program.rules(call.predicate)[0].origin
        place = f" at {origin}" if origin else ""
        hint = f"else a cut in its clauses{place} would keep whichever solution came first: bind it, or drop the cut"
    elif not program.builtin(call.predicate):
        rule, _, schedule = _first_fault(call, modes, program)
        unbound = (
            each.name for each in variables(rule.head, *outer_variables(*rule.body)) if each.name not in schedule.bound
        )
        place = f" at {rule.origin}" if rule.origin else ""
        hint = f"in its clause{place}, nothing else binds {next(unbound, 'its _')}"
    return ProgramError(message, atom.origin or caller.origin, hint)
