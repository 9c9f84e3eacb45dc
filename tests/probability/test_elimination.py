import math
from itertools import combinations, product

import numpy as np
import pytest

from rulelearn.errors import LimitError
from rulelearn.probability import elimination, factors, ordering
from rulelearn.probability.network import Network, Node, nodes_of
from rulelearn.probability.nodes import ImpossibleEvidenceError, ancestral
from tests.probability.networks import binary, random_evidence, random_network, worlds


@pytest.fixture(params=["small", "middling", "large", "underflowing"])
def way(request, monkeypatch):
    """Sends small networks down the paths that large ones take."""
    if request.param == "middling":
        monkeypatch.setattr(factors, "_CELLS_WORTH_MATRICES", 0)
    if request.param == "large":
        monkeypatch.setattr(factors, "_CELLS_WORTH_A_PATH", 0)
        monkeypatch.setattr(ordering, "_CELLS_WORTH_A_STEP", 0)
    if request.param == "underflowing":
        monkeypatch.setattr(elimination, "_SURELY_EXACT", 2)


@pytest.mark.usefixtures("way")
def test_every_answer_is_that_of_listing_the_worlds():
    impossible = 0
    for seed in range(25):
        network = random_network(seed)
        evidence = random_evidence(network, seed)
        listed = list(worlds(network, evidence))
        total = sum(chance for _, chance in listed)
        assert network.joint(evidence) == pytest.approx(total)
        if not total:
            impossible += 1
            assert_impossible(network, evidence)
            continue
        assert network.joint(network.most_probable(evidence)) == pytest.approx(max(chance for _, chance in listed))
        assert network.most_probable(evidence).items() >= evidence.items()
        for name, node in nodes_of(network).items():
            expected = {each: sum(p for world, p in listed if world[name] == each) / total for each in node.states}
            assert network.posterior(name, evidence) == pytest.approx(expected)
    assert impossible


def assert_impossible(network, evidence):
    with pytest.raises(ImpossibleEvidenceError):
        network.most_probable(evidence)
    for name in nodes_of(network):
        with pytest.raises(ImpossibleEvidenceError):
            network.posterior(name, evidence)


@pytest.mark.parametrize("seed", range(8))
def test_the_marginal_of_a_family_has_its_axes_in_the_order_asked(seed):
    network = random_network(seed, zeros=0)
    nodes, evidence = nodes_of(network), random_evidence(network, seed)
    family = nodes["V5"].family
    expected = np.zeros(nodes["V5"].cpt.shape)
    for world, chance in worlds(network, evidence):
        expected[tuple(nodes[name].place(world[name]) for name in family)] += chance
    table, log_evidence = elimination.marginal(nodes, family, {n: nodes[n].place(s) for n, s in evidence.items()})
    assert table * math.exp(log_evidence) == pytest.approx(expected)


def test_evidence_is_impossible_through_a_hidden_variable_that_the_query_never_meets():
    copies = [binary(name, ["hidden"], [1, 0]) for name in "ab"]
    network = Network([binary("apart", [], 0.5), binary("hidden", [], 0.5), *copies])
    assert_impossible(network, {"a": "yes", "b": "no"})
    assert network.joint({"a": "yes", "b": "no"}, log=True) == -math.inf


def test_opposed_evidence_cancels_although_each_side_alone_underflows():
    signs = [binary(f"sign{each}", ["cause"], [0.999, 0.001]) for each in range(400)]
    network = Network([binary("cause", [], 0.3), *signs])
    evidence = {f"sign{each}": "yes" if each < 200 else "no" for each in range(400)}
    assert network.posterior("cause", evidence)["yes"] == pytest.approx(0.3)
    assert network.joint(evidence, log=True) == pytest.approx(200 * math.log(0.999 * 0.001))
    assert network.most_probable(evidence)["cause"] == "no"


