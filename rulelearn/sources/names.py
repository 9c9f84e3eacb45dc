"""What the names of tables and columns say about keys."""

import re
from collections import Counter
from collections.abc import Sequence

_ENDINGS = (("ies", "y"), ("s", ""), ("es", ""), ("people", "person"), ("children", "child"), ("men", "man"))
_FILLERS = frozenset({"tbl", "table", "dim", "fact", "raw", "stg", "data", "dataset", "export", "master"})
_IDENTIFIER = re.compile(r"(.+?)_(?:id|key|code|no|nr|num|number|ref|fk)|id_(.+)|(.{4,})(?:id|key)")
_VAGUE = re.compile(
    r"id|key|code|no|nr|num|number|index|row|(?:(?:first|last|full)_?)?name|title|label|text|description|notes?"
    r"|comments?|value|column_\d+|unnamed_\d+"
)


def key_names(table: str) -> list[str]:
    """The names that make a column the key of a table, the likeliest first.

    >>> key_names("cities")[:3]
    ['id', 'cities_id', 'city_id']
    """
    return ["id", *(f"{name}_id" for name in [table, *singulars(table)])]


def singulars(noun: str) -> list[str]:
    """What an English noun may be the plural of."""
    return [noun.removesuffix(plural) + singular for plural, singular in _ENDINGS if noun.endswith(plural)]


def nouns(tables: Sequence[str]) -> dict[str, list[str]]:
    """What a row of each table may be called, also without the words that most names begin or end with.

    >>> nouns(["shop_orders_dataset", "shop_order_items_dataset"])["shop_orders_dataset"]
    ['shop_orders_dataset', 'orders', 'order']
    """
    words = {name: name.split("_") for name in tables}
    for end in (0, -1):
        for word, times in Counter(each[end] for each in words.values()).items():
            having = [each for each in words.values() if each[end] == word]
            if (word in _FILLERS or 2 * times > max(len(words), 2)) and all(len(each) > 1 for each in having):
                for each in having:
                    del each[end]
    cores = {name: dict.fromkeys([name, "_".join(core)]) for name, core in words.items()}
    return {name: [form for each in cores[name] for form in (each, *singulars(each))] for name in tables}


def bare_names(columns: Sequence[str]) -> list[str]:
    """Without the letter or two that all of a table's columns begin with.

    >>> bare_names(["o_orderkey", "o_custkey"])
    ['orderkey', 'custkey']
    """
    prefix = columns[0].partition("_")[0]
    is_shared = len(columns) > 1 and len(prefix) <= 2 and all(each.startswith(f"{prefix}_") for each in columns)
    return [each.removeprefix(f"{prefix}_") if is_shared else each for each in columns]


def stem(column: str) -> str | None:
    """What the column identifies, if its name says that it identifies something.

    >>> [stem(each) for each in ("customer_id", "id_customer", "custkey", "paid", "id")]
    ['customer', 'customer', 'cust', None, None]
    """
    found = _IDENTIFIER.fullmatch(column)
    return found[1] or found[2] or found[3] if found else None


def is_vague(column: str) -> bool:
    """Whether unrelated tables often have a column of this name."""
    return bool(_VAGUE.fullmatch(column))
