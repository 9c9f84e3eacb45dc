"""An equation as plain rules: one that adds up, and for each attribute a few that give any row a number."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulelearn.language.names import FreshNames
from rulelearn.language.syntax import Atom, Comparison, Directive, Expression, Operation, Rule, Statement, Variable
from rulelearn.learners.linear.fitting import Equation, Estimate
from rulelearn.learners.linear.terms import Slope, Steps
from rulelearn.tasks.attributes import EPOCH, ROW, literals
from rulelearn.tasks.regression import RegressionTask
from rulelearn.values import Number, canonical, significant

_DIGITS = 14
_ADDENDS = 30
"""In one rule: well within the language's limits on nesting, and a database's on joins."""
_SUM, _NUMBER, _CELL = Variable("Y"), Variable("X"), Variable("V")
_IS_NUMBER = Comparison(Operation("abs", (_NUMBER,)), ">=", 0)
"""A stray word fails this, and so counts as the mean where it would leave its row without a sum."""


class _Addend(NamedTuple):
    """The value that `helper` gives the row, times the coefficient if there is one."""

    helper: str
    variable: Variable
    coefficient: Number | None = None


def as_rules(equation: Equation, task: RegressionTask) -> list[Statement]:
    writer = _Writer(task)
    addends: list[_Addend] = []
    helpers: list[Statement] = []
    for term, estimates in equation.terms:
        if not any(each.value for each in estimates):
            continue
        addend = writer.named(term.label)
        if isinstance(term, Slope):
            addends.append(addend._replace(coefficient=rounded(estimates[0].value)))
            rules = writer.number_or_mean(addend.helper, term)
        else:
            addends.append(addend)
            rules = list(writer.amounts(addend.helper, term, estimates))
        helpers += [Directive("ordered", (rules[0].head.predicate,)), *rules]
    return [*writer.sums(task.defines.name, rounded(equation.intercept.value), addends), *helpers]


def rounded(number: float) -> Number:
    """Without the last digits, which are rounding error: a slope of 2 is written as 2."""
    return canonical(significant(number, _DIGITS))


class _Writer:
    def __init__(self, task: RegressionTask) -> None:
        self._prefix, self._row = task.defines.name, Atom(task.row_predicate.name, (ROW,))
        self._names = FreshNames([ROW.name, _SUM.name, *(each.name for each in task.view.attributes)])

    def named(self, label: str) -> _Addend:
        helper = "_".join([self._prefix, *(re.findall(r"\w+", label) or ["input"])])
        return _Addend(self._names.fresh(helper), self._names.variable(label))

    def number_or_mean(self, helper: str, term: Slope) -> list[Rule]:
        attribute = term.attribute
        if not attribute.origin:
            body = [*attribute.binding(_NUMBER), _IS_NUMBER]
        elif attribute.origin == EPOCH:
            body = [*attribute.binding(_CELL), Comparison(_NUMBER, "=", Operation("days", (_CELL,)))]
        else:
            body = [*attribute.binding(_CELL), Comparison(_NUMBER, "=", Operation("-", (_CELL, attribute.origin)))]
        known = Rule(Atom(helper, (ROW, _NUMBER)), tuple(body))
        return [known, Rule(Atom(helper, (ROW, rounded(term.mean))), (self._row,), comment="missing: the mean")]

    def amounts(self, helper: str, term: Steps, estimates: Sequence[Estimate]) -> Iterator[Rule]:
        amounts = [0.0] * term.first + [each.value for each in estimates]
        for level, amount in zip(term.levels, amounts, strict=True):
            if level:
                body = [self._row, *literals([level])] if level.is_negated else literals([level])
                yield Rule(Atom(helper, (ROW, rounded(amount))), tuple(body))
        if None in term.levels:
            rare = amounts[term.levels.index(None)]
            yield Rule(Atom(helper, (ROW, rounded(rare))), (self._row,), comment="any other")
        elif not any(level and level.operator == "holds" for level in term.levels):
            mean = float((term.counts / term.counts.sum() * amounts).sum())
            yield Rule(Atom(helper, (ROW, rounded(mean))), (self._row,), comment="any other: the mean")

    def sums(self, name: str, intercept: Number, addends: Sequence[_Addend]) -> list[Rule]:
        """A long sum is a sum of parts."""
        if len(addends) <= _ADDENDS:
            return [self._sum(name, intercept, addends)]
        groups = [addends[start : start + _ADDENDS] for start in range(0, len(addends), _ADDENDS)]
        parts = [self.named("part") for _ in groups]
        rules = [self._sum(part.helper, 0, group) for part, group in zip(parts, groups, strict=True)]
        return [*self.sums(name, intercept, parts), *rules]

    def _sum(self, name: str, intercept: Number, addends: Sequence[_Addend]) -> Rule:
        if not addends:
            return Rule(Atom(name, (ROW, intercept)), (self._row,))
        total: Expression = intercept
        for _, variable, coefficient in addends:
            if total == 0:
                total = variable if coefficient is None else Operation("*", (coefficient, variable))
            elif coefficient is None:
                total = Operation("+", (total, variable))
            else:
                total = Operation(
                    "-" if coefficient < 0 else "+", (total, Operation("*", (abs(coefficient), variable)))
                )
        lookups = (Atom(each.helper, (ROW, each.variable)) for each in addends)
        return Rule(Atom(name, (ROW, _SUM)), (self._row, *lookups, Comparison(_SUM, "=", total)))
