"""The benchmarks compare like with like, and say so when they do not. Nothing here asserts a speed."""

import sys
import time
from functools import partial

import pytest

from benchmarks import command, engine, relations, tables
from benchmarks.engine import inputs
from benchmarks.engine.systems import CLINGO, DUCKDB, RULELEARN, Digest, digest
from benchmarks.engine.workloads import WORKLOADS
from benchmarks.measuring import Failure, Job, Measurement, measure
from benchmarks.suite import InputError


@pytest.mark.parametrize("name", WORKLOADS)
def test_the_systems_agree_on_about_as_many_facts_as_were_asked_for(name, tmp_path):
    workload, folder = WORKLOADS[name], tmp_path / "facts"
    inputs.write(workload.facts(3000), folder, clauses=True)
    systems = [RULELEARN, CLINGO] if workload.sql is None else [RULELEARN, CLINGO, DUCKDB]
    [agreed] = {system.digest(system.solve(workload, folder)) for system in systems}
    assert 1000 < agreed.facts < 9000


@pytest.mark.slow
def test_the_command_measures_real_facts(tmp_path, capsys):
    (tmp_path / "edge.facts").write_bytes(b"york\tNew York\r\nNew York\thull\r\n")
    assert command.main(["engine", "--only", "closure-chain", "--facts", str(tmp_path), "--slow-peers"]) == 0
    header, _, row, _ = capsys.readouterr().out.splitlines()
    assert header == "| Workload | Size | rulelearn | DuckDB | Speed-up | clingo | Speed-up |"
    assert row.startswith("| closure-chain | 3 | ")
    assert row.count(" MB") == 3


@pytest.mark.parametrize(
    ("peer", "code", "cell"),
    [
        (Measurement(6, 0, Digest(5, 1)), 0, "| 3.00x |"),
        (Measurement(6, 0, Digest(5, 2)), 1, "MB |  |"),
        (Failure("over 1 s", timed_out=True), 0, "| over 1 s |  |"),
        (Failure("failed"), 1, "| failed |  |"),
    ],
)
def test_only_a_right_or_a_slow_peer_passes(peer, code, cell, monkeypatch, capsys):
    monkeypatch.setattr(engine, "_outcomes", lambda *_: {"rulelearn": Measurement(2, 0, Digest(5, 1)), "DuckDB": peer})
    assert command.main(["--only", "triangles", "--scale", "0.001"]) == code
    _, _, small, large, _ = capsys.readouterr().out.splitlines()
    assert small.endswith(cell)
    assert large.endswith(cell)


def test_a_checksum_ignores_the_order_of_rows_and_nothing_else():
    assert digest([[1, 2], [3, 4]]) == digest([[2, 1], [4, 3]])
    assert len({digest(columns) for columns in ([[1, 2], [3, 4]], [[1, 2], [4, 3]], [[3, 4], [1, 2]])}) == 3


def test_a_slow_job_is_stopped_and_a_crash_is_reported():
    assert measure(Job(int, partial(time.sleep, 600), str), 0.01) == Failure("over 0.01 s", timed_out=True)
    assert measure(Job(int, partial(sys.exit, 3), str)) == Failure("failed with exit code 3")


def test_real_facts_that_are_not_pairs_are_refused(tmp_path):
    (tmp_path / "edge.facts").write_text("1\t2\n3 4\n")
    with pytest.raises(InputError, match=r"edge\.facts:2"):
        inputs.read(tmp_path, ["edge"])


@pytest.mark.slow
def test_the_generated_table_holds_four_rules_under_its_noise(tmp_path):
    path = tables.write_table(tmp_path / "table.csv", 3000)
    header, *rows = path.read_text().splitlines()
    assert (header.count(","), len(rows)) == (30, 3000)
    assert 4 <= tables.fit_rulelearn("rules", path).count("predicted_class(R, yes)") <= 6


@pytest.mark.slow
def test_the_tables_suite_reports_both_sizes_and_the_growth(monkeypatch, capsys):
    def measure_here(job, _):
        assert job.summarise(job.run())
        return Measurement(len(job.run.args[-1].read_text().splitlines()) - 1, 0, True)

    monkeypatch.setattr(tables, "measure", measure_here)
    assert command.main(["tables", "--only", "rules", "--scale", "0.001"]) == 0
    header, _, small, large, *_, last = capsys.readouterr().out.splitlines()
    assert header == "| Workload | Size | rulelearn | scikit-learn | Speed-up |"
    assert small.startswith("| rules | 100 | ")
    assert large.startswith("| rules | 1,000 | ")
    assert last == "rules: ten times the size takes 10.0x the time."


@pytest.mark.slow
def test_the_planted_relation_is_recovered_and_a_wrong_rule_is_noticed(tmp_path):
    model = relations.learn(relations.write_task(tmp_path / "task.dl", 600))
    assert relations.is_planted(model)
    assert not relations.is_planted(model.replace("electronics", "books"))


@pytest.mark.slow
@pytest.mark.parametrize(("suite", "name"), [("edits", "retract-aggregate"), ("everyday", "sum-by-key")])
def test_a_small_run_agrees_with_its_peer(suite, name, capsys):
    assert command.main([suite, "--only", name, "--scale", "0.001"]) == 0
    assert capsys.readouterr().out.splitlines()[2].startswith(f"| {name} | ")
