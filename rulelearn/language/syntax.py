"""The parts of a program. Two parts are equal when they say the same, wherever they were written."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from rulelearn.errors import Origin
from rulelearn.spelling import spell
from rulelearn.terms import INFIX, LIST, ground_term, term_text
from rulelearn.values import GroundTerm, Shape, Value

LABELS = ("pos", "neg")
CONTROL = "control"
"""Labels the helper predicate of a `Control`."""
DENIED = "denied"
"""The label of a negated head."""
QUESTIONS = {
    "query": ("query", True),
    "query not": ("query", False),
    "evidence": ("evidence", True),
    "evidence not": ("evidence", False),
}
"""The labels of the heads of `query(...) :- ...` and `evidence(...) :- ...`: the word, and whether the atom holds."""
UNKNOWN = "t"


class Predicate(NamedTuple):
    name: str
    arity: int
    label: str = ""
    """`pos` or `neg` for the examples of a predicate, which are a relation of their own."""

    def __str__(self) -> str:
        if self.label == CONTROL:
            return self.name.rpartition(" % ")[0]
        indicator = f"{self.name}/{self.arity}"
        return f"{self.label}({indicator})" if self.label else indicator

    @property
    def open_atom(self) -> Atom:
        """The atom with a variable of its own for each argument."""
        return Atom(self.name, tuple(Variable(f"A{place}") for place in range(self.arity)), self.label)


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    origin: Origin | None = field(default=None, compare=False, repr=False)

    @property
    def is_anonymous(self) -> bool:
        """Each `_` is a variable of its own, although all of them compare equal."""
        return self.name == "_"


@dataclass(frozen=True, slots=True)
class Compound(Variable):
    """A term or list with a variable in it, such as `[H|T]`. Make one with `compound`.

    It is an unknown value of a known shape, so it is a kind of variable, whose name is its text.
    """

    functor: str = field(default="", compare=False, repr=False)
    arguments: tuple[Term, ...] = field(default=(), repr=False)


Term: TypeAlias = Variable | Value


def compound(functor: str, arguments: Sequence[Term], origin: Origin | None = None) -> Term:
    """A `Compound`, or with no variable in it a `GroundTerm`. For a list, the items and then the tail.

    >>> compound(LIST, [1, compound(LIST, [Variable("X"), Variable("T")])])
    Compound(name='[1, X|T]')
    """
    if len(values := [each for each in arguments if not isinstance(each, Variable)]) == len(arguments):
        return ground_term(functor, values)
    if functor == LIST and (tail := term_shape(arguments[-1])) and tail[0] == LIST:
        arguments = [*arguments[:-1], *tail[1]]
    text = term_text((functor, arguments), term_shape, lambda t: t.name if isinstance(t, Variable) else spell(t))
    return Compound(text, origin, functor, tuple(arguments))


def term_shape(term: Term) -> Shape[Term] | None:
    """The functor and the arguments of a compound term, ground or not."""
    return (term.functor, term.arguments) if isinstance(term, Compound | GroundTerm) else None


def looks_computed(term: Term) -> bool:
    """Whether whoever wrote it as an argument meant arithmetic, as in `N - 1`. But `K-V`, `a-1` and `1/2` are terms."""
    if not isinstance(term, Compound | GroundTerm) or term.functor not in INFIX or len(term.arguments) != 2:
        return False
    if isinstance(term, GroundTerm) and term.functor in "-/":
        return False
    leaves: list[Term] = [term]
    for each in leaves:
        leaves += shape[1] if (shape := term_shape(each)) and shape[0] in INFIX else ()
    operands = [each for each in leaves if not ((shape := term_shape(each)) and shape[0] in INFIX)]
    is_numeric = all(
        isinstance(each, int | float) or (type(each) is Variable and each.name != "_") for each in operands
    )
    return is_numeric and any(isinstance(each, int | float) for each in operands)


@dataclass(frozen=True, slots=True)
class Operation:
    """One of `+ - * / //`, or of the functions in `functions.py`. A `-` with one operand negates."""

    operator: str
    operands: tuple[Expression, ...]


Expression: TypeAlias = Term | Operation


@dataclass(frozen=True, slots=True)
class Atom:
    """`name(terms)`, or with a label the example `pos(name(terms))`."""

    name: str
    terms: tuple[Term, ...] = ()
    label: str = ""
    origin: Origin | None = field(default=None, compare=False, repr=False)

    @property
    def predicate(self) -> Predicate:
        return Predicate(self.name, len(self.terms), self.label)


@dataclass(frozen=True, slots=True)
class Form:
    """A control construct as it was written.

    | kind | bodies |
    | `or` | the alternatives |
    | `and` | the one group, which stands under a negation |
    | `if`, `soft` (`*->`) | a condition and its consequence, in turn, and then any else |
    | `forall` | the condition and the action |
    | `once`, `ignore`, `findall`, `bagof`, `setof`, `aggregate_all` | the goal |
    | `unify`, `member` | one literal: an equation of two terms, or a `member` whose repeats count |
    | `cut` | none |
    """

    kind: str
    bodies: tuple[Body, ...] = ()
    terms: tuple[Expression, ...] = ()
    """Of `findall` and the like: the result, what is collected, and all that stands before a `^`."""
    function: str = ""
    """Of `aggregate_all`. It is `phrase` for the group that `phrase(Name, List)` stands for."""
    plain: Atom | None = None
    """What it means in a program that has its own predicate of that name."""
    parameters: tuple[Variable, ...] = ()
    """The variables that the first terms of the `Control` stand for. Any other is local."""


@dataclass(frozen=True, slots=True)
class Control(Atom):
    """A control construct: an atom of the helper predicate that `rules` define. Its terms are what it shares.

    `renaming.instance` gives its form with those terms in place.
    """

    form: Form = field(default=Form("cut"), compare=False, repr=False)
    rules: tuple[Rule, ...] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Negation:
    atom: Atom


@dataclass(frozen=True, slots=True)
class Comparison:
    """The operator is one of `= != < <= > >=`, however it was spelt."""

    left: Expression
    operator: str
    right: Expression
    origin: Origin | None = field(default=None, compare=False, repr=False)
    is_test: bool = field(default=False, repr=False)
    """Whether it is `==`, which binds nothing."""


@dataclass(frozen=True, slots=True)
class Aggregate:
    """`left operator function { terms : body }`, as in `N = count { C : parent(X, C) }`. They do not nest.

    Only `count` may have no terms. `solutions.py` says what an aggregate ranges over.
    """

    left: Expression
    operator: str
    function: str
    terms: tuple[Term, ...]
    body: tuple[Literal, ...]
    origin: Origin | None = field(default=None, compare=False, repr=False)
    rank: int = 0
    """The 5 of `latest(5)`, which is the 5th greatest distinct value, or the least if there are fewer."""

    @property
    def name(self) -> str:
        """All that stands before the braces."""
        return f"{self.function}({self.rank})" if self.rank else self.function


Literal: TypeAlias = Atom | Negation | Comparison | Aggregate
Body: TypeAlias = tuple[Literal, ...]


@dataclass(frozen=True, slots=True)
class Rule:
    """A clause."""

    head: Atom
    body: tuple[Literal, ...] = ()
    origin: Origin | None = field(default=None, compare=False, repr=False)
    comment: str = field(default="", compare=False)
    """Printed after the rule, and not read back."""
    numbers: tuple[tuple[Value, int | float], ...] = ()
    """`with yes=0.3`. They change nothing that the rule derives."""
    inputs: tuple[int, ...] = field(default=(), repr=False)
    """The arguments that a call must bind, because a condition or a cut tests them."""
    written: Rule | None = field(default=None, compare=False, repr=False)
    """The clause that this one stands for, in a predicate with a cut. It is what `show` prints."""

    @property
    def is_fact(self) -> bool:
        """Whether it states just one. `same(X, X).` is a rule."""
        return not self.body and not any(isinstance(term, Variable) for term in self.head.terms)


@dataclass(frozen=True, slots=True)
class Outcome:
    """`probability::atom`."""

    probability: Expression
    atom: Atom

    @property
    def is_unknown(self) -> bool:
        """Whether its probability is to be learned: `t(_)`, which has no operand, or `t(0.3)`."""
        return isinstance(self.probability, Operation) and self.probability.operator == UNKNOWN

    @property
    def start(self) -> float | None:
        """The 0.3 of `t(0.3)`."""
        match self.probability:
            case Operation(operands=[int() | float() as start]) if self.is_unknown:
                return start
        return None


@dataclass(frozen=True, slots=True)
class Choice:
    """A probabilistic fact or rule, or with several outcomes an annotated disjunction.

    For each binding of its variables under which the body holds, at most one outcome is drawn, independently.
    """

    outcomes: tuple[Outcome, ...]
    body: tuple[Literal, ...] = ()
    origin: Origin | None = field(default=None, compare=False, repr=False)
    comment: str = field(default="", compare=False)

    @property
    def rules(self) -> list[Rule]:
        """What would hold if every outcome were drawn."""
        return [Rule(outcome.atom, self.body, self.origin) for outcome in self.outcomes]

    @property
    def has_unknowns(self) -> bool:
        return any(each.is_unknown for each in self.outcomes)


@dataclass(frozen=True, slots=True)
class Evidence:
    """`evidence(atom, true).` or `evidence(atom, false).`"""

    atom: Atom
    holds: bool = True
    origin: Origin | None = field(default=None, compare=False, repr=False)

    @property
    def literal(self) -> Atom | Negation:
        return self.atom if self.holds else Negation(self.atom)


@dataclass(frozen=True, slots=True)
class Facts:
    """Many facts of one predicate, by column, in the order of the file. No rule stands between them."""

    predicate: Predicate
    columns: tuple[Sequence[Value], ...]
    source: str = field(compare=False)
    lines: Sequence[int] = field(compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Query:
    body: tuple[Literal, ...]
    origin: Origin | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Structure:
    """`name(arguments)` inside a directive."""

    name: str
    arguments: tuple[Datum, ...]


Datum: TypeAlias = "Value | Variable | Predicate | Structure | list[Datum]"


@dataclass(frozen=True, slots=True)
class Directive:
    """`:- name(arguments, key=value).`, or `:- name arguments.`"""

    name: str
    arguments: tuple[Datum, ...] = ()
    options: dict[str, Datum] = field(default_factory=dict, hash=False)
    origin: Origin | None = field(default=None, compare=False, repr=False)


Statement: TypeAlias = Rule | Choice | Evidence | Facts | Query | Directive


def variables(*parts: Expression | Literal) -> Iterator[Variable]:
    """Each occurrence of a named variable, from left to right, those inside aggregates too."""
    return (each for each in _terms(parts) if isinstance(each, Variable) and not each.is_anonymous)


def constants(*parts: Expression | Literal) -> Iterator[Value]:
    """Each occurrence of a constant, those inside aggregates too."""
    return (each for each in _terms(parts) if not isinstance(each, Variable))


def _terms(parts: Sequence[Expression | Literal]) -> Iterator[Term]:
    for part in parts:
        match part:
            case Compound():
                yield from _terms(part.arguments)
            case Atom():
                yield from _terms(part.terms)
            case Negation():
                yield from _terms(part.atom.terms)
            case Comparison():
                yield from _terms((part.left, part.right))
            case Operation():
                yield from _terms(part.operands)
            case Aggregate():
                yield from _terms((part.left, *part.terms, *part.body))
            case _:
                yield part


def has_blank(*parts: Expression | Literal) -> bool:
    return any(isinstance(each, Variable) and each.is_anonymous for each in _terms(parts))


def controls(*literals: Literal) -> Iterator[Control]:
    """Each control construct among the literals, but not those inside one."""
    return (each for each in atoms(*literals) if isinstance(each, Control))


def outer_variables(*literals: Literal) -> Iterator[Variable]:
    """The variables that stand outside all braces. Any other is local to its aggregate."""
    for literal in literals:
        yield from variables(literal.left if isinstance(literal, Aggregate) else literal)


def head_parts(clause: Rule | Choice | Query) -> list[Expression | Atom]:
    """All that stands before the body: a rule's head, or a choice's probabilities and atoms."""
    if isinstance(clause, Choice):
        return [part for outcome in clause.outcomes for part in (outcome.probability, outcome.atom)]
    return [clause.head] if isinstance(clause, Rule) else []


def lone_variables(clause: Rule | Choice | Query) -> list[Variable]:
    """The variables that occur only once, except those whose leading `_` says that this is meant."""
    found = list(variables(*head_parts(clause), *clause.body))
    uses = Counter([*found, *variables(*controls(*clause.body))])
    return [each for each in found if uses[each] == 1 and not each.name.startswith("_")]


def atoms(*literals: Literal) -> Iterator[Atom]:
    """Each atom that the literals look up: plain, negated or inside an aggregate."""
    for literal in literals:
        match literal:
            case Atom():
                yield literal
            case Negation():
                yield literal.atom
            case Aggregate():
                yield from atoms(*literal.body)
