"""`kmeans`: groups of rows, each around a centre."""

from rulelearn.learners.contract import Biases, Learner
from rulelearn.learners.kmeans.centres import Centres
from rulelearn.learners.kmeans.clustering import KMeansSettings, fit_rows

KMEANS = Learner(
    name="kmeans",
    summary="k clusters of similar rows, with no target",
    biases=Biases(
        language="k centres, and each row belongs to the nearest: so clusters are round, and of similar width",
        search="from several starts, moves each centre to the mean of its rows until no row changes sides",
        overfitting="none but k itself: more clusters always fit better, so choose k by silhouette",
    ),
    settings=KMeansSettings,
    fit_rows=fit_rows,
    predictor=Centres,
)
