"""Each program as rules and as SQL."""

from collections.abc import Callable
from dataclasses import dataclass

from numpy.random import Generator, default_rng

from benchmarks.engine import graphs
from benchmarks.engine.inputs import Facts


@dataclass(frozen=True)
class Workload:
    generate: Callable[[Generator, float], Facts]
    rules: str
    sql: str | None
    """Makes the table that `answer` names, from tables with the columns x and y. None leaves DuckDB out."""
    sql_round: str | None = None
    """For a recursion that WITH RECURSIVE cannot say. It is repeated until the table `delta` is empty."""
    answer: str = "r"
    arity: int = 2
    reads: tuple[str, ...] = ("edge",)
    as_clauses: bool = False
    """Whether rulelearn reads the facts as a program, as clingo always does."""

    def facts(self, size: float) -> Facts:
        return self.generate(default_rng(0), size)


_CLOSURE = "r(X, Y) :- edge(X, Y).  r(X, Y) :- r(X, Via), edge(Via, Y)."
_CLOSURE_SQL = """
    CREATE TABLE r AS WITH RECURSIVE reach AS (
        SELECT x, y FROM edge UNION SELECT reach.x, edge.y FROM reach, edge WHERE reach.y = edge.x
    ) FROM reach"""

_COUSINS = """
    r(X, Y) :- edge(Parent, X), edge(Parent, Y), X != Y.
    r(X, Y) :- edge(P, X), r(P, Q), edge(Q, Y)."""
_COUSINS_SQL = """
    CREATE TABLE r AS WITH RECURSIVE cousin(x, y) AS (
        SELECT p.y, q.y FROM edge p, edge q WHERE p.x = q.x AND p.y != q.y
        UNION SELECT p.y, q.y FROM edge p, cousin, edge q WHERE p.x = cousin.x AND q.x = cousin.y
    ) FROM cousin"""

# Andersen's analysis of the statements x = &y, x = y, x = *y and *x = y.
_POINTS_TO = """
    r(X, Y) :- new(X, Y).
    r(X, Z) :- copy(X, Y), r(Y, Z).
    r(X, Z) :- get(X, Y), r(Y, Cell), r(Cell, Z).
    r(Cell, Z) :- put(X, Y), r(X, Cell), r(Y, Z)."""
_POINTS_TO_SQL = 'CREATE TABLE r AS FROM "new"; CREATE TABLE delta AS FROM r'
_POINTS_TO_ROUND = """
    CREATE OR REPLACE TABLE delta AS (
        SELECT s.x, a.y FROM "copy" s, delta a WHERE a.x = s.y
        UNION ALL SELECT s.x, b.y FROM "get" s, delta a, r b WHERE a.x = s.y AND b.x = a.y
        UNION ALL SELECT s.x, b.y FROM "get" s, r a, delta b WHERE a.x = s.y AND b.x = a.y
        UNION ALL SELECT a.y, b.y FROM put s, delta a, r b WHERE a.x = s.x AND b.x = s.y
        UNION ALL SELECT a.y, b.y FROM put s, r a, delta b WHERE a.x = s.x AND b.x = s.y
    ) EXCEPT FROM r;
    INSERT INTO r FROM delta"""

_TRIANGLES = "r(X, Y, Z) :- edge(X, Y), edge(Y, Z), edge(Z, X)."
_TRIANGLES_SQL = """
    CREATE TABLE r AS SELECT a.x, a.y, b.y AS z FROM edge a, edge b, edge c
    WHERE a.y = b.x AND b.y = c.x AND c.y = a.x"""

_STRANGERS = "r(X, Y) :- edge(X, Via), edge(Via, Y), not edge(X, Y)."
_STRANGERS_SQL = "CREATE TABLE r AS SELECT a.x, b.y FROM edge a, edge b WHERE a.y = b.x EXCEPT SELECT x, y FROM edge"

_ROUTES = "r(X, Y, N) :- edge(X, Some), edge(Some, Y), N = count { Via : edge(X, Via), edge(Via, Y) }."
_ROUTES_SQL = "CREATE TABLE r AS SELECT a.x, b.y, count(*) AS n FROM edge a, edge b WHERE a.y = b.x GROUP BY ALL"

_RECENT = "r(X, Now, N) :- edge(X, Now), N = count { Day : edge(X, Day), Day < Now, Day >= Now - 365 }."
_RECENT_SQL = """
    CREATE TABLE r AS SELECT x, y, count(*) OVER (
        PARTITION BY x ORDER BY y RANGE BETWEEN 365 PRECEDING AND 1 PRECEDING
    ) AS n FROM (SELECT DISTINCT x, y FROM edge)"""

WORKLOADS = {
    "closure-dense": Workload(graphs.dense, _CLOSURE, _CLOSURE_SQL),
    "closure-sparse": Workload(graphs.sparse, _CLOSURE, _CLOSURE_SQL),
    "closure-chain": Workload(graphs.chain, _CLOSURE, _CLOSURE_SQL),
    "same-generation": Workload(graphs.forest, _COUSINS, _COUSINS_SQL),
    "points-to": Workload(
        graphs.pointers, _POINTS_TO, _POINTS_TO_SQL, _POINTS_TO_ROUND, reads=("new", "copy", "get", "put")
    ),
    "triangles": Workload(graphs.cliquish, _TRIANGLES, _TRIANGLES_SQL, arity=3),
    "triangles-skewed": Workload(graphs.hubs, _TRIANGLES, _TRIANGLES_SQL, arity=3),
    "negation": Workload(graphs.acquaintances, _STRANGERS, _STRANGERS_SQL),
    "grouping": Workload(graphs.acquaintances, _ROUTES, _ROUTES_SQL, arity=3),
    "window": Workload(graphs.histories, _RECENT, _RECENT_SQL, arity=3),
    "loading-table": Workload(graphs.scattered, "", "", answer="edge"),
    "loading-clauses": Workload(graphs.scattered, "", None, answer="edge", as_clauses=True),
}
