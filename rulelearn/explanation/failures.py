"""Why an atom does not hold: each rule that could have given it, the nearest miss first."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from rulelearn.engine import arithmetic
from rulelearn.errors import EvaluationError, LimitError
from rulelearn.explanation.misses import Miss, nearest_miss, values_in
from rulelearn.explanation.proofs import Prover, complete, is_window
from rulelearn.explanation.steps import Kind, Step, branch
from rulelearn.explanation.witnesses import Binding, bound, holds, matching, solutions
from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.language.renaming import substituted, with_named_blanks
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Compound,
    Literal,
    Negation,
    Predicate,
    Rule,
    Variable,
    term_shape,
    variables,
)
from rulelearn.plurals import listed

_ALTERNATIVES = 3
_ANY = Variable("_")


class Diagnosis:
    def __init__(self, knowledge: Knowledge, chances: Mapping[Atom, float] | None = None) -> None:
        self._knowledge = knowledge
        self.prover = Prover(knowledge, self.miss, chances or {})
        self._failures: dict[Atom, Step] = {}
        self._endless: set[Predicate] = set()

    def failure(self, atom: Atom) -> Step:
        """For an atom that no fact matches. It may have variables."""
        if atom not in self._failures:
            rules = [rule for rule in self._knowledge.rules(atom.predicate) if matching(rule.head, atom) is not None]
            others = self._other_values(atom)
            remark = f"instead: {others}" if others else "" if rules else self._absence(atom)
            if others and self._knowledge.computed(atom.predicate):
                instead = self._instance(replace(atom, terms=(*atom.terms[:-1], _ANY)))
                self._failures[atom] = branch(Kind.NEEDS, f"needs {show(atom)}", [instead], None, remark)
            else:
                find = partial(self._misses, rules, atom)
                self._failures[atom] = Step(Kind.NEEDS, f"needs {show(atom)}", None, remark, len(rules), find)
        return self._failures[atom]

    def miss(self, rule: Rule, call: Atom, miss: Miss | None = None) -> Step:
        given = matching(rule.head, call) or {}
        miss = miss or self._nearest(rule, call)
        steps = self.steps(rule.body, given, miss)
        if not miss.failed:
            steps.append(self._overruled(call))
        return branch(Kind.MISS, show(rule), steps, rule.origin)

    def steps(self, written: Sequence[Literal], given: Binding, miss: Miss) -> list[Step]:
        """The literals of a body that hold, and then those that fail."""
        body = with_named_blanks(written)
        binding = given | values_in(self._knowledge, bound(body, given), miss)
        held = self.prover.premises([body[place] for place in miss.held], binding)
        return [*held, *(self._failed(written[place], binding) for place in miss.failed)]

    def _absence(self, atom: Atom) -> str:
        if self._knowledge.is_builtin(atom.predicate):
            return "built in"
        has_patterns = any(any(map(term_shape, rule.head.terms)) for rule in self._knowledge.rules(atom.predicate))
        return "no clause has a head that matches" if has_patterns else "there is no such fact"

    def _nearest(self, rule: Rule, call: Atom) -> Miss:
        given = matching(rule.head, call) or {}
        if (truths := self.prover.truths(rule, given)) is None:
            return nearest_miss(self._knowledge, bound(rule.body, given))
        return Miss(*([place for place, truth in enumerate(truths) if truth == side] for side in (True, False)))

    def _misses(self, rules: Sequence[Rule], call: Atom) -> Iterator[Step]:
        misses = sorted(((rule, self._nearest(rule, call)) for rule in rules), key=lambda each: each[1].distance)
        return (self.miss(rule, call, miss) for rule, miss in misses)

    def _failed(self, literal: Literal, binding: Binding) -> Step:
        ground = substituted(literal, binding)
        match ground:
            case Atom():
                return self.failure(ground)
            case Negation(atom):
                return branch(Kind.NEEDS, f"needs {show(ground)}", [self._instance(atom)], remark="but it holds")
            case Comparison():
                names = dict.fromkeys(each.name for each in variables(literal) if each.name in binding)
                values = ", ".join(f"{name} = {show(binding[name])}" for name in names)
                remark = "; ".join(filter(None, (values and f"but {values}", _fault(ground))))
                return Step(Kind.NEEDS, f"needs {show(literal)}", remark=remark)
            case Aggregate():
                result = Variable("the result")
                codes = solutions(self._knowledge, [replace(ground, left=result, operator="=")], [result]).columns[0]
                value = show(self._knowledge.dictionary.decode(codes[0])) if len(codes) else "of nothing"
                return self.prover.aggregate(
                    Kind.NEEDS,
                    f"needs {show(ground)}",
                    ground,
                    is_window(literal, binding),
                    f"but the {ground.name} is {value}",
                )

    def _overruled(self, call: Atom) -> Step:
        """For a rule that fires and still does not give the atom."""
        any_value = replace(call, terms=(*call.terms[:-1], _ANY))
        if self._knowledge.is_ordered(call.predicate) and holds(self._knowledge, [any_value]):
            remark = "but an earlier one does"
            return branch(
                Kind.NEEDS, "needs to be the first rule that fires", [self._instance(any_value)], None, remark
            )
        if any(isinstance(term, Compound) for term in call.terms):
            return Step(Kind.NEEDS, f"needs to give a term that matches {show(call)}")
        return Step(Kind.NEEDS, f"needs the repeated arguments of {show(call)} to be equal")

    def _instance(self, atom: Atom) -> Step:
        body = with_named_blanks([atom])
        return self.prover.premise(body[0], complete(self._knowledge, body))

    def _other_values(self, atom: Atom) -> str:
        """What holds with another last argument, if the others say whom the atom is about."""
        *subject, last = atom.terms or (_ANY,)
        if not subject or any(isinstance(term, Variable) for term in subject) or isinstance(last, Variable):
            return ""
        value = Variable("Value")
        opened = [replace(atom, terms=(*subject, value))]
        if atom.predicate in self._endless or not self._knowledge.can_solve(opened):
            return ""
        try:
            found = solutions(self._knowledge, opened, [value])
        except (EvaluationError, LimitError):  # the last argument may be what makes it end
            self._endless.add(atom.predicate)
            return ""
        rows = islice(self._knowledge.tuples(found).rows(), _ALTERNATIVES + 1)
        return listed([show(replace(atom, terms=(*subject, *row))) for row in rows], _ALTERNATIVES)


def _fault(comparison: Comparison) -> str:
    """Why a comparison has no result, if that is why it fails."""
    try:
        for side in (comparison.left, comparison.right):
            if not any(variables(side)):
                arithmetic.evaluate(side, {})
        if not any(variables(comparison)):
            arithmetic.holds(comparison, {})
    except arithmetic.UndefinedError as error:
        return str(error)
    except OverflowError as error:
        return f"{error} overflows"
    return ""
