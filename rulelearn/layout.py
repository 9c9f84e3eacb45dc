"""What a report in plain text is made of: paragraphs, columns and shares."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len


def paragraphs(parts: Iterable[Sequence[str]]) -> str:
    """Each part is a run of lines. An empty one leaves no gap."""
    return "\n\n".join("\n".join(part) for part in parts if part)


def aligned(rows: Sequence[Sequence[str]], left: Sequence[int] = (0,)) -> list[str]:
    """The columns at the places in `left` are flush left, and the others flush right."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(place: int, text: str) -> str:
        blanks = " " * (widths[place] - cell_len(text))
        return text + blanks if place in left else blanks + text

    return ["  ".join(padded(*each) for each in enumerate(row)).rstrip() for row in rows]


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
