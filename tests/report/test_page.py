"""Pages are read back with an HTML parser, and their figures checked by counting."""

import csv
import re
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import pytest

import rulelearn
from rulelearn.cli.app import run
from rulelearn.report.page import report_page

KB = Path(__file__).parents[2] / "kb"
TENNIS = KB / "tennis.csv"
FAMILY = (KB / "family.dl", KB / "ancestor_examples.dl")
OTHER_CLASSIFIERS = ("rules", "id3", "bayes_net", "knn", "perceptron", "mlp", "genetic", "majority", "chance")


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.tags, self.attributes, self.rows, self.text = source, Counter(), set(), [], ""
        self._is_in_cell = False
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags[tag] += 1
        self.attributes |= {name for name, _ in attrs}
        if tag == "tr":
            self.rows.append([])
        if tag in ("td", "th"):
            self.rows[-1].append("")
            self._is_in_cell = True

    def handle_endtag(self, tag):
        self._is_in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        self.text += data
        if self._is_in_cell:
            self.rows[-1][-1] += data

    def row(self, start):
        return next(row for row in self.rows if any(cell.startswith(start) for cell in row[:2]))


def page_of(model, *sources, trained_on=()):
    training = rulelearn.load(*trained_on)._knowledge if trained_on else None
    return Page(report_page(model._saved, rulelearn.load(*sources)._knowledge, training))


