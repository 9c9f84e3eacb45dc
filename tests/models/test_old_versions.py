"""A model of any released format must open for ever. So the files of a version are never edited."""

from pathlib import Path

import pytest

import rulelearn as rl

VERSION_1 = Path(__file__).parent / "version1"


def test_a_table_model_of_version_1(tmp_path):
    rows = ["Member;Plan;Fee;Since", "007;basic;1.250;01/02/2025", "008;gold;n/a;01/04/2025", "009;gold;n/a;04/01/2025"]
    (tmp_path / "new.csv").write_text("\n".join(rows))
    predicted = rl.load_model(VERSION_1 / "fees.dl").predict(tmp_path / "new.csv")
    assert predicted == {"007": "yes", "008": "yes", "009": "no"}


def test_a_computed_model_of_version_1(tmp_path):
    (tmp_path / "new.csv").write_text("Plan,Fee,Age\nbasic,30,40\n")
    found = rl.load_model(VERSION_1 / "bayes.dl").probabilities(tmp_path / "new.csv")
    no, yes = 0.75 * 0.4 * 0.9 * 0.9 / 10, 0.25 * 0.8 * 0.3 * 0.5 / 5
    assert found[1]["yes"] == pytest.approx(yes / (no + yes))


def test_a_relational_model_of_version_1():
    kb = rl.load(VERSION_1 / "ancestor.dl")
    kb.add("parent(a, b). parent(b, c).")
    assert list(kb.query("ancestor(a, X)")) == [("b",), ("c",)]


@pytest.fixture
def members(tmp_path):
    (tmp_path / "new.csv").write_text("id,Plan,Fee,Calls\na,basic,47,3\nb,gold,24,1\nc,silver,,2\n")
    return tmp_path / "new.csv"


@pytest.mark.parametrize(
    ("learner", "chances"),
    [
        ("bayes_net", [0.903026, 0.073803, 0.423077]),
        ("bayes_optimal", [1, 0, 0]),
        ("knn", [1, 0, 0]),
        ("perceptron", [0.978341, 0.020667, 0.5]),
        ("mlp", [0.945259, 0.025248, 0.123071]),
    ],
)
def test_a_classifier_of_version_1(members, learner, chances):
    model = rl.load_model(VERSION_1 / f"{learner}.dl")
    assert model.predict(members) == {"a": "yes", "b": "no", "c": "no"}
    assert [each["yes"] for each in model.probabilities(members).values()] == pytest.approx(chances, abs=1e-5)


def test_clusters_of_version_1(members):
    model = rl.load_model(VERSION_1 / "kmeans.dl")
    assert model.predict(members) == {"a": 2, "b": 1, "c": 1}
    with pytest.raises(rl.RulelearnError, match="no probabilities") as caught:
        model.probabilities(members)
    assert "kmeans" not in caught.value.hint


def test_a_regression_of_version_1(members):
    amounts = {"a": (0, 3), "b": (-4.169326, 1), "c": (-3.262369, 2)}
    fees = {key: 28.866448 + plan + 4.421151 * calls for key, (plan, calls) in amounts.items()}
    assert rl.load_model(VERSION_1 / "linear.dl").predict(members) == pytest.approx(fees)


def test_a_network_of_version_1():
    network = rl.load_model(VERSION_1 / "network.dl").network
    basic, gold = 0.527636 * 0.611474, 0.472364 * 0.225879
    assert network.posterior("Plan", {"Left": "yes"})["basic"] == pytest.approx(basic / (basic + gold), abs=1e-5)


def test_a_tagger_of_version_1(tmp_path):
    (tmp_path / "new.csv").write_text("sentence,word\n1,the\n1,walk\n1,jumped\n2,cats\n2,walk\n")
    model = rl.load_model(VERSION_1 / "hmm.dl")
    assert list(model.predict(tmp_path / "new.csv").values()) == ["det", "noun", "verb", "det", "noun"]
    assert model.probabilities(tmp_path / "new.csv")[5]["verb"] == pytest.approx(0.414899, abs=1e-5)


def test_a_database_model_of_version_1(tmp_path):
    tables = {
        "customers": "id,plan\n1,plus\n2,basic\n3,plus\n",
        "orders": "id,customer_id,placed,category\n7,1,2025-03-01,electronics\n8,3,2025-12-30,electronics\n",
        "returns": "id,order_id,returned,reason\n1,7,2025-03-09,faulty\n2,8,2026-01-02,faulty\n",
        "tickets": "id,customer_id,opened\n1,2,2025-05-01\n2,2,2025-05-02\n3,2,2025-05-03\n",
    }
    for name, text in tables.items():
        (tmp_path / f"{name}.csv").write_text(text)
    assert rl.load_model(VERSION_1 / "shop.dl").predict(tmp_path) == {1: "yes", 2: "yes", 3: "no"}
