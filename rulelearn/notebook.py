"""HTML for a notebook's display. Whatever is shown is escaped, and kept from being read as mathematics."""

from collections.abc import Iterable, Sequence
from html import escape

_VERBATIM = "tex2jax_ignore mathjax_ignore"


def code_html(text: str) -> str:
    return f'<pre class="{_VERBATIM}">{escape(text)}</pre>'


def table_html(columns: Sequence[str], rows: Iterable[Sequence[str]], footnote: str) -> str:
    body = "".join(_row("td", row) for row in rows)
    table = f"<table><thead>{_row('th', columns)}</thead><tbody>{body}</tbody></table>"
    return f'<div class="{_VERBATIM}">{table}<p>{escape(footnote)}</p></div>'


def _row(tag: str, cells: Sequence[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"
