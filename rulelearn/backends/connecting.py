"""From an engine's URL to its connection."""

import re
from pathlib import Path

from rulelearn.backends.connection import Connection, EngineError
from rulelearn.errors import SettingError, did_you_mean

_SPARK = re.compile(r"local(\[(\*|[1-9][0-9]*)\])?|(spark|sc)://.+")
_FORMS = "write duckdb:PATH, duckdb::memory:, local[*], spark://HOST:PORT or sc://HOST:PORT"


def connect(url: str) -> Connection:
    address, _, option = url.partition("?")
    if address.startswith("duckdb:"):
        return _duckdb(address.removeprefix("duckdb:"), _value(option, "memory_limit", "4GB"))
    if _SPARK.fullmatch(address):
        return _spark(address, _value(option, "scratch", "/shared/tmp"))
    raise SettingError(f"there is no engine {url!r}", hint=_FORMS)


def _value(option: str, known: str, example: str) -> str | None:
    key, _, value = option.partition("=")
    if option and key != known:
        hint = did_you_mean(key, [known]) or f"its one option is {known}, as in ?{known}={example}"
        raise SettingError(f"this engine has no option {key!r}", hint=hint)
    return value if option else None


def _duckdb(path: str, memory_limit: str | None) -> Connection:
    from rulelearn.backends.duck import DuckConnection

    if not path:
        raise SettingError("the engine duckdb needs a database", hint="write duckdb:PATH, or duckdb::memory: for none")
    return DuckConnection(None if path == ":memory:" else Path(path).expanduser(), memory_limit)


def _spark(url: str, scratch: str | None) -> Connection:
    try:
        from rulelearn.backends.spark import SparkConnection
    except ModuleNotFoundError as error:
        hint = 'in the folder of rulelearn, run pip install ".[spark]"'
        raise EngineError(f"Spark needs the extra spark, and {error.name} is not installed", hint=hint) from None
    return SparkConnection(url, Path(scratch).expanduser() if scratch else None)
