"""The templates. They escape every string that is not `Markup`."""

from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from rulelearn.plurals import counted
from rulelearn.spelling import printable

_LONGEST_LINE = 2000


class Picture(NamedTuple):
    title: str
    note: str
    content: Markup


def render(template: str, **values: object) -> Markup:
    return Markup(_TEMPLATES.get_template(template).render(values))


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


def _readable(value: object) -> str:
    if isinstance(value, Markup):
        return value
    lines = ("(none)" if value is None else str(value)).split("\n")
    return "\n".join(clipped(printable(line), _LONGEST_LINE) for line in lines)


_TEMPLATES = Environment(
    loader=PackageLoader("rulelearn.report"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_readable,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(percent=percent, figure=figure, counted=counted, grouped="{:,}".format)
