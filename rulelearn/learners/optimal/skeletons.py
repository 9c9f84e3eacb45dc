"""A head and the atoms that bring in variables, with all their bindings. Every other literal is a set of these."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations, groupby, permutations, product
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulelearn.core.dictionary import Codes
from rulelearn.language.syntax import Atom, Comparison, Literal, Negation, Term, Variable
from rulelearn.learners.optimal.space import Call, Free, Space
from rulelearn.search.budget import Budget
from rulelearn.tasks.bias import Slot
from rulelearn.tasks.relational import RelationalTask
from rulelearn.values import Value

MOST_BINDINGS = 2_000_000

Mask = NDArray[np.bool_]
Rows = NDArray[np.integer]


def bits_of(mask: Mask) -> int:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


class Filter(NamedTuple):
    literal: Literal
    passes: int
    """A bit for each binding."""
    binds: int = 0
    """A bit for each variable that it makes safe."""


@dataclass(frozen=True, eq=False)
class Skeleton:
    head: Atom
    joins: tuple[Atom, ...]
    slots: tuple[Slot, ...]
    """For each variable, the argument that brought it in."""
    unbound: int
    """A bit for each variable of the head that no atom binds yet."""
    values: Codes
    """A row for each variable and a column for each binding."""
    example: Rows
    """Whose each binding is, in ascending order."""

    def __len__(self) -> int:
        return len(self.example)

    @cached_property
    def ends(self) -> int:
        """The last binding of each example."""
        return bits_of(np.diff(self.example, append=-1) != 0)

    def shape(self, budget: Budget) -> object:
        """What is left when the order of the joins and the names of the variables are forgotten."""
        roles = {_variable(n): (s.is_quantity, s.takes_constant, s.is_attribute) for n, s in enumerate(self.slots)}

        def form(atoms: Iterator[Atom]) -> str:
            budget.spend(5 + 3 * len(self.joins))
            numbers: dict[Term, int] = {}
            terms = (term for atom in chain([self.head], atoms) for term in atom.terms)
            return repr(
                [(numbers.setdefault(t, len(numbers)), roles[t]) if isinstance(t, Variable) else t for t in terms]
            )

        ordered = sorted(self.joins, key=attrgetter("predicate"))
        orders = product(*(permutations(group) for _, group in groupby(ordered, attrgetter("predicate"))))
        return tuple(atom.predicate for atom in ordered), min(form(chain(*order)) for order in orders)


class SkeletonMaker:
    """Leaves out only what cannot matter: a constant that no binding has, a threshold that no positive lies on."""

    def __init__(self, task: RelationalTask, space: Space, budget: Budget) -> None:
        self._task, self._space, self._budget = task, space, budget
        self.has_skipped = False
        """Whether some call had too many bindings to be tried."""

    def roots(self) -> Iterator[Skeleton]:
        columns = self._task.examples.columns
        for head in self._space.heads():
            self._budget.spend(50 + columns.size / 100)
            new, fits = head.positions(Free.NEW), np.ones(columns.shape[1], bool)
            for position, number in head.inputs.items():
                fits &= columns[position] == columns[new[number]]
            examples, slots = np.flatnonzero(fits), tuple(head.mode.slots[position] for position in new)
            for constants, members in self._groups(columns[head.positions(Free.CONSTANT)][:, examples]):
                atom, chosen = _atom(head, constants, first_new=0), examples[members]
                yield Skeleton(atom, (), slots, (1 << len(new)) - 1, columns[:, chosen][new], chosen)

    def children(self, parent: Skeleton) -> Iterator[Skeleton]:
        for call in self._calls(parent):
            new = call.positions(Free.NEW)
            if not 0 < len(new) <= self._space.most_variables - len(parent.slots):
                continue
            slots = (*parent.slots, *(call.mode.slots[position] for position in new))
            for constants, origins, cells in self._matches(parent, call):
                self._budget.spend(60 + len(origins) * len(slots) / 100)
                joins = (*parent.joins, _atom(call, constants, first_new=len(parent.slots)))
                values = np.vstack([parent.values[:, origins], cells[new]])
                yield Skeleton(
                    parent.head, joins, slots, parent.unbound & ~_binds(call), values, parent.example[origins]
                )

    def filters(self, skeleton: Skeleton) -> list[Filter]:
        """One of each set of filters that pass the same bindings and make the same variables safe."""
        distinct: dict[tuple[int, int], Filter] = {}
        for each in chain(self._lookups(skeleton), self._against_constants(skeleton), self._between(skeleton)):
            self._budget.spend(10 + len(skeleton) / 300)
            distinct.setdefault((each.passes, each.binds), each)
        return list(distinct.values())

    def _lookups(self, skeleton: Skeleton) -> Iterator[Filter]:
        for call in self._calls(skeleton):
            is_test = Free.NEW not in call.arguments
            if is_test or self._space.negation:
                for constants, origins, _ in self._matches(skeleton, call):
                    atom, passes = _atom(call, constants, first_new=None), np.zeros(len(skeleton), bool)
                    passes[origins] = True
                    if is_test:
                        yield Filter(atom, bits_of(passes), _binds(call) & skeleton.unbound)
                    if self._space.negation:
                        yield Filter(Negation(atom), bits_of(~passes))

    def _against_constants(self, skeleton: Skeleton) -> Iterator[Filter]:
        for number, (slot, codes) in enumerate(zip(skeleton.slots, skeleton.values, strict=True)):
            if not slot.takes_constant and not slot.is_quantity:
                continue
            subject, ranks = _variable(number), self._task.dictionary.levels(codes)
            is_symbol = np.isnan(self._task.dictionary.numbers(codes))
            for (value,), members in self._groups(codes[None]):
                rank, is_positive = ranks[members[0]], skeleton.example[members[0]] < self._task.examples.positives
                if slot.takes_constant:
                    yield Filter(Comparison(subject, "!=", value), bits_of(codes != codes[members[0]]))
                if slot.is_quantity and is_positive and value not in slot.words:
                    is_ordered = is_symbol == is_symbol[members[0]]
                    yield Filter(Comparison(subject, ">=", value), bits_of(is_ordered & (ranks >= rank)))
                    yield Filter(Comparison(subject, "<=", value), bits_of(is_ordered & (ranks <= rank)))

    def _between(self, skeleton: Skeleton) -> Iterator[Filter]:
        for (first, one), (second, other) in combinations(enumerate(skeleton.slots), 2):
            if one.type == other.type:
                pair = skeleton.values[[first, second]]
                passes = {"!=": pair[0] != pair[1]}
                if one.is_quantity and other.is_quantity:
                    left, right = self._task.dictionary.levels(pair.ravel()).reshape(2, -1)
                    is_ordered = np.equal(*np.isnan(self._task.dictionary.numbers(pair.ravel())).reshape(2, -1))
                    orders = {"<": left < right, ">": left > right, "<=": left <= right, ">=": left >= right}
                    passes |= {operator: mask & is_ordered for operator, mask in orders.items()}
                for operator, mask in passes.items():
                    yield Filter(Comparison(_variable(first), operator, _variable(second)), bits_of(mask))

    def _calls(self, skeleton: Skeleton) -> Iterator[Call]:
        for call in self._space.calls(skeleton.slots):
            self._budget.spend(6)
            if call.is_linked(skeleton.slots):
                yield call

    def _matches(self, skeleton: Skeleton, call: Call) -> Iterator[tuple[list[Value], Rows, Codes]]:
        """For each way to fill a call's constants: the bindings that match, each beside the fact that it matches."""
        index = self._task.relations[call.mode.predicate].index(tuple(call.inputs))
        keys = skeleton.values[list(call.inputs.values())]
        size = int(index.counts(keys).sum())
        self._budget.spend(100 + (keys.size + min(size, MOST_BINDINGS)) / 30)
        if size > MOST_BINDINGS:
            self.has_skipped = True
        elif size:
            origins, rows = index.matches(keys)
            cells = np.stack([column[rows] for column in index.columns])
            for constants, members in self._groups(cells[call.positions(Free.CONSTANT)]):
                yield constants, origins[members], cells[:, members]

    def _groups(self, cells: Codes) -> Iterator[tuple[list[Value], Rows]]:
        """The distinct columns in the order of their values, each with the ascending places where it stands."""
        if not cells.size:
            yield from [([], np.arange(cells.shape[1]))] if cells.shape[1] else []
            return
        self._budget.spend(50 + cells.size / 10)
        order = np.lexsort([self._task.dictionary.ranks(row) for row in cells])
        for members in np.split(order, np.flatnonzero(np.diff(cells[:, order]).any(axis=0)) + 1):
            self._budget.spend(5)
            yield self._task.dictionary.decode_all(cells[:, members[0]]), members


def _variable(number: int) -> Variable:
    return Variable(f"V{number}")


def _binds(call: Call) -> int:
    return sum(1 << number for number in set(call.inputs.values()))


def _atom(call: Call, constants: Sequence[Value], first_new: int | None) -> Atom:
    """New variables are numbered from `first_new`, or with None are all `_`."""
    terms: dict[int, Term] = {position: _variable(number) for position, number in call.inputs.items()}
    terms.update(zip(call.positions(Free.CONSTANT), constants, strict=True))
    for offset, position in enumerate(call.positions(Free.NEW)):
        terms[position] = Variable("_") if first_new is None else _variable(first_new + offset)
    return Atom(call.mode.predicate.name, tuple(terms[position] for position in sorted(terms)))
