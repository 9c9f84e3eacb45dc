"""What the header of an ARFF file declares."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Literal

from lark import Lark, UnexpectedInput

from rulelearn.errors import Origin, SourceError
from rulelearn.language.grammar import read_grammar

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_DATE_FIELDS = {"yyyy": "%Y", "yy": "%y", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"}
_TIME_FIELDS = {"HH": "%H", "H": "%H", "mm": "%M", "ss": "%S", "SSS": "%f"}


@dataclass(frozen=True)
class Attribute:
    name: str
    type: Literal["nominal", "numeric", "string", "date"]
    labels: tuple[str, ...] = ()
    date_format: str = ""
    """As `strptime` takes it. With none, dates are ISO."""

    @cached_property
    def declared(self) -> frozenset[str]:
        return frozenset(self.labels)

    @property
    def lacks_century(self) -> bool:
        return "%y" in self.date_format

    @property
    def omitted(self) -> str:
        """What a sparse row means by leaving it out."""
        return "0" if self.type == "numeric" else next(iter(self.labels), "")


def parse_header(text: str, source: str) -> list[Attribute]:
    lines = text.split("\n")
    above = next((place for place, line in enumerate(lines) if line.strip()[:1] not in ("", "%")), 0)
    try:
        tree: Any = _lark().parse("\n".join(lines[above:]))
    except UnexpectedInput as error:
        line = above + max(error.line, 1)
        hint = "it is @relation NAME, then lines such as @attribute age numeric or @attribute sex {f, m}"
        origin = Origin(source, line, max(error.column, 1), text=lines[line - 1])
        raise SourceError("cannot read this ARFF header", origin, hint) from None
    declarations = (each.children for each in tree.children[1:])
    return [_attribute(unquoted(name), kind, Origin(source, above + name.line)) for name, kind in declarations]


def unquoted(text: str) -> str:
    if not text.startswith(("'", '"')):
        return str(text)
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text[1:-1])


def _attribute(name: str, declaration: Any, origin: Origin) -> Attribute:
    words = [unquoted(each) for each in declaration.children]
    if declaration.data == "nominal":
        return Attribute(name, "nominal", tuple(each.strip() for each in words))
    match [words[0].lower(), *words[1:]]:
        case ["numeric" | "real" | "integer"]:
            return Attribute(name, "numeric")
        case ["string"]:
            return Attribute(name, "string")
        case ["date", *pattern]:
            return Attribute(name, "date", date_format=_date_format("".join(pattern), origin))
    hint = "the types are numeric, real, integer, string, date and {labels}; quote a name that has blanks"
    raise SourceError(f"cannot read the type {' '.join(words)} of attribute {name}", origin, hint)


def _date_format(pattern: str, origin: Origin) -> str:
    """Java's pattern, in Python's terms."""
    fields = _DATE_FIELDS | _TIME_FIELDS

    def translate(part: re.Match[str]) -> str:
        if part[1] is None and part[0] not in fields:
            hint = f"the fields that are known are {', '.join(fields)}; or declare it a string"
            raise SourceError(f"cannot read {part[0]} in the date pattern {pattern}", origin, hint)
        return fields[part[0]] if part[1] is None else part[1]

    return re.sub(r"'([^']*)'|([A-Za-z])\2*", translate, pattern.replace("%", "%%"))


@cache
def _lark() -> Lark:
    return Lark(read_grammar("arff"), parser="lalr", start="header")
