"""The `links` learner: weighted rules for the missing facts of a knowledge graph."""

from rulelearn.learners.contract import Biases, Hypothesis, Learner
from rulelearn.learners.links.settings import LinkSettings
from rulelearn.plurals import counted
from rulelearn.search.budget import Run
from rulelearn.tasks.graph import GraphTask
from rulelearn.tasks.graph_relations import without_leaks


def fit_graph(task: GraphTask, settings: LinkSettings, run: Run) -> Hypothesis:
    from rulelearn.learners.links.mining import mine
    from rulelearn.learners.links.program import MISSING_LINK, as_rules, check_names

    check_names(task)
    found = [(part.graph, *each) for part in without_leaks(task) for each in mine(part, settings, run).items()]
    found.sort(key=lambda each: each[0].relations[each[1]])
    rules = tuple(rule for each in found for rule in as_rules(*each))
    size, facts = sum(len(mined) for *_, mined in found), len(task.graph.edges.targets) // 2
    notes = (
        f"{counted(size, 'rule')}, learned from {counted(facts, 'fact')}.",
        "A predicted_ rule proposes a fact. Its score is the sum of the weights of all rules that hold of it.",
    )
    return Hypothesis(rules, notes, defines=MISSING_LINK)


LINKS = Learner(
    name="links",
    summary="weighted rules that rank the missing facts of a knowledge graph",
    biases=Biases(
        language="paths in either direction, and rules of one step that end in a constant; their weights add up",
        search="paths are sampled between the ends of facts, and constants counted",
        overfitting="each fact is hidden while it is asked for; an L1 penalty drops what adds nothing",
    ),
    settings=LinkSettings,
    fit_graph=fit_graph,
)
