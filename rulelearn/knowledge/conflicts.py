"""Clauses and directives that are each sound, but cannot stand together in one program."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from rulelearn.errors import Origin, ProgramError
from rulelearn.knowledge.definition import Definition
from rulelearn.knowledge.program import Program
from rulelearn.language.cuts import has_cut
from rulelearn.language.monotonicity import reversals
from rulelearn.language.renaming import normalised
from rulelearn.language.syntax import DENIED, Predicate, Rule


def conflicts(program: Program, edited: Iterable[Predicate]) -> Iterator[ProgramError]:
    for predicate in edited:
        if predicate in program.definitions:
            yield from _scattered(program.definitions[predicate])
            yield from _disputed(program.definitions[predicate])
    yield from _undeniable(program)
    yield from _unfit_optima(program)


def _disputed(definition: Definition) -> Iterator[ProgramError]:
    """If two models' rules for one helper were merged, neither model would predict what it did."""
    by_model: dict[Predicate, list[Rule]] = {}
    for part, model, _ in definition.entries:
        if model and isinstance(part, Rule):
            by_model.setdefault(model, []).append(part)
    for (first, rules), (second, others) in pairwise(by_model.items()):
        if set(map(normalised, rules)) != set(map(normalised, others)):
            message = f"the models of {first} and {second} define {definition.predicate} in different ways"
            yield ProgramError(message, others[0].origin, "rename it in one of them, or load them separately")
            return


def _undeniable(program: Program) -> Iterator[ProgramError]:
    for denial, definition in program.definitions.items():
        if denial.label == DENIED and (definition.rules or definition.blocks):
            predicate = denial._replace(label="")
            if program.claim(predicate) or program.is_ordered(predicate) or predicate in program.functions:
                stated = (Origin(each.source, each.lines[0]) for each in definition.blocks if len(each.lines))
                origin = definition.rules[0].origin if definition.rules else next(stated, None)
                message = f"a head cannot negate {predicate}, which is ordered or comes from a table or a model"
                yield ProgramError(message, origin, "copy it by a rule, and negate the copy")


def _unfit_optima(program: Program) -> Iterator[ProgramError]:
    for stratum in dict.fromkeys(map(program.dependencies.stratum, filter(program.optimum, program.definitions))):
        yield from reversals([rule for each in stratum for rule in program.rules(each)], program.optimum)
    for predicate, definition in program.definitions.items():
        for place, (optimum, origin) in enumerate(definition.optima.items()):
            keeps = f"{predicate} keeps only its {optimum.superlative} value"
            if place:
                yield ProgramError(
                    f"{predicate} is already tabled in another way", origin, "keep one of the directives"
                )
            elif definition.is_ordered:
                yield ProgramError(f"{keeps}, so it cannot be ordered too", origin, "keep one of the directives")
            elif predicate in program.uncertain:
                yield ProgramError(f"{keeps}, so it cannot depend on a probabilistic choice", origin)


def _scattered(definition: Definition) -> Iterator[ProgramError]:
    """Between files, which rule comes first would depend on the order of loading."""
    if definition.has_cut and (definition.choices or definition.is_ordered):
        other = "has probabilities" if definition.choices else "is ordered"
        origin = next(rule.origin for rule in definition.plain_rules if rule.written and has_cut(rule.written))
        yield ProgramError(
            f"{definition.predicate} {other}, so it cannot have a cut", origin, "write a -> in its place"
        )
    is_in_order = definition.is_ordered or definition.has_cut
    origins = [rule.origin for rule in definition.rules if rule.origin] if is_in_order else []
    origins = [each for each in origins if definition.is_ordered or not each.source.startswith("<")]
    for origin in origins:
        if origin.source != origins[0].source:
            reason = "is ordered" if definition.is_ordered else "has a cut"
            message = f"{definition.predicate} {reason}, so its rules must stand in one file"
            yield ProgramError(message, origin, f"the first is at {origins[0]}")
            return
