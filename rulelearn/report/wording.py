"""Rules in plain words. Names are kept as they are written, as nothing says which are verbs."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rulelearn.export.questions import stray_word
from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Expression,
    Literal,
    Negation,
    Operation,
    Rule,
    Term,
    Variable,
    variables,
)
from rulelearn.moments import canonical_moment
from rulelearn.values import significant

_OPERATORS = {"=": "is", "!=": "is not", "<": "is below", "<=": "is at most", ">": "is above", ">=": "is at least"}
_DATE_OPERATORS = _OPERATORS | {"<": "is before", "<=": "is on or before", ">": "is after", ">=": "is on or after"}
_FENCES: dict[tuple[str, Expression], str] = {
    (">", "0000"): "is a date",
    ("<=", "9999-12-32"): "is a date",
    ("<=", sys.float_info.max): "is a number",
}
"""The bounds with which a learner keeps out stray words that are too many to name."""
_FUNCTIONS = {"count": "number", "min": "least", "max": "greatest"}


@dataclass(frozen=True)
class Wording:
    """`row` is the variable that goes without saying, if the rule is about the rows of a table."""

    view: Knowledge
    row: Term | None = None

    def conditions(self, rule: Rule) -> list[str]:
        uses = Counter(variables(rule.head, *rule.body))
        return list(self._phrases(rule.body, uses))

    def _phrases(self, body: Sequence[Literal], uses: Counter[Variable]) -> Iterator[str]:
        """A cell that is only read to be compared is named in its comparisons, and needs no variable.

        That a word fails a bound goes without saying, so the guards after one are left out.
        """
        tests = [each for each in body if isinstance(each, Comparison) and not list(variables(each.right))]
        words = list(filter(None, map(stray_word, body)))
        told: list[Literal] = []
        for literal in body:
            if isinstance(literal, Atom) and (cell := self.cell(literal)):
                value = literal.terms[1]
                own = [each for each in tests if each.left == value]
                if isinstance(value, Variable) and own and len(own) == uses[value] - 1:
                    told += own
                    if any(each.operator not in ("=", "!=") for each in own):
                        told += [Negation(replace(literal, terms=(literal.terms[0], word))) for word in words]
                    yield f"{cell} " + " and ".join(dict.fromkeys(_test(each.operator, each.right) for each in own))
                    continue
            if literal not in told and (phrase := self._phrase(literal, uses)):
                yield phrase

    def _phrase(self, literal: Literal, uses: Counter[Variable]) -> str:
        match literal:
            case Negation(atom):
                return self.statement(atom, holds=False)
            case Comparison(Operation("abs", (value,)), ">=", 0):
                return f"{show(value)} is a number"
            case Comparison(left, operator, right):
                return f"{show(left)} {_test(operator, right)}"
            case Aggregate(left, operator, function, terms, body):
                counted = ", ".join(map(show, terms if function == "count" else terms[:1])) or "cases"
                amount = f"the {_FUNCTIONS.get(function, literal.name)} of {counted}"
                return f"{show(left)} {_OPERATORS[operator]} {amount} where ({' and '.join(self._phrases(body, uses))})"
        claim = self.view.catalog.find(literal.predicate)
        is_any_row = claim and claim.role == "row" and claim.table is self.view.catalog.focus
        return "" if is_any_row and literal.terms == (self.row,) else self.statement(literal)

    def statement(self, atom: Atom, holds: bool = True) -> str:
        verb, claim = "is" if holds else "is not", self.view.catalog.find(atom.predicate)
        if cell := self.cell(atom):
            value = atom.terms[1]
            if isinstance(value, Variable) and value.is_anonymous:
                return f"{cell} is {'known' if holds else 'missing'}"
            if claim and claim.column and value == self.row:
                return f"{_term(atom.terms[0])} {verb} one of its {claim.table.name} (by {claim.column.header})"
            return f"{cell} {verb} {_term(value)}"
        if claim and claim.role == "row":
            return f"{_term(atom.terms[0])} {verb} a row of {claim.table.name}"
        if claim and claim.role == "value" and claim.column:
            return f"{claim.column.header}{self._of(atom.terms[0], claim.table.name)} {verb} {claim.value}"
        if atom.terms == (self.row,):
            return f"{'' if holds else 'not '}“{atom.name.replace('_', ' ')}”"
        about = "" if not atom.terms else f" of {_listed([_term(each) for each in atom.terms])}"
        return f"“{atom.name.replace('_', ' ')}” {'holds' if holds else 'does not hold'}{about}"

    def cell(self, atom: Atom) -> str:
        """What the atom's second argument is, if it is a column's value or a property of the row."""
        claim = self.view.catalog.find(atom.predicate)
        if claim and claim.role == "cell" and claim.column:
            return claim.column.header + self._of(atom.terms[0], claim.table.name)
        if claim or len(atom.terms) != 2 or atom.terms[0] != self.row:
            return ""
        owner = next((each.name for each in self.view.models if atom.name.startswith(f"{each.name}_")), None)
        name = f"the term for {atom.name.removeprefix(f'{owner}_')}" if owner else atom.name
        return name.replace("_", " ")

    def _of(self, row: Term, table: str) -> str:
        if row == self.row:
            return ""
        return f" of {_term(row)} in {table}" if len(self.view.catalog.tables) > 1 else f" of {_term(row)}"


def _test(operator: str, right: Expression) -> str:
    match right:
        case str() if canonical_moment(right):
            return f"{_DATE_OPERATORS[operator]} {right}"
        case Operation("days", (date,)):
            return f"{_OPERATORS[operator]} the day number of {show(date)}"
    return _FENCES.get((operator, right)) or f"{_OPERATORS[operator]} {show(right)}"


def formula(expression: Expression) -> str:
    """With its weights cut to five digits."""
    return show(_rounded(expression))


def _rounded(expression: Expression) -> Expression:
    if isinstance(expression, Operation):
        return Operation(expression.operator, tuple(map(_rounded, expression.operands)))
    return significant(expression, 5) if isinstance(expression, float) else expression


def _term(term: Term) -> str:
    if isinstance(term, Variable):
        return "anything" if term.is_anonymous else term.name
    return str(term)


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
