"""What a user gets from an engine is what the embedded one gives."""

import json
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from sqlglot import parse_one

import rulelearn as rl
from tests.cli.running import output_of, rulelearn, with_examples

DUCKDB = "duckdb::memory:"
PATHS = """
edge(1, b). edge(b, 10). edge(10, "=A1"). edge("=A1", 2.5). edge(2.5, "2"). edge(2.5, b). edge("2", 'É').
path(X, Y) :- edge(X, Y).
path(X, Z) :- path(X, Y), path(Y, Z).
"""
PETS = "id,size,weight,kind\nz,big,30,dog\nb,small,4,cat\nm,small,7,dog\na,big,9,\nk,,2,cat\nc,small,1,bird\n"
HEADER = ":- model(version=1, defines=predicted_{0}/2, target={0}, key=id, columns=[nominal(size)]{1}).\n"
KINDS = (
    HEADER.format("kind", "") + "predicted_kind(R, dog) :- size(R, big).\npredicted_kind(R, cat) :- size(R, small).\n"
)
WEIGHTS = HEADER.format("weight", ", task=regress") + (
    ":- ordered(predicted_weight/2).\npredicted_weight(R, 19.5) :- size(R, big).\npredicted_weight(R, 4) :- row(R).\n"
)
EXAMPLES = "pos(path(1, b)). pos(path(1, 10)). pos(path(10, 1)). neg(path(b, 1)). neg(path(b, b)). neg(path(7, 7))."


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(with_examples(tmp_path))
    facts, _, rules = PATHS.strip().partition("\n")
    files = {"paths.dl": PATHS, "pets.csv": PETS, "kinds.dl": KINDS, "weights.dl": WEIGHTS}
    files |= {"examples.dl": f"{facts}\n{EXAMPLES}", "path.dl": f":- model(version=1, defines=path/2).\n{rules}"}
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")


def figures(*arguments):
    """Of an evaluation, but for the time that it took and the note on training rows, which an engine cannot compare."""
    text = output_of("evaluate", *arguments, "--format", "json")
    found = json.loads(
        text,
        parse_float=lambda each: round(float(each), 9),
        object_hook=lambda each: {name: value for name, value in each.items() if name != "seconds"},
    )
    return found | {"notes": [each for each in found["notes"] if not re.match("These are training|It is not", each)]}


@pytest.mark.parametrize("options", [["--format", "csv"], ["--count"]])
def test_a_recursive_program_prints_the_same(engine_url, options):
    command = ["query", "paths.dl", "-q", "path(X, Y)", *options]
    assert output_of(*command, "--engine", engine_url) == output_of(*command)


@pytest.mark.parametrize("goal", ["edge(1, b)", "edge(b, 1)", "edge(X, nowhere)", "edge(Xs, XS)"])
@pytest.mark.parametrize("shape", ["table", "json"])
def test_goals_of_every_shape_print_the_same(goal, shape):
    command = ["query", "paths.dl", "-q", goal, "--format", shape]
    assert output_of(*command, "--engine", DUCKDB) == output_of(*command)


def test_the_files_own_queries_are_answered():
    assert output_of("query", "kb/courses.dl", "--engine", DUCKDB) == output_of("query", "kb/courses.dl")


@pytest.mark.slow
def test_the_shop_model_predicts_and_scores_the_same(engine_url):
    assert rulelearn("learn", "kb/shop", "--target", "customers.churned", "-o", "churn.dl").code == 0
    command = ["predict", "churn.dl", "kb/shop"]
    assert output_of(*command, "--engine", engine_url) == output_of(*command)
    assert figures("kb/shop", "--model", "churn.dl", "--engine", engine_url) == figures(
        "kb/shop", "--model", "churn.dl"
    )


@pytest.mark.parametrize(("model", "data"), [("kinds.dl", "pets.csv"), ("path.dl", "examples.dl")])
def test_predictions_come_in_the_same_order(engine_url, model, data):
    saved = rl.load_model(model)
    with rl.load(data, engine=engine_url) as kb:
        assert list(saved.predict(kb).items()) == list(saved.predict(data).items())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "data"), [("kinds.dl", "pets.csv"), ("weights.dl", "pets.csv"), ("path.dl", "examples.dl")]
)
def test_scores_are_the_same(engine_url, model, data):
    """A sample is in the order of its keys. Only where the file is too does chance draw the same lots."""
    header, *rows = PETS.splitlines(keepends=True)
    Path("pets.csv").write_text(header + "".join(sorted(rows)))
    assert figures(data, "--model", model, "--engine", engine_url) == figures(data, "--model", model)


