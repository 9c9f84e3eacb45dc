"""`hmm`: counts where the states are given, and Baum-Welch where they are not."""

from dataclasses import dataclass

from rulelearn.errors import LimitError, SettingError, TaskError, warn
from rulelearn.language.syntax import Predicate
from rulelearn.learners.contract import Biases, Hypothesis, Learner, task_setting
from rulelearn.learners.hmm.baum_welch import baum_welch
from rulelearn.learners.hmm.counting import count
from rulelearn.learners.hmm.facts import MOST_STATES, check_size, model_facts
from rulelearn.learners.hmm.model import HiddenMarkovModel
from rulelearn.learners.hmm.sequences import Sequences, sequences_of, tagged_steps
from rulelearn.learners.hmm.tagger import Tagger
from rulelearn.learners.hmm.unrolling import unroll
from rulelearn.learners.settings import column_setting, setting
from rulelearn.models.parameters import Parameters, parameter_facts
from rulelearn.probability.network import Network
from rulelearn.probability.nodes import MAX_CELLS
from rulelearn.search.budget import Run
from rulelearn.tasks.tabular import RowsTask, TabularTask
from rulelearn.tasks.view import AttributeView

_HIDDEN_STATE = Predicate("hidden_state", 2)
_MOST_UNROLLED = 10_000


@dataclass(frozen=True)
class HmmSettings:
    observe: str = column_setting("", "the column that holds each step's observation")
    sequence: str = column_setting("", "the column that names each row's sequence; without it the table is one")
    order: int = setting(2, "with a target, on how many states before it a state depends", least=1, most=2)
    suffix: int = setting(5, "with a target, by how many last letters an unseen word is judged", least=0, most=20)
    smoothing: float = setting(
        1.0, "how much is kept for what was not seen; 0 is maximum likelihood", least=0, most=1000
    )
    states: int = setting(2, "with no target, the number of hidden states", least=1, most=MOST_STATES[1])
    restarts: int = setting(4, "with no target, the number of random starts", least=1)
    iterations: int = setting(200, "with no target, the most rounds of Baum-Welch", least=1)
    unroll: int = setting(10, "the number of steps in the model's Bayesian network", least=1, most=_MOST_UNROLLED)
    task: str = task_setting()


def fit_tagged(task: TabularTask, settings: HmmSettings, run: Run) -> Hypothesis:
    _refuse_changed(settings, ("states", "restarts", "iterations"), "no target")
    reads = _reads(task.view, settings)
    tagged = tagged_steps(task, reads, _training_sequences(reads))
    check_size(len(tagged.states), len(tagged.symbols), settings.order)
    model = count(tagged, settings.order, settings.smoothing, settings.suffix)
    return _hypothesis(model, task.defines, reads, settings, f"Counted in {len(tagged.path):,} steps.")


def fit_untagged(task: RowsTask, settings: HmmSettings, run: Run) -> Hypothesis:
    _refuse_changed(settings, ("suffix",), "a target")
    reads = _reads(task.view, settings)
    sequences = _training_sequences(reads)
    symbols, steps = sequences.observed.values, sequences.steps
    check_size(settings.states, len(symbols), 1)
    fit = baum_welch(settings.states, symbols, steps, settings.smoothing, settings.restarts, settings.iterations, run)
    ending = "converged" if fit.has_converged else "was stopped"
    note = f"Baum-Welch {ending} in round {fit.rounds}, at a log-likelihood of {fit.log_likelihood:.2f}."
    return _hypothesis(fit.model, _HIDDEN_STATE, reads, settings, note)


def unrolled(parameters: Parameters) -> Network:
    model, wanted = Tagger(parameters).model, parameters.facts("unroll", 1).single()
    length = float(wanted.numbers(least=1, most=_MOST_UNROLLED)[0])
    if not length.is_integer():
        raise wanted.fault(0, "the number of steps is not whole")
    cells = model.emissions.size + (model.transitions if model.second_order is None else model.second_order).size
    if length * cells > MAX_CELLS:
        message = f"{length:,.0f} steps of this model make a network of more than {MAX_CELLS:,} numbers"
        raise LimitError(message, parameters.origin, f"{wanted.predicate.name} may be at most {MAX_CELLS // cells:,}")
    hidden = parameters.defines.name.removeprefix("predicted_")
    return unroll(model, int(length), hidden, parameters.reads.attributes[0].name)


def _refuse_changed(settings: HmmSettings, names: tuple[str, ...], case: str) -> None:
    for name in names:
        if getattr(settings, name) != getattr(HmmSettings, name):
            raise SettingError(f"{name} is for learning with {case}", hint="the values of a target are the states")


def _reads(view: AttributeView, settings: HmmSettings) -> AttributeView:
    if not settings.observe:
        hint = "name it with --set observe=COLUMN, and the column that tells sequences apart with --set sequence=COLUMN"
        raise SettingError("the hmm learner needs to know which column is observed", hint=hint)
    attributes = [view.named(name) for name in (settings.observe, settings.sequence) if name]
    if len(set(attributes)) < len(attributes):
        raise SettingError(f"observe and sequence are two columns, and both name {settings.observe}")
    return view.only(attributes)


def _training_sequences(reads: AttributeView) -> Sequences:
    sequences = sequences_of(reads)
    observed = sequences.observed
    if not observed.values:
        raise TaskError(f"no row has a value in {observed.name}, so there is nothing to learn from")
    if all(not isinstance(each, str) for each in observed.values) and float in set(map(type, observed.values)):
        warn(
            f"{observed.name} holds fractions, and each is taken as a symbol of its own",
            hint="round it to a few levels",
        )
    if sequences.steps.begins.all():
        warn("no sequence has a second step, so no transition is learned", hint="the rows of a sequence share its name")
    return sequences


def _hypothesis(
    model: HiddenMarkovModel, defines: Predicate, reads: AttributeView, settings: HmmSettings, note: str
) -> Hypothesis:
    statements = (parameter_facts(defines, "unroll", [settings.unroll]), *model_facts(model, defines))
    return Hypothesis(statements, (note,), reads, defines)


HMM = Learner(
    name="hmm",
    summary="a hidden Markov model, which tags each step of a sequence",
    biases=Biases(
        language="a state depends on the last one or two, and an observation on its state alone",
        search="counts with a target, and otherwise Baum-Welch from random starts",
        overfitting="rare pairs of states fall back on single ones, and rare words on their suffix and shape",
    ),
    settings=HmmSettings,
    fit_table=fit_tagged,
    fit_rows=fit_untagged,
    predictor=Tagger,
    network=unrolled,
    sequential="sequence",
)
