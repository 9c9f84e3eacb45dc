"""Declarations laid over the bias that the data suggest. Where they are silent, the data decide."""

from collections.abc import Mapping
from dataclasses import replace

from rulelearn.errors import Origin, TaskError, did_you_mean, warn
from rulelearn.knowledge import Knowledge
from rulelearn.language.aleph import COMPARISONS
from rulelearn.language.syntax import Predicate
from rulelearn.tasks.bias import Bias, Mode, Slot
from rulelearn.tasks.declarations.declared import Declarations
from rulelearn.tasks.targets import statements_of
from rulelearn.tasks.types import Place, Types


def declared_background(declared: Declarations, knowledge: Knowledge, target: Predicate) -> list[Predicate]:
    """The declared predicates that exist and do not give the answer away."""
    answers = knowledge.dependencies.dependents(statements_of(knowledge, target))
    usable = []
    for predicate, origin in declared.callable_by(target).items():
        if predicate == target or not predicate.arity:
            continue
        if (knowledge.defines(predicate) or knowledge.is_builtin(predicate)) and predicate not in answers:
            usable.append(predicate)
        elif knowledge.defines(predicate):
            warn(f"{predicate} depends on {target}, so no rule will call it", origin)
        elif predicate.name not in COMPARISONS:
            known = (str(each) for each in knowledge.predicates() if not each.label)
            warn(f"{predicate} is declared, but nothing defines it", origin, did_you_mean(str(predicate), known))
    if not usable:
        raise TaskError(f"the bias leaves nothing to learn {target} from", Origin(declared.source))
    return sorted(usable)


def narrowed(inferred: Bias, declared: Declarations, types: Types) -> Bias:
    target = inferred.head.predicate
    head = _marked(inferred.head, declared.head_marks, declared, types)
    body = [_marked(mode, declared.body_marks, declared, types) for mode in inferred.body]
    head = Mode(target, tuple(replace(slot, takes_new_variable=False) for slot in head.slots))
    links = _links(body)
    return replace(
        inferred,
        head=head,
        body=tuple(_as_things(mode, links) for mode in body),
        recursion=declared.lets_recur(target),
        invention=declared.invention or declared.is_exhaustive,
        most_variables=declared.most_variables,
        most_literals=declared.most_literals,
        most_rules=declared.most_rules,
    )


def _marked(mode: Mode, marks: Mapping[Place, set[str]], declared: Declarations, types: Types) -> Mode:
    places = (Place(mode.predicate, position) for position in range(len(mode.slots)))
    pairs = zip(mode.slots, places, strict=True)
    return Mode(mode.predicate, tuple(_slot(slot, at, marks.get(at), declared, types) for slot, at in pairs))


def _slot(inferred: Slot, place: Place, marks: set[str] | None, declared: Declarations, types: Types) -> Slot:
    """A `#` may also be left open: that only makes a rule shorter."""
    if not marks:
        return inferred
    slot = replace(inferred, takes_new_variable=marks != {"+"})
    if not declared.is_exhaustive:
        return slot
    names = types.declared_names(place)
    is_ordered = types.domains[place].is_numeric or slot.is_dated
    is_quantity = is_ordered and not declared.quantities.isdisjoint(names)
    takes_constant = "#" in marks or not declared.constants.isdisjoint(names)
    is_attribute = slot.is_attribute or marks == {"#"}
    return replace(slot, takes_constant=takes_constant, is_quantity=is_quantity, is_attribute=is_attribute)


def _links(body: list[Mode]) -> set[str]:
    """The types that look like attributes, though a predicate must be called with them alone and leads to things."""
    attributes = {slot.type for mode in body for slot in mode.slots if slot.is_attribute and slot.takes_new_variable}
    found = set()
    for mode in body:
        inputs = {slot.type for slot in mode.slots if not slot.takes_new_variable}
        if inputs <= attributes and any(slot.takes_new_variable and not slot.is_attribute for slot in mode.slots):
            found |= inputs
    return found


def _as_things(mode: Mode, types: set[str]) -> Mode:
    slots = (replace(slot, is_attribute=False) if slot.type in types else slot for slot in mode.slots)
    return Mode(mode.predicate, tuple(slots))
