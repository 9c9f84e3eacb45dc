"""A model's predictions, as a table in the engine."""

from sqlglot import exp

from rulelearn.backends.answers import decoded
from rulelearn.backends.connection import NUMBER, Connection
from rulelearn.backends.driver import Driver
from rulelearn.backends.results import kept, selected
from rulelearn.errors import Origin, TaskError
from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Predicate, Query, Variable
from rulelearn.models.model import SavedModel
from rulelearn.sources.table import Table
from rulelearn.sql.operands import Kind, Operand
from rulelearn.sql.tables import Stored, aliased, field
from rulelearn.sql.unfolding import unfolded

ROW, GUESS = Variable("Row"), Variable("Guess")


def runnable(model: SavedModel, knowledge: Knowledge) -> Knowledge:
    """A view that holds the model, as rules that SQL can compile."""
    model.refuse_links("an engine")
    return unfolded(model.applied_to(knowledge), Query((model.header.defines.open_atom,)))[0]


def row_values(driver: Driver, defines: Predicate, table: Table) -> Stored:
    """Each row's key and its one value. Whoever asks drops the table."""
    rows = Atom(driver.knowledge.catalog.name_of(table).name, (ROW,))
    found = kept(driver.connection, driver.select([rows, Atom(defines.name, (ROW, GUESS))], (ROW, GUESS)))
    try:
        _require_one_value(driver.connection, found, defines, table)
    except TaskError:
        driver.connection.drop(found.name)
        raise
    return found


def in_file_order(connection: Connection, found: Stored, positions: exp.Query) -> Stored:
    """The rows with their place in the file before them. `positions` has each key as read and as written."""
    key, guess = found.operands("found")
    written = Operand(field("places", positions.named_selects[1]), key.kind)
    query = selected([Operand(field("places", NUMBER), Kind.INTEGER), written, guess], (NUMBER, *found.columns))
    query.from_(aliased(found.name, "found"), copy=False)
    query.join(aliased(positions, "places"), on=key.sql.eq(field("places", positions.named_selects[0])), copy=False)
    try:
        return kept(connection, query)
    finally:
        connection.drop(found.name)


def _require_one_value(connection: Connection, found: Stored, defines: Predicate, table: Table) -> None:
    key, guess = found.operands("found")
    source = aliased(found.name, "found")
    first = exp.select(key.sql).from_(source).group_by(key.sql).having("COUNT(*) > 1").order_by(key.sql).limit(1)
    query = selected([key, guess], found.columns).from_(source).where(key.sql.isin(query=first)).order_by(guess.sql)
    if several := list(decoded(query, connection.rows(query.limit(5)))):
        values = ", ".join(show(value) for _, value in several)
        message = f"the model gives the row {show(several[0][0])} more than one value: {values}"
        hint = f"with :- ordered({defines}). only the first rule that fires gives a value"
        raise TaskError(message, Origin(table.source), hint)
