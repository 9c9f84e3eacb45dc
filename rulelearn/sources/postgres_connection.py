"""A read-only connection to PostgreSQL, and its failures as messages."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

from rulelearn.errors import Origin, SourceError, did_you_mean

if TYPE_CHECKING:
    import psycopg

Connection: TypeAlias = "psycopg.Connection[tuple[Any, ...]]"

CHOICES = ("schema", "table")
"""The parameters of a URL that are not libpq's."""

_DEFAULTS = {
    "fallback_application_name": "rulelearn",
    # Without these, a server that falls silent is awaited for hours.
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "keepalives_count": "3",
}
_SECONDS_TO_CONNECT = "15"
_PASSWORDS = "a password stands in the URL, in PGPASSWORD or in ~/.pgpass"


@contextmanager
def connected(parameters: Mapping[str, str], origin: Origin) -> Iterator[Connection]:
    """Each of its transactions sees one snapshot, and can change nothing."""
    try:
        import psycopg
    except ImportError:
        hint = "install it with: pip install 'psycopg[binary]', which is the extra postgres"
        raise SourceError("reading PostgreSQL needs psycopg", origin, hint) from None

    known = [*CHOICES, *(each.keyword.decode() for each in psycopg.pq.Conninfo.get_defaults())]
    if unknown := next((each for each in parameters if each not in known), None):  # it may be the tail of a password
        hint = did_you_mean(unknown, known) or "it takes schema, table and those of libpq; write & in a password as %26"
        raise SourceError("this URL has an unknown parameter", origin, hint)
    given = {"connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", _SECONDS_TO_CONNECT), **_DEFAULTS, **parameters}
    given = {key: value for key, value in given.items() if key not in CHOICES} | {"client_encoding": "UTF8"}
    try:
        connection = psycopg.connect(psycopg.conninfo.make_conninfo("", **given), prepare_threshold=None)
    except (psycopg.Error, UnicodeError) as error:
        raise _not_connected(str(error), parameters.get("user", ""), origin) from None
    with closing(connection):
        connection.read_only, connection.isolation_level = True, psycopg.IsolationLevel.REPEATABLE_READ
        with reading(connection, "this database", origin):
            yield connection


@contextmanager
def reading(connection: Connection, what: str, origin: Origin, hint: str = "") -> Iterator[None]:
    import psycopg

    try:
        yield
    except psycopg.Error as error:
        if connection.broken:
            hint = "nothing was loaded; try again when the server answers"
            raise SourceError("the connection to PostgreSQL was lost", origin, hint) from None
        raise SourceError(f"cannot read {what}: {error.diag.message_primary or error}", origin, hint) from None


def _not_connected(failure: str, user: str, origin: Origin) -> SourceError:
    """The user is not named: with its colon mistyped, a password is part of that name."""
    reason = re.split(r"(?:failed|FATAL): +", failure.partition("\n")[0])[-1]
    reason = re.sub(r'\b(user|role) ".*?"(?=$|[ ,])', r"this \1", reason).replace(f'"{user}"', "this user")
    reason = reason[:1].lower() + reason[1:]
    if re.search("password|authentication|role|pg_hba", reason):
        return SourceError(f"PostgreSQL refused the login: {reason}", origin, _PASSWORDS)
    return SourceError(f"cannot connect to PostgreSQL: {reason}", origin, "check the host, the port and the database")
