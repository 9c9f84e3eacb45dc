import math
import os
import re
import subprocess
import sys

import numpy as np
import pytest

import rulelearn as rl
from rulelearn.errors import RulelearnError, SettingError
from tests.learners.bayes_net.generated import draw, random_network
from tests.probability.networks import described

pyagrum = pytest.importorskip("pyagrum")

NAMES = "ABCDE"


def table(path, columns):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in [columns, *zip(*columns.values(), strict=True)]))
    return path


def generated(folder, seed=0, rows=400, missing=0.0):
    """A file of rows from a random network, and its arcs."""
    _, structure, tables = random_network(seed)
    cells = np.array(["x", "y", "z", ""])[draw(structure, tables, rows, seed, missing)]
    arcs = [(NAMES[parent], NAMES[child]) for child, parents in enumerate(structure) for parent in parents]
    return table(folder / "rows.csv", dict(zip(NAMES, cells, strict=True))), arcs


def learn(path, **settings):
    return rl.learn(rl.load(path), learner="bayes_net", **{"restarts": 5, **settings})


def peer_of(path, arcs):
    learner = pyagrum.BNLearner(str(path), [""])
    dag = pyagrum.DAG()
    dag.addNodes(len(NAMES))
    for parent, child in arcs:
        dag.addArc(NAMES.index(parent), NAMES.index(child))
    return learner, dag


@pytest.mark.parametrize("prior", [0, 0.5])
def test_a_model_just_learned_has_the_network_of_its_text(tmp_path, prior):
    columns = {
        "Blood Type": ["A", "007", "a b", "true"] * 15,
        "not": [-1, 2, 2] * 20,
        "x": np.arange(60) / 7,
        "k": "k" * 60,
    }
    model = learn(table(tmp_path / "odd.csv", columns), arcs=["Blood Type->not->x", "k->x"], prior=prior)
    model.save(tmp_path / "model.dl")
    assert described(model.network) == described(rl.load_model(tmp_path / "model.dl").network)


def test_a_row_with_a_gap_counts(tmp_path):
    path = table(tmp_path / "ab.csv", {"A": "ttfftttt", "B": ["t", "f", "t", "f", "", "", "", ""]})
    assert learn(path, arcs="A->B", prior=0).network.posterior("A") == pytest.approx({"t": 0.75, "f": 0.25})


@pytest.mark.parametrize(("prior", "missing", "error"), [(1e-9, 0, 1e-9), (2, 0, 1e-9), (1, 0.08, 2e-3)])
def test_tables_are_pyagrums(tmp_path, prior, missing, error):
    path, arcs = generated(tmp_path, rows=120, missing=missing)
    learner, dag = peer_of(path, arcs)
    learner.setNumberOfThreads(1)
    learner.useSmoothingPrior(prior)
    if missing:
        learner.useEM(1e-7)
    theirs = learner.learnParameters(dag)
    nodes = learn(path, arcs=arcs, prior=prior).network.graph.nodes
    for name, node in nodes.items():
        family = [*node["parents"], name]
        for cell in np.ndindex(node["cpt"].shape):
            states = {each: nodes[each]["states"][place] for each, place in zip(family, cell, strict=True)}
            assert node["cpt"][cell] == pytest.approx(theirs.cpt(name)[states], abs=error)


@pytest.mark.parametrize(("score", "choose"), [("bic", "useScoreBIC"), ("aic", "useScoreAIC")])
def test_the_reported_score_is_pyagrums_for_that_graph(tmp_path, score, choose):
    path, _ = generated(tmp_path)
    model, learner = learn(path, score=score), pyagrum.BNLearner(str(path))
    getattr(learner, choose)()
    learner.useNoPrior()
    bits = sum(learner.score(name, list(node["parents"])) for name, node in model.network.graph.nodes.items())
    parameters = sum(node["cpt"][..., 1:].size for node in model.network.graph.nodes.values())
    bits -= (score == "aic") * parameters * (1 / math.log(2) - 1)  # pyAgrum charges a bit for each, not a nat
    assert float(re.search(rf"{score} (\S+)", str(model))[1]) == pytest.approx(bits * math.log(2), abs=0.01)


def test_a_search_through_gaps_finds_the_links_of_the_whole_table(tmp_path):
    whole = learn(generated(tmp_path, 2, 1500)[0]).network.graph.to_undirected()
    gappy = learn(generated(tmp_path, 2, 1500, 0.1)[0]).network.graph.to_undirected()
    assert whole.edges
    assert set(map(frozenset, gappy.edges)) == set(map(frozenset, whole.edges))


