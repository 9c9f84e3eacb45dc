import numpy as np
import pytest

from rulelearn.errors import TaskError
from rulelearn.tasks.attributes import Flag, Nominal
from rulelearn.tasks.tabular import tabular_task
from rulelearn.tasks.targets import resolve_target
from rulelearn.tasks.view import attribute_view, individuals
from tests.tasks.tables import WEATHER, knowledge_of

pytestmark = pytest.mark.filterwarnings("ignore:column Notes is empty")


def contents(view):
    found = {}
    for each in view.attributes:
        if isinstance(each, Flag):
            found[" ".join([each.name, *each.arguments])] = each.truths.tolist()
        elif isinstance(each, Nominal):
            found[each.name] = [None if code < 0 else each.values[code] for code in each.codes]
        else:
            found[f"{each.summary} {each.name}".strip()] = [None if np.isnan(x) else x for x in each.numbers]
    return found


def weather_view(folder, program="", **choice):
    knowledge = knowledge_of(folder, program, weather=WEATHER)
    return contents(attribute_view(knowledge, resolve_target(knowledge, "play"), **choice))


def test_columns_are_attributes_but_not_the_key_or_the_target(tmp_path):
    assert weather_view(tmp_path) == {"outlook": ["sunny", "rainy", None, "sunny"], "humidity": [85, None, 70.5, 90]}


def test_facts_and_rules_are_attributes(tmp_path):
    program = """
        damp(R) :- humidity(R, H), H > 80.
        half(R, X) :- humidity(R, H), X = H / 2.
        coach(b, zoe). coach(a, al). coach(elsewhere, max).
        tag(a, cup). tag(a, away). tag(c, cup).
        gust(a, 3). gust(a, 9). gust(d, 4).
        unrelated(x). wide(a, b, c).
    """
    assert weather_view(tmp_path, program, ignore=["Outlook", "weather_humidity/2"]) == {
        "coach": ["al", "zoe", None, None],
        "damp": [True, False, False, True],
        "min gust": [3, None, None, 4],
        "max gust": [9, None, None, 4],
        "half": [42.5, None, 35.25, 45],
        "tag away": [True, False, False, False],
        "tag cup": [True, False, True, False],
    }


def test_a_fact_may_fill_an_empty_cell(tmp_path):
    assert weather_view(tmp_path, "outlook(c, foggy).")["outlook"] == ["sunny", "rainy", "foggy", "sunny"]


@pytest.mark.parametrize(
    "body",
    ["play(R, yes)", "weather_play(R, no)", "play_yes(R)", "row(R), not weather_play_no(R)", "weather(R, _, _, _, yes)",
     "predicted_play(R, yes)", "row(R), 1 = count { P : play(R, P) }"],
)  # fmt: skip
def test_nothing_that_depends_on_the_target_is_an_attribute(tmp_path, body):
    program = f"predicted_play(a, yes). leak(R) :- {body}. further(R) :- leak(R)."
    assert list(weather_view(tmp_path, program)) == ["outlook", "humidity"]
    with pytest.raises(TaskError, match="further cannot be an attribute: it depends on the target"):
        weather_view(tmp_path, program, use=["further"])


def test_use_names_the_only_attributes(tmp_path):
    assert list(weather_view(tmp_path, "home(a). cup(b).", use=["home/1", "Humidity %"])) == ["humidity", "home"]
    with pytest.raises(TaskError, match="it names the rows"):
        weather_view(tmp_path, use=["id"])


@pytest.mark.parametrize("option", ["use", "ignore"])
def test_an_unknown_name_gets_the_nearest(tmp_path, option):
    with pytest.raises(TaskError, match=r"did you mean outlook\?"):
        weather_view(tmp_path, **{option: ["outlok"]})


def test_another_tables_row_numbers_are_not_these_rows(tmp_path):
    knowledge = knowledge_of(tmp_path, games="size,won\n1,a\n2,b\n", shops="town,rent\nyork,3\nhull,4\n")
    assert list(contents(attribute_view(knowledge, resolve_target(knowledge, "won")))) == ["size"]


def test_unary_facts_alone_are_a_table(tmp_path):
    knowledge = knowledge_of(tmp_path, "windy(d2). sunny(d3). sunny(d1). play(d4). play(d1). fun(D) :- play(D).")
    view = attribute_view(knowledge, resolve_target(knowledge, "play/1"))
    assert knowledge.dictionary.decode_all(individuals(knowledge)) == ["d1", "d2", "d3", "d4"]
    assert contents(view) == {"sunny": [True, False, True, False], "windy": [False, True, False, False]}


def test_a_task_has_the_labelled_rows_and_a_fold_has_some_of_them(tmp_path):
    knowledge = knowledge_of(tmp_path, "home(c).", weather=WEATHER)
    task = tabular_task(knowledge, resolve_target(knowledge, "play"))
    assert len(task.view) == 3
    fold = task.take(np.array([2, 0]))
    assert contents(fold.view) == {"outlook": [None, "sunny"], "humidity": [70.5, 85], "home": [True, False]}
    assert [fold.classes.values[code] for code in fold.classes.codes] == ["yes", "no"]
