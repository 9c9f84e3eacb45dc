"""The probability of a goal's answers, and its most probable proof."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulelearn.errors import Origin, ProgramError
from rulelearn.knowledge.base import Knowledge
from rulelearn.knowledge.grounding import ground
from rulelearn.knowledge.network_goals import network_answers, network_proof
from rulelearn.language.renaming import substituted
from rulelearn.language.syntax import Atom, Literal, Query, Rule, atoms, outer_variables
from rulelearn.probability.compilation import Compiled, with_diagrams
from rulelearn.probability.ground import Fact, GroundChoice
from rulelearn.probability.implicants import likeliest_implicant
from rulelearn.probability.nodes import ImpossibleEvidenceError
from rulelearn.values import Value, sort_key

_LABEL = "chance"
"""Of the predicates that stand for the goal and the evidence, so that no program can spell them."""


class Draw(NamedTuple):
    atom: Atom
    probability: float
    holds: bool
    origin: Origin | None


class Likeliest(NamedTuple):
    probability: float
    draws: tuple[Draw, ...]
    world: Knowledge
    """A certain view, in which just these outcomes are drawn."""


def probabilities(knowledge: Knowledge, goal: Query, given: Query | None = None) -> dict[tuple[Value, ...], float]:
    """Each possible answer, in order. A goal without variables has the answer () even if it is impossible."""
    for each in filter(None, (goal, given)):
        knowledge.check_uncertain(each)
    observed = _observed(knowledge, given)
    terms = tuple(dict.fromkeys(each for each in outer_variables(*goal.body) if not each.is_anonymous))
    found = network_answers(knowledge, goal.body, observed)
    if found is None:
        head = Atom("answer", terms, _LABEL)
        program = ground(knowledge, [Rule(head, goal.body, goal.origin), *_evidence_rules(observed)])
        answers = [fact for fact in program if fact[0] == head.predicate]

        def weigh(compiled: Compiled) -> dict[tuple[Value, ...], float]:
            diagrams, evidence = compiled.diagrams, _evidence(compiled, observed)
            joints = (diagrams.conjunction([compiled.formula(each), evidence]) for each in answers)
            shares = (diagrams.probability(each) / diagrams.probability(evidence) for each in joints)
            return {values: float(share) for (_, values), share in zip(answers, shares, strict=True)}

        found = with_diagrams(program, [*answers, *_evidence_facts(observed)], weigh)
    possible = sorted((row for row in found if found[row]), key=lambda row: tuple(map(sort_key, row)))
    return {row: found[row] for row in possible} if terms else {(): found.get((), 0.0)}


def likeliest_proof(knowledge: Knowledge, goal: Sequence[Literal]) -> Likeliest:
    """Of a ground goal that is possible, and among the proofs that the evidence leaves possible."""
    observed = _observed(knowledge, None)
    drawn = network_proof(knowledge, goal, observed) or _likeliest_draws(knowledge, goal, observed)
    draws = tuple(draw for ground_choice, value in drawn for draw in _draws(ground_choice, value))
    rules = [rule for ground_choice, value in drawn for rule in _instances(ground_choice)[value : value + 1]]
    probability = math.prod(ground_choice.chances[value] for ground_choice, value in drawn)
    return Likeliest(float(probability), draws, knowledge.settled(rules))


def _likeliest_draws(
    knowledge: Knowledge, goal: Sequence[Literal], observed: Sequence[Literal]
) -> list[tuple[GroundChoice, int]]:
    head = Atom("answer", (), _LABEL)
    answer: Fact = (head.predicate, ())

    def search(compiled: Compiled) -> list[tuple[GroundChoice, int]]:
        values = likeliest_implicant(compiled.diagrams, compiled.formula(answer), _evidence(compiled, observed))
        return [(compiled.ground_choices[variable], value) for variable, value in values.items()]

    program = ground(knowledge, [Rule(head, tuple(goal)), *_evidence_rules(observed)])
    return with_diagrams(program, [answer, *_evidence_facts(observed)], search)


def _observed(knowledge: Knowledge, given: Query | None) -> list[Literal]:
    for variable in outer_variables(*given.body) if given else ():
        if not variable.is_anonymous:
            message = f"the variable {variable.name} cannot stand in what is given"
            raise ProgramError(message, variable.origin, "name each observed atom, with or without not")
    return [*(each.literal for each in knowledge.evidence), *(given.body if given else ())]


def _evidence_rules(observed: Sequence[Literal]) -> list[Rule]:
    return [Rule(Atom("observed", (place,), _LABEL), (literal,)) for place, literal in enumerate(observed)]


def _evidence_facts(observed: Sequence[Literal]) -> list[Fact]:
    return [(rule.head.predicate, (place,)) for place, rule in enumerate(_evidence_rules(observed))]


def _evidence(compiled: Compiled, observed: Sequence[Literal]) -> int:
    formula = compiled.diagrams.conjunction(map(compiled.formula, _evidence_facts(observed)))
    if not compiled.diagrams.probability(formula):
        raise ImpossibleEvidenceError(origin=next((atom.origin for atom in atoms(*observed)), None))
    return formula


def _instances(ground_choice: GroundChoice) -> list[Rule]:
    """For each outcome, the ground rule that holds if it is drawn."""
    choice, binding = ground_choice.choice, ground_choice.binding
    heads = atoms(*(substituted(each.atom, binding) for each in choice.outcomes))
    body = tuple(substituted(each, binding) for each in choice.body)
    return [Rule(head, body, choice.origin) for head in heads]


def _draws(ground_choice: GroundChoice, value: int) -> Iterator[Draw]:
    """If no outcome is drawn, each is passed over in turn, with the probability of that given the earlier ones."""
    instances, origin = _instances(ground_choice), ground_choice.choice.origin
    if value < len(instances):
        yield Draw(instances[value].head, float(ground_choice.chances[value]), True, origin)
        return
    for place, instance in enumerate(instances):
        yield Draw(
            instance.head,
            float(sum(ground_choice.chances[place + 1 :]) / sum(ground_choice.chances[place:])),
            False,
            origin,
        )
