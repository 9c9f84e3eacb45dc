"""HTML for a notebook's display. Whatever is shown is escaped, and kept from being read as mathematics."""

from collections.abc import Iterable, Sequence

_CODE = '<pre class="tex2jax_ignore mathjax_ignore">{{ text }}</pre>'
_TABLE = """<div class="tex2jax_ignore mathjax_ignore"><table>
<thead><tr>{% for column in columns %}<th>{{ column }}</th>{% endfor %}</tr></thead>
<tbody>{% for row in rows %}<tr>{% for cell in row %}<td>{{ cell }}</td>{% endfor %}</tr>{% endfor %}</tbody>
</table><p>{{ footnote }}</p></div>"""


def code_html(text: str) -> str:
    return _render(_CODE, text=text)


def table_html(columns: Sequence[str], rows: Iterable[Sequence[str]], footnote: str) -> str:
    return _render(_TABLE, columns=columns, rows=rows, footnote=footnote)


def _render(template: str, **values: object) -> str:
    from jinja2 import Environment

    return Environment(autoescape=True).from_string(template).render(values)
