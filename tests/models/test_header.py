import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulelearn.errors import TaskError
from rulelearn.language.syntax import Predicate
from rulelearn.models.header import Header, TableRecord
from rulelearn.models.model import SavedModel

TEXTS = st.text("aB 1'\"\\%\n(é", min_size=1, max_size=8)
COLUMNS = st.lists(st.tuples(TEXTS, st.sampled_from(["nominal", "numeric"])), max_size=12).map(tuple)
RECORDS = st.builds(TableRecord, TEXTS, st.none() | TEXTS, COLUMNS, st.lists(TEXTS, max_size=2).map(tuple))


@given(TEXTS, st.none() | TEXTS, RECORDS, st.lists(RECORDS, max_size=2).map(tuple))
def test_a_header_reads_back(name, target, table, others):
    header = Header("rules", Predicate(name, 2), target, table, others)
    assert SavedModel(str(header)).header == header


def test_many_columns_are_wrapped():
    columns = tuple((f"Column {place}", "numeric") for place in range(40))
    lines = str(Header("rules", Predicate("p", 2), "y", TableRecord(columns=columns))).splitlines()
    assert lines[0] == ":- model(version=1, learner=rules, defines=p/2,"
    assert 80 < max(map(len, lines)) <= 100


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("% new\n:- model(version=2, defines=p/1) <syntax of the future>", "version 2"),
        (":- model(defines=p/1, version=2).", "upgrade"),
        ("", "not a model"),
        ("p(a).", "not a model"),
        (":- model(version=1).", "defines="),
        (":- model(version=1, defines=p/2, colums=[]).", "did you mean columns"),
        (":- model(version=1, defines=p/2, columns=[ordinal(a)]).", "cannot read columns"),
        (":- model(version=1, defines=p/1, target=y).", "p/1"),
    ],
)
def test_a_bad_header_is_refused(text, words):
    with pytest.raises(TaskError, match=words):
        SavedModel(text)


@pytest.mark.parametrize(("learner", "names"), [("associations", ["basket", "suggested"]), ("rules", ["arg1", "arg2"])])
def test_what_the_arguments_of_derived_facts_are_called(learner, names):
    assert SavedModel(f":- model(version=1, learner={learner}, defines=suggested/2).").header.arguments == names
