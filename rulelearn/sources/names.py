"""The names that a table's key may have."""

_ENDINGS = (("ies", "y"), ("s", ""), ("es", ""), ("people", "person"), ("children", "child"), ("men", "man"))


def key_names(table: str) -> list[str]:
    """The names that make a column the key of a table, the likeliest first.

    >>> key_names("cities")[:3]
    ['id', 'cities_id', 'city_id']
    """
    return ["id", *(f"{name}_id" for name in [table, *singulars(table)])]


def singulars(noun: str) -> list[str]:
    """What an English noun may be the plural of."""
    return [noun.removesuffix(plural) + singular for plural, singular in _ENDINGS if noun.endswith(plural)]