def test_a_chain_longer_than_the_stack_reaches_its_stationary_distribution():
    links = [binary(f"x{each + 1}", [f"x{each}"], [0.9, 0.3]) for each in range(1500)]
    assert Network([binary("x0", [], 0), *links]).posterior("x1500")["yes"] == pytest.approx(0.75)


def test_variables_with_one_state_take_no_axis():
    constants = [Node(f"c{each}", ("only",), (), np.ones(1)) for each in range(60)]
    child = binary("child", [each.name for each in constants], np.full([1] * 60, 0.2))
    assert Network([*constants, child]).posterior("child")["yes"] == pytest.approx(0.2)


def test_what_would_not_fit_is_refused_and_can_be_estimated_or_pruned():
    roots = [binary(f"r{each}", [], 0.5) for each in range(30)]
    pairs = [binary(f"{a.name}_{b.name}", [a.name, b.name], np.full((2, 2), 0.5)) for a, b in combinations(roots, 2)]
    network, evidence = Network([*roots, *pairs]), {each.name: "yes" for each in pairs}
    with pytest.raises(LimitError, match="likelihood weighting"):
        network.posterior("r0", evidence)
    assert network.estimate("r0", evidence, samples=1000)["yes"] == pytest.approx((0.5, 0.5 / 1000**0.5), rel=0.1)
    assert network.posterior("r0", {"r0_r1": "yes"})["yes"] == pytest.approx(0.5)


@pytest.mark.parametrize("seed", range(5))
def test_the_networks_order_costs_on_a_part_what_eliminating_its_graph_does(seed):
    nodes = nodes_of(random_network(seed, size=30, fewest_states=2))
    part = ancestral(nodes, ["V29", "V20", "V11"])
    scopes, sizes = [node.family for node in part], {node.name: len(node.states) for node in part}
    order = [name for name in ordering.NetworkOrder(nodes)._order if name in sizes and name != "V20"]
    graph, cells = ordering._Graph(scopes, sizes), 0
    for name in order:
        cells += graph.cells(name)
        graph.eliminate(name)
    assert list(graph.neighbours) == ["V20"]
    assert ordering._costed(order, scopes, sizes) == (cells, order)


def test_a_grid_is_swept_where_greedy_orders_would_not_fit():
    cells = [(row, total - row) for total in range(41) for row in range(21) if 0 <= total - row < 21]
    scopes = [[f"{a},{b}" for a, b in ((i, j), (i + 1, j), (i, j + 1)) if max(a, b) < 21] for i, j in cells]
    sizes = {f"{i},{j}": 2 for i, j in cells}
    assert sorted(ordering.elimination_order(scopes, sizes, ())) == sorted(sizes)


@pytest.mark.parametrize("seed", range(5))
def test_d_separation_is_independence_in_a_network_of_random_numbers(seed):
    network = random_network(seed, size=5, zeros=0, fewest_states=2)
    nodes = nodes_of(network)
    for (first, second), size in product(combinations(nodes, 2), range(3)):
        given = [name for name in nodes if name not in (first, second)][:size]
        table, _ = elimination.marginal(nodes, [first, second], dict.fromkeys(given, 0))
        factorises = np.allclose(table, np.outer(table.sum(1), table.sum(0)), rtol=0, atol=1e-13)
        assert network.independent(first, second, given) == factorises


@pytest.mark.filterwarnings("ignore:builtin type:DeprecationWarning")
@pytest.mark.parametrize("seed", range(2))
def test_pyagrum_reads_a_larger_network_and_agrees(seed, tmp_path):
    pyagrum = pytest.importorskip("pyagrum")
    network = random_network(seed, size=30, zeros=0, fewest_states=2)
    network.save(tmp_path / "net.bif")
    evidence = random_evidence(network, seed, most=12)
    peer = pyagrum.LazyPropagation(pyagrum.loadBN(str(tmp_path / "net.bif")))
    peer.setEvidence(evidence)
    for name in nodes_of(network):
        assert [*network.posterior(name, evidence).values()] == pytest.approx(peer.posterior(name).tolist(), abs=1e-6)
