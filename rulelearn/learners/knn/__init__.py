"""`knn`: a row is like the examples nearest to it."""

from rulelearn.learners.contract import Biases, Hypothesis, Learner
from rulelearn.learners.knn import facts
from rulelearn.learners.knn.predicting import predictor
from rulelearn.learners.knn.space import check_profiles
from rulelearn.learners.knn.tuning import KnnSettings, answers_of, metric_of, tune
from rulelearn.search.budget import Run
from rulelearn.tasks.regression import RegressionTask
from rulelearn.tasks.tabular import TabularTask
from rulelearn.tasks.view import rows_of


def remember(task: TabularTask | RegressionTask, settings: KnnSettings, run: Run) -> Hypothesis:
    view, target = task.view, task.classes if isinstance(task, TabularTask) else task.numbers
    chosen = tune(view, target, settings, run)
    metric = metric_of(view, target, chosen)
    check_profiles(view.attributes, answers_of(target), metric)
    knowledge, table, places = task.source
    keys = knowledge.dictionary.decode_all(rows_of(knowledge, table).keys[places])
    cases = facts.CaseBase(chosen, metric, keys, view, target)
    notes = [
        f"Nearest neighbours among {len(view)} examples, with k={chosen.k}, symbols={chosen.symbols} "
        f"and weights={chosen.weights}.",
        "  weight(Attribute, W): a difference in it counts W times",
        "  unit(Attribute, U): between numbers, a gap of U is a difference of 1",
        '  example(Key, Value, ..., Target): the values in the order of the weights; "" is a missing one',
    ]
    return Hypothesis(tuple(facts.write(cases, task.defines)), tuple(notes), view)


KNN = Learner(
    name="knn",
    summary="the vote of the k most similar examples, for a class or a number",
    biases=Biases(
        language="the examples themselves, and a distance in which near rows have like targets",
        search="none, but cross-validation chooses k and the distance unless they are set",
        overfitting="several neighbours vote, and attributes that say little may count less",
    ),
    settings=KnnSettings,
    fit_table=remember,
    fit_numbers=remember,
    predictor=predictor,
)
