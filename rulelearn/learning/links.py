"""A model of links, asked about a graph."""

from functools import cached_property

from rulelearn.errors import Origin, TaskError, warn
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Query, Variable
from rulelearn.learners.links.goals import EntityNames, Link, link_of
from rulelearn.learners.links.ranking import Question, Ranker
from rulelearn.learners.settings import Setting
from rulelearn.models.model import SavedModel
from rulelearn.spelling import quote, spell
from rulelearn.values import Value

TOP = Setting(10, "how many answers are listed", least=1)
_ONE_OPEN = "as in born_in(ada, X) or born_in(X, london)"


class Completion:
    """It holds for the knowledge as it was when this was made."""

    def __init__(self, model: SavedModel, knowledge: Knowledge) -> None:
        if not model.header.is_of_links:
            message = f"this is a model of {model.header.defines}, and only a model of links ranks answers"
            raise TaskError(message, Origin(model.source), "learn one with --learner links")
        self.ranker, self._state = Ranker(model.statements, knowledge.as_graph()), knowledge.state

    def is_of(self, knowledge: Knowledge) -> bool:
        return knowledge.state is self._state

    def rank(self, goal: Query, top: int) -> list[tuple[Value, float]]:
        """The best values for the goal's one variable."""
        relation, subject, object_, origin = self.link(goal)
        given = [each for each in (subject, object_) if not isinstance(each, Variable)]
        if len(given) != 1:
            raise TaskError("a goal to rank gives one argument and leaves the other open", origin, _ONE_OPEN)
        return self.ranker.rank(Question(relation, given[0], isinstance(subject, Variable)), TOP.read("top", top))

    def link(self, goal: Query) -> Link:
        """An entity that the graph lacks is only a warning, since it may be new."""
        link, known = link_of(goal, self.ranker.rules), self.ranker.graph.numbers
        ends = (link.subject, link.object)
        for end in ends:
            if not isinstance(end, Variable):
                if end not in known:
                    warn(f"the graph has no entity {spell(end)}", link.origin, self._names.hint(end))
            elif len(end.name) > 1 and end.name in known and all(isinstance(each, Variable) for each in ends):
                hint = f"a capital starts a variable: for the entity write {quote(end.name)}"
                raise TaskError(f"{end.name} is a variable here", link.origin, hint)
        return link

    @cached_property
    def _names(self) -> EntityNames:
        return EntityNames(self.ranker.graph.values)
