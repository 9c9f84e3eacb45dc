"""A model that reads earlier rows would take their absence for an empty past, so data without them is refused."""

from rulelearn.errors import Origin, TaskError, warn
from rulelearn.models.header import Header
from rulelearn.sources.catalog import Catalog

_HINT = "give the earlier rows together with those to predict"


def require_history(header: Header, catalog: Catalog) -> None:
    """`catalog` is as the model reads it. One empty table among several may be the truth."""
    tables = {each.name: each for each in catalog.tables}
    parts = [each.partition(".") for each in header.history]
    for name, _, outcome in (each for each in parts if each[0] in tables):
        table = tables[name]
        if outcome and len(table) and not ((column := table.column(outcome)) and table.cells(column).filled.any()):
            message = f"the model reads {outcome} of earlier rows, and no row of this table has one"
            raise TaskError(message, Origin(table.source), _HINT)
    linked = [tables[name] for name in header.history if name in tables and tables[name] is not catalog.focus]
    for table in (each for each in linked if not len(each)):
        message = f"the model reads the earlier rows of {table.name}, which has no rows"
        if not any(map(len, linked)):
            raise TaskError(message, Origin(table.source), _HINT)
        warn(message, Origin(table.source), _HINT)
