"""The shape of the programs that are searched: base rules, and one call of the target on smaller inputs.

    f(Inputs, Output) :- guards, Output = base(Inputs).
    f(Inputs, Output) :- guards, f(step(Inputs), Result), Output = combine(Inputs, Result).

There may be two recursive rules, which take the same step, and of which a test chooses one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rulelearn.core.dictionary import Dictionary
from rulelearn.language.names import FreshNames
from rulelearn.language.syntax import (
    Atom,
    Comparison,
    Literal,
    Negation,
    Predicate,
    Rule,
    Term,
    Variable,
    lone_variables,
)
from rulelearn.search.rewriting import substitute_in_rule
from rulelearn.search.synthesis.expressions import Application, Expression, literals_of
from rulelearn.search.synthesis.guards import Guard
from rulelearn.tasks.procedures import NUMBER, SEQUENCE, Sort


@dataclass(frozen=True)
class Clause:
    output: Expression | None
    """None for a target that only tests its arguments."""
    guards: tuple[Guard, ...] = ()
    step: tuple[Expression, ...] = ()
    """The inputs of its recursive call, if it makes one."""

    @property
    def literals(self) -> frozenset[Application]:
        computed = literals_of(*self.step, *filter(None, [self.output]))
        return computed.union(*(each.literals for each in self.guards))

    @property
    def cost(self) -> float:
        """In literals, with its head."""
        return 1 + bool(self.step) + len(self.literals) + sum(each.cost for each in self.guards)

    def guarded(self, guard: Guard) -> "Clause":
        return replace(self, guards=(*self.guards, guard))


@dataclass(frozen=True)
class Signature:
    target: Predicate
    sorts: tuple[Sort, ...]
    output: int | None

    @property
    def inputs(self) -> list[int]:
        return [each for each in range(self.target.arity) if each != self.output]

    def atom(self, inputs: Sequence[Term], output: Term) -> Atom:
        at = len(inputs) if self.output is None else self.output
        return Atom(self.target.name, (*inputs[:at], *[output][: self.output is not None], *inputs[at:]))


def as_rule(clause: Clause, signature: Signature, dictionary: Dictionary) -> Rule:
    """Each literal stands after those that bind its inputs, and each test as early as it can, as Prolog needs."""
    return _Writer(signature, dictionary).rule(clause)


class _Writer:
    def __init__(self, signature: Signature, dictionary: Dictionary) -> None:
        self._signature, self._dictionary, self._names = signature, dictionary, FreshNames()
        nouns = [{SEQUENCE: "List", NUMBER: "N"}.get(signature.sorts[each].kind, "X") for each in signature.inputs]
        self._output = self._names.variable("Result")
        self._state = [self._names.variable(each) for each in (*nouns, "Rest")]
        self._outputs: dict[Application, list[Term]] = {}
        self._body: list[Literal] = []

    def rule(self, clause: Clause) -> Rule:
        *inputs, rest = self._state
        for guard in clause.guards:
            self._body.append(self._test(guard))
        if clause.step:
            for part in self._before_the_call(clause.output):
                self._term(part)
            self._body.append(self._signature.atom([self._term(each) for each in clause.step], rest))
        output = self._term(clause.output) if clause.output else rest
        rule = Rule(self._signature.atom(inputs, output), tuple(self._body))
        if isinstance(output, Variable) and output not in inputs:
            rule = substitute_in_rule(rule, {output: self._output})
        return substitute_in_rule(rule, dict.fromkeys(lone_variables(rule), Variable("_")))

    def _before_the_call(self, expression: Expression | None) -> Iterator[Expression]:
        if expression and len(self._state) - 1 not in expression.reads:
            yield expression
        elif expression and expression.source:
            for argument in expression.source.arguments:
                yield from self._before_the_call(argument)

    def _test(self, guard: Guard) -> Literal:
        operands = tuple(map(self._term, guard.operands))
        if guard.comparison:
            return Comparison(operands[0], *guard.comparison)
        assert guard.call
        atom = Atom(guard.call.predicate.name, operands)
        return Negation(atom) if guard.is_negated else atom

    def _term(self, expression: Expression) -> Term:
        if (source := expression.source) is None:
            return self._state[expression.place]
        if source.call is None:
            return self._dictionary.decode(source.constant)
        if source not in self._outputs:
            (name, arity, _), inputs = source.call
            given = dict(zip(inputs, map(self._term, source.arguments), strict=True))
            nouns = [name] if arity - len(inputs) == 1 else ["Part"] * (arity - len(inputs))
            outputs = iter(self._outputs.setdefault(source, [self._names.variable(each) for each in nouns]))
            self._body.append(Atom(name, tuple(given[at] if at in given else next(outputs) for at in range(arity))))
        return self._outputs[source][expression.place]