def test_the_engine_writes_parquet(engine_url):
    output_of("predict", "kinds.dl", "pets.csv", "--engine", engine_url, "-o", "kinds.parquet")
    written = duckdb.read_parquet("kinds.parquet")
    assert written.columns == ["id", "predicted_kind"]
    assert written.fetchall() == list(rl.load_model("kinds.dl").predict("pets.csv").items())
    output_of("query", "paths.dl", "-q", "edge(X, _)", "--engine", engine_url, "-o", "starts.parquet")
    assert duckdb.read_parquet("starts.parquet").fetchall() == [("1",), ("2.5",), ("10",), ("2",), ("=A1",), ("b",)]


def test_answers_outlast_a_change_but_not_the_knowledge_base():
    with rl.load("pets.csv", engine=DUCKDB) as kb:
        kb.add("heavy(R) :- weight(R, W), W > 8.")
        before = kb.query("heavy(R), weight(R, W)")
        kb.add("heavy(b).")
        assert len(kb.query("heavy(R)")) == 3
        assert before.to_pandas().to_dict("list") == {"R": ["a", "z"], "W": [9, 30]}
    with pytest.raises(rl.RulelearnError, match="closed"):
        list(before)


def test_no_table_is_left_of_answers_that_are_gone_or_failed():
    with rl.load("paths.dl", engine=DUCKDB) as kb:
        assert len(kb.query("path(1, X)")) == 6
        with pytest.raises(rl.RulelearnError, match="overflow"):
            kb.query("N = count { Z : path(1, Z) }, Y = 9223372036854775807 + N")
        assert list(kb._remote._ready().rows(parse_one("SELECT table_name FROM duckdb_tables()"))) == []


def test_learning_counts_on_all_the_rows():
    with rl.load("kb/tennis.csv", engine=DUCKDB) as kb:
        assert "of the 14 examples" in str(rl.learn(kb, target="play", sample=8))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda kb: kb.why("size(z, big)"), "why runs only on the embedded engine"),
        (lambda kb: kb.probability("size(z, big)"), "probability runs only on the embedded engine"),
        (lambda kb: rl.evaluate(kb, target="kind", folds=2), "no folds"),
        (lambda kb: kb.query("sise(R, X)"), "nothing defines sise/2"),
    ],
)
def test_what_an_engine_cannot_do_is_one_message(call, message):
    with rl.load("pets.csv", engine=DUCKDB) as kb, pytest.raises(rl.RulelearnError, match=message):
        call(kb)


def test_a_misspelt_value_draws_the_same_warning():
    command = ["query", "pets.csv", "-q", "size(R, bgi)"]
    outcome = rulelearn(*command, "--engine", DUCKDB)
    assert "did you mean big?" in outcome.err
    assert outcome == rulelearn(*command)


def test_a_row_with_two_values_is_refused():
    Path("kinds.dl").write_text(KINDS + "predicted_kind(m, dog).")
    code, out, err = rulelearn("predict", "kinds.dl", "pets.csv", "--engine", DUCKDB)
    assert (code, out) == (1, "")
    assert "the row m more than one value: cat, dog" in err


def test_the_database_is_read_but_never_overwritten():
    with duckdb.connect("home.db") as database:
        database.read_csv("pets.csv").create("pets")
    before, engine = Path("home.db").read_bytes(), ["--engine", "duckdb:home.db"]
    assert output_of("query", "pets", "-q", "kind(R, cat)", "--count", *engine) == "2\n"
    code, _, err = rulelearn("query", "pets", "-q", "kind(R, cat)", "-o", "home.db", *engine)
    assert (code, "will not overwrite" in err, Path("home.db").read_bytes()) == (1, True, before)


def test_what_is_written_has_no_tags(engine_url):
    Path("mixed.dl").write_text("""v(2). v(two). v("'t").""")
    output_of("query", "mixed.dl", "-q", "v(X)", "--engine", engine_url, "-o", "mixed.parquet")
    assert sorted(duckdb.read_parquet("mixed.parquet").fetchall()) == [("'t",), ("2",), ("two",)]


def test_a_part_of_an_input_is_not_overwritten():
    Path("t.parquet").mkdir()
    duckdb.sql("SELECT 1 AS x").write_parquet(part := "t.parquet/0.parquet")
    code, _, err = rulelearn("query", "t.parquet", "-q", "x(R, X)", "--engine", "duckdb::memory:", "-o", part)
    assert (code, "will not overwrite" in err) == (1, True)


def test_parquet_is_not_written_as_text():
    code, _, err = rulelearn("query", "paths.dl", "-q", "edge(X, Y)", "-o", "edges.parquet")
    assert (code, "--engine" in err, Path("edges.parquet").exists()) == (1, True, False)


def test_a_plain_query_imports_no_engine():
    command = [sys.executable, "-X", "importtime", "-m", "rulelearn", "query", "paths.dl", "-q", "edge(1, b)"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert run.stdout == "true\n"
    assert not any(name in run.stderr for name in ("backends", "sqlglot", "duckdb"))
