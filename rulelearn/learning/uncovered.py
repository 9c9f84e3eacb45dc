"""What to tell someone whose relational model leaves examples uncovered. It names them, so it is no part of a model."""

from collections.abc import Iterator

from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Negation, Predicate, Rule
from rulelearn.learners.registry import find_learner
from rulelearn.models.model import SavedModel
from rulelearn.plurals import listed_of
from rulelearn.tasks.coverage import derived
from rulelearn.tasks.examples import Examples, stated_examples

_LISTED = 5

_REMEDIES = """no rule was found. Things to try:
  see with --types whether the arguments that should join have one type
  define a helper rule for a step that needs arithmetic, an aggregate or many joins
  add examples: a rule must explain enough of them to pay for its length
  search wider with --set beam=10, or loosen the bias if there is one"""


def uncovered_advice(knowledge: Knowledge, model: SavedModel) -> Iterator[str]:
    target = model.header.defines
    if model.header.is_of_table or model.header.reading:
        return
    if _had_no_target(model):
        return
    if not any(isinstance(each, Rule) for each in model.statements):
        yield _REMEDIES if model.header.learner == "rules" else "no rule was found"
        return
    stated = stated_examples(knowledge, target)
    positives = Examples(stated.columns[:, : stated.positives], stated.positives, stated.source)
    missed = positives.columns[:, ~derived(model.applied_to(knowledge), target, positives)]
    if count := missed.shape[1]:
        atoms = (Atom(target.name, tuple(knowledge.dictionary.decode_all(row))) for row in missed.T[:_LISTED])
        how = _how_to_list(knowledge, target) if count > _LISTED else ""
        listing = listed_of(count, list(map(show, atoms)))
        yield f"not covered: {listing}{how}\n  `why` with the model and one of these says what it lacks"


def _had_no_target(model: SavedModel) -> bool:
    learner = find_learner(model.header.learner)
    if learner.fit_rows is None:
        return False
    defines = model.header.defines
    return learner.fit_table is None or not any(
        isinstance(each, Rule) and each.head.predicate == defines for each in model.statements
    )


def _how_to_list(knowledge: Knowledge, target: Predicate) -> str:
    examples = target._replace(label="pos")
    if not knowledge.defines(examples):
        return ""
    return f"\n  to list them, query the model with  {show(examples.open_atom)}, {show(Negation(target.open_atom))}"
