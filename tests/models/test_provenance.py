"""A model knows the cases that it was learned from."""

import numpy as np
import pandas as pd
import pytest

import rulelearn as rl
from rulelearn.errors import TaskError
from rulelearn.models.fingerprint import Fingerprint, hashed_cases
from rulelearn.models.model import SavedModel
from rulelearn.models.provenance import overlap

RANDOM = np.random.default_rng(0)
ALL = pd.DataFrame(RANDOM.normal(size=(600, 3)).round(3), columns=["a", "b", "c"]).assign(kind=list("uvw") * 200)
ALL["y"] = np.where(ALL.a + ALL.b + ALL.c > 0, "yes", "no")
TRAINING, NEW = ALL[:300], ALL[300:]


def learned(frame):
    return rl.learn(rl.load(frame), target="y", learner="naive_bayes")


def found(model, source):
    return overlap(SavedModel(str(model)), rl.load(source)._knowledge)


@pytest.fixture(scope="module")
def model():
    return learned(TRAINING)


def test_order_format_and_other_columns_do_not_matter(model, tmp_path):
    shuffled = TRAINING.sample(frac=1, random_state=0)
    assert str(learned(shuffled)) == str(model)
    shuffled[["y", "kind", "c", "b", "a"]].assign(note="x").to_csv(tmp_path / "other.tsv", sep="\t", index=False)
    assert found(model, tmp_path / "other.tsv").is_whole
    assert "These are training rows." in str(rl.evaluate(rl.load(shuffled), model=model))


def test_new_rows_a_part_and_a_mixture_are_told_apart(model):
    new, part, mixed = (found(model, each) for each in (NEW, TRAINING[:200], ALL))
    assert new.checked > new.shared == 0
    assert part.total > part.checked == part.shared > 0
    assert mixed == (14, 14 + new.checked, 600)


def test_the_share_found_is_that_of_the_overlap():
    shares = []
    for seed in range(200):
        columns = np.random.default_rng(seed).integers(2**60, size=(3, 1500)).astype(np.uint64)
        training, shown = (hashed_cases((), each, each[0]) for each in (columns[:, :1000], columns[:, 700:]))
        shares.append(Fingerprint.parse(str(Fingerprint.of(training))).overlap(shown)[:2])
    assert np.divide(*np.sum(shares, axis=0)) == pytest.approx(3 / 8, abs=0.03)


def test_no_mark_tells_a_label_or_a_row_that_could_be_guessed(model):
    own, relabelled = (
        each._saved.header.fingerprint for each in (model, learned(TRAINING.assign(y=TRAINING.y.str.upper())))
    )
    assert own.marks == relabelled.marks
    assert own.digest != relabelled.digest
    assert not learned(TRAINING[["a", "y"]].drop_duplicates("a"))._saved.header.fingerprint.marks


def test_refit_records_its_own_rows():
    refitted = rl.learn(rl.load(TRAINING), target="y", learner="tree", max_depth=1).refit(rl.load(NEW))
    assert found(refitted, NEW).is_whole
    assert not found(refitted, TRAINING).is_whole


def test_a_damaged_fingerprint_is_refused():
    with pytest.raises(TaskError, match="cannot read fingerprint="):
        SavedModel(':- model(version=2, defines=p/1, fingerprint="14:xyz").')
