import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulelearn.errors import TaskError
from rulelearn.language.syntax import Predicate
from rulelearn.models.header import Header, TableRecord
from rulelearn.models.model import SavedModel
from rulelearn.sources.notation import Notation

TEXTS = st.text("aB 1'\"\\%\n(é)[],", min_size=1, max_size=8) | st.sampled_from(["w(kg)", "[x]", "mod", "not", "is"])
VALUES = st.lists(TEXTS | st.integers(-3, 3) | st.just(-0.5), max_size=30).map(tuple)
NOTATIONS = st.one_of(
    st.builds(Notation, st.just("nominal"), values=VALUES, is_verbatim=st.booleans()),
    st.builds(Notation, st.just("nominal"), date_formats=st.just(("%d/%m/%y", "%Y-%m-%d")), looks_ahead=st.booleans()),
    st.builds(Notation, st.just("numeric"), st.sampled_from([None, ","]), st.none() | TEXTS, st.booleans()),
)
COLUMNS = st.lists(st.tuples(TEXTS, NOTATIONS), max_size=6).map(tuple)
RECORDS = st.builds(TableRecord, TEXTS, st.none() | TEXTS, COLUMNS, st.lists(TEXTS, max_size=2).map(tuple))


@given(TEXTS, st.none() | TEXTS, RECORDS, st.lists(RECORDS, max_size=2).map(tuple))
def test_a_header_reads_back(name, target, table, others):
    header = Header("rules", Predicate(name, 2), target, table, others)
    assert SavedModel(str(header)).header == header


def test_many_columns_are_wrapped():
    columns = tuple((f"Column {place}", Notation("numeric")) for place in range(40))
    lines = str(Header("rules", Predicate("p", 2), "y", TableRecord(columns=columns))).splitlines()
    assert lines[0] == ":- model(version=2, learner=rules, defines=p/2,"
    assert 80 < max(map(len, lines)) <= 100


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("% new\n:- model(version=3, defines=p/1) <syntax of the future>", "version 3"),
        (":- model(defines=p/1, version=3).", "upgrade"),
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
