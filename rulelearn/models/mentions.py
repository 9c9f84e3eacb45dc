"""The values that a model names for each column of a table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from rulelearn.language.chances import implied_by
from rulelearn.language.syntax import (
    Atom,
    Choice,
    Comparison,
    Facts,
    Predicate,
    Rule,
    Statement,
    Variable,
    atoms,
    controls,
)
from rulelearn.language.words import snake_case
from rulelearn.models.header import Header, TableRecord
from rulelearn.sources.spelling import plain_number
from rulelearn.values import Value


def rules_of(statements: Sequence[Statement]) -> list[Rule]:
    """With those that choices and control constructs stand for."""
    rules = [each for each in statements if isinstance(each, Rule)]
    rules += [rule for each in statements if isinstance(each, Choice) for rule in each.rules]
    for rule in rules:
        rules += [inner for each in controls(*rule.body) for inner in each.rules]
    return rules


def column_names(record: TableRecord, header: str) -> list[str]:
    """What a model's rules may call a column."""
    name = snake_case(header)
    return [name, f"{record.name}_{name}"] if record.name else [name]


class Mentions:
    def __init__(self, header: Header, statements: Sequence[Statement]) -> None:
        self._header, self._statements = header, statements
        self._constants: dict[tuple[Predicate, int], set[Value]] = defaultdict(set)
        self._unary: set[str] = set()
        rules = rules_of(statements)
        for rule in rules:
            for atom in atoms(rule.head, *rule.body):
                self._note(atom, rule)
        self._unary -= {rule.head.name for rule in rules}

    def of(self, record: TableRecord, header: str) -> frozenset[Value]:
        """Those that are tested as `plan(R, gold)`, `plan_gold(R)` or by position."""
        notations, names = dict(record.columns), column_names(record, header)
        found = {each for name in names for each in (*self._at(Predicate(name, 2), 1), *self._tested(name))}
        if header in notations:
            found |= self._at(Predicate(record.name or "", len(notations)), list(notations).index(header))
        reads = self._header.reading.inputs if self._header.reading else ()
        is_read = any(each.kind == "nominal" and each.name in names for each in reads)
        is_listed = header in notations and notations[header].values
        return frozenset(found | self._parameters if is_read and not is_listed else found)

    @property
    def classes(self) -> frozenset[Value]:
        named = (name for rule in rules_of(self._statements) for name, _ in rule.numbers)
        chances = self._at(implied_by(self._header.defines).probability, 1)
        return self._parameters.union(self._at(self._header.defines, 1), chances, named)

    @cached_property
    def _parameters(self) -> frozenset[Value]:
        """The symbols and integers in the facts of a computed model. Only its learner knows which column each is of."""
        facts = [each for each in self._statements if isinstance(each, Facts)] if self._header.reading else []
        values = {value for each in facts for column in each.columns for value in column}
        return frozenset(each for each in values if not isinstance(each, float))

    def _at(self, predicate: Predicate, place: int) -> set[Value]:
        return self._constants.get((predicate, place), set())

    def _note(self, atom: Atom, rule: Rule) -> None:
        if len(atom.terms) == 1:
            self._unary.add(atom.name)
        for place, term in enumerate(atom.terms):
            self._constants[atom.predicate, place].update(
                _equal_to(term, rule) if isinstance(term, Variable) else [term]
            )

    def _tested(self, name: str) -> Iterator[Value]:
        for text in (each.removeprefix(f"{name}_") for each in self._unary if each.startswith(f"{name}_")):
            yield text if (number := plain_number(text)) is None else number


def _equal_to(variable: Variable, rule: Rule) -> Iterator[Value]:
    for literal in rule.body:
        match literal:
            case Comparison(left, "=" | "!=", str() | int() | float() as value) if left == variable:
                yield value
