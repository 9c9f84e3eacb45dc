import pytest

from rulelearn.errors import TaskError
from rulelearn.language.syntax import Predicate
from rulelearn.tasks.targets import resolve_target
from tests.tasks.tables import WEATHER, knowledge_of


@pytest.mark.parametrize("name", ["Humidity %", "humidity", "weather.humidity", "humidity/2", "weather_humidity"])
def test_every_name_of_a_column(tmp_path, name):
    assert resolve_target(knowledge_of(tmp_path, weather=WEATHER), name).column.header == "Humidity %"


@pytest.mark.parametrize("name", [None, "aunt", "aunt/2"])
def test_a_predicate_may_have_only_examples(tmp_path, name):
    assert resolve_target(knowledge_of(tmp_path, "pos(aunt(a, b)). sister(a, c)."), name) == Predicate("aunt", 2)


@pytest.mark.parametrize(
    ("program", "name", "message"),
    [
        ("", "plya", "did you mean Play?"),
        ("", None, "the target could be id, Outlook, Humidity %, Notes, Play"),
        ("parent(a, b).", "parent/3", "did you mean parent/2?"),
        ("p(a). p(a, b).", "p", "write p/1 or p/2"),
        ("pos(p(a)). pos(q(a)).", None, "examples of p/1 and q/1"),
    ],
)
def test_an_unclear_target_is_explained(tmp_path, program, name, message):
    with pytest.raises(TaskError) as error:
        resolve_target(knowledge_of(tmp_path, program, weather=WEATHER), name)
    assert message in str(error.value)


def test_a_column_of_two_tables_needs_its_table(tmp_path):
    knowledge = knowledge_of(tmp_path, weather=WEATHER, games="play\nchess\n")
    with pytest.raises(TaskError, match=r"write weather\.play or games\.play"):
        resolve_target(knowledge, "play")
    assert resolve_target(knowledge, "games.play").table.name == "games"
