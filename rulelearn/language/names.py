"""The one source of fresh names: for predicates, variables, columns and the tables of a query."""

import re
from collections.abc import Callable, Iterable

from rulelearn.language.syntax import Variable


class FreshNames:
    """Gives each name once, and none that is `taken`. Two names with the same `key` count as one.

    >>> names = FreshNames(["has_car", "C"])
    >>> names.fresh("has_car"), names.fresh("has_car"), names.fresh("has_load"), names.variable("C").name
    ('has_car_2', 'has_car_3', 'has_load', 'C2')
    """

    def __init__(self, taken: Iterable[str] = (), key: Callable[[str], str] = str) -> None:
        self._key, self._taken = key, set(map(key, taken))
        self._last_number: dict[tuple[str, str], int] = {}

    def fresh(self, stem: str, separator: str = "_") -> str:
        """The stem itself, or else with the first number that makes it free."""
        name, number = stem, self._last_number.get((stem, separator), 1)
        while self._key(name) in self._taken:
            number += 1
            name = f"{stem}{separator}{number}"
        self._taken.add(self._key(name))
        self._last_number[stem, separator] = number
        return name

    def variable(self, text: str) -> Variable:
        """Called after any text.

        >>> [FreshNames().variable(each).name for each in ("order_item", "PW", "2nd try", "€")]
        ['OrderItem', 'PW', 'V2ndTry', 'V']
        """
        stem = "".join(word[0].upper() + word[1:] for word in re.findall(r"[A-Za-z0-9]+", text))
        return Variable(self.fresh(stem if stem[:1].isalpha() else f"V{stem}", separator=""))
