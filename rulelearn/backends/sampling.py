"""Learning from an engine's tables: draw a sample there, learn from it here, and count the rules there."""

from contextlib import closing
from typing import Any

from rulelearn.backends import recounting
from rulelearn.backends.connection import Connection
from rulelearn.backends.drawing import Drawing
from rulelearn.backends.driver import Driver
from rulelearn.backends.samples import WITHOUT_ENGINE, Sampler, Scope
from rulelearn.backends.tables import make_views
from rulelearn.errors import TaskError, warn
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate
from rulelearn.learners.registry import find_learner
from rulelearn.learners.settings import Setting, parse_settings
from rulelearn.learning import driver
from rulelearn.learning.abilities import with_task
from rulelearn.models.model import SavedModel
from rulelearn.sql.operands import InexpressibleError
from rulelearn.tasks.declarations import declarations_for, declared_target
from rulelearn.tasks.targets import Target

SIZE = 20_000
_SIZE = Setting(SIZE, "about how many examples are drawn", least=1)


def learn(connection: Connection, knowledge: Knowledge, size: int = SIZE, **choices: Any) -> SavedModel:
    """`choices` are the keywords of `driver.learn`."""
    size, seed = _SIZE.read("sample", size), driver.SEED.read("seed", choices.get("seed", 0))
    method = find_learner(choices.get("learner", "rules"))
    chosen = parse_settings(method.settings, choices.get("settings", {}), method.name)
    if method.sequential:
        raise TaskError(f"the {method.name} learner reads sequences, which a sample would break", hint=WITHOUT_ENGINE)
    if method.fit_graph:
        raise TaskError(f"the {method.name} learner follows paths, which a sample would break", hint=WITHOUT_ENGINE)
    if choices.get("target") is None and method.fit_rows and not any(each.label for each in knowledge.predicates()):
        raise TaskError("on an engine, learning needs a target by which to draw the sample", hint=WITHOUT_ENGINE)
    goal = declared_target(knowledge, choices.get("target"), declarations_for(knowledge, choices.get("bias")))
    with closing(Drawing(connection, knowledge.links)) as drawing:
        sampler = Sampler(connection, knowledge, drawing, size, seed)
        if isinstance(goal, Predicate):
            sample, drawn, total, examples = sampler.of_predicate(goal)
        else:
            regresses = False
            if method.fit_table or method.fit_numbers:  # settled here, since a sample may lack some of the values
                task = with_task(method, chosen, goal.column.header, sampler.holds_quantities(goal)).task
                choices["settings"], regresses = {**choices.get("settings", {}), "task": task}, task == "regress"
            scope = Scope(**{key: choices[key] for key in Scope._fields if key in choices})
            sample, drawn, total, examples = sampler.of_column(goal, regresses, scope)
    model = driver.learn(sample, examples=examples, **choices)
    counts = _counts(connection, knowledge, model, goal, drawn < total)
    notes = [f"Learned from a sample of {drawn:,} of the {total:,} examples, drawn with seed {seed}.", counts.summary]
    if counts.rules:
        recounted = f"The numbers of the rules of {model.header.defines} are of all the data."
        notes.append(f"{recounted} Other figures are of the sample.")
    else:
        notes.append("The other figures are of the sample.")
    return recounting.annotated(model, notes, counts.rules)


def _counts(
    connection: Connection, knowledge: Knowledge, model: SavedModel, goal: Target, is_sample: bool
) -> recounting.Counts:
    """A model that the engine cannot run is still the model that was asked for."""
    view = model.applied_to(knowledge)
    make_views(view.catalog)
    try:
        Driver(connection, view).check([model.header.defines.open_atom])
    except InexpressibleError as refusal:
        warn(f"the model's figures are of the sample alone, since {refusal.message}")
        return recounting.Counts("The engine cannot run this model, so it was not counted on all the data.")
    if isinstance(goal, Predicate):
        return recounting.count_examples(connection, view, model)
    table = view.catalog.focus
    assert table
    truth = view.catalog.name_of(table, table.columns[goal.column.position]).open_atom
    count = recounting.count_errors if model.header.regresses else recounting.count_classes
    return count(connection, view, model, truth, is_sample)
