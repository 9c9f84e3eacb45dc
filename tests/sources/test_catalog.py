import pytest

from rulelearn.core.dictionary import Dictionary
from rulelearn.errors import ProgramError
from rulelearn.language.syntax import Predicate
from rulelearn.sources import open_tables
from rulelearn.sources.catalog import Catalog
from rulelearn.sources.options import TableOptions

WEATHER = 'Outlook,Humidity %,Class\nsunny,85,"<=50K"\n\n"light\nrain",,>50K\nsunny,70.5,\n'


@pytest.fixture
def load(tmp_path):
    def loaded(catalog=None, /, **files):
        catalog = catalog or Catalog()
        for name, content in files.items():
            (tmp_path / f"{name}.csv").write_text(content)
            catalog = catalog.with_table(*open_tables(tmp_path / f"{name}.csv", TableOptions()))
        return catalog

    return loaded


def facts(catalog, name, arity):
    """Each fact's arguments, by its line."""
    dictionary = Dictionary()
    codes, lines = catalog.find(Predicate(name, arity)).read(dictionary)
    return dict(zip(lines.tolist(), zip(*map(dictionary.decode_all, codes), strict=True), strict=True))


@pytest.mark.parametrize(
    ("name", "arity", "expected"),
    [
        ("weather", 1, {2: (1,), 4: (2,), 6: (3,)}),
        ("row", 1, {2: (1,), 4: (2,), 6: (3,)}),
        ("weather_humidity", 2, {2: (1, 85), 6: (3, 70.5)}),
        ("humidity", 2, {2: (1, 85), 6: (3, 70.5)}),
        ("weather_outlook_sunny", 1, {2: (1,), 6: (3,)}),
        ("class_<=50K", 1, {2: (1,)}),
        ("humidity_70.5", 1, {6: (3,)}),
        ("weather", 3, {2: ("sunny", 85, "<=50K"), 4: ("light\nrain", "null", ">50K"), 6: ("sunny", 70.5, "null")}),
    ],
)
def test_a_table_defines(load, name, arity, expected):
    assert facts(load(weather=WEATHER), name, arity) == expected


def test_a_unary_fact_needs_a_value_that_occurs(load):
    assert load(weather=WEATHER).find(Predicate("outlook_suny", 1)) is None


def test_an_empty_column_is_declared(load):
    assert facts(load(t="a,b,c\n1,,2\n"), "b", 2) == {}


def test_the_positional_predicate_wins_within_its_table(load):
    assert facts(load(person="name\nann\n"), "person", 1) == {2: ("ann",)}
    catalog = load(parent="parent,child\nann,bob\n")
    assert facts(catalog, "parent", 2) == {2: ("ann", "bob")}
    (table,) = catalog.tables
    assert [catalog.name_of(table, column).name for column in table.columns] == ["parent_parent", "child"]


def test_a_name_of_two_tables_gives_the_alternatives(load):
    catalog = load(cats="age,fur\n1,x\n", dogs="age,size\n2,y\n")
    assert facts(catalog, "fur", 2) == {2: (1, "x")}
    with pytest.raises(ProgramError, match=r"(?s)cats_age/2.*dogs_age/2"):
        catalog.find(Predicate("age", 2))


def test_a_unary_fact_of_two_columns_is_ambiguous(load):
    with pytest.raises(ProgramError, match=r"column a of .* or column a_b of"):
        load(t="a,a_b\nb_c,c\n").find(Predicate("a_b_c", 1))


def test_loading_a_file_again_replaces_its_table(load):
    assert facts(load(load(t="a\n1\n"), t="a\n2\n"), "a", 2) == {2: (1, 2)}