def test_required_forbidden_and_hidden_by_name(tmp_path):
    graph = learn(
        generated(tmp_path)[0], required="E->A, h->B", forbidden="*->C", hidden="h:3", iterations=3
    ).network.graph
    assert {("E", "A"), ("h", "B")} <= set(graph.edges)
    assert graph.in_degree("C") == 0
    assert graph.nodes["h"]["states"] == ("s1", "s2", "s3")


def test_numbers_are_cut_and_codes_are_not(tmp_path):
    path = table(tmp_path / "n.csv", {"size": [each % 40 + 0.5 for each in range(80)], "code": [*range(8)] * 10})
    nodes = learn(path, bins=2).network.graph.nodes
    assert (nodes["size"]["states"], nodes["code"]["states"]) == (("<=20", ">20"), tuple("01234567"))


@pytest.mark.parametrize("settings", [{}, {"arcs": "A->C->E, B->C, D->E"}, {"hidden": "h", "arcs": "h->*"}])
def test_a_saved_classifier_gives_its_networks_posteriors(tmp_path, settings):
    learn(generated(tmp_path, missing=0.1)[0], target="C", iterations=5, **settings).save(tmp_path / "model.dl")
    model = rl.load_model(tmp_path / "model.dl")
    columns = {
        "A": ["x", "", "y", ""],
        "B": ["y", "x", "new", ""],
        "D": ["x", "y", "", ""],
        "E": ["x", "x", "y", "new"],
    }
    found = model.probabilities(rl.load(table(tmp_path / "new.csv", columns)))
    for row in range(4):
        evidence = {name: cells[row] for name, cells in columns.items() if cells[row] in ("x", "y")}
        assert found[row + 1] == pytest.approx(model.network.posterior("C", evidence))


def test_a_classifier_learns_an_interaction_and_says_why(tmp_path):
    columns = {"a": "xxyy" * 10, "b": "xyxy" * 10, "n": [1, 2, 3, 4, 5] * 8, "same": ["yes", "no", "no", "yes"] * 10}
    kb = rl.load(table(tmp_path / "same.csv", columns))
    model = rl.learn(kb, target="same", learner="bayes_net")
    assert list(model.predict(kb).values()) == columns["same"]
    kb.add(model)
    assert "a = x multiplies the odds by 21" in str(kb.why("predicted_same(1, yes)"))


def test_a_row_that_the_network_rules_out_gets_the_prior(tmp_path):
    path = table(tmp_path / "t.csv", {"a": "xxy", "b": "xxy", "c": "ppq"})
    model = learn(path, target="c", arcs="c->*", prior=0)
    found = model.probabilities(rl.load(table(tmp_path / "new.csv", {"a": "xx", "b": "yx"})))
    assert found == {1: pytest.approx({"p": 2 / 3, "q": 1 / 3}), 2: {"p": 1, "q": 0}}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"arcs": "A->B->A"}, "has a cycle"),
        ({"arcs": "A->A"}, "has a cycle"),
        ({"arcs": "A-B"}, "takes arcs such as"),
        ({"required": "A->Z"}, "'Z', which is no variable"),
        ({"required": "A->B", "forbidden": "*->B"}, "A->B is both"),
        ({"arcs": "A->B", "forbidden": "B->C"}, "the whole structure"),
        ({"hidden": "h"}, "has no child"),
        ({"hidden": "h:1"}, "from 2 to"),
        ({"hidden": "A"}, "already a variable"),
    ],
)
def test_bad_settings_are_named(tmp_path, settings, message):
    with pytest.raises(SettingError, match=message):
        learn(generated(tmp_path, rows=20)[0], **settings)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (r"cpt0\(c, x, .*\)", "cpt0(c, x, 1)", "sum to"),
        (r"cpt0\(c, x,", "cpt0(c, w,", "no state of C called w"),
        (r"predicted_c_cpt1\(a, x, .*\n", "", "lacks the probabilities of a given C=x"),
        (r"arc\(c, a\)", "arc(c, q)", "no variable q"),
        (r"predicted_c_arc\(c, a\)\.", "", "0 parents|lacks the probabilities of a"),
    ],
)
def test_a_bad_edit_is_named(tmp_path, old, new, message):
    path, _ = generated(tmp_path, rows=50)
    (tmp_path / "model.dl").write_text(re.sub(old, new, str(learn(path, target="C", arcs="C->*"))))
    with pytest.raises(RulelearnError, match=message):
        rl.load_model(tmp_path / "model.dl").predict(rl.load(path))


def test_the_bytes_do_not_depend_on_the_hash_seed(tmp_path):
    path, _ = generated(tmp_path, rows=100, missing=0.1)
    call = [sys.executable, "-m", "rulelearn", "learn", path, "--learner", "bayes_net", "--set", "restarts=5"]
    other = subprocess.run(call, env={**os.environ, "PYTHONHASHSEED": "7"}, capture_output=True, text=True, check=True)
    assert other.stdout == str(learn(path))
