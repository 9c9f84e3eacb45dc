"""The accuracy benchmark plants what it says, and scores what was learned."""

import re

import clingo
import pytest

from benchmarks.accuracy import command
from benchmarks.accuracy.planted_programs import write_planted_task
from benchmarks.accuracy.planted_schemes import INVENTED, RECURSIVE, write_planted_program
from benchmarks.accuracy.scoring import Score, score_task, size


def mislabelled(folder, background, examples):
    """The share of examples on which clingo, running the planted program, disagrees."""
    control = clingo.Control(["--warn=none"])
    control.add((folder / background).read_text() + (folder / "planted.pl").read_text())
    control.ground()
    derived = {str(atom.symbol) for atom in control.symbolic_atoms if atom.symbol.name == "target"}
    labelled = re.findall(r"(pos|neg)\((.*)\)\.", (folder / examples).read_text().replace(" ", ""))
    assert 0.15 < sum(label == "pos" for label, _ in labelled) / len(labelled) < 0.85
    return sum((atom in derived) != (label == "pos") for label, atom in labelled) / len(labelled)


@pytest.mark.parametrize("seed", range(4))
def test_the_planted_program_gives_the_labels_but_for_the_noise(seed, tmp_path):
    write_planted_task(tmp_path, seed, most_literals=5, noise=0.1)
    assert mislabelled(tmp_path, "test_bk.pl", "test.pl") == 0
    assert 0.06 < mislabelled(tmp_path, "bk.pl", "exs.pl") < 0.14
    assert (tmp_path / "bk.pl").read_text() != (tmp_path / "test_bk.pl").read_text()


@pytest.mark.parametrize(("schemes", "seed"), [(RECURSIVE, 1), (RECURSIVE, 6), (INVENTED, 2), (INVENTED, 3)])
def test_a_planted_scheme_gives_the_labels_in_both_worlds(schemes, seed, tmp_path):
    write_planted_program(schemes, tmp_path, seed)
    assert mislabelled(tmp_path, "bk.pl", "exs.pl") == mislabelled(tmp_path, "test_bk.pl", "test.pl") == 0


def test_a_task_is_scored_on_its_unseen_examples(tmp_path):
    (tmp_path / "bk.pl").write_text("".join(f"big(a{each}). small(b{each}).\n" for each in range(12)))
    (tmp_path / "exs.pl").write_text("".join(f"pos(t(a{each})).\nneg(t(b{each})).\n" for each in range(10)))
    (tmp_path / "test.pl").write_text("pos(t(a10)).\npos(t(a11)).\nneg(t(b10)).\npos(t(b11)).\n")
    assert score_task(tmp_path, folds=10, use_bias=True)[:3] == (0.75, 1, 2)


def test_size_counts_neither_directives_nor_arguments_nor_comments():
    assert size(":- model(a, b).\np(X) :- q(X, 'a, b'), X > 1.5.  % r :- s.\np(1).\n") == (1, 3)


def test_a_run_is_paired_with_a_saved_one_on_its_seed(tmp_path, capsys):
    arguments = ["--planted", "tables", "--count", "2", "--learner", "tree"]
    assert command.main([*arguments, "--seed", "2", "--save", str(tmp_path / "run.json")]) == 0
    assert command.main([*arguments, "--against", str(tmp_path / "run.json")]) == 0
    assert "change: +0.00 ± 0.00 points, 0 better, 0 worse" in capsys.readouterr().out


def test_the_change_is_over_the_tasks_that_both_runs_have():
    now = {"a": Score(1.0, 1, 2, 0), "b": Score(0.8, 1, 2, 0), "c": Score(0.1, 1, 2, 0)}
    *_, change = command.summary("rules", now, {"a": Score(0.7, 1, 2, 0), "b": Score(0.9, 1, 2, 0)})
    assert change == "change: +10.00 ± 20.00 points, 1 better, 1 worse"
