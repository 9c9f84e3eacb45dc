"""A rule's body as a tree of rows, which links join, with the tests on each row."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Compound,
    Control,
    Expression,
    Literal,
    Negation,
    Operation,
    Rule,
    Term,
    Variable,
    atoms,
    lone_variables,
    variables,
)
from rulelearn.sources.catalog import TablePredicate
from rulelearn.sources.table import Column, Table
from rulelearn.tasks.attributes import ANY


class NoWordsError(Exception):
    """The rule has a shape that cannot be said without its variables."""


@dataclass(eq=False)
class Thing:
    """A row. Its `role` is the name of the link that reaches it, if the tables have several."""

    table: Table | None
    above: "Thing | None" = None
    is_many: bool = False
    """Whether it is one of those that point to the thing above, and not the one that this points to."""
    role: str = ""

    @property
    def lineage(self) -> list["Thing"]:
        return [*(self.above.lineage if self.above else ()), self]


class Cell(NamedTuple):
    """What a column, or any other predicate, says of a thing."""

    thing: Thing
    atom: Atom
    claim: TablePredicate | None


Source: TypeAlias = Cell | Operation | Aggregate


class Test(NamedTuple):
    """Its operator is a comparison's, or one of `known`, `missing`, `holds`, `fails` and `unused` for a cell."""

    left: Source | Expression
    operator: str
    right: Expression = ""


class _Join(NamedTuple):
    child: Term
    parent: Term
    tables: tuple[Table, Table]
    role: str
    atoms: tuple[Atom, ...]


