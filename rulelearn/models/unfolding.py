"""Writes a helper that only looks something up, such as a cell of a row that is pointed to, into the rules that use it.

Tamaki and Sato, "Unfold/fold transformation of logic programs", 1984.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from rulelearn.knowledge import Knowledge
from rulelearn.language.names import FreshNames
from rulelearn.language.renaming import substituted, substituted_atom
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Literal,
    Negation,
    Operation,
    Predicate,
    Rule,
    Statement,
    Term,
    Variable,
    lone_variables,
    outer_variables,
    variables,
)
from rulelearn.sources.catalog import TablePredicate
from rulelearn.tasks.attributes import ANY

_LONGEST = 8
"""A helper with more literals reads better under its name."""


class Lookups:
    """The helpers in which the row decides every variable. Conditions on them can share the links that they follow."""

    def __init__(self, knowledge: Knowledge, helpers: Sequence[Rule]) -> None:
        self._knowledge = knowledge
        self._values = {each.head.predicate: each.head.terms[-1] for each in helpers}
        clauses = Counter(each.head.predicate for each in helpers)
        sole = (each for each in helpers if clauses[each.head.predicate] == 1)
        self.rules: dict[Predicate, Rule] = {each.head.predicate: each for each in sole if self._is_lookup(each)}

    def unfolded(self, statement: Statement) -> Statement:
        """With the same meaning. So a negation stays where a link that leads nowhere would pass it."""
        if not (isinstance(statement, Rule) and any(map(self._helper_of, statement.body))):
            return statement
        rule = statement
        while call := next((each for each in rule.body if isinstance(each, Atom) and self._helper_of(each)), None):
            rule = self._with_call_unfolded(rule, call)
        for negation in [each for each in rule.body if isinstance(each, Negation) and self._helper_of(each)]:
            rule = self._with_negation_unfolded(rule, negation)
        blanks = {each.name: ANY for each in lone_variables(rule)}
        body = (substituted(each, blanks) if isinstance(each, Atom) else each for each in rule.body)
        return replace(rule, body=tuple(body))

    def renamed(self, statement: Statement) -> Statement:
        """With each variable that takes a column's or a helper's value called after it, and not by its initials."""
        if not isinstance(statement, Rule):
            return statement
        names = FreshNames(each.name for each in variables(statement.head, *statement.body))
        better: dict[str, Term] = {}
        for atom in (each for each in statement.body if isinstance(each, Atom) and len(each.terms) == 2):
            claim, value = self._claim(atom), atom.terms[1]
            held = Variable(claim.column.name) if claim and claim.column else self._values.get(atom.predicate)
            if isinstance(value, Variable) and isinstance(held, Variable) and value not in (ANY, *statement.head.terms):
                is_named = atom.predicate in self.rules or FreshNames().variable(held.name) == value
                better[value.name] = value if is_named else names.variable(held.name)
        return _renamed(statement, better)

    def tidied(self, rule: Rule) -> Rule:
        """With each link and cell read once, in the body and in each pair of braces."""
        outer = tuple(dict.fromkeys([*variables(rule.head), *outer_variables(*rule.body)]))

        def tidied(aggregate: Aggregate) -> Aggregate:
            inner = self._shared(Rule(Atom("", (*outer, *aggregate.terms)), aggregate.body))
            keeps_outer = inner.head.terms[: len(outer)] == outer
            return (
                replace(aggregate, terms=inner.head.terms[len(outer) :], body=inner.body) if keeps_outer else aggregate
            )

        body = (tidied(each) if isinstance(each, Aggregate) else each for each in rule.body)
        return self._shared(replace(rule, body=tuple(body)))

    def _helper_of(self, literal: Literal) -> Rule | None:
        atom = literal.atom if isinstance(literal, Negation) else literal
        return self.rules.get(atom.predicate) if isinstance(atom, Atom) else None

    def _is_lookup(self, rule: Rule) -> bool:
        head = rule.head.terms
        if len(rule.body) > _LONGEST or any(isinstance(each, Aggregate) for each in rule.body):
            return False
        if not head or len({each for each in head if isinstance(each, Variable)}) < len(head):
            return False
        computed = {each.left for each in rule.body if isinstance(each, Comparison) and each.operator == "="}
        if any(
            each.left in head and computed & {*variables(each.right)}
            for each in rule.body
            if isinstance(each, Comparison)
        ):
            return False  # as the days between two dates: a name says it better
        decided: set[Term] = {head[0], ANY}
        for _ in rule.body:
            decided.update(value for _, given, value in self._functions(rule.body) if decided >= set(variables(*given)))
        owners = (each.terms[0] for each in rule.body if isinstance(each, Atom) and each.terms)
        return ANY not in owners and decided.issuperset(variables(*rule.body))

    def _with_call_unfolded(self, rule: Rule, call: Atom) -> Rule:
        at, (body, terms) = rule.body.index(call), self._instance(call, rule)
        return self._shared(_renamed(replace(rule, body=(*rule.body[:at], *body, *rule.body[at + 1 :])), terms))

    def _instance(self, call: Atom, caller: Rule) -> tuple[list[Literal], dict[str, Term]]:
        """The helper's body for this call, and a better name for the caller's variable: that of what it holds."""
        helper = self.rules[call.predicate]
        names = FreshNames(each.name for each in variables(caller.head, *caller.body))
        own = dict.fromkeys(each.name for each in variables(*helper.body) if each not in (ANY, helper.head.terms[0]))
        terms: dict[str, Term] = {name: names.variable(name.rstrip("0123456789")) for name in own}
        better: dict[str, Term] = {}
        for formal, actual in zip(variables(helper.head), call.terms, strict=True):
            if isinstance(actual, Variable) and actual not in (ANY, *caller.head.terms, call.terms[0]):
                better[actual.name] = terms[formal.name]
            elif actual != ANY:
                terms[formal.name] = actual
        return [_constant_last(substituted(each, terms)) for each in helper.body], better

    def _with_negation_unfolded(self, rule: Rule, call: Negation) -> Rule:
        """Only if the rest of the rule holds all of the helper's body but one literal, which is then denied."""
        rest = tuple(each for each in rule.body if each != call)
        body, _ = self._instance(call.atom, rule)
        added = [each for each in self._shared(replace(rule, body=(*rest, *body))).body if each not in rest]
        bound = {each for literal in rest if not isinstance(literal, Negation) for each in variables(literal)}
        if not (len(added) == 1 and isinstance(atom := added[0], Atom) and atom.terms[0] in bound):
            return rule
        denial = Negation(substituted_atom(atom, {each.name: ANY for each in variables(atom) if each not in bound}))
        related = (at + 1 for at, each in enumerate(rest) if atom.terms[0] in variables(each))
        place = rule.body.index(call) if atom.terms[0] == rule.head.terms[0] else max(related)
        while place < len(rest) and isinstance(rest[place], Comparison):
            place += 1
        return replace(rule, body=(*rest[:place], denial, *rest[place:]))

    def _shared(self, rule: Rule) -> Rule:
        """With one variable for each thing, and no literal that another implies."""
        while same := next(self._twins(rule.body), None):
            rule = _renamed(rule, {same[1].name: same[0]})
        body = [each for each in dict.fromkeys(rule.body) if not _is_trivial(each)]
        return replace(rule, body=tuple(each for each in body if not any(self._implies(by, each) for by in body)))

    def _twins(self, body: Sequence[Literal]) -> Iterator[tuple[Variable, Variable]]:
        """An earlier and a later variable that must have the same value."""
        first: dict[Hashable, Variable] = {}
        for function, given, value in self._functions(body):
            if not isinstance(value, Variable) or ANY in (value, *given):
                continue
            if (earlier := first.setdefault((function, given), value)) != value:
                yield earlier, value

    def _functions(self, body: Sequence[Literal]) -> Iterator[tuple[Hashable, tuple[Term | Operation, ...], Term]]:
        """Each function with its arguments and its value: a cell of a row, a formula, and the row that has a key."""
        cells = {}
        for literal in body:
            match literal:
                case Atom(name, (row, value)) if (claim := self._claim(literal)) and claim.role == "cell":
                    cells[row, claim.table, claim.column] = value
                    yield name, (row,), value
                case Comparison(Variable() as value, "=", Operation() as formula):
                    yield "=", (formula,), value
        for link in (each for each in self._knowledge.links if not each.column):
            for row in dict.fromkeys(row for row, table, _ in cells if table is link.parent):
                key = tuple(cells.get((row, link.parent, each), ANY) for each in link.parent_columns)
                if ANY not in key:
                    yield (link.parent, link.parent_columns), key, row

    def _implies(self, by: Literal, literal: Literal) -> bool:
        """A cell's value implies that it has one, and that its row exists."""
        if (
            not (isinstance(by, Atom) and isinstance(literal, Atom))
            or by == literal
            or by.terms[:1] != literal.terms[:1]
        ):
            return False
        cell, other = self._claim(by), self._claim(literal)
        if not (cell and other and cell.role == "cell" and cell.table is other.table):
            return False
        return other.role == "row" or (other == cell and literal.terms[1] == ANY)

    def _claim(self, atom: Atom) -> TablePredicate | None:
        """None if clauses add to the table's predicate."""
        is_added_to = self._knowledge.rules(atom.predicate) or self._knowledge.has_facts(atom.predicate)
        return None if is_added_to else self._knowledge.catalog.find(atom.predicate)


def _renamed(rule: Rule, terms: dict[str, Term]) -> Rule:
    body = tuple(substituted(each, terms) for each in rule.body)
    return replace(rule, head=substituted_atom(rule.head, terms), body=body)


def _is_trivial(literal: Literal) -> bool:
    """As where a row that is pointed to must be known by the moment, and its date is the moment."""
    return isinstance(literal, Comparison) and literal.operator == "<=" and literal.left == literal.right


def _constant_last(literal: Literal) -> Literal:
    if isinstance(literal, Comparison) and literal.operator == "=" and not any(variables(literal.left)):
        return Comparison(literal.right, "=", literal.left)
    return literal
