"""Several things, as messages and comments say them: a number with its noun, or the first few names."""

import re
from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def singular(noun: str) -> str:
    """Right for the regular nouns of English.

    >>> [singular(each) for each in ("orders", "cities", "addresses", "status", "purchases", "people")]
    ['order', 'city', 'address', 'status', 'purchase', 'person']
    """
    noun = re.sub(r"(?<=..)ies$", "y", re.sub(r"people$", "person", noun))
    noun = re.sub(r"(bus|status|campus|bonus)es$", r"\1", noun)
    return re.sub(r"(?:(?<=ss|sh|ch)e|(?<=x)e|(?<=[^siu]))s$", "", noun)


def listed(names: Sequence[str], most: int = 8) -> str:
    return ", ".join([*names[:most], "..."] if len(names) > most else names)


def listed_of(count: int, first: Sequence[str]) -> str:
    """As in `a, b and 3 more`."""
    return ", ".join(first) + (f" and {count - len(first):,} more" if count > len(first) else "")