def written(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def tennis_rows():
    return list(csv.reader(TENNIS.read_text(encoding="utf-8").splitlines()))


@pytest.fixture(scope="module")
def tree():
    return rulelearn.learn(rulelearn.load(TENNIS), target="play", learner="tree")


@pytest.mark.parametrize(
    "learner", ["tree", "naive_bayes", *(pytest.param(each, marks=pytest.mark.slow) for each in OTHER_CLASSIFIERS)]
)
def test_a_classifier_has_the_confusion_matrix_of_its_predictions(learner):
    model = rulelearn.learn(rulelearn.load(TENNIS), target="play", learner=learner)
    counts = Counter(zip((row[-1] for row in tennis_rows()[1:]), model.predict(TENNIS).values(), strict=True))
    page = page_of(model, TENNIS)
    for truth in ("no", "yes"):
        assert [truth, str(counts[truth, "no"]), str(counts[truth, "yes"])] in [row[:3] for row in page.rows]
    assert page.row("Baseline: always")[1] == "64.3%"
    assert "predicted_play(" in page.text.partition("Examples, with proofs")[2].partition("Mistakes")[0]


def test_rules_are_in_words_with_their_figures(tree):
    page = page_of(tree, TENNIS)
    assert page.row("If Outlook is overcast, then Play is yes")[2:] == ["4", "100.0%"]
    assert page.row("Else if Humidity is high, then Play is no")[2:] == ["5", "80.0%"]
    assert "It gets 2 of 14 rows wrong" in page.text
    assert ">Humidity is high</text>" in page.source
    assert str(KB) not in page.source


def test_it_says_whether_the_rows_are_from_training(tree, tmp_path):
    header, *rows = tennis_rows()
    first, rest = written(tmp_path / "a.csv", [header, *rows[:9]]), written(tmp_path / "b.csv", [header, *rows[9:]])
    (unmarked := tmp_path / "old.dl").write_text(re.sub(r',\s*fingerprint="[^"]*"', "", str(tree)))
    assert "These are training rows." in page_of(tree, TENNIS).text
    assert "These are not exactly the rows" in page_of(tree, rest).text
    assert "It is not known whether" in page_of(rulelearn.load_model(unmarked), TENNIS).text
    assert "These are training rows." in page_of(tree, first, trained_on=[TENNIS]).text
    assert "These are not training rows." in page_of(tree, rest, trained_on=[first]).text
    assert "Found in the training data: 9 of 14" in page_of(tree, TENNIS, trained_on=[first]).text


def test_rows_without_labels_get_coverage_and_proofs(tree, tmp_path):
    page = page_of(tree, written(tmp_path / "new.csv", [row[:-1] for row in tennis_rows()]))
    assert page.row("Else if Humidity")[2:] == ["5"]
    assert "humidity(1, high)" in page.text
    assert "Confusion" not in page.text


@pytest.mark.parametrize("learner", ["id3", "naive_bayes", "bayes_net"])
def test_users_text_stays_text(learner, tmp_path):
    column, value, label = "<img src=x onerror=a>", '"></text><script>b</script>', "</title><a href=c>&amp;"
    path = written(tmp_path / "t.csv", [[column, "y</pre><link>"], *[[value, label], ["plain", "no"]] * 6])
    page = page_of(rulelearn.learn(rulelearn.load(path), target="y</pre><link>", learner=learner), path)
    assert not {"script", "img", "a", "link"} & set(page.tags)
    assert not {"src", "href", "onerror"} & page.attributes
    assert all(each in page.text for each in (column, value, label))


@pytest.mark.slow
def test_a_relation_with_examples_and_without():
    model = rulelearn.learn(rulelearn.load(*FAMILY))
    page = page_of(model, *FAMILY)
    assert page.row("If “parent” holds of X and Y")[2:] == ["6", "100.0%"]
    assert "These are training examples." in page.text
    assert "no examples of ancestor/2" in page_of(model, FAMILY[0]).text


def test_helpers_across_tables_are_defined_and_counted(tmp_path):
    customers = written(tmp_path / "customers.csv", [["id", "left"], ["a", "yes"], ["b", "no"], ["c", "yes"]])
    orders = written(tmp_path / "orders.csv", [["id", "buyer", "total"], ["o", "a", 50], ["p", "b", 5], ["q", "b", 70]])
    (tmp_path / "m.dl").write_text(
        """:- model(version=1, learner=rules, defines=predicted_left/2, target=left, table=customers, key=id).
        :- ordered(predicted_left/2).
        big_order(R) :- orders_buyer(O, R), orders_total(O, T), T > 10.
        predicted_left(R, no) :- big_order(R).
        predicted_left(R, yes) :- customers(R)."""
    )
    page = page_of(rulelearn.load_model(tmp_path / "m.dl"), customers, orders)
    words = "“big order” if it has an order with total above 10"
    assert page.row(words)[1:] == ["2", "yes, 50.0%"]
    assert "no prediction" not in page.text


@pytest.mark.slow
def test_residuals_are_scored_in_full_and_drawn_in_part(tmp_path):
    path = written(tmp_path / "t.csv", [["x", "y"], *([at // 32 / 2, at // 32 + at % 2 / 4] for at in range(1600))])
    line = page_of(rulelearn.learn(rulelearn.load(path), target="y", learner="linear"), path)
    assert float(line.row("This model")[1]) == pytest.approx(0.125, abs=0.001)
    assert line.tags["circle"] == 1500
    assert len(line.source) < 120_000


def test_clusters_have_a_point_a_row():
    page = page_of(rulelearn.learn(rulelearn.load(TENNIS), learner="kmeans", k=2), TENNIS)
    sizes = Counter(re.findall(r'<circle [^>]*fill="(#\w+)"', page.source))
    assert sorted(sizes.values()) == sorted(int(page.row(name)[1]) for name in "12")


def test_a_network_has_a_box_a_variable():
    assert page_of(rulelearn.learn(rulelearn.load(TENNIS), learner="bayes_net"), TENNIS).tags["rect"] == 5


def test_associations_are_counted_in_baskets():
    path = KB / "baskets.csv"
    model = rulelearn.learn(rulelearn.load(path), learner="associations", basket="basket", item="item")
    baskets = {}
    for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines()):
        baskets.setdefault(row["basket"], set()).add(row["item"])
    rule, covers, *_ = page_of(model, path).row("A basket with")
    items = set(re.match("A basket with (.*) also has", rule)[1].split(" and "))
    assert int(covers) == sum(items <= each for each in baskets.values())


def test_the_command_writes_the_page_but_not_over_an_input(tree, tmp_path, capsys):
    tree.save(model := tmp_path / "m.dl")
    assert run(["report", str(model), str(TENNIS), "-o", str(tmp_path / "r.html")]) == 0
    assert (tmp_path / "r.html").read_text(encoding="utf-8").startswith("<!DOCTYPE html>")
    assert run(["report", str(model), str(TENNIS), "-o", str(model)]) == 1
    assert "will not overwrite" in capsys.readouterr().err


@pytest.fixture
def orders(tmp_path):
    days = [f"2024-0{month}-15" for month in range(1, 10)]
    rows = [[day, "pending" if at % 4 == 0 else at, "yes"] for at, day in enumerate([*days, "never"])]
    return written(tmp_path / "orders.csv", [["shipped", "amount", "late"], *rows])


@pytest.mark.parametrize("is_labelled", [True, False])
def test_dates_and_stray_words_are_worded_and_drawn(orders, tmp_path, is_labelled):
    (tmp_path / "m.dl").write_text(
        """:- model(version=2, learner=tree, defines=predicted_late/2, target=late,
            columns=[nominal(shipped, date_format("%Y-%m-%d"), values(never)), numeric(amount, values(pending))]).
        :- ordered(predicted_late/2).
        predicted_late(R, no) :- shipped(R, S), S > "2024-03-01", not shipped(R, never), amount(R, A), A > 5.
        predicted_late(R, yes) :- shipped(R, S), S > "2024-03-01", S <= "2024-06-01".
        predicted_late(R, no) :- row(R)."""
    )
    if not is_labelled:
        written(orders, [line.split(",")[:2] for line in orders.read_text().splitlines()])
    page = page_of(rulelearn.load_model(tmp_path / "m.dl"), orders)
    assert page.row("If shipped is after 2024-03-01 and amount is above 5, then")[2] == "2"
    assert page.row("Else if shipped is after 2024-03-01 and is on or before 2024-06-01, then")[2] == "3"
    asked = re.findall(r"<title>((?:shipped|amount) .*?)</title>", page.source)
    assert sorted(asked) == ["amount is above 5", "shipped is after 2024-03-01", "shipped is on or before 2024-06-01"]


def test_the_centre_of_dates_is_a_date(orders):
    page = page_of(rulelearn.learn(rulelearn.load(orders), learner="kmeans", k=1), orders)
    assert ["shipped", "2024-05-15"] in page.rows


def test_the_same_input_gives_the_same_bytes():
    model = rulelearn.learn(rulelearn.load(TENNIS), target="play", learner="naive_bayes")
    assert page_of(model, TENNIS).source == page_of(model, TENNIS).source
