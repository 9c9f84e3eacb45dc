"""A model knows the cases that it was learned from."""

import numpy as np
import pandas as pd
import pytest

import rulelearn as rl
from rulelearn.errors import TaskError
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


def test_other_rows_are_not_taken_for_the_training_rows(model):
    edited = TRAINING.assign(a=[9.5, *TRAINING.a[1:]])
    assert [found(model, each).shared for each in (NEW, TRAINING[:200], ALL, edited)] == [None] * 4


def test_the_fingerprint_tells_no_label(model):
    relabelled = learned(TRAINING.assign(y=TRAINING.y.map({"yes": "no", "no": "yes"})))
    assert relabelled._saved.header.fingerprint == model._saved.header.fingerprint


def test_refit_records_its_own_rows():
    refitted = rl.learn(rl.load(TRAINING), target="y", learner="tree", max_depth=1).refit(rl.load(NEW))
    assert found(refitted, NEW).is_whole
    assert not found(refitted, TRAINING).is_whole


def test_a_damaged_fingerprint_is_refused():
    with pytest.raises(TaskError, match="cannot read fingerprint="):
        SavedModel(':- model(version=2, defines=p/1, fingerprint="14:xyz").')
