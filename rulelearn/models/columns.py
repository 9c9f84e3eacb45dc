"""How a header records a column: `numeric("Fee", decimal(","), unit("€"))`, `nominal(plan, values(basic, gold))`."""

from dataclasses import replace

from rulelearn.language.syntax import Datum, Structure
from rulelearn.sources.categories import FEW_CATEGORIES, MOST_CATEGORIES, normal_form
from rulelearn.sources.cells import Cells
from rulelearn.sources.dates import is_date_format, is_date_like
from rulelearn.sources.decimal_marks import DECIMAL_MARKS
from rulelearn.sources.notation import Notation
from rulelearn.spelling import spell

_FLAGS = {"shares": "takes_shares", "looks_ahead": "looks_ahead", "verbatim": "is_verbatim"}


def recorded_notation(cells: Cells, is_key: bool) -> Notation:
    """What a model must remember of a column. Of many categories, the rules' own constants are enough."""
    notation = replace(cells.notation, is_verbatim=False)
    if notation.is_ordered:
        return replace(notation, values=tuple(cells.words[:FEW_CATEGORIES]))
    if not is_key and (len(cells.values) <= FEW_CATEGORIES or cells.respellings):
        return replace(notation, values=tuple(cells.values[:MOST_CATEGORIES]))
    values = cells.values[: 1 if is_key else 100 * MOST_CATEGORIES]
    are_dates = cells.notation.is_verbatim and any(is_date_like(str(each)) for each in values[:1])
    return replace(notation, is_verbatim=are_dates or len(set(map(normal_form, values))) < len(values))


def parse_column(column: Structure) -> tuple[str, Notation] | None:
    """The header and its notation, unless the entry is malformed."""
    match column:
        case Structure("nominal" | "numeric" as kind, (str(header), *parts)):
            notation: Notation | None = Notation("nominal" if kind == "nominal" else "numeric")
            for part in parts:
                notation = notation and _with_part(notation, part)
            return (header, notation) if notation else None
    return None


def _with_part(notation: Notation, part: Datum) -> Notation | None:
    match notation.kind, part:
        case "numeric", Structure("decimal", (str(mark),)) if mark in DECIMAL_MARKS:
            return replace(notation, decimal=mark)
        case "numeric", Structure("unit", (str(unit),)):
            return replace(notation, unit=unit)
        case "nominal", Structure("date_format", (str(form),)) if is_date_format(form):
            return replace(notation, date_formats=(*notation.date_formats, form))
        case _, Structure("values", listed):
            values = tuple(each for each in listed if isinstance(each, str | int | float))
            return replace(notation, values=values) if len(values) == len(listed) else None
        case _, str(flag) if flag in _FLAGS:
            return replace(notation, **{_FLAGS[flag]: True})  # type: ignore[arg-type]
    return None


def column_pieces(header: str, notation: Notation) -> list[str]:
    """The entry, cut at the commas after which a line may end."""
    parts = [
        spell(header),
        *(f"{name}({spell(text)})" for name in ("decimal", "unit") if (text := getattr(notation, name))),
        *(f"date_format({spell(each)})" for each in notation.date_formats),
        *(flag for flag, field in _FLAGS.items() if getattr(notation, field)),
    ]
    opening = f"{notation.kind}({', '.join(parts)}"
    if not notation.values:
        return [f"{opening})"]
    pieces = list(map(spell, notation.values))
    pieces[0] = f"{opening}, values({pieces[0]}"
    pieces[-1] += "))"
    return pieces
