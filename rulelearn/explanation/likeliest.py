"""The worlds in which an uncertain goal is explained. Each is certain, so the ordinary prover works in it."""

from collections.abc import Iterable

from rulelearn.explanation.failures import Diagnosis
from rulelearn.explanation.proofs import complete
from rulelearn.explanation.steps import Kind, Step, branch
from rulelearn.explanation.witnesses import bound
from rulelearn.knowledge import Knowledge
from rulelearn.knowledge.inference import likeliest_proof, probabilities
from rulelearn.language.printer import show
from rulelearn.language.renaming import with_lone_variables_meant, with_named_blanks
from rulelearn.language.syntax import Negation, Query, outer_variables


def likeliest(knowledge: Knowledge, query: Query) -> Step | None:
    """The most probable proof of the most probable answer. None if no answer is possible."""
    answers = {row: probability for row, probability in probabilities(knowledge, query).items() if probability}
    if not answers:
        return None
    row = max(answers, key=answers.__getitem__)
    names = dict.fromkeys(each.name for each in outer_variables(*query.body))
    goal = tuple(bound(query.body, dict(zip(names, row, strict=True))))
    proof = likeliest_proof(knowledge, goal)
    chances = {draw.atom: draw.probability for draw in proof.draws if draw.holds}
    body = with_named_blanks(goal)
    steps = list(Diagnosis(proof.world, chances).prover.premises(body, complete(proof.world, body)))
    shown = _choices_in(steps)
    if hidden := [draw for draw in proof.draws if not (draw.holds and show(draw.atom) in shown)]:
        literals = [show(draw.atom if draw.holds else Negation(draw.atom)) for draw in hidden]
        listed = [
            Step(Kind.CHOICE, text, draw.origin, f"probability {draw.probability:.6g}")
            for text, draw in zip(literals, hidden, strict=True)
        ]
        steps.append(branch(Kind.DRAWS, "what is absent rests on these draws", listed))
    remarks = [f"probability {answers[row]:.6g}{' given the evidence' if knowledge.evidence else ''}"]
    remarks += [f"the likeliest of {len(answers):,} answers"] if len(answers) > 1 else []
    remarks += [f"this proof has {proof.probability:.6g}{' before it' if knowledge.evidence else ''}"]
    return branch(Kind.GOAL, ", ".join(map(show, goal)), steps, remark="; ".join(remarks))


def at_best(knowledge: Knowledge) -> Knowledge:
    """The world in which every outcome is drawn, where what is missing is missing whatever is drawn."""
    chosen = [each for each in knowledge.predicates() if knowledge.choices(each)]
    choices = [choice for each in chosen for choice in knowledge.choices(each)]
    drawn = [with_lone_variables_meant(rule) for choice in choices for rule in choice.rules]
    rules = [rule for each in chosen for rule in knowledge.rules(each)]
    return knowledge.view(chosen, {each: knowledge.facts(each) for each in chosen}, [*rules, *dict.fromkeys(drawn)])


def _choices_in(steps: Iterable[Step]) -> set[str]:
    pending = list(steps)
    seen = set(pending)
    while pending:
        step = pending.pop()
        below = set(step.below(step.count)) - seen if step.kind in (Kind.RULE, Kind.CHOICE, Kind.CONTROL) else set()
        seen |= below
        pending += below
    return {step.text for step in seen if step.kind is Kind.CHOICE}
