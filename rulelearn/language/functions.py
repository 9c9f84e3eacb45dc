"""The functions of arithmetic and the aggregates: their names, and what they take."""

from rulelearn.language.syntax import Operation

DATE_PARTS = ("year", "month", "weekday", "hour")

FUNCTIONS: dict[str, tuple[int, ...]] = {
    **dict.fromkeys(("abs", "exp", "log", "sqrt"), (1,)),
    **dict.fromkeys(("min", "max", "div", "mod"), (2,)),
    "days": (1, 3),
    **dict.fromkeys(DATE_PARTS, (1,)),
}
"""How many arguments each may have."""

AGGREGATES = ("count", "sum", "min", "max", "mean", "latest")


def reads_date(operation: Operation) -> bool:
    """Whether its one operand is a date. Any other operation takes numbers, as `days(Year, Month, Day)` does."""
    return operation.operator in ("days", *DATE_PARTS) and len(operation.operands) == 1
