"""Why a goal holds, or why it does not."""

from dataclasses import replace

from rulelearn.core.relation import Relation
from rulelearn.errors import SettingError
from rulelearn.explanation.constants import unknown_constants
from rulelearn.explanation.failures import Diagnosis
from rulelearn.explanation.misses import nearest_miss
from rulelearn.explanation.presenting import Explanation
from rulelearn.explanation.proofs import complete
from rulelearn.explanation.steps import Kind, Step, branch
from rulelearn.explanation.witnesses import bound, holds, values_of
from rulelearn.knowledge import Knowledge
from rulelearn.language.parser import parse_goal
from rulelearn.language.printer import show
from rulelearn.language.renaming import with_named_blanks
from rulelearn.language.syntax import Atom, Compound, Predicate, Query, Variable

__all__ = ["Explanation", "explain"]


def explain(knowledge: Knowledge, goal: str, depth: int | None = None) -> Explanation:
    """A shortest proof of the goal's first answer or, if it has none, the nearest misses.

    An uncertain goal gets its most probable proof, and one that a model of links predicts gets the rules that do.
    """
    if depth is not None and not (isinstance(depth, int) and depth > 0):
        raise SettingError(f"depth takes a whole number of at least 1, not {depth!r}")
    query = parse_goal(goal)
    if has_links := any(each.options.get("learner") == "links" for each in knowledge.models.values()):
        knowledge = knowledge.as_graph()
    if knowledge.is_uncertain(query):
        from rulelearn.explanation.likeliest import likeliest

        proof = likeliest(knowledge, query)
        return Explanation(proof or _impossible(knowledge, query), proof is not None, depth)
    proved = _proved_without_query(knowledge, query)
    answers = 1 if proved else len(knowledge.query(goal))
    if has_links and not answers and (expected := _expectation(knowledge, query)):
        return Explanation(expected, False, depth)
    view = knowledge.view()  # steps are found as they are shown, and by then the rules may differ
    view.admit(query.body)
    diagnosis = Diagnosis(view)
    if proved:
        diagnosis.prover.start_from(*proved)
    root = _proof(knowledge, diagnosis, query, answers) if answers else _failure(knowledge, diagnosis, query)
    return Explanation(root, answers > 0, depth)


def _proved_without_query(knowledge: Knowledge, query: Query) -> tuple[Atom, dict[Predicate, Relation]] | None:
    """The goal and the depths in its proof, if it is one fact and a narrow search finds them."""
    if not (len(query.body) == 1 and type(fact := query.body[0]) is Atom):
        return None
    if any(isinstance(term, Variable | Compound) for term in fact.terms):
        return None
    if not (depths := knowledge.thin_proof_depths(fact.predicate, values_of(fact))):
        return None
    knowledge.proofread(query)
    return fact, depths


def _expectation(knowledge: Knowledge, query: Query) -> Step | None:
    if not (len(query.body) == 1 and isinstance(atom := query.body[0], Atom)):
        return None
    from rulelearn.explanation.links import expectation

    return expectation(knowledge, atom)


def _proof(knowledge: Knowledge, diagnosis: Diagnosis, query: Query, answers: int) -> Step:
    body = with_named_blanks(query.body)
    binding = complete(knowledge, body)
    steps = list(diagnosis.prover.premises(body, binding))
    if len(steps) == answers == 1:
        return steps[0]
    remark = f"the first of {answers:,} answers" if answers > 1 else ""
    return branch(Kind.GOAL, ", ".join(map(show, bound(body, binding))), steps, remark=remark)


def _impossible(knowledge: Knowledge, query: Query) -> Step:
    from rulelearn.explanation.likeliest import at_best

    verdict = f"{', '.join(map(show, query.body))} has probability 0"
    world = at_best(knowledge)
    if holds(world, query.body):
        reason = "the draws that it needs are impossible together"
        return Step(Kind.GOAL, verdict, remark=f"{reason}, or against the evidence" if knowledge.evidence else reason)
    return replace(_failure(world, Diagnosis(world), query), text=verdict, remark="shown with every outcome drawn")


def _failure(knowledge: Knowledge, diagnosis: Diagnosis, query: Query) -> Step:
    verdict = f"{', '.join(map(show, query.body))} does not hold"
    if unknown := [Step(Kind.NOTE, text, remark=hint) for text, hint in unknown_constants(knowledge, query.body)]:
        return branch(Kind.GOAL, verdict, unknown)
    match query.body:
        case [Atom() as atom]:
            return replace(diagnosis.failure(atom), text=verdict)
    return branch(Kind.GOAL, verdict, diagnosis.steps(query.body, {}, nearest_miss(knowledge, query.body)))
