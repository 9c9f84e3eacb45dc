"""A long column of plain symbols as one text, which takes a tenth of the memory of a Python object for each."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import overload

from rulelearn.values import Value


class Symbols(Sequence[Value]):
    """Stands for a list, which is made only if someone asks for the items.

    >>> list(Symbols("ann,bob,ann"))
    ['ann', 'bob', 'ann']
    """

    def __init__(self, text: str) -> None:
        self.text = text
        """The symbols, with a comma between each two and none inside one."""

    @cached_property
    def _items(self) -> Sequence[Value]:
        return self.text.split(",")

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Value]:
        return iter(self._items)

    @overload
    def __getitem__(self, place: int) -> Value: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[Value]: ...
    def __getitem__(self, place: int | slice) -> Value | Sequence[Value]:
        return self._items[place]

    def __eq__(self, other: object) -> bool:
        return self._items == other

    __hash__ = None  # type: ignore[assignment]
