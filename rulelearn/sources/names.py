"""The names of a table's predicates and of its key."""

from rulelearn.language.words import snake_case

__all__ = ["key_names", "singulars", "snake_case"]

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
