"""Background that is run and not listed: the directions in which each predicate runs, and the sorts that it takes."""

import random
import statistics
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, islice, product
from typing import NamedTuple

from rulelearn.core.dictionary import Codes, Dictionary
from rulelearn.engine.on_demand import Finder, Row
from rulelearn.errors import LimitError, RulelearnError, quietly
from rulelearn.knowledge import Knowledge
from rulelearn.language.scheduling import Call
from rulelearn.language.syntax import Predicate
from rulelearn.tasks.declarations import Declarations
from rulelearn.tasks.types import Place
from rulelearn.terms import LIST, NIL

_WORK_A_CALL = 200_000
"""Where a call is cut off, in the units of `Limits.work`."""
_MOST_RUNAWAYS = 3
_MOST_ANSWERS = 1000
_MOST_ARGUMENTS = 5
_TRIALS = 30
_MOST_PARTS = 5000

NUMBER, SYMBOL, SEQUENCE = "number", "symbol", "list"


class Sort(NamedTuple):
    kind: str
    """A number, a symbol, a list, or a term's functor."""
    name: str | None = None
    """The type that a bias gives it."""

    def fits(self, other: "Sort") -> bool:
        return self.kind == other.kind and (self.name == other.name or None in (self.name, other.name))


@dataclass(frozen=True)
class Procedure:
    """A predicate with one sort for each argument. One that takes several sorts is several procedures."""

    predicate: Predicate
    sorts: tuple[Sort, ...]
    directions: tuple[tuple[int, ...], ...]
    """The sets of arguments from which it finds the rest."""


class Runnable(NamedTuple):
    knowledge: Knowledge
    procedures: Sequence[Procedure]
    target: Procedure
    """Its directions are those to try, in turn."""


