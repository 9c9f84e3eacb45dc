from itertools import pairwise

import numpy as np
import pytest

import rulelearn as rl
from rulelearn.language.parser import parse_program
from rulelearn.probability.loading import program_network
from rulelearn.probability.network import Network, Node, nodes_of
from tests.probability.networks import binary, described, random_evidence, random_network

COIN = "0.5::coin(heads); 0.5::coin(tails).\n"


def network_of(text):
    return program_network(parse_program(text, "net.dl"))


@pytest.mark.parametrize("ending", [".dl", ".bif"])
@pytest.mark.parametrize("seed", range(3))
def test_a_saved_network_loads_with_every_digit(seed, ending, tmp_path):
    network = random_network(seed)
    network.save(tmp_path / f"net{ending}")
    assert described(rl.load_network(tmp_path / f"net{ending}")) == described(network)


def test_names_and_states_survive_whatever_they_are():
    states = ("2", "2.0", "007", "-1", "1e3", "nan", "None", "<5", "", "f(x)", "f( x )", "[a]", "true", "a\n'b\"", "_")
    names = ["first", "a", "a_2", "pos", "query", "evidence", "not", "2nd", "%", "count", "is", "network_variable", "1"]
    root = Node("Root Cause", states, (), np.full(len(states), 1 / len(states)))
    chain = [Node(name, ("on", "off"), (above,), np.eye(2)) for above, name in pairwise(names)]
    network = Network([root, Node("A", states, (root.name,), np.eye(len(states))), binary("first", [], 0.5), *chain])
    assert described(network_of(str(network))) == described(network)


@pytest.mark.parametrize("seed", range(3))
def test_the_program_gives_the_answers_of_the_network(seed):
    network, kb = random_network(seed, zeros=0), rl.load()
    kb.add(str(network))
    evidence = random_evidence(network, seed)
    given = ", ".join(f"{name.lower()}({state})" for name, state in evidence.items()) or None
    expected = {(state,): chance for state, chance in network.posterior("V5", evidence).items() if chance}
    assert {key: p for key, p in kb.probability("v5(S)", given=given).items() if p} == pytest.approx(expected)


def test_clauses_without_arguments_are_independent_causes():
    network = network_of("1/10::fire. 0.2::flood. 0.9::alarm :- fire. 0.5::alarm :- flood, not fire. 0.1::alarm.")
    assert nodes_of(network)["alarm"].cpt[..., 0] == pytest.approx(np.array([[0.91, 0.91], [0.55, 0.1]]))
    assert network.posterior("fire") == pytest.approx({"true": 0.1, "false": 0.9})


def test_a_clause_may_cover_many_rows_and_be_certain():
    network = network_of(COIN + "win(yes) :- coin(heads). 0.2::win(yes); 0.8::win(no) :- not coin(heads). day(mon).")
    assert network.posterior("win", {"day": "mon"}) == pytest.approx({"yes": 0.6, "no": 0.4})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0.5::a(x); 0.4::a(y).", "sum to 0.9"),
        ("0.5::a(x); 0.5::b(y).", "not states of one variable"),
        ("a(x) :- coin(heads).", "no clause given coin=tails"),
        ("a(x) :- coin(heads). a(y) :- coin(heads), coin(tails).", "no clause given coin=tails"),
        ("a(x) :- coin(heads). a(y).", "overlaps"),
        ("a(X) :- coin(X).", "is no state"),
        ("parent(ann, bob).", "is no state"),
        ("a :- coin(edge).", "its states are heads, tails"),
        ("a :- con(heads).", "did you mean coin/1"),
        ("a :- b. b :- a.", "cycle"),
        (':- include("more.dl").', "uses include"),
    ],
)
def test_a_program_that_is_no_network_is_told_why(text, message):
    with pytest.raises(rl.RulelearnError, match=message) as caught:
        network_of(COIN + text)
    assert caught.value.origin.line == 2


def test_evidence_is_not_dropped_in_silence():
    with pytest.warns(rl.RulelearnWarning, match="holds no evidence"):
        network_of(COIN + "evidence(coin(heads)).")
