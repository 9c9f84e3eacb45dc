"""What people and programs write among numbers or dates where they have none."""

_SPREADSHEET_ERRORS = ("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!")
MARKERS = frozenset(
    {
        *("na", "n/a", "n.a.", "<na>", "nan", "-nan", "nat", "null", "\\n"),
        *("?", ".", "-", "--", "\N{EN DASH}", "\N{EM DASH}"),
        *_SPREADSHEET_ERRORS,
    }
)
"""In lower case. They count in any."""


def is_marker(text: str) -> bool:
    """
    >>> [is_marker(each) for each in ("NA", "#DIV/0!", "pending")]
    [True, True, False]
    """
    return text.lower() in MARKERS