class Runner:
    """Runs the background for a search. A call that raises an error, or does not end, just fails."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge.view()
        self.knowledge.limits = replace(knowledge.limits, work=min(knowledge.limits.work, _WORK_A_CALL))
        self.calls = 0
        self._finders: dict[Call, Finder] = {}
        self._runaways: defaultdict[Call, int] = defaultdict(int)

    def answers(self, call: Call, key: Row) -> list[Row]:
        """The open arguments of each answer."""
        self.calls += 1
        try:
            if call not in self._finders:
                is_given_up = self._runaways[call] >= _MOST_RUNAWAYS
                self._finders[call] = (lambda _: ()) if is_given_up else self.knowledge.finder(call)
            return list(islice(self._finders[call](key), _MOST_ANSWERS))
        except RulelearnError as error:
            self._runaways[call] += isinstance(error, LimitError)
            self._finders.clear()  # their tables were left unfinished
            return []

    def rows(self, call: Call, key: Row) -> Iterator[Row]:
        """The whole of each answer."""
        columns = range(call.predicate.arity)
        order = [*call.key_columns, *(each for each in columns if each not in call.key_columns)]
        return (tuple((*key, *rest)[order.index(each)] for each in columns) for rest in self.answers(call, key))


def kind_of(code: int, dictionary: Dictionary) -> str:
    if cell := dictionary.cell(code):
        return SEQUENCE if cell[0] in (LIST, NIL) else f"{cell[0]}/{len(cell) - 1}"
    return SYMBOL if isinstance(dictionary.decode(code), str) else NUMBER


def parts_of(codes: Iterable[int], dictionary: Dictionary) -> list[int]:
    """The values, and all that is inside them."""
    found = list(seen := dict.fromkeys(codes))
    for code in islice(found, _MOST_PARTS):
        fresh = [each for each in dict.fromkeys((dictionary.cell(code) or ())[1:]) if each not in seen]
        seen |= dict.fromkeys(fresh)
        found += fresh
    return found


def declared_sorts(predicate: Predicate, kinds: Sequence[str], declared: Declarations | None) -> tuple[Sort, ...]:
    names = dict(declared.types) if declared else {}
    return tuple(Sort(kind, names.get(Place(predicate, at))) for at, kind in enumerate(kinds))


def declared_inputs(predicate: Predicate, declared: Declarations | None) -> tuple[int, ...] | None:
    places = [Place(predicate, at) for at in range(predicate.arity)]
    marks = [declared.head_marks.get(each) or declared.body_marks.get(each) for each in places] if declared else []
    return tuple(at for at, each in enumerate(marks) if each == {"+"}) if marks and all(marks) else None


def target_signature(
    target: Predicate, examples: Codes, dictionary: Dictionary, declared: Declarations | None
) -> Procedure:
    """Unless a bias says, the last argument is the output, or else there is none."""
    kinds = [statistics.mode(kind_of(code, dictionary) for code in column[:_TRIALS]) for column in examples.tolist()]
    everything, stated = tuple(range(target.arity)), declared_inputs(target, declared)
    directions = dict.fromkeys(filter(None, [everything[:-1] if stated is None else stated, everything]))
    return Procedure(target, declared_sorts(target, kinds, declared), tuple(directions))


def infer_procedures(
    runner: Runner, predicates: Iterable[Predicate], values: Sequence[int], declared: Declarations | None
) -> list[Procedure]:
    """Each predicate is tried on the parts of the examples. It takes the sorts on which it ever succeeds."""
    dictionary, found = runner.knowledge.dictionary, []
    pools: defaultdict[str, list[int]] = defaultdict(list)
    for code in dict.fromkeys([*parts_of(values, dictionary), *range(4)]):
        pools[kind_of(code, dictionary)].append(code)
    is_usual = _like(set().union(*pools.values()), dictionary)
    for predicate in (each for each in predicates if each.arity <= _MOST_ARGUMENTS):
        least = least_inputs(runner.knowledge, predicate)
        with quietly():
            rows = [
                row for inputs in least for row in _some_rows(runner, Call(predicate, inputs), list(pools.values()))
            ]
        directions = _directions(runner.knowledge, predicate, least, declared)
        signatures = {tuple(kind_of(code, dictionary) for code in row) for row in rows if all(map(is_usual, row))}
        found += [
            Procedure(predicate, declared_sorts(predicate, each, declared), directions) for each in sorted(signatures)
        ]
    return found


def least_inputs(knowledge: Knowledge, predicate: Predicate) -> list[tuple[int, ...]]:
    """The smallest sets of arguments that a call can do with."""
    found: list[tuple[int, ...]] = []
    for size in range(not knowledge.is_listable(predicate), predicate.arity + 1):
        for inputs in combinations(range(predicate.arity), size):
            if not any(set(each) <= set(inputs) for each in found) and knowledge.modes.allows(Call(predicate, inputs)):
                found.append(inputs)
    return found


def _directions(
    knowledge: Knowledge, predicate: Predicate, least: list[tuple[int, ...]], declared: Declarations | None
) -> tuple[tuple[int, ...], ...]:
    if (stated := declared_inputs(predicate, declared)) is not None and knowledge.modes.allows(Call(predicate, stated)):
        return (stated,)
    columns = range(predicate.arity)
    wider = [*combinations(columns, 1), *combinations(columns, predicate.arity - 1)]
    return tuple(dict.fromkeys([*least, *(each for each in wider if any(set(x) <= set(each) for x in least))]))


def _some_rows(runner: Runner, call: Call, pools: Sequence[Sequence[int]]) -> Iterator[Row]:
    chance = random.Random(0)
    for chosen in product(pools, repeat=len(call.key_columns)):
        drawn = (tuple(map(chance.choice, chosen)) for _ in range(_TRIALS))
        for key in dict.fromkeys([*islice(zip(*chosen, strict=False), 10 * _TRIALS), *drawn]):
            yield from islice(runner.rows(call, key), _TRIALS)


def _like(known: Collection[int], dictionary: Dictionary) -> Callable[[int], bool]:
    """Whether a value is built as the known ones are: so no list of lists, where the examples have none."""

    @cache
    def build(code: int) -> tuple[str, ...]:
        return tuple(kind_of(each, dictionary) for each in (code, *(dictionary.cell(code) or ())[1:]))

    builds = {*map(build, known), (SYMBOL,), (SEQUENCE,)}
    return lambda code: build(code) in builds
