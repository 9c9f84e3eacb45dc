from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import rulelearn as rl
from rulelearn.export.networks import network_dot
from rulelearn.probability.network import Network, Node
from tests.probability.networks import binary

RAIN = Network([binary("rain", [], 0.2), binary("wet", ["rain"], [0.9, 0.1])])


def test_the_graph_holds_the_tables_and_cannot_drift_from_them():
    assert list(RAIN.graph.edges) == [("rain", "wet")]
    assert RAIN.graph.nodes["wet"]["cpt"][1, 0] == 0.1
    assert nx.is_frozen(RAIN.graph)
    assert not RAIN.graph.nodes["wet"]["cpt"].flags.writeable


@pytest.mark.parametrize(
    ("variable", "evidence", "message"),
    [
        ("Rain", {}, "did you mean rain"),
        ("rain", {"wett": "yes"}, "did you mean wet"),
        ("rain", {"wet": "maybe"}, "its states are yes, no"),
        ("rain", {"wet": True}, "a state is a string"),
        ("rain", "wet(yes)", "evidence is a dict"),
        (["rain", "wet"], {}, "has no variable"),
    ],
)
def test_a_wrong_question_is_told_what_there_is(variable, evidence, message):
    with pytest.raises(rl.RulelearnError, match=message):
        RAIN.posterior(variable, evidence)


@pytest.mark.parametrize(("cpt", "message"), [([1.0], "shape"), ([np.nan, 1], "no probability"), ([0, 0], "sum to 0")])
def test_a_table_is_checked(cpt, message):
    with pytest.raises(rl.RulelearnError, match=message):
        Network([Node("a", ("x", "y"), (), np.array(cpt))])


def test_a_variable_depends_on_itself_unless_it_is_given():
    assert not RAIN.independent("rain", "rain")
    assert RAIN.independent("rain", "wet", given="rain")


def test_dot_keeps_names_as_text():
    dot = network_dot(Network([binary('a" -> b', [], 0.5), binary("\\N", ['a" -> b'], [1, 0])]))
    assert 'n0 [label="a\\" -> b"' in dot
    assert 'n1 [label="\\\\N"' in dot
    assert "n0 -> n1;" in dot


def test_the_diagnosis_example_obeys_bayes_rule():
    network = rl.load_network(Path(__file__).parents[2] / "kb/diagnosis.dl")
    expected = 0.02 * 0.7 / (0.02 * 0.7 + 0.98 * 0.01)
    assert network.posterior("disk", {"disk_alert": "on"})["failing"] == pytest.approx(expected)
