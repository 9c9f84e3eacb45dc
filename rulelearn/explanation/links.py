"""Why a model of links expects a fact: the weightiest rules that hold of it, each with a path of facts."""

from collections.abc import Iterator, Sequence

from rulelearn.explanation.failures import Diagnosis
from rulelearn.explanation.proofs import complete
from rulelearn.explanation.steps import Kind, Step, branch
from rulelearn.explanation.witnesses import bound, matching
from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.language.renaming import with_named_blanks
from rulelearn.language.syntax import Atom, Rule, Variable
from rulelearn.learners.links.program import Weighted, loaded_rules
from rulelearn.learners.links.ranking import Question, Ranker
from rulelearn.plurals import counted


def expectation(knowledge: Knowledge, atom: Atom) -> Step | None:
    """For an atom that is no fact. None where the loaded model has nothing to add to the usual account of a failure."""
    ends = [each for each in atom.terms if not isinstance(each, Variable)]
    if atom.label or not len(ends) == len(atom.terms) == 2:
        return None
    ranker = Ranker(loaded_rules(knowledge), knowledge)
    if atom.predicate not in ranker.rules or not all(each in ranker.graph.numbers for each in ends):
        return None
    reasons = ranker.reasons(atom.predicate, *ends)
    if not any(each.proposes for each in reasons):
        remark = "there is no such fact, and no rule of the model proposes it"
        return None if knowledge.rules(atom.predicate) else Step(Kind.GOAL, f"{show(atom)} does not hold", None, remark)
    ranked = ranker.rank(Question(atom.predicate, ends[0], False), len(ranker.graph.entities))
    place, score = next((place, score) for place, (each, score) in enumerate(ranked, 1) if each == ends[1])
    goal = show(Atom(atom.name, (ends[0], Variable("X"))))
    groups = {verb: [x for x in reasons if x.proposes == (verb == "proposed")] for verb in ("proposed", "adjusted")}
    below = [_group(ranker.knowledge, atom, verb, rules) for verb, rules in groups.items() if rules]
    remark = f"answer {place:,} of {len(ranked):,} to {goal}, with score {score:.3g}"
    return branch(Kind.GOAL, f"{show(atom)} is no fact, but is predicted", below, remark=remark)


def _group(knowledge: Knowledge, atom: Atom, verb: str, rules: Sequence[Weighted]) -> Step:
    prover = Diagnosis(knowledge).prover

    def steps() -> Iterator[Step]:
        for rule, weight, _ in rules:
            body = with_named_blanks(bound(rule.body, matching(rule.head, atom) or {}))
            path = list(prover.premises(body, complete(knowledge, body)))
            yield branch(Kind.RULE, f"{weight:+.3g}  {show(Rule(rule.head, rule.body))}", path, rule.origin)

    total = f"weight {sum(each.weight for each in rules):+.3g} in all"
    return Step(Kind.WEIGHTS, f"{verb} by {counted(len(rules), 'rule')}", None, total, len(rules), steps)
