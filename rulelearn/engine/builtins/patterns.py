"""Regular expressions, by the RE2 that DuckDB holds. It never backtracks, so its time is linear in the text."""

import json
from collections.abc import Sequence
from functools import cache, lru_cache
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np

from rulelearn.core.dictionary import Dictionary
from rulelearn.core.relation import Relation
from rulelearn.core.rows import Rows
from rulelearn.engine.builtins.store import Answers, Solvers, Store
from rulelearn.errors import EvaluationError
from rulelearn.language.syntax import Predicate
from rulelearn.spelling import printable, quote

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

solves = Solvers()

_MATCHES = """SELECT regexp_matches(unnest(from_json(?, '["VARCHAR"]')), ?)"""
_LOCK = Lock()


@solves("re_match", 2)
def _re_match(store: Store, pattern: int, text: int) -> Answers:
    return (
        [(pattern, text)]
        if not store.is_compound(text) and _matches(_pattern(store, pattern), store.text(text))
        else []
    )


def matching(keys: Rows, dictionary: Dictionary) -> Relation:
    """The pairs of a pattern and a text that match. One query for a pattern is far quicker than one for each text."""
    store, pairs = Store(dictionary, Predicate("re_match", 2), 0), np.unique(keys[:2], axis=1)
    pairs = pairs[:, [not store.is_compound(each) for each in pairs[1].tolist()]]
    patterns, starts = np.unique(pairs[0], return_index=True)
    found: list[bool] = []
    for pattern, texts in zip(patterns.tolist(), np.split(pairs[1], starts[1:]), strict=False):
        found += _match_all(_pattern(store, pattern), list(map(store.text, texts.tolist())))
    return Relation(np.ascontiguousarray(pairs[:, np.array(found, np.bool_)]))


def _pattern(store: Store, code: int) -> str:
    """SWI-Prolog writes flags as `"^a"/i`."""
    if not store.is_compound(code):
        return store.text(code)
    match store.cell(code):
        case "/", pattern, flags if store.is_symbol(pattern) and store.is_symbol(flags):
            return f"(?{store.text(flags)}){store.text(pattern)}"
    raise EvaluationError(str(store.mismatch(code, "a pattern")))


@lru_cache(maxsize=1 << 12)
def _matches(pattern: str, text: str) -> bool:
    return _match_all(pattern, [text])[0]


def _match_all(pattern: str, texts: Sequence[str]) -> list[bool]:
    import duckdb

    try:
        with _LOCK:
            found = _connection().execute(_MATCHES, [json.dumps(texts), pattern]).fetchall()
    except duckdb.InvalidInputException as error:
        reason = printable(str(error).removeprefix("Invalid Input Error: ").splitlines()[0])
        hint = "patterns are RE2's, with no back-references and no look-around"
        raise EvaluationError(f"{quote(pattern)} is no regular expression: {reason}", hint=hint) from None
    return [each for (each,) in found]


@cache
def _connection() -> "DuckDBPyConnection":
    import duckdb

    return duckdb.connect(config={"enable_external_access": False, "threads": 1})
