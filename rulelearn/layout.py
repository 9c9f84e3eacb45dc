"""What a report in plain text is made of: paragraphs, columns and shares."""

from collections.abc import Container, Iterable, Sequence


def paragraphs(parts: Iterable[Sequence[str]]) -> str:
    """Each part is a run of lines. An empty one leaves no gap."""
    return "\n\n".join("\n".join(part) for part in parts if part)


def aligned(rows: Sequence[Sequence[str]], left: Container[int] = (0,), widths: Sequence[int] = ()) -> list[str]:
    """The columns at the places in `left` are flush left, and the others flush right."""
    widths = widths or column_widths(rows)

    def padded(place: int, text: str) -> str:
        blanks = " " * (widths[place] - _width(text))
        return text + blanks if place in left else blanks + text

    return ["  ".join(map(padded, range(len(row)), row)).rstrip() for row in rows]


def column_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(_width, column)) for column in zip(*rows, strict=True)]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
