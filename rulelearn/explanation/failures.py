"""Why an atom does not hold: each rule that could have given it, the nearest miss first."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from rulelearn.engine import arithmetic
from rulelearn.errors import EvaluationError, LimitError
from rulelearn.explanation.constructs import arguments_of, branch_titles, collection_in, goals_in, with_blanks
from rulelearn.explanation.misses import Miss, nearest_miss, values_in
from rulelearn.explanation.proofs import Prover, complete, is_window
from rulelearn.explanation.steps import Kind, Step, branch
from rulelearn.explanation.witnesses import Binding, bound, holds, matching, solutions, values_of
from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.language.renaming import substituted, with_named_blanks
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Compound,
    Control,
    Literal,
    Negation,
    Predicate,
    Rule,
    Variable,
    atoms,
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
        if isinstance(atom, Control):
            return self._construct(atom)
        if atom not in self._failures:
            rules = [rule for rule in self.prover.rules(atom.predicate) if matching(rule.head, atom) is not None]
            others = self._other_values(atom)
            remark = f"instead: {others}" if others else "" if rules else self._absence(atom)
            if self._is_bettered(atom):
                self._failures[atom] = branch(Kind.NEEDS, f"needs {show(atom)}", [self._overruled(atom)], None, remark)
            elif others and self._knowledge.computed(atom.predicate):
                instead = self._instance(replace(atom, terms=(*atom.terms[:-1], _ANY)))
                self._failures[atom] = branch(Kind.NEEDS, f"needs {show(atom)}", instead, None, remark)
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
        return [*held, *(step for place in miss.failed for step in self._lacking(written[place], binding))]

    def _lacking(self, literal: Literal, binding: Binding) -> list[Step]:
        ground, goals = substituted(literal, binding), goals_in(literal)
        if isinstance(ground, Control) and goals is not None:
            return self._attempt(goals, arguments_of(ground))
        return [self._failed(literal, binding)]

    def _attempt(self, goals: Sequence[Literal], given: Binding) -> list[Step]:
        return self.steps(goals, given, nearest_miss(self._knowledge, bound(goals, given)))

    def _construct(self, control: Control) -> Step:
        text, form = f"needs {show(control)}", control.form
        self._knowledge.admit([control])
        if (rules := self._knowledge.rules(control.predicate)) != list(control.rules):  # the program has its own
            return branch(Kind.NEEDS, text, self._attempt(rules[0].body, matching(rules[0].head, control) or {}))
        given = arguments_of(control)
        if form.kind == "forall":
            return self._counterexample(text, control)
        if aggregate := collection_in(control):
            *groups, _ = with_named_blanks(rules[0].body)
            if not holds(self._knowledge, bound(groups, given)):
                return branch(Kind.NEEDS, text, self._attempt(form.bodies[0], given))
            given |= complete(self._knowledge, bound(groups, given))
            return replace(self._failed(aggregate, given), text=text)
        if form.kind in ("unify", "member"):
            return Step(Kind.NEEDS, text)
        if len(rules) == 1:
            return branch(Kind.NEEDS, text, self._attempt(rules[0].body, given))
        misses = [nearest_miss(self._knowledge, bound(rule.body, given)) for rule in rules]
        tried = sorted(zip(misses, rules, branch_titles(control), strict=True), key=lambda each: each[0].distance)
        below = (branch(Kind.MISS, title, self.steps(rule.body, given, miss)) for miss, rule, title in tried)
        return Step(Kind.NEEDS, text, count=len(rules), find=lambda: below)

    def _counterexample(self, text: str, forall: Control) -> Step:
        condition, action = forall.form.bodies
        [exception] = atoms(*forall.rules[0].body)
        body = with_named_blanks(goals_in(exception) or ())
        given = arguments_of(forall)
        binding = given | (found := complete(self._knowledge, bound(body, given)))
        values = ", ".join(f"{name} = {show(value)}" for name, value in found.items() if " " not in name)
        below = [*self.prover.premises(body[: len(condition)], binding), *self._attempt(action, binding)]
        return branch(Kind.NEEDS, text, below, remark=values and f"but not for {values}")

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
        ground = with_blanks(ground) if isinstance(ground, Atom | Negation) else ground
        match ground:
            case Atom():
                return self.failure(ground)
            case Negation(atom) if clause := self.prover.cutting(atom):
                text = f"needs not to be cut off by {show(clause)}"
                return branch(Kind.NEEDS, text, self._instance(atom), clause.origin, "but it reaches its cut")
            case Negation(atom):
                return branch(Kind.NEEDS, f"needs {show(ground)}", self._instance(atom), remark="but it holds")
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
                    f"but the {'list' if ground.function in ('bag', 'set') else ground.name} is {value}",
                )

    def _is_bettered(self, atom: Atom) -> bool:
        """Whether it names a key and a value, and the key has a better one."""
        optimum, values = self._knowledge.optimum(atom.predicate), values_of(atom)
        if optimum is None or len(values) < len(atom.terms):
            return False
        body = with_named_blanks([optimum.with_any_value(atom)])
        found = complete(self._knowledge, body).values() if holds(self._knowledge, body) else ()
        return any(optimum.prefers(best, values[optimum.column]) for best in found)

    def _overruled(self, call: Atom) -> Step:
        """For a rule that fires and still does not give the atom."""
        if (optimum := self._knowledge.optimum(call.predicate)) and holds(
            self._knowledge, [optimum.with_any_value(call)]
        ):
            best = self._instance(optimum.with_any_value(call))
            return branch(
                Kind.NEEDS, f"needs to be the {optimum.superlative} value", best, None, "but a better one exists"
            )
        any_value = replace(call, terms=(*call.terms[:-1], _ANY))
        if self._knowledge.is_ordered(call.predicate) and holds(self._knowledge, [any_value]):
            remark = "but an earlier one does"
            return branch(Kind.NEEDS, "needs to be the first rule that fires", self._instance(any_value), None, remark)
        if any(isinstance(term, Compound) for term in call.terms):
            return Step(Kind.NEEDS, f"needs to give a term that matches {show(call)}")
        return Step(Kind.NEEDS, f"needs the repeated arguments of {show(call)} to be equal")

    def _instance(self, atom: Atom) -> list[Step]:
        body = with_named_blanks([atom])
        return list(self.prover.premises(body, complete(self._knowledge, body)))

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
