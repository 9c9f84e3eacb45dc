"""A task's types and modes, for someone who wonders why two arguments were or were not joined."""

from collections.abc import Iterator

from rulelearn.language.printer import show
from rulelearn.tasks.bias import Mode, Slot
from rulelearn.tasks.procedures import Procedure
from rulelearn.tasks.relational import RelationalTask

_SAMPLES = 3
_LEGEND = "% + takes a variable of the rule, - also a new one, # also a constant, ~ also a threshold"
_RUN_LEGEND = "% as they are run, since some need an argument bound: + is given, - is found"


def type_listing(task: RelationalTask) -> Iterator[str]:
    """Each predicate with the types of its arguments, then each type with a few of its values."""
    modes = [task.bias.head, *task.bias.body]
    names: dict[str, str] = {}
    samples = []
    for mode in modes:
        columns = task.examples.columns if mode is task.bias.head else task.relations[mode.predicate].columns
        for slot, codes in zip(mode.slots, columns, strict=True):
            if slot.type not in names:
                is_inferred = "/" in slot.type  # such a type is called after the first argument that has it
                names[slot.type] = f"t{len(names) + 1}" if is_inferred else slot.type
                values = list(dict.fromkeys(task.dictionary.decode_all(codes[:1000])))
                more = ", ..." if slot.size > _SAMPLES else ""
                samples.append(f"{names[slot.type]}: {', '.join(map(show, values[:_SAMPLES]))}{more}")
    yield _LEGEND
    yield f"{_declaration(task.bias.head, names)}   % the target"
    yield from (_declaration(mode, names) for mode in task.bias.body)
    yield from ("", *samples)
    if task.runnable:
        yield from ("", _RUN_LEGEND)
        yield from (f"{each}   % the target" for each in _calls(task.runnable.target))
        yield from (call for each in task.runnable.procedures for call in _calls(each))


def _calls(procedure: Procedure) -> Iterator[str]:
    for inputs in procedure.directions:
        sorts = (f"{'+' if at in inputs else '-'}{each.name or each.kind}" for at, each in enumerate(procedure.sorts))
        yield f"{show(procedure.predicate.name)}({', '.join(sorts)})"


def _declaration(mode: Mode, names: dict[str, str]) -> str:
    return f"{show(mode.predicate.name)}({', '.join(_marks(slot) + names[slot.type] for slot in mode.slots)})"


def _marks(slot: Slot) -> str:
    marks = {"#": slot.takes_constant, "~": slot.is_quantity}
    return ("-" if slot.takes_new_variable else "+") + "".join(mark for mark, applies in marks.items() if applies)
