"""Rules in plain words. Names are kept as they are written, as nothing says which are verbs."""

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
    Control,
    Expression,
    Literal,
    Negation,
    Operation,
    Predicate,
    Rule,
    Term,
    Variable,
    atoms,
    variables,
)
from rulelearn.models.prose.nouns import FENCES, RELATIONS, relation
from rulelearn.models.prose.sentences import Prose
from rulelearn.moments import canonical_moment
from rulelearn.values import significant

_FUNCTIONS = {"count": "number", "min": "least", "max": "greatest"}


@dataclass(frozen=True)
class Wording:
    """`row` is the variable that goes without saying, if the rule is about the rows of a table."""

    view: Knowledge
    row: Term | None = None
    spells_out: bool = True
    """Whether a helper over linked rows is said by what it means, or else by its name."""

    def conditions(self, rule: Rule) -> list[str]:
        if self._follows_links(rule) and (said := self._prose.conditions(rule)) is not None:
            return said
        uses = Counter(variables(rule.head, *rule.body))
        return list(self._phrases(rule.body, uses))

    def definition(self, rule: Rule) -> str | None:
        """Of a helper that reads linked rows, if it can be said without variables."""
        return self._prose.definition(rule) if self._follows_links(rule) else None

    def value(self, rule: Rule, variable: Variable) -> str:
        """What the variable holds, if that is a cell or a property of the row."""
        if self._follows_links(rule) and (said := self._prose.value(rule, variable)):
            return said
        cells = (self.cell(each) for each in rule.body if isinstance(each, Atom) and each.terms[1:] == (variable,))
        return next(filter(None, cells), "")

    @property
    def _prose(self) -> Prose:
        return Prose(self.view, lambda each: self.view.rules(each) if self._is_spelt_out(each) else ())

    def _is_spelt_out(self, helper: Predicate) -> bool:
        return (
            self.spells_out and not self.view.has_facts(helper) and any(map(self._reads_links, self.view.rules(helper)))
        )

    def _follows_links(self, rule: Rule) -> bool:
        is_of_row = self.row is not None and rule.head.terms[:1] == (self.row,)
        return is_of_row and len(self.view.catalog.tables) > 1 and not self._reads_terms(rule)

    def _reads_links(self, rule: Rule) -> bool:
        """Whether a table's predicate speaks there of another row than the rule's own."""
        read = (each for each in atoms(*rule.body) if self.view.catalog.find(each.predicate))
        return any(each.terms[:1] != rule.head.terms[:1] for each in read)

    def _reads_terms(self, rule: Rule) -> bool:
        """Those of a linear model, which have words of their own."""
        return any(each.name.startswith(f"{model.name}_") for each in atoms(*rule.body) for model in self.view.models)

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
                if type(value) is Variable and own and len(own) == uses[value] - 1:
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
                return (
                    f"{show(left)} is {RELATIONS[operator]}{amount} where ({' and '.join(self._phrases(body, uses))})"
                )
        claim = self.view.catalog.find(literal.predicate)
        is_any_row = claim and claim.role == "row" and claim.table is self.view.catalog.focus
        return "" if is_any_row and literal.terms == (self.row,) else self.statement(literal)

    def statement(self, atom: Atom, holds: bool = True) -> str:
        if isinstance(atom, Control) or self.view.is_builtin(atom.predicate):
            return show(atom if holds else Negation(atom))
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
        if isinstance(atom, Control) or self.view.is_builtin(atom.predicate):
            return ""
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
        case Operation("days", (date,)):
            return f"is {RELATIONS[operator]}the day number of {show(date)}"
        case str() if not canonical_moment(right) and (operator, right) not in FENCES:
            return f"is {RELATIONS[operator]}{show(right)}"
    return f"is {relation(operator, right)}"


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
