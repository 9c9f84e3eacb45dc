import pytest

from rulelearn.errors import TaskError
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate
from rulelearn.tasks.examples import Negatives
from rulelearn.tasks.relational import relational_task

PETS = "bird(tweety). bird(pingu). cat(tom). small(tweety). small(tom). "


def task_of(text, target=("flies", 1), files=(), **options):
    knowledge = Knowledge()
    knowledge.load(*files)
    knowledge.add_text(text)
    return relational_task(knowledge, Predicate(*target), **options)


def negatives(task):
    columns = task.examples.columns[:, task.examples.positives :]
    return list(zip(*map(task.dictionary.decode_all, columns), strict=True))


def slots(task):
    return {mode.predicate.name: mode.slots for mode in (task.bias.head, *task.bias.body)}


@pytest.mark.parametrize(
    ("examples", "source", "expected"),
    [
        ("pos(flies(tweety)). neg(flies(tom)).", Negatives.GIVEN, [("tom",)]),
        ("flies(tweety).", Negatives.CLOSED_WORLD, [("pingu",), ("tom",)]),
        ("pos(flies(tweety)).", Negatives.PRESUMED, [("pingu",), ("tom",)]),
    ],
)
def test_where_negatives_come_from(examples, source, expected):
    task = task_of(PETS + examples)
    assert (task.examples.source, negatives(task)) == (source, expected)


def test_things_that_nothing_links_to_the_positives_are_negatives_if_there_are_no_others():
    assert negatives(task_of("bird(tweety). cat(tom). flies(tweety).")) == [("tom",)]


def test_a_large_world_is_sampled_by_the_seed():
    text = "".join(f"edge(n{n}, n{n + 1}). link(n{n}, n{n + 1})." for n in range(300))
    first, again, other = (negatives(task_of(text, ("link", 2), seed=seed)) for seed in (0, 0, 1))
    assert first == again != other
    assert len(set(first)) == len(first) == 4000
    assert not any(int(b[1:]) == int(a[1:]) + 1 for a, b in first)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PETS + "neg(flies(tom)).", "flies/1 has no positive examples"),
        (PETS + "pos(flies(tom)). neg(flies(tom)).", r"flies\(tom\) is both a positive and a negative"),
        (PETS + "flies(tom). neg(flies(tom)).", r"flies\(tom\) is both a positive and a negative"),
        ("pos(flies(tweety)). neg(flies(tom)).", "nothing to learn flies/1 from"),
        ("bird(tweety). flies(tweety).", "flies/1 has no negative examples"),
    ],
)
def test_bad_examples(text, message):
    with pytest.raises(TaskError, match=message):
        task_of(text)


def test_the_background_has_derived_predicates_but_none_that_leak():
    text = PETS + "pos(flies(tweety)). big(X) :- bird(X), not small(X). up(X) :- flies(X). cheat(X) :- pos(flies(X))."
    assert [each.name for each in task_of(text).relations] == ["big", "bird", "cat", "small"]
    assert [each.name for each in task_of(text, use=["bird", "cat/1"], ignore=["cat"]).relations] == ["bird"]
    with pytest.raises(TaskError, match="cheat/1 depends on flies/1"):
        task_of(text, use=["cheat"])
    with pytest.raises(TaskError, match="did you mean bird"):
        task_of(text, ignore=["brid"])


def test_each_column_of_a_table_is_there_once(tmp_path):
    (path := tmp_path / "pets.csv").write_text("id,Kind,Weight\ntweety,bird,1\ntom,cat,40\n")
    assert [str(each) for each in task_of("flies(tweety).", files=[path]).relations] == ["kind/2", "row/1", "weight/2"]


def test_small_integers_as_ids_and_as_quantities():
    text = "".join(f"piece({n}, p{n}). size(p{n}, {n % 10}). {'pos' if n % 2 else 'neg'}(won({n}))." for n in range(99))
    found = slots(task_of(text + "small(0). small(1). small(2).", ("won", 1)))
    scene, size = found["piece"][0], found["size"][1]
    assert scene.type == found["won"][0].type != size.type == found["small"][0].type
    assert (scene.takes_constant, scene.is_quantity) == (False, False)
    assert (size.takes_constant, size.is_quantity) == (True, True)
