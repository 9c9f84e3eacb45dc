"""From an engine's URL to its connection."""

import re
from pathlib import Path

from rulelearn.backends.connection import Connection, EngineError
from rulelearn.errors import SettingError, did_you_mean

_SPARK = re.compile(r"local(\[(\*|[1-9][0-9]*)\])?|(spark|sc)://.+")
_FORMS = "write duckdb:PATH, duckdb::memory:, local[*], spark://HOST:PORT or sc://HOST:PORT"


def connect(url: str) -> Connection:
    if url.startswith("duckdb:"):
        return _duckdb(url.removeprefix("duckdb:"))
    if _SPARK.fullmatch(url):
        return _spark(url)
    raise SettingError(f"there is no engine {url!r}", hint=_FORMS)


def _duckdb(address: str) -> Connection:
    from rulelearn.backends.duck import DuckConnection

    path, _, option = address.partition("?")
    key, _, limit = option.partition("=")
    if option and key != "memory_limit":
        hint = did_you_mean(key, ["memory_limit"]) or "its one option is memory_limit, as in ?memory_limit=4GB"
        raise SettingError(f"the engine duckdb has no option {key!r}", hint=hint)
    if not path:
        raise SettingError("the engine duckdb needs a database", hint="write duckdb:PATH, or duckdb::memory: for none")
    return DuckConnection(None if path == ":memory:" else Path(path).expanduser(), limit if option else None)


def _spark(url: str) -> Connection:
    try:
        from rulelearn.backends.spark import SparkConnection
    except ModuleNotFoundError as error:
        hint = 'in the folder of rulelearn, run pip install ".[spark]"'
        raise EngineError(f"Spark needs the extra spark, and {error.name} is not installed", hint=hint) from None
    return SparkConnection(url)
