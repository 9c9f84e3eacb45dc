"""What the built-in predicates compute, on codes. Each module has a solver for each built-in of its topic."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from rulelearn.core.dictionary import Dictionary
from rulelearn.core.relation import Relation
from rulelearn.core.rows import Rows
from rulelearn.engine.builtins import control, dates, integers, lists, ordering, patterns, structure, text
from rulelearn.engine.builtins.store import Solver, Store
from rulelearn.engine.faults import Reporter
from rulelearn.engine.on_demand import Finder, OnDemand, Row, picker
from rulelearn.errors import Origin, RulelearnError
from rulelearn.language.builtins import BUILTINS, SOLE
from rulelearn.language.flattening import CELL
from rulelearn.language.scheduling import Call
from rulelearn.language.syntax import Predicate

SOLVERS = {
    predicate: solver
    for topic in (control, dates, integers, lists, ordering, patterns, structure, text)
    for predicate, solver in topic.solves.items()
}


class _Failure(list[Row]):
    """No rows, and why."""

    def __init__(self, fault: ArithmeticError) -> None:
        self.fault = fault


def finder(call: Call, dictionary: Dictionary, work: int) -> Finder:
    """A call with an argument of the wrong type has no answers."""
    predicate, key_columns = call
    solver = _solver(predicate)
    store, columns = Store(dictionary, predicate, work), range(predicate.arity)
    spread = picker([key_columns.index(each) if each in key_columns else -1 for each in columns])
    key_of, rest_of = picker(key_columns), picker([each for each in columns if each not in key_columns])

    def find(key: Row) -> Iterable[Row]:
        try:
            return {rest_of(row): None for row in solver(store, *spread((*key, None))) if key_of(row) == key}
        except ArithmeticError as fault:
            return _Failure(fault)

    return find


def reporting(source: OnDemand, reporter: Reporter, origin: Origin | None) -> OnDemand:
    """A built-in as one literal calls it, so that its faults have a place."""

    def placed(error: RulelearnError) -> RulelearnError:
        return type(error)(f"in {reporter.subject}, {error.message}", origin or reporter.rule.origin, error.hint)

    def find(quietly: Finder, key: Row) -> Iterable[Row]:
        try:
            rows = quietly(key)
        except RulelearnError as error:
            raise placed(error) from None
        if type(rows) is _Failure:
            with reporter.reporting(origin):
                raise rows.fault
        return rows

    def match_all(_key_columns: tuple[int, ...], keys: Rows) -> Sequence[Relation]:
        try:
            return [patterns.matching(keys, reporter.dictionary)]
        except RulelearnError as error:
            raise placed(error) from None

    in_batches = match_all if source.predicate in patterns.solves else None
    return replace(source, finder=lambda call: partial(find, source.finder(call)), in_batches=in_batches)


def _solver(predicate: Predicate) -> Solver:
    if predicate.label == SOLE:
        return control.sole
    return (
        _cell(predicate) if predicate.label == CELL else SOLVERS[predicate._replace(name=BUILTINS[predicate].meaning)]
    )


def _cell(predicate: Predicate) -> Solver:
    def solve(store: Store, whole: int | None, *parts: int | None) -> Iterator[Row]:
        if whole is None:
            whole = store.build((predicate.name, *parts))
        if (cell := store.cell(whole)) and (cell[0], len(cell)) == predicate[:2]:
            yield whole, *cell[1:]

    return solve
