"""How a built-in reads its arguments and makes its results, within the limits."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias, TypeVar

from rulelearn.core.dictionary import Dictionary
from rulelearn.engine.arithmetic import MismatchError
from rulelearn.engine.on_demand import Row
from rulelearn.errors import LimitError
from rulelearn.language.syntax import Predicate
from rulelearn.spelling import spell
from rulelearn.terms import EMPTY_LIST
from rulelearn.values import Number

Open: TypeAlias = Any
"""A code, or None if the call leaves the argument open. The modes say which can be None together."""
Answers: TypeAlias = Iterable[Row]
Solver: TypeAlias = Callable[..., Answers]
"""Takes a store and the arguments, in one of the built-in's modes, and gives whole rows.

They may repeat, and may differ from the arguments that the mode does not require.
"""
_Solver = TypeVar("_Solver", bound=Solver)

MAX_ITEMS = 1_000_000
MAX_CHARACTERS = 10_000_000

_LONG = 1000
"""A list or a text up to this length costs no more than the join that asks for it."""
_CHARACTERS_AN_ITEM = 20
_SHOWN = 60


class Solvers(dict[Predicate, Solver]):
    def __call__(self, name: str, arity: int) -> Callable[[_Solver], _Solver]:
        def enter(solver: _Solver) -> _Solver:
            self[Predicate(name, arity)] = solver
            return solver

        return enter


class Store:
    """The dictionary, as one literal's calls use it. A reader raises MismatchError for a value of another type."""

    def __init__(self, dictionary: Dictionary, predicate: Predicate, work: int) -> None:
        self.encode, self.decode = dictionary.encode, dictionary.decode
        self.build, self.cell, self.unroll = dictionary.build, dictionary.cell, dictionary.unroll
        self.nil = dictionary.encode(EMPTY_LIST)
        self._build_list, self._predicate, self._work, self._spent = dictionary.build_list, predicate, work, 0

    def items(self, code: int) -> list[int]:
        items, tail = self.unroll(code)
        if tail != self.nil:
            raise self.mismatch(code, "a list")
        return items

    def number(self, code: int) -> Number:
        if code >= 0:
            return code
        if self.cell(code) or isinstance(value := self.decode(code), str):
            raise self.mismatch(code, "a number")
        return value

    def integer(self, code: int) -> int:
        if code >= 0:
            return code
        if self.cell(code) or not isinstance(value := self.decode(code), int):
            raise self.mismatch(code, "an integer")
        return value

    def natural(self, code: int) -> int:
        if (value := self.integer(code)) < 0:
            raise self.mismatch(code, "an integer from 0 up")
        return value

    def pair(self, code: int) -> tuple[int, int]:
        if not (cell := self.cell(code)) or (cell[0], len(cell)) != ("-", 3):
            raise self.mismatch(code, "a pair Key-Value")
        return cell[1], cell[2]

    def is_symbol(self, code: int) -> bool:
        return code < 0 and not self.cell(code) and isinstance(self.decode(code), str)

    def is_compound(self, code: int) -> bool:
        return code != self.nil and self.cell(code) is not None

    def text(self, code: int) -> str:
        """A number is read as Prolog writes it."""
        if self.is_compound(code):
            raise self.mismatch(code, "a text")
        if isinstance(value := self.decode(code), float):
            digits, mark, exponent = repr(value).partition("e")
            return f"{digits}{'' if '.' in digits else '.0'}{mark}{exponent.replace('-0', '-')}"
        return str(value)

    def make_list(self, items: Sequence[int], tail: int | None = None) -> int:
        if len(items) > _LONG:
            self.allow_list(len(items))
            self._spend(len(items))
        return self._build_list(items, self.nil if tail is None else tail)

    def make_text(self, text: str, given: int | None = None) -> int:
        """The given argument, if it reads so: `atom_concat(1, 2, 12)` holds."""
        if given is not None:
            return given if self.text(given) == text else ~given
        if len(text) > _LONG:
            self.allow_text(len(text))
            self._spend(len(text) // _CHARACTERS_AN_ITEM)
        return self.encode(text)

    def allow_list(self, length: int) -> None:
        if length > MAX_ITEMS:
            raise LimitError(f"{self._predicate} would make a list of more than {MAX_ITEMS:,} items")

    def allow_text(self, length: int) -> None:
        if length > MAX_CHARACTERS:
            raise LimitError(f"{self._predicate} would make a text of more than {MAX_CHARACTERS:,} characters")

    def allow_answers(self, size: float) -> None:
        """Before one call gives so many answers, or items in them."""
        if size > self._work:
            message = f"one call of {self._predicate} would give more than {self._work:,} answers, or items in them"
            raise LimitError(message, hint="bind more of its arguments, or raise --max-work")

    def mismatch(self, code: int, wanted: str) -> MismatchError:
        shown = spell(self.decode(code))
        shown = shown if len(shown) <= _SHOWN else shown[:_SHOWN] + "..."
        return MismatchError(f"{self._predicate} is given {shown} for {wanted}")

    def _spend(self, items: int) -> None:
        """A value that grows a little in each round of a recursion would take hours to reach its own limit."""
        self._spent += items
        if self._spent > self._work:
            hint = "add a test that ends the recursion, or raise --max-work"
            raise LimitError(f"{self._predicate} keeps making long lists or texts", hint=hint)
