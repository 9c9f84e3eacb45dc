"""`python -m benchmarks.accuracy`: a line for each task and learner as it ends, then the means."""

import argparse
import json
import secrets
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

import rulelearn as rl
from benchmarks.accuracy.planted_programs import MOST_LITERALS, write_planted_task
from benchmarks.accuracy.planted_schemes import INVENTED, RECURSIVE, write_planted_program
from benchmarks.accuracy.planted_tables import write_planted_table
from benchmarks.accuracy.scoring import Score, score_task

_RECOVERED = 0.99
_NOISES = (0.0, 0.05, 0.1, 0.2)
_PLANTERS = {"programs": write_planted_task, "tables": write_planted_table}
_SCHEMES = {"recursive": RECURSIVE, "invented": INVENTED}


def main(arguments: Sequence[str]) -> int:
    parser = _parser()
    given = parser.parse_args(arguments)
    if missing := [path for path in (*given.paths, given.against) if path and not path.exists()]:
        parser.error(f"there is no {missing[0]}")
    saved = json.loads(given.against.read_text()) if given.against else {}
    seed = saved.get("seed", secrets.randbelow(10**6)) if given.seed is None else given.seed
    earlier = {
        learner: {name: Score(*each) for name, each in row.items()} for learner, row in saved.get("scores", {}).items()
    }
    scores: dict[str, dict[str, Score]] = {learner: {} for learner in given.learner or ["rules"]}
    options = {"timeout": given.timeout, **dict(given.set)}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore", rl.RulelearnWarning)
        tasks = _found(given.paths) if given.paths else _planted(given, seed, given.keep or Path(folder))
        for name, task in tasks:
            for learner, row in scores.items():
                if not row:  # so that imports and loading kernels are not timed
                    score_task(task, 2, not given.no_bias, learner=learner, **(options | {"timeout": 1}))
                row[name] = score_task(task, given.folds, not given.no_bias, learner=learner, **options)
                before = earlier.get(learner, {}).get(name)
                was = f"   was {_figures(before)}" if before else ""
                print(f"{name:<48} {learner:<8} {_figures(row[name])}{was}", flush=True)
    if not any(scores.values()):
        parser.error("found no task: give tables, or folders with bk.pl, exs.pl and test.pl")
    for learner, row in scores.items():
        print("", *summary(learner, row, earlier.get(learner, {})), sep="\n")
    if given.save:
        given.save.write_text(json.dumps({"seed": seed, "scores": scores}))
    return 0


def summary(learner: str, scores: dict[str, Score], earlier: dict[str, Score]) -> Iterator[str]:
    """The means, and over the tasks that both runs have, the mean change with its standard error."""
    yield f"{learner}: {_means(list(scores.values()))}"
    if shared := [name for name in scores if name in earlier]:
        changes = 100 * np.array([scores[name].accuracy - earlier[name].accuracy for name in shared])
        error = f" ± {changes.std(ddof=1) / len(shared) ** 0.5:.2f}" if len(shared) > 1 else ""
        yield f"saved: {_means([earlier[name] for name in shared])}"
        yield f"change: {changes.mean():+.2f}{error} points, {sum(changes > 0)} better, {sum(changes < 0)} worse"


def _means(scores: Sequence[Score]) -> str:
    recovered = sum(score.accuracy >= _RECOVERED for score in scores)
    slowest = max(score.seconds for score in scores)
    means = Score(*np.mean(scores, axis=0))
    return f"{_figures(means)} (at most {slowest:.2f} s), {recovered} of {len(scores)} recovered"


def _figures(score: Score) -> str:
    return f"{score.accuracy:7.2%} {score.rules:5.1f} rules {score.literals:6.1f} literals {score.seconds:6.2f} s"


def _found(paths: Sequence[Path]) -> Iterator[tuple[str, Path]]:
    for path in paths:
        if path.suffix == ".csv" or (path / "exs.pl").exists() or (path / "train.csv").exists():
            yield path.stem, path
        elif path.is_dir():
            yield from _found(sorted(path.iterdir()))


def _planted(given: argparse.Namespace, first_seed: int, folder: Path) -> Iterator[tuple[str, Path]]:
    for seed in range(first_seed, first_seed + given.count):
        noise = _NOISES[seed % len(_NOISES)] if given.noise is None else given.noise
        if given.planted in _SCHEMES:
            planted = write_planted_program(_SCHEMES[given.planted], folder / str(seed), seed, noise)
        else:
            planted = _PLANTERS[given.planted](folder / str(seed), seed, given.most_literals, noise)
        yield f"{seed}: {planted}, {noise:.0%} noise", folder / str(seed)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks.accuracy", description="Score learners on unseen cases.")
    add = parser.add_argument
    add("paths", nargs="*", type=Path, help="tables with the class last, tasks, or folders of them (default: planted)")
    add("--learner", action="append", metavar="NAME", help="may be repeated (default: rules)")
    add("--set", action="append", default=[], type=_setting, metavar="KEY=VALUE", help="a setting of the learner")
    add("--timeout", type=float, metavar="SECONDS", help="for each fit")
    add("--folds", type=int, choices=range(2, 101), default=10, metavar="N", help="row i is in fold i mod N")
    add("--no-bias", action="store_true", help="ignore a task's modes.pl and bias.pl")
    add("--save", type=Path, metavar="FILE", help="keep this run's seed and scores")
    add("--against", type=Path, metavar="FILE", help="pair with a saved run, and take its seed")
    add = parser.add_argument_group("planted tasks").add_argument
    add("--planted", choices=[*_PLANTERS, *_SCHEMES], default="programs")
    add("--seed", type=int, help="of the first task; the others count up (default: a fresh one)")
    add("--count", type=int, default=20)
    add("--most-literals", type=int, choices=range(2, MOST_LITERALS + 1), default=MOST_LITERALS, help="in one body")
    add("--noise", type=float, metavar="SHARE", help="of labels flipped (default: 0, 0.05, 0.1 and 0.2 in turn)")
    add("--keep", type=Path, metavar="FOLDER", help="write the tasks here")
    return parser


def _setting(text: str) -> tuple[str, object]:
    key, value = text.split("=", 1)
    try:
        return key, json.loads(value)
    except json.JSONDecodeError:
        return key, value
