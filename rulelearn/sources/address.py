"""The URL of a PostgreSQL database. Its password goes to the server, and nowhere else."""

import os
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeAlias
from urllib.parse import quote, unquote

from rulelearn.errors import SourceError, without_passwords

_MEANT_AS_URL = re.compile(
    r"^\W*(\w+:)?(postg\w*(:|//)|[\w+]{2,}://)|:.*@|[?&]pa?s+\w*=|password\s*=", re.IGNORECASE | re.DOTALL
)
_HOST = r"(?:[\w.%-]*|\[[\w:.%]+\])(?::[0-9]{1,5})?"
_URL = re.compile(
    r"postgres(?:ql)?(?:\+\w+)?://"
    r"(?:(?P<user>[^:/?=]*)(?::(?P<password>(?:(?!\?\w+=)[^/])*))?@)?"
    rf"(?P<hosts>{_HOST}(?:,{_HOST})*)(?:/(?P<dbname>[\w.%$+-]*))?(?:\?(?P<query>.*))?"
)
"""Stricter than libpq, which takes a misplaced password for a host or a database, and then quotes it."""
_PARAMETER = re.compile(r"(\w*password|options)=.*|\w+=[^=?]*")
_SECRET = re.compile(r"pass(?!file)|secret|scram")
_HINT = (
    "write postgresql://USER:PASSWORD@HOST:PORT/DATABASE?schema=NAME, of which any part may be left out\n"
    "in a password, write / as %2F, ? as %3F, & as %26 and % as %25"
)


@dataclass(frozen=True)
class Address:
    """As text, it is the URL without its password.

    >>> address = Address("postgres://ann:s3cret@db:5433/shop?schema=sales&password=s3cret")
    >>> str(address), address.place
    ('postgresql://ann@db:5433/shop?schema=sales', 'postgresql://db:5433/shop')
    """

    url: str = field(repr=False)

    def __str__(self) -> str:
        user, hosts, dbname = self._parts.group("user", "hosts", "dbname")
        query = "&".join(f"{key}={value}" for key, value in self._query.items() if not _SECRET.search(key))
        return f"postgresql://{f'{user}@' if user else ''}{hosts}/{dbname or ''}{'?' if query else ''}{query}"

    @property
    def place(self) -> str:
        """What messages and origins call the database."""
        given = self.parameters
        port = f":{given['port']}" if "port" in given else ""
        return f"postgresql://{quote(given.get('host', ''), safe=',:')}{port}/{given.get('dbname', '')}"

    @property
    def has_password(self) -> bool:
        return any(map(_SECRET.search, self.parameters))

    @property
    def parameters(self) -> dict[str, str]:
        """By the names that libpq has for them."""
        servers = [re.findall(r"^\[?(.*?)\]?(?::([0-9]+))?$", each)[0] for each in self._parts["hosts"].split(",")]
        given = {key: self._parts[key] or "" for key in ("user", "password", "dbname")}
        given |= {key: ",".join(each) for key, *each in zip(("host", "port"), *servers, strict=True) if any(each)}
        try:
            return {key: unquote(value, errors="strict") for key, value in (given | self._query).items() if value}
        except UnicodeError:
            raise _malformed() from None

    @cached_property
    def _parts(self) -> re.Match[str]:
        if not (self.url.isprintable() and "%00" not in self.url and (parts := _URL.fullmatch(self.url))):
            raise _malformed()
        return parts

    @cached_property
    def _query(self) -> dict[str, str]:
        pairs = list(filter(None, (self._parts["query"] or "").split("&")))
        query = {key: value for key, _, value in (each.partition("=") for each in pairs)}
        if not all(map(_PARAMETER.fullmatch, pairs)):
            raise _malformed()
        if len(query) < len(pairs):
            raise SourceError("a parameter of this URL is given twice", hint="join several values with commas")
        return query


Location: TypeAlias = Path | Address


def located(name: str | os.PathLike[str], folder: Path = Path()) -> Location:
    """A name that is no file, and may hold a password, is an address: even a faulty one is then never shown."""
    text, path = os.fspath(name), folder / name
    return Address(text) if _MEANT_AS_URL.search(text) and not os.path.lexists(path) else path


def may_hold_password(text: str) -> bool:
    return without_passwords(text) != text or re.search(r"\w:\S*@|password\s*=", text) is not None


def _malformed() -> SourceError:
    message = "a source is neither a file nor a PostgreSQL URL; it is not shown, as it may hold a password"
    return SourceError(message, hint=_HINT)
