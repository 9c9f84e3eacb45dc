import pytest

from rulelearn.errors import RulelearnWarning, SourceError, TaskError
from rulelearn.knowledge import Knowledge
from rulelearn.language.parser import parse_program
from rulelearn.language.syntax import Predicate
from rulelearn.models.assembly import assemble
from rulelearn.models.model import SavedModel
from rulelearn.sources.options import TableOptions

TRAINING = "Name,Release,Size,Unused,Ok\na,1.10,1,u,no\nb,007,9,u,no\nc,beta,NA,u,yes\n"
RULES = """
:- ordered(predicted_ok/2).
predicted_ok(R, no) :- release(R, "1.10").
predicted_ok(R, no) :- size(R, S), S > 5.
predicted_ok(R, yes) :- row(R).
"""


@pytest.fixture
def load(tmp_path):
    def loaded(program="", options=None, **tables):
        knowledge = Knowledge()
        for name, content in tables.items():
            (tmp_path / f"{name}.csv").write_text(content)
            knowledge.load(tmp_path / f"{name}.csv", options=TableOptions.parse(options or {}))
        knowledge.add_text(program)
        return knowledge

    return loaded


@pytest.fixture
def training(load):
    return load(options={"key": "name", "missing": "NA"}, train=TRAINING)


def model_of(knowledge, rules=RULES):
    table = knowledge.catalog.tables[0]
    defines = Predicate("predicted_ok", 2)
    return assemble(knowledge, "rules", defines, parse_program(rules), ["a note"], table, table.column("ok"))


def test_the_header_records_only_what_is_used(training):
    record = model_of(training).header.table
    assert (record.name, record.key, record.missing) == (None, "Name", ("NA",))
    recorded = [(header, each.kind, each.values) for header, each in record.columns]
    assert recorded == [
        ("Name", "nominal", ()),
        ("Release", "nominal", ("007", "1.10", "beta")),
        ("Size", "numeric", ()),
    ]


def test_it_predicts_its_training_table_also_once_loaded_there(training):
    model = model_of(training)
    assert model.predict(training) == {"a": "no", "b": "no", "c": "yes"}
    assert not training.defines(model.header.defines)
    training.add_text(model.text)
    assert model.predict(training) == {"a": "no", "b": "no", "c": "yes"}
    edited = SavedModel(model.text.replace("S > 5", "S > 50"))
    assert edited.predict(training)["b"] == "yes"
    assert ("b", "no") in list(training.query("predicted_ok(R, V)"))


def test_new_rows_are_read_by_the_record(training, load):
    new = load(other="SIZE,name,release\n1,z,1.10\nNA,y,1.1\n007,1.50,2\n")
    assert list(model_of(training).predict(new).items()) == [("z", "no"), ("y", "yes"), ("1.50", "no")]


def test_a_file_may_be_named_like_a_column(training, load):
    model = model_of(training, "predicted_ok(R, no) :- size(R, 9).")
    assert model.predict(load(size="name,size\na,9\n")) == {"a": "no"}


def test_a_folder_of_one_table_will_do(training, tmp_path):
    knowledge = Knowledge()
    knowledge.load(tmp_path)
    assert model_of(training).predict(knowledge) == {"a": "no", "b": "no", "c": "yes"}


def test_a_missing_column_is_named_unless_edited_away(training, load):
    model, new = model_of(training), load(new="name,release\na,1.10\n")
    with pytest.raises(TaskError, match="column Size"):
        model.predict(new)
    edited = "".join(line for line in model.text.splitlines(keepends=True) if "S > 5" not in line)
    assert SavedModel(edited).predict(new) == {"a": "no"}


def test_text_in_a_numeric_column_is_an_error(training, load):
    with pytest.raises(SourceError, match=r"(?s)'big'.*new.csv:2"):
        model_of(training).predict(load(new="name,release,size\na,1,big\n"))


def test_rows_without_the_key_are_numbered(training, load):
    with pytest.warns(RulelearnWarning, match="key Name"):
        assert model_of(training).predict(load(new="release,size\n1,9\n")) == {1: "no"}


def test_a_unary_fact_may_name_a_value_that_new_data_lacks(training, load):
    model = model_of(training, "predicted_ok(R, no) :- row(R), not release_beta(R).")
    assert model.predict(load(new="name,release\na,x\n")) == {"a": "no"}


def test_two_values_for_a_row_are_an_error(training):
    with pytest.raises(TaskError, match="more than one value: no, yes"):
        model_of(training, RULES.replace(":- ordered(predicted_ok/2).", "")).predict(training)


def test_long_names_apply_to_a_file_of_any_name(load):
    both = load(cats="size,ok\n9,no\n", dogs="size,ok\n1,no\n9,no\n")
    model = model_of(both, "predicted_ok(R, no) :- cats_size(R, 9).")
    assert model.predict(both) == {1: "no"}
    assert model.predict(load(new="size\n1\n9\n")) == {2: "no"}


def test_the_table_to_predict_for_must_be_clear(training, load):
    with pytest.raises(TaskError, match="no table"):
        model_of(training).predict(load("p(a)."))
    with pytest.raises(TaskError, match="which table"):
        model_of(training).predict(load(a=TRAINING, b=TRAINING))


def test_a_model_carries_the_rules_it_needs_and_no_facts(load):
    program = """
        :- dynamic exempt/1.   :- ordered(band/2).
        limit(5).   unrelated(R) :- row(R).
        band(R, high) :- size(R, S), limit(L), S > L, not exempt(R).
        band(R, low) :- row(R).
    """
    knowledge = load(program, train="size,ok\n9,no\n1,yes\n")
    model = model_of(knowledge, "predicted_ok(R, B) :- band(R, B).")
    assert "unrelated" not in model.text
    assert model.predict(knowledge) == {1: "high", 2: "low"}
    assert model.predict(load("limit(0).", new="size\n1\n")) == {1: "high"}


def test_a_relational_model_hides_the_facts_of_its_target(load):
    knowledge = load("parent(a, b). parent(b, c). above(x, y).")
    rules = parse_program("above(X, Y) :- parent(X, Y). above(X, Y) :- parent(X, Z), above(Z, Y).")
    found = assemble(knowledge, "rules", Predicate("above", 2), rules, []).predict(knowledge)
    assert found == {("a", "b"): True, ("a", "c"): True, ("b", "c"): True}
    assert assemble(knowledge, "rules", Predicate("above", 2), [], []).predict(load()) == {}


def test_a_relational_model_records_its_tables_too(load):
    rules = parse_program('old(R) :- release(R, "1.10").')
    model = assemble(load(apps="release\n1.10\nbeta\n"), "rules", Predicate("old", 1), rules, [])
    assert model.predict(load(apps="release\n1.1\n1.10\n")) == {(2,): True}
    assert model.predict(load(new="release\n1.1\n1.10\n")) == {(2,): True}


def test_a_saved_model_is_its_text(training, tmp_path):
    model = model_of(training)
    model.save(tmp_path / "model.dl")
    assert SavedModel.read(tmp_path / "model.dl").text == model.text
    with pytest.raises(SourceError, match="cannot write"):
        model.save(tmp_path / "absent" / "model.dl")
