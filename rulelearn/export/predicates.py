"""Which predicates an exported logic program holds, and what they are called there."""

from collections.abc import Callable, Iterable, Sequence

from rulelearn.errors import ProgramError, warn
from rulelearn.export.prolog import PREFIX, term
from rulelearn.knowledge import Knowledge
from rulelearn.language.names import FreshNames
from rulelearn.language.syntax import Atom, Choice, Predicate, Rule, atoms


def needed(knowledge: Knowledge, wanted: Iterable[Atom], system: str) -> list[Predicate]:
    """Those of the atoms, and all that they use. Each must be defined by clauses or a table."""
    found: dict[Predicate, None] = {}
    for atom in (pending := list(wanted)):  # which grows
        if (predicate := atom.predicate) in found or knowledge.is_builtin(predicate):
            continue
        found[predicate] = None
        knowledge.require(predicate, atom.origin)
        if (header := knowledge.models.get(predicate)) and "reads" in header.options:
            message = f"{system} cannot express {predicate}, which code computes from the model's parameters"
            raise ProgramError(message, header.origin, "save its values with rulelearn predict, and export that table")
        clauses: list[Rule | Choice] = [*knowledge.rules(predicate), *knowledge.choices(predicate)]
        pending += [used for each in clauses for used in atoms(*each.body)]
    return list(found)


def free_names(
    predicates: Sequence[Predicate], is_reserved: Callable[[Predicate], bool], system: str
) -> dict[Predicate, str]:
    """Another name for each predicate whose own has a meaning there: a column `consult` must not load a file."""
    taken, names = FreshNames(each.name for each in predicates), {}
    for predicate in predicates:
        name = predicate.name
        if not predicate.label and (is_reserved(predicate) or name.startswith(PREFIX) or not name[:1].isalpha()):
            names[predicate] = name = taken.fresh(f"my_{name}")
            warn(f"{predicate} is written as {term(name)}, because its name is not free in {system}")
    return names