@dataclass(eq=False)
class Scope:
    """The body of a rule, or of an aggregate in it. The things and sources of the outer scope are its own too."""

    knowledge: Knowledge
    rule: Rule
    body: Sequence[Literal]
    outer: "Scope | None" = None
    things: dict[Term, Thing] = field(default_factory=dict)
    sources: dict[Term, Source] = field(default_factory=dict)
    tests: list[Test] = field(default_factory=list)

    def __post_init__(self) -> None:
        for atom in atoms(self.rule.head, *self.body):
            has_pattern = any(isinstance(each, Compound) for each in atom.terms)
            if has_pattern or isinstance(atom, Control) or self.knowledge.is_builtin(atom.predicate):
                raise NoWordsError
        if self.outer:
            self.things, self.sources = dict(self.outer.things), dict(self.outer.sources)
        else:
            row = self.rule.head.terms[0]
            self.things[row] = Thing(self._tables().get(row) or self.knowledge.catalog.focus)
        joined = self._follow([*self._joins()])
        for literal in sorted((each for each in self.body if each not in joined), key=lambda x: type(x) is not Atom):
            self._read(literal)
        self.tests.sort(key=self._place)

    def inside(self, aggregate: Aggregate) -> "Scope":
        return Scope(self.knowledge, self.rule, aggregate.body, self)

    @property
    def own_things(self) -> list[Thing]:
        known = list(self.outer.things.values()) if self.outer else [self.things[self.rule.head.terms[0]]]
        return [each for each in self.things.values() if each not in known]

    def cells(self, part: Source | Expression) -> Iterator[Cell]:
        """Those that a value is computed from, outside any aggregate."""
        if isinstance(part, Cell):
            yield part
        elif not isinstance(part, Aggregate):
            yield from (
                cell for each in variables(part) if each in self.sources for cell in self.cells(self.sources[each])
            )

    def resolved(self, part: Source | Expression) -> Source | Expression:
        return self.sources.get(part, part) if isinstance(part, Variable) else part

    def _place(self, test: Test) -> int:
        """Tests are said in the order in which the rule reads what they test."""
        read = [each.atom if isinstance(each, Negation) else each for each in self.body]
        return max((read.index(each.atom) for each in self.cells(test.left) if each.atom in read), default=len(read))

    def _claim(self, atom: Atom) -> TablePredicate | None:
        claim = self.knowledge.catalog.find(atom.predicate)
        if claim and claim.role == "positional":
            raise NoWordsError
        return claim

    def _in_reach(self) -> list[Atom]:
        return [*(self.outer._in_reach() if self.outer else ()), *(x for x in self.body if isinstance(x, Atom))]

    def _tables(self) -> dict[Term, Table]:
        """Of the variables that some table's predicate takes for a row."""
        read = (*atoms(*self.rule.body), *self._in_reach())
        return {each.terms[0]: claim.table for each in read if (claim := self._claim(each))}

    def _joins(self) -> Iterator[_Join]:
        cells = {
            (each.terms[0], claim.table, claim.column): each
            for each in self._in_reach()
            if (claim := self._claim(each)) and claim.column and claim.role == "cell"
        }
        keyed = list(self._joins_on_cells(cells))
        yield from keyed
        taken = {atom for each in keyed for atom in each.atoms}
        tables = self._tables() | {term: each.table for term, each in self.things.items() if each.table}
        uses = Counter(each.terms[-1] for each in atoms(*self.rule.body) if each not in taken and each.terms[1:])
        uses.update(each.terms[0] for each in atoms(*self.rule.body) if each.terms)
        for atom in self._in_reach():
            claim, (row, value) = self._claim(atom), (*atom.terms, ANY, ANY)[:2]
            if not (claim and claim.column and isinstance(value, Variable)) or value == ANY:
                continue
            links = [each for each in self.knowledge.links if each.table is claim.table]
            declared = next((each.parent for each in links if each.column == claim.column), None)
            is_shared = value in self.things or (uses[value] > 1 and atom not in taken)
            if parent := tables.get(value) or (declared if is_shared else None):
                is_ambiguous = parent is claim.table or sum(each.parent is parent for each in links) > 1
                role = claim.column.name.removesuffix("_id") if is_ambiguous else ""
                yield _Join(row, value, (claim.table, parent), role, (atom,))

    def _joins_on_cells(self, cells: dict[tuple[Term, Table, Column], Atom]) -> Iterator[_Join]:
        rows = dict.fromkeys((row, table) for row, table, _ in cells)
        for link in (each for each in self.knowledge.links if not each.column):
            pairs = ((a, b) for a, one in rows for b, other in rows if (one, other) == (link.table, link.parent))
            for child, parent in pairs:
                own = [cells.get((child, link.table, each)) for each in link.columns]
                theirs = [cells.get((parent, link.parent, each)) for each in link.parent_columns]
                if all(a and b and a.terms[1] == b.terms[1] != ANY for a, b in zip(own, theirs, strict=True)):
                    has_twin = sum((x.table, x.parent) == (link.table, link.parent) for x in self.knowledge.links) > 1
                    read = tuple(filter(None, [*own, *theirs]))
                    yield _Join(child, parent, (link.table, link.parent), link.name * has_twin, read)

    def _follow(self, joins: list[_Join]) -> set[Literal]:
        """Adds the things that the joins reach. A join that would close a circle is left to be read as a test."""
        joined: set[Literal] = set()
        while step := next((x for x in joins if (x.child in self.things) != (x.parent in self.things)), None):
            joins.remove(step)
            is_many = step.parent in self.things
            start, end = (step.parent, step.child) if is_many else (step.child, step.parent)
            key = Variable(f"_ {len(self.things)}") if end == ANY else end
            self.things[key] = Thing(step.tables[not is_many], self.things[start], is_many, step.role)
            joined.update(step.atoms)
            for atom in (each for each in step.atoms if len(step.atoms) > 1 and each.terms[0] == start):
                self.sources.setdefault(atom.terms[1], Cell(self.things[start], atom, self._claim(atom)))
        return joined

    def _read(self, literal: Literal) -> None:
        match literal:
            case Atom():
                self._read_atom(literal)
            case Negation(Atom(_, (row, value)) as atom) if row == ANY and value in self.things:
                self.tests.append(Test(Cell(self.things[value], atom, self._claim(atom)), "unused"))
            case Negation(Atom(_, (_, value)) as atom):
                self.tests.append(Test(self._cell(atom), "missing" if value == ANY else "!=", value))
            case Negation(atom):
                self.tests.append(Test(self._cell(atom), "fails"))
            case Comparison(Variable() as left, "=", Operation() as formula) if self._is_new(left):
                self.sources[left] = formula
            case Comparison(left, operator, right):
                self.tests.append(Test(left, operator, right))
            case Aggregate(Variable() as left, "=") if self._is_new(left):
                self.sources[left] = literal
            case Aggregate(left, operator):
                self.tests.append(Test(literal, operator.translate(str.maketrans("<>", "><")), left))

    def _read_atom(self, atom: Atom) -> None:
        cell, value = self._cell(atom), atom.terms[-1]
        if len(atom.terms) == 1:
            self.tests += [] if cell.claim and cell.claim.role == "row" else [Test(cell, "holds")]
        elif value == ANY or value in lone_variables(self.rule):
            self.tests.append(Test(cell, "known"))
        elif isinstance(value, Variable) and self._is_new(value):
            self.sources[value] = cell
        else:
            self.tests.append(Test(cell, "=", value))

    def _is_new(self, variable: Variable) -> bool:
        return variable not in self.sources and variable not in self.things

    def _cell(self, atom: Atom) -> Cell:
        if len(atom.terms) not in (1, 2) or atom.terms[0] not in self.things:
            raise NoWordsError
        return Cell(self.things[atom.terms[0]], atom, self._claim(atom))
