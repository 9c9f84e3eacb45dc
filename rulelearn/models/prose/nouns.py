"""What rows, columns and values are called in a sentence."""

import sys

from rulelearn.language.printer import show
from rulelearn.language.syntax import Expression
from rulelearn.models.prose.reading import Cell, Thing
from rulelearn.moments import canonical_moment
from rulelearn.plurals import singular

RELATIONS = {"=": "", "!=": "not ", "<": "below ", "<=": "at most ", ">": "above ", ">=": "at least "}
DATE_RELATIONS = RELATIONS | {"<": "before ", "<=": "on or before ", ">": "after ", ">=": "on or after "}
FENCES: dict[tuple[str, Expression], str] = {
    (">", "0000"): "a date",
    ("<=", "9999-12-32"): "a date",
    ("<=", sys.float_info.max): "a number",
}
"""The bounds with which a learner keeps out stray words that are too many to name."""
_ABBREVIATION = 4


def noun(thing: Thing) -> str:
    name = singular(thing.table.name) if thing.table else "row"
    if thing.role and not thing.is_many and thing.above:
        name = thing.role if thing.table is thing.above.table or name in thing.role else f"{thing.role}_{name}"
    return spaced(name) + _by(thing)


def plural(thing: Thing) -> str:
    """A table that is called `batting` or `weather` has rows."""
    name = thing.table.name if thing.table else "rows"
    return spaced(name if singular(name) != name else f"{name} rows") + _by(thing)


def one_of(thing: Thing) -> str:
    """The noun, as something that can be counted."""
    is_uncounted = thing.is_many and thing.table and plural(thing).startswith(f"{spaced(thing.table.name)} rows")
    return plural(thing).replace(" rows", " row") if is_uncounted else noun(thing)


def _by(thing: Thing) -> str:
    """The origin airport's flights leave from it, unless something else is said."""
    is_told = thing.above and not thing.above.is_many and thing.above.role == thing.role
    return f" (by {spaced(thing.role)})" if thing.role and thing.is_many and not is_told else ""


def possessive(thing: Thing) -> str:
    """Of the rule's own row, or of one that this points to."""
    return "the " + " ".join(f"{noun(each)}'s" for each in thing.lineage[1:]) if thing.above else "its"


def label(cell: Cell) -> str:
    """A header is kept if it is one word, or an abbreviation such as `RBI`."""
    if not (cell.claim and cell.claim.column):
        return spaced(cell.atom.name)
    header, name = cell.claim.column.header, cell.claim.column.name
    return header if len(header) <= _ABBREVIATION or "_" not in name else spaced(name)


def relation(operator: str, right: Expression) -> str:
    """To a constant."""
    if isinstance(right, str):
        return (
            FENCES.get((operator, right))
            or (DATE_RELATIONS if canonical_moment(right) else RELATIONS)[operator] + right
        )
    return FENCES.get((operator, right)) or RELATIONS[operator] + show(right)


def with_article(phrase: str) -> str:
    return f"{'an' if phrase[:1] in 'aeio' or phrase[:2] in ('un', 'up') else 'a'} {phrase}"


def spaced(name: str) -> str:
    return name.replace("_", " ")
