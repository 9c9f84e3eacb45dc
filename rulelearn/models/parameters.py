"""A model's parameters as facts under its own prefix: writing them, and reading them back after people edited them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from rulelearn.errors import Origin, TaskError, did_you_mean
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Facts, Predicate, Statement
from rulelearn.tasks.view import AttributeView
from rulelearn.values import Value


def parameter_facts(defines: Predicate, name: str, *columns: Sequence[Value]) -> Facts:
    """The facts `<defines>_<name>(...)`, from a list for each argument."""
    return Facts(Predicate(f"{defines.name}_{name}", len(columns)), columns, "<model>", range(len(columns[0])))


def facts_by_name(defines: Predicate, rows: Mapping[str, Sequence[tuple[Value, ...]]]) -> list[Facts]:
    """The same from each fact's arguments, for the names that have any."""
    return [parameter_facts(defines, name, *zip(*each, strict=True)) for name, each in rows.items() if each]


@dataclass(frozen=True)
class FactTable:
    """The facts of one predicate, by column. Each way to read a column checks it, and blames a line."""

    predicate: Predicate
    columns: tuple[Sequence[Value], ...]
    source: str
    lines: Sequence[int]

    def __len__(self) -> int:
        return len(self.lines)

    def distinct(self, place: int) -> list[Value]:
        """The values of an argument, in order of first mention."""
        return list(dict.fromkeys(self.columns[place]))

    def codes(self, place: int, values: Sequence[Value], what: str) -> NDArray[np.intp]:
        """Where each fact's argument stands among `values`, which are all the `what` (`class`) that there are."""
        places = {value: code for code, value in enumerate(values)}
        codes = np.fromiter(map(places.get, self.columns[place], repeat(-1)), np.intp, len(self))
        if (codes < 0).any():
            unknown = self.columns[place][row := int(codes.argmin())]
            hint = did_you_mean(str(unknown), map(str, values))
            raise self.fault(row, f"this model has no {what} {show(unknown)}", hint)
        return codes

    def split(self, place: int, values: Sequence[Value], what: str) -> list["FactTable"]:
        """For each of the values, the facts that have it for this argument."""
        codes = self.codes(place, values, what)
        ends = np.bincount(codes, minlength=len(values)).cumsum()
        return [self._take(rows.tolist()) for rows in np.split(np.argsort(codes, kind="stable"), ends)[:-1]]

    def numbers(self, place: int = -1, least: float = -np.inf, most: float = np.inf) -> NDArray[np.float64]:
        column = self.columns[place]
        if str in set(map(type, column)):
            row = next(row for row, value in enumerate(column) if isinstance(value, str))
            raise self.fault(row, f"{show(column[row])} is not a number")
        numbers = np.array(column, np.float64)
        if (outside := (numbers < least) | (numbers > most)).any():
            bounds = f"from {least:g} to {most:g}" if most < np.inf else f"at least {least:g}"
            raise self.fault(row := int(outside.argmax()), f"{show(column[row])} is not {bounds}")
        return numbers

    def require_once(self, *codes: NDArray[np.intp]) -> None:
        """No two facts may agree in all of these."""
        order = np.lexsort(codes)
        repeats = np.flatnonzero(np.logical_and.reduce([np.diff(each[order]) == 0 for each in codes]))
        if len(repeats):
            first, second = order[repeats[0] : repeats[0] + 2].tolist()
            raise self.fault(second, f"this parameter is already given on line {self.lines[first]}")

    def keys(self, place: int) -> list[Value]:
        """The values of an argument in which no two facts may agree."""
        self.require_once(self.codes(place, self.distinct(place), "key"))
        return self.distinct(place)

    def single(self) -> "FactTable":
        """Itself, if it is at most one fact."""
        self.require_once(np.zeros(len(self), np.intp))
        return self

    def fault(self, row: int, message: str, hint: str = "") -> TaskError:
        fact = Atom(self.predicate.name, tuple(column[row] for column in self.columns))
        return TaskError(f"in {show(fact)}, {message}", Origin(self.source, self.lines[row]), hint)

    def _take(self, rows: list[int]) -> "FactTable":
        columns = tuple(list(map(column.__getitem__, rows)) for column in self.columns)
        return FactTable(self.predicate, columns, self.source, list(map(self.lines.__getitem__, rows)))


@dataclass(frozen=True)
class Parameters:
    """What a learner is handed to make a predictor of."""

    defines: Predicate
    reads: AttributeView
    """The attributes that the predictor will be handed, in that order, here with no rows."""
    statements: Sequence[Statement]
    origin: Origin
    """Of the model's header, to blame for what is absent."""

    def facts(self, name: str, arity: int, *, required: bool = True) -> FactTable:
        """The facts `<defines>_<name>`, in the order of the file."""
        wanted = Predicate(f"{self.defines.name}_{name}", arity)
        found = [each for each in self.statements if isinstance(each, Facts) and each.predicate.name == wanted.name]
        for each in found:
            if each.predicate.arity != arity:
                message = f"{wanted.name} takes {arity} arguments, not {each.predicate.arity}"
                raise TaskError(message, Origin(each.source, each.lines[0]))
        if required and not found:
            raise TaskError(f"this model lacks its facts {wanted}", self.origin)
        if len(found) == 1:
            return FactTable(wanted, found[0].columns, self.origin.source, found[0].lines)
        columns = tuple(list(chain.from_iterable(each.columns[place] for each in found)) for place in range(arity))
        return FactTable(wanted, columns, self.origin.source, list(chain.from_iterable(each.lines for each in found)))
