"""What a learner is given, what it returns, and how it describes itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate, Statement
from rulelearn.learners.refits import Labelled, Refit
from rulelearn.learners.settings import setting
from rulelearn.models.model import SavedModel
from rulelearn.models.parameters import Parameters
from rulelearn.models.predictor import Predictor
from rulelearn.search.budget import Run
from rulelearn.sources.table import Table
from rulelearn.tasks.graph import GraphTask
from rulelearn.tasks.regression import RegressionTask
from rulelearn.tasks.relational import RelationalTask
from rulelearn.tasks.tabular import RowsTask, TabularTask
from rulelearn.tasks.view import AttributeView

if TYPE_CHECKING:
    from rulelearn.probability.network import Network

Settings = TypeVar("Settings")


@dataclass(frozen=True)
class Hypothesis:
    statements: tuple[Statement, ...]
    notes: tuple[str, ...] = ()
    """Said in comments above the rules: what was covered, and why the search stopped."""
    reads: AttributeView | None = None
    """If the learner's predictor computes the model's predicate, the attributes that it is to be handed."""
    defines: Predicate | None = None
    """What a model with no target defines."""


class Biases(NamedTuple):
    """What a learner assumes, which decides where it does well."""

    language: str
    search: str
    overfitting: str


@dataclass(frozen=True)
class Learner(Generic[Settings]):
    name: str
    summary: str
    biases: Biases
    settings: type[Settings]
    """A frozen dataclass: the one source of the learner's keywords, `--set` keys and help."""
    fit_table: Callable[[TabularTask, Settings, Run], Hypothesis] | None = None
    fit_numbers: Callable[[RegressionTask, Settings, Run], Hypothesis] | None = None
    """Predicts a column as a quantity. The `task_setting` chooses between this and `fit_table`."""
    fit_relation: Callable[[RelationalTask, Settings, Run], Hypothesis] | None = None
    fit_rows: Callable[[RowsTask, Settings, Run], Hypothesis] | None = None
    """Learns from a table when no target is given."""
    fit_graph: Callable[[GraphTask, Settings, Run], Hypothesis] | None = None
    """Learns the missing facts of binary predicates."""
    predictor: Callable[[Parameters], Predictor] | None = None
    """For a model that is not plain rules: from its parameter facts to the code that predicts."""
    network: Callable[[Parameters], "Network"] | None = None
    """The Bayesian network that such a model is."""
    sequential: str = ""
    """If the order of the rows matters, the setting that names the column of sequences. Folds keep them whole."""
    implied: Callable[[Table, Settings], Settings] | None = None
    """With no target, the settings as a table's columns complete them."""
    refit: Callable[[SavedModel, Knowledge, Labelled], Refit] | None = None
    """Estimates the numbers of one of its models again, given a view that holds it. A rule list needs none."""
    takes_weights: bool = False
    """Whether `fit_table` and `fit_numbers` heed the `weights` of their tasks."""
    has_probabilities: bool = True
    """Whether a model by `fit_table` gives the probability of each class."""

    def task(self, settings: Settings) -> str:
        """`classify`, `regress`, or `auto` if the target is to decide."""
        asked: str = getattr(settings, "task", "auto")
        return "regress" if asked == "auto" and self.fit_numbers and not self.fit_table else asked


def task_setting() -> str:
    """The field `task` of every learner of a column. By the time that it learns one, `auto` has been settled."""
    about = "whether the target is a class or a quantity; auto takes numbers as quantities, but for a few whole codes"
    return setting("auto", about, choices=("auto", "classify", "regress"))
