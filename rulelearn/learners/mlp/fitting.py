"""From a task to the facts of a trained network."""

import textwrap
from collections.abc import Sequence

import numpy as np

from rulelearn.errors import LimitError
from rulelearn.features.encoding import MOST_CELLS, Encoding
from rulelearn.learners.contract import Hypothesis
from rulelearn.learners.mlp.network import Network, count_weights
from rulelearn.learners.mlp.outputs import Output, heads_of, output_for, wanted_values
from rulelearn.learners.mlp.saving import LEGEND, check_size, network_facts
from rulelearn.learners.mlp.settings import MlpSettings
from rulelearn.learners.mlp.training import Examples, Outcome, train
from rulelearn.learners.mlp.vectors import with_columns
from rulelearn.search.budget import Run
from rulelearn.tasks.attributes import Nominal, Numeric
from rulelearn.tasks.regression import RegressionTask
from rulelearn.tasks.tabular import TabularTask


def fit(task: TabularTask | RegressionTask, settings: MlpSettings, run: Run) -> Hypothesis:
    from threadpoolctl import threadpool_limits

    view, targets = task.view, [_target(task)]
    if settings.also:
        view, targets = with_columns(view, targets[0], task.source, settings.also)
    encoding = Encoding.fit(view, standardise=settings.scale == "standard")
    outputs = [output_for(each) for each in targets]
    network = _untrained(encoding.width, outputs, len(view), settings)
    # Threads would add the same products in another order. Overflow is reported as divergence.
    with threadpool_limits(1, "blas"), np.errstate(all="ignore"):
        wanted = np.hstack(list(map(wanted_values, outputs, targets)))
        outcome = train(network, Examples(encoding.matrix(view).astype(np.float32), wanted), settings, run)
    facts = network_facts(task.defines, network, encoding.labels, outputs, settings.loss)
    others = ", ".join(f"predicted_{each.name}/2" for each in outputs[1:])
    notes = (
        f"A network of {'-'.join(map(str, network.sizes))} units, by backpropagation from {len(view)} rows.",
        *_account(outcome, settings),
        *textwrap.wrap(f"It also defines {others}." if others else "", 98),
        *encoding.legend,
        *(f"  {LEGEND[name]}" for name in facts),
    )
    return Hypothesis((*encoding.facts(task.defines), *facts.values()), notes, encoding.reads(view))


def _target(task: TabularTask | RegressionTask) -> Nominal | Numeric:
    if isinstance(task, RegressionTask):
        return task.numbers
    return Nominal(task.defines.name.removeprefix("predicted_"), task.classes.values, task.classes.codes)


def _untrained(inputs: int, outputs: Sequence[Output], rows: int, settings: MlpSettings) -> Network:
    sizes = (inputs, *settings.hidden, sum(each.width for each in outputs))
    check_size(sizes)
    if rows * sizes[-1] > MOST_CELLS:
        message = f"{rows:,} rows of {sizes[-1]:,} classes are over {MOST_CELLS:,} numbers"
        raise LimitError(message, hint="for a target of numbers, --set task=regress")
    if min(rows, settings.batch) * sum(sizes) > MOST_CELLS:
        message = f"a batch of {settings.batch:,} rows in {sum(sizes):,} units is over {MOST_CELLS:,} numbers"
        raise LimitError(message, hint="use a smaller batch")
    parameters = np.empty(count_weights(sizes), np.float32)
    return Network(sizes, settings.activation, heads_of(outputs, settings.loss), parameters)


def _account(outcome: Outcome, settings: MlpSettings) -> tuple[str, str]:
    reason = f"after {settings.patience} with no progress" if outcome.has_settled else "the limit"
    rows = f"{outcome.held_out} held-out" if outcome.held_out else "the training"
    return (
        f"Training ended at epoch {outcome.epochs}, {reason}.",
        f"These are the weights of epoch {outcome.kept}, with a mean error of {outcome.error:.3g} on {rows} rows.",
    )
