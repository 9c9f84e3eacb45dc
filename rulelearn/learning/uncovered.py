"""What to tell someone whose relational model leaves examples uncovered. It names them, so it is no part of a model."""

from collections.abc import Iterator

from rulelearn.knowledge import Knowledge
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Negation, Predicate, Rule
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.registry import find_learner
from rulelearn.models.model import SavedModel
from rulelearn.plurals import listed, listed_of
from rulelearn.tasks.coverage import derived
from rulelearn.tasks.declarations import Declarations
from rulelearn.tasks.examples import Examples, Negatives, stated_examples
from rulelearn.tasks.relational import RelationalTask

_LISTED = 5

_REMEDIES = """no rule was found. Things to try:
  see with --types whether the arguments that should join have one type
  define a helper rule for a step that needs arithmetic, an aggregate or many joins
  add examples: a rule must explain enough of them to pay for its length
  search wider with --set beam=10, or loosen the bias if there is one"""


def uncovered_advice(knowledge: Knowledge, model: SavedModel) -> Iterator[str]:
    target = model.header.defines
    if model.header.is_of_table or model.header.reading or model.header.is_of_links:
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


def fits_badly(found: Hypothesis, task: RelationalTask, declared: Declarations | None) -> bool:
    """Whether there is no rule, or there are mistakes that a bias may be to blame for."""
    rules = [each for each in found.statements if isinstance(each, Rule)]
    if not rules or declared is None or task.examples.source is Negatives.PRESUMED:
        return not rules
    return task.examples.coverage(task.examples.positives, 0) not in found.notes


def what_was_searched(task: RelationalTask, declared: Declarations | None) -> str:
    """With what a bias ruled out, and how to allow it."""
    bias, is_aleph = task.bias, declared is not None and declared.is_exhaustive
    tried = {"recursion": bias.recursion, "invented predicates": bias.invention and not task.runnable}
    limits = {"variables": bias.most_variables, "literals in a body": bias.most_literals, "rules": bias.most_rules}
    run = [each.predicate for each in task.runnable.procedures] if task.runnable else []
    lines = [f"searched: rules over {listed([str(each) for each in sorted({*task.relations, *run})])}"]
    if kinds := [name for name, is_tried in tried.items() if is_tried]:
        lines[0] += f", also with {' and '.join(kinds)}"
    if bounds := [f"{name}: {most}" for name, most in limits.items() if most]:
        lines.append(f"the limits of the bias are {', '.join(bounds)}")
    if not bias.recursion:
        how = f"a modeb, and any determination, for {task.target}" if is_aleph else "enable_recursion."
        lines.append(f"to try recursion, give the bias  {how}")
    if not bias.invention and not task.runnable:
        lines.append("to try invented predicates, give the bias  enable_pi.")
    return "\n  ".join(lines)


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
