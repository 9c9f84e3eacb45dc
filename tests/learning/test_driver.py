import pytest

import rulelearn as rl
from rulelearn.errors import RulelearnError, RulelearnWarning
from rulelearn.learning.driver import learn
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


def test_a_table_that_states_the_target_is_not_its_background(tmp_path):
    (tmp_path / "grandparent.csv").write_text("old,young\n" + "".join(f"p{n},p{n + 2}\n" for n in range(12)))
    kb = rl.load(tmp_path / "grandparent.csv")
    kb.add("".join(f"parent(p{n}, p{n + 1}). " for n in range(13)))
    model = str(rl.learn(kb, target="grandparent/2"))
    assert (model.count(" parent("), model.count("old("), model.count("young(")) == (2, 0, 0)
    with pytest.raises(rl.RulelearnError, match="depends on grandparent/2"):
        rl.learn(kb, target="grandparent/2", use="old")
