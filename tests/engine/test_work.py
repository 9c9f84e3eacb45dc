"""What the engine must not compute. Each goal here would need billions of rows without its remedy."""

import numpy as np
import pytest

import rulelearn as rl
from rulelearn.core import cores as sharing
from rulelearn.engine import parallel

NODES = 100_000
LEFT = "path(X, Y) :- edge(X, Y). path(X, Y) :- path(X, Z), edge(Z, Y)."
RIGHT = "path(X, Y) :- edge(X, Y). path(X, Y) :- edge(X, Z), path(Z, Y)."


@pytest.fixture(scope="module")
def edges(tmp_path_factory):
    """A graph in which every node reaches every node in a few steps."""
    path = tmp_path_factory.mktemp("graph") / "edge.facts"
    path.write_text("".join(f"{node}\t{(2 * node + bit) % NODES}\n" for node in range(NODES) for bit in (0, 1)))
    return path


@pytest.mark.parametrize("rules", [LEFT, RIGHT])
@pytest.mark.parametrize(
    ("goal", "count"),
    [
        ("path(7, Y)", NODES),
        ("path(X, 7)", NODES),
        ("path(7, 8)", 1),
        ("edge(7, X), path(X, Y)", 2 * NODES),
        ("edge(7, X), not path(X, -1)", 2),
        (f"edge(7, X), {NODES} = count {{ Y : path(X, Y) }}", 2),
    ],
)
@pytest.mark.slow
def test_a_bound_goal_needs_no_closure(edges, rules, goal, count):
    kb = rl.load(edges, max_memory=3 << 30)
    kb.add(rules)
    assert len(kb.query(goal)) == count


@pytest.mark.parametrize(
    ("rule", "count"),
    [
        ("p(X, X) :- edge(X, _), edge(A, B), edge(B, C), A < C.", NODES),
        ("p(X, Y) :- edge(X, _), edge(Y, Z), Z < 1.", 2 * NODES),
        ("p(X, X) :- edge(X, Y), edge(A, B), edge(C, D), edge(D, A), edge(Y, C).", NODES),
    ],
)
def test_no_cross_product_that_can_be_avoided(edges, rule, count):
    kb = rl.load(edges)
    kb.add(rule)
    assert len(kb.query("p(X, Y)")) == count


def test_paths_merge_as_variables_are_projected_away():
    kb = rl.load()
    kb.add("".join(f"edge({a}, {b}). " for a in range(20) for b in range(20)))
    kb.add("far(V0, V12) :- " + ", ".join(f"edge(V{step}, V{step + 1})" for step in range(12)) + ".")
    assert len(kb.query("far(X, Y)")) == 400


def test_any_number_of_cores_gives_the_same_rows_in_the_same_order(edges, monkeypatch):
    results = []
    for cores in (1, 2, 5):
        for module in (parallel, sharing):
            monkeypatch.setattr(module, "available_cores", lambda cores=cores: cores)
        kb = rl.load(edges)
        kb.add("two(X, Z) :- edge(X, Y), edge(Y, Z), not edge(X, Z), X != Z.")
        results.append(kb.query("two(X, Z)")._relation.columns)
    successors = [{2 * node % NODES, (2 * node + 1) % NODES} for node in range(NODES)]
    expected = {(x, z) for x, near in enumerate(successors) for y in near for z in successors[y] - near - {x}}
    assert set(zip(*results[0].tolist(), strict=True)) == expected
    assert all(np.array_equal(results[0], each) for each in results)


def test_many_small_groups_are_counted_right(edges):
    kb = rl.load(edges)
    kb.add("ways(X, Z, N) :- edge(X, Y), edge(Y, Z), N = count { V : edge(X, V), edge(V, Z) }.")
    assert (len(kb.query("ways(X, Z, N)")), len(kb.query("ways(X, Z, 1)"))) == (4 * NODES, 4 * NODES)


def test_triangles_through_a_hub_need_no_paths_of_two_edges(tmp_path):
    spokes = "".join(f"0\t{node}\n{node}\t0\n" for node in range(1, NODES))
    (path := tmp_path / "edge.facts").write_text(spokes + "1\t2\n")
    kb = rl.load(path)
    assert set(kb.query("edge(X, Y), edge(Y, Z), edge(Z, X)")) == {(0, 1, 2), (1, 2, 0), (2, 0, 1)}
