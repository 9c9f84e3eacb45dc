"""HTML and SVG. Every plain string is escaped here, and nowhere else is markup written."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import TypeAlias

from rulelearn.language.spelling import printable
from rulelearn.values import Value

_LONGEST_LINE = 2000


@dataclass(frozen=True)
class Markup:
    source: str


Content: TypeAlias = "Markup | str | Iterable[Content]"


def tag(name: str, /, *content: Content, **attributes: str | float) -> Markup:
    """An element. In the name of an attribute, a last `_` is dropped and any other is a hyphen.

    >>> tag("p", "a < b", class_="note").source
    '<p class="note">a &lt; b</p>'
    """
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(value) if isinstance(value, str) else round(value, 1)}"'
        for key, value in attributes.items()
        if value != ""
    )
    return Markup(f"<{name}{written}>{_source(content)}</{name}>")


def _source(content: Content) -> str:
    if isinstance(content, Markup):
        return content.source
    if isinstance(content, str):
        return escape("\n".join(clipped(printable(line), _LONGEST_LINE) for line in content.split("\n")))
    return "".join(map(_source, content))


def section(title: str, *content: Content) -> Markup:
    return tag("section", tag("h2", title), content)


def note(*content: Content) -> Markup:
    return tag("p", content, class_="note")


def folded(summary: Content, *content: Content, is_open: bool = False) -> Markup:
    return tag("details", tag("summary", summary), content, open="open" * is_open)


def table(header: Sequence[str], rows: Iterable[Sequence[Content]], words: Collection[int] = (0,)) -> Markup:
    """The columns at the places `words` are set to the left, and the others as figures."""

    def line(name: str, cells: Sequence[Content]) -> Markup:
        filled = [*cells, *[""] * (len(header) - len(cells))]
        return tag("tr", (tag(name, cell, class_="figure" * (at not in words)) for at, cell in enumerate(filled)))

    return scrolling(tag("table", tag("thead", line("th", header)), tag("tbody", (line("td", row) for row in rows))))


def scrolling(content: Markup) -> Markup:
    return tag("div", content, class_="wide")


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def percent(share: float | None) -> str:
    """Only all is 100%, and only none is 0%."""
    if share is None:
        return "-"
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"


def figure(number: float | None) -> str:
    if number is None:
        return "-"
    return f"{number:,.0f}" if 1e4 <= abs(number) < 1e12 else f"{number:.4g}"


def plain(value: Value | None) -> str:
    return "(none)" if value is None else str(value)
