"""Terms and control at the command line."""

import csv
import json
import re

from tests.cli.running import output_of, rulelearn

MODEL = """\
:- model(version=2, defines=predicted_kind/2, target=kind, key=id, columns=[nominal(size), numeric(weight)]).
:- ordered(predicted_kind/2).
predicted_kind(R, dog) :- row(R), (size(R, big) ; weight(R, W), heavy(W)) with dog=0.9.
predicted_kind(R, cat) :- pet(R) with cat=0.8.
pet(R) :- row(R).
heavy(W) :- W > 5.
"""


def test_a_term_and_its_text_differ_in_every_format(tmp_path):
    (program := tmp_path / "p.dl").write_text('p(f(b), "A b"). p("f(b)", c).')
    table, comma_separated, objects = (
        output_of("query", program, "-q", "p(X, Y)", "--format", each) for each in ("table", "csv", "json")
    )
    expected = [['"f(b)"', "c"], ["f(b)", "A b"]]
    assert [line.split()[0] for line in table.splitlines()[2:]] == ['"f(b)"', "f(b)"]
    assert list(csv.reader(comma_separated.splitlines()))[1:] == expected
    assert [list(each.values()) for each in json.loads(objects)] == expected


def test_the_repl_lists_terms_and_reads_a_goal_past_a_semicolon():
    shown = output_of("repl", stdin=':assert p(f(b)). p("f(b)").\n:list p\n(X = 1 ;\nX = 2)\n')
    assert shown.split() == ['p("f(b)").', "p(f(b)).", "X", "-", "1", "2"]


def test_a_model_with_alternatives_is_reported_and_runs_on_an_engine(tmp_path):
    (model := tmp_path / "model.dl").write_text(MODEL)
    (pets := tmp_path / "pets.csv").write_text("id,size,weight,kind\nz,big,3,dog\nb,small,4,cat\nm,small,7,cat\n")
    expected = "id,predicted_kind\nz,dog\nb,cat\nm,dog\n"
    for engine in ([], ["--engine", "duckdb::memory:"]):
        assert output_of("predict", model, pets, "--format", "csv", *engine) == expected
        assert "33.3%" in output_of("evaluate", pets, "--model", model, *engine)
    assert rulelearn("report", model, pets, "-o", tmp_path / "report.html").code == 0
    assert "If (size(R, big) ; weight(R, W), heavy(W))" in re.sub("<[^>]*>", "", (tmp_path / "report.html").read_text())
