"""A model of links, asked about a graph."""

from collections.abc import Sequence
from functools import cached_property

from rulelearn.errors import Origin, TaskError, warn
from rulelearn.knowledge import Knowledge
from rulelearn.language.syntax import Predicate, Query, Statement, Variable
from rulelearn.learners.links.goals import EntityNames, Link, link_of
from rulelearn.learners.links.missing import Missing, likeliest_missing
from rulelearn.learners.links.program import MISSING_LINK, loaded_rules
from rulelearn.learners.links.ranking import Question, Ranker
from rulelearn.learners.settings import Setting
from rulelearn.models.model import SavedModel
from rulelearn.spelling import quote, spell
from rulelearn.values import Value

_OF_A_GOAL, _OF_A_GRAPH = 10, 100
_TOP = Setting(_OF_A_GOAL, "how many answers are listed", least=1)


class Completion:
    """It holds for the knowledge as it was when this was made."""

    def __init__(self, statements: Sequence[Statement], knowledge: Knowledge) -> None:
        self.ranker, self._state = Ranker(statements, knowledge.as_graph()), knowledge.state

    @classmethod
    def by(cls, model: SavedModel, knowledge: Knowledge) -> "Completion":
        if not model.header.is_of_links:
            message = f"this is a model of {model.header.defines}, and only a model of links ranks answers"
            raise TaskError(message, Origin(model.source), "learn one with --learner links")
        return cls(model.statements, knowledge)

    @classmethod
    def within(cls, knowledge: Knowledge) -> "Completion":
        """By the model that is among the sources."""
        if MISSING_LINK not in knowledge.models:
            raise TaskError("no model of links is loaded", hint="load one, or learn one with learner=links")
        return cls(loaded_rules(knowledge), knowledge)

    def is_of(self, knowledge: Knowledge) -> bool:
        return knowledge.state is self._state

    def rank(self, goal: Query, top: int) -> list[tuple[Value, float]]:
        """The best values for the goal's one variable."""
        return self._answers(self._link(goal), top)

    def missing(self, top: int | None, relations: Sequence[Predicate] = ()) -> list[Missing]:
        """The likeliest missing facts of these relations, or else of all."""
        most = _OF_A_GRAPH if top is None else _TOP.read("top", top)
        return likeliest_missing(self.ranker, relations or list(self.ranker.rules), most)

    def table(self, goal: Query | None, top: int | None) -> tuple[list[str], list[tuple[Value, ...]]]:
        """Columns and rows for a goal with one or both arguments open, or for the whole graph."""
        if goal is None:
            return list(Missing._fields), [(*each[:3], _rounded(each.score)) for each in self.missing(top)]
        link = self._link(goal)
        names = [each.name for each in (link.subject, link.object) if isinstance(each, Variable)]
        if len(set(names)) == 2:
            return [*names, "score"], [(*x[1:3], _rounded(x.score)) for x in self.missing(top, [link.relation])]
        answers = self._answers(link, _OF_A_GOAL if top is None else top)
        return [*names, "score"], [(value, _rounded(score)) for value, score in answers]

    def _answers(self, link: Link, top: int) -> list[tuple[Value, float]]:
        given = [each for each in (link.subject, link.object) if not isinstance(each, Variable)]
        if len(given) != 1:
            hint = "as in born_in(ada, X) or born_in(X, london)" + (". `why` explains one fact" if given else "")
            raise TaskError("a goal to rank gives one argument and leaves the other open", link.origin, hint)
        question = Question(link.relation, given[0], isinstance(link.subject, Variable))
        return self.ranker.rank(question, _TOP.read("top", top))

    def _link(self, goal: Query) -> Link:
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


def _rounded(score: float) -> float:
    return float(f"{score:.4g}")
