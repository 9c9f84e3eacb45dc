"""`false :- Body.` says that the body must never hold. Each binding under which it does breaks the constraint."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rulelearn.errors import ProgramError, RulelearnError
from rulelearn.explanation.failures import Diagnosis
from rulelearn.explanation.presenting import Explanation
from rulelearn.explanation.proofs import complete
from rulelearn.explanation.steps import Kind, branch
from rulelearn.explanation.witnesses import bound
from rulelearn.knowledge import Answers, Knowledge
from rulelearn.language.printer import show
from rulelearn.language.renaming import with_named_blanks
from rulelearn.language.syntax import Predicate, Query, Rule, outer_variables
from rulelearn.plurals import counted
from rulelearn.values import Value

FALSE = Predicate("false", 0)


@dataclass(frozen=True)
class Violations:
    constraint: Rule
    bindings: Answers
    knowledge: Knowledge

    def error(self) -> ProgramError:
        count = f" by {counted(len(self.bindings), 'binding')}" if self.bindings.columns else ""
        return ProgramError(f"this constraint is broken{count}", self.constraint.origin)

    def label(self, row: Sequence[Value]) -> str:
        pairs = zip(self.bindings.columns, row, strict=True)
        return ", ".join(f"{name} = {show(value)}" for name, value in pairs) or ", ".join(
            map(show, self.constraint.body)
        )

    def proofs(self) -> Iterator[Explanation]:
        """One for each binding, found as it is asked for."""
        prover, body = Diagnosis(self.knowledge).prover, with_named_blanks(self.constraint.body)
        for row in self.bindings.rows():
            given = dict(zip(self.bindings.columns, row, strict=True))
            steps = list(prover.premises(body, given | complete(self.knowledge, bound(body, given))))
            yield Explanation(branch(Kind.GOAL, self.label(row), steps), True, None)


def violations(knowledge: Knowledge) -> Iterator[Violations | RulelearnError]:
    """For each constraint that is broken, how. For each that cannot be evaluated, why."""
    for rule in knowledge.rules(FALSE):
        if knowledge.is_uncertain(Query(rule.body)):
            hint = "ask for the probability of its body, or state evidence"
            yield ProgramError("a constraint cannot depend on a probabilistic choice", rule.origin, hint)
            continue
        terms = tuple(dict.fromkeys(outer_variables(*rule.body)))
        try:
            rows = knowledge.solve(rule.body, terms, rule.origin)
        except RulelearnError as error:
            yield error
        else:
            if len(rows):
                yield Violations(
                    rule, Answers(tuple(each.name for each in terms), rows, knowledge.dictionary), knowledge
                )
