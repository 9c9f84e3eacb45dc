import pytest

from rulelearn.errors import RulelearnError, RulelearnWarning
from rulelearn.learners.learning import learn
from tests.tasks.tables import WEATHER, knowledge_of


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"learner": "rule"}, "did you mean rules?"),
        ({"settings": {"bean": 2}}, "did you mean beam?"),
        ({"settings": {"beam": "wide"}}, "beam takes a whole number from 1 to 1000, not 'wide'"),
        ({"seed": -1}, "seed takes a whole number of at least 0"),
        ({"timeout": "soon"}, "timeout takes a number"),
        ({"target": "notes"}, "no row has a value in Notes"),
        ({"target": "id"}, "id is the key"),
    ],
)
def test_a_bad_call_gets_one_message(tmp_path, call, message):
    with pytest.raises(RulelearnError) as error:
        learn(knowledge_of(tmp_path, weather=WEATHER), **{"target": "play", **call})
    assert message in str(error.value)


def test_a_timeout_gives_a_usable_model_that_says_so(tmp_path):
    knowledge = knowledge_of(tmp_path, weather=WEATHER)
    with pytest.warns(RulelearnWarning, match="timeout"):
        model = learn(knowledge, target="play", timeout=0)
    assert "% the timeout ended the search" in model.text
    assert model.predict(knowledge) == dict.fromkeys("abcd", "yes")
