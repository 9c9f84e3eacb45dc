"""The Python interface. It wires the layers together, and is all of them that a program may rely on."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeAlias, TypeVar, cast

from rulelearn.engine.limits import Limits
from rulelearn.errors import Origin, SettingError, SourceError
from rulelearn.files import PROGRAM_ENDINGS, check_not_named_as_data, read_bytes
from rulelearn.knowledge import Answers, Knowledge
from rulelearn.knowledge.draft import LoadedModel
from rulelearn.language.parser import parse_goal, parse_program
from rulelearn.language.syntax import Statement
from rulelearn.notebook import code_html
from rulelearn.sources.options import TableOptions
from rulelearn.terms import as_text
from rulelearn.values import Value

if TYPE_CHECKING:
    import datetime

    from rulelearn.backends.remote import Remote
    from rulelearn.evaluation.result import Evaluation
    from rulelearn.explanation import Explanation
    from rulelearn.learning.links import Completion
    from rulelearn.models.model import Predictions, SavedModel
    from rulelearn.probability.network import Network

Kind = TypeVar("Kind")


class DataFrame(Protocol):
    """Of pandas or polars, neither of which need be installed."""

    @property
    def columns(self) -> Any: ...


class Graph(Protocol):
    """Of networkx."""

    def is_multigraph(self) -> bool: ...


Source: TypeAlias = str | os.PathLike[str] | DataFrame | Graph | Mapping[str, DataFrame]
Links: TypeAlias = dict[tuple[str, Value, Value], float]


class Model:
    """A learned program. Its text, which `str` gives, is all there is to it. Made by `learn` and `load_model`."""

    def __init__(self, saved: "SavedModel") -> None:
        self._saved = saved
        self._latest: Completion | None = None

    def predict(self, kb: "KnowledgeBase | Source", top: int | None = None) -> "Predictions | Links":
        """Each row's key and value; for a relation, the arguments of each derived fact and True.

        A model of links gives the `top` likeliest missing facts, or 100, as (relation, subject, object) with a score.
        Anything but a knowledge base is loaded first.
        """
        loaded = _loaded(kb, triples="auto" if self._saved.header.is_of_links else None)
        if self._saved.header.is_of_links:
            return _in_text({each[:3]: each.score for each in self._completion(loaded).missing(top)}, loaded)
        if top is not None:
            raise SettingError("top is only for a model of links")
        if loaded._remote:
            return loaded._remote.predict(self._saved)
        return _in_text(self._saved.predict(loaded._knowledge, as_written=True), loaded)

    def rank(self, kb: "KnowledgeBase | Source", goal: str, top: int = 10) -> list[tuple[Value, float]]:
        """By a model of links, the likeliest answers to a goal such as `born_in(ada, X)` that are not yet facts.

        Each comes with its score, the best first. Equal ones go in the order of their values.
        """
        ranked = self._completion(_loaded(kb, triples="auto")).rank(parse_goal(_expect(goal, str, "rank")), top)
        return [(as_text(value), score) for value, score in ranked]

    def _completion(self, kb: "KnowledgeBase") -> "Completion":
        from rulelearn.learning.links import Completion

        knowledge, latest = kb._embedded("ranking links"), self._latest
        if latest is None or not latest.is_of(knowledge):
            latest = self._latest = Completion.by(self._saved, knowledge)
        return latest

    def probabilities(self, kb: "KnowledgeBase | Source") -> Mapping[Value, Mapping[Value, float]]:
        """For each row's key, the probability of each class. An error if the model has none."""
        from rulelearn.learning.computed_models import probabilities

        return _in_text(probabilities(self._saved, (loaded := _loaded(kb))._embedded("probabilities")), loaded)

    def refit(self, kb: "KnowledgeBase | Source") -> "Model":
        """A new model with the same rules and comments, whose numbers are estimated on these labelled rows."""
        from rulelearn.learning.refitting import refit

        return Model(refit(self._saved, _loaded(kb)._embedded("refit")).model)

    @property
    def network(self) -> "Network":
        """The Bayesian network that the model is. An error if it is none."""
        from rulelearn.learning.computed_models import network

        return network(self._saved)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Replaces the file only once the new one is whole, and never a table or a program that is no model."""
        check_free_for_model(Path(path))
        self._saved.save(Path(path))

    def __str__(self) -> str:
        return self._saved.text

    def __repr__(self) -> str:
        return f"<Model of {self._saved.header.defines} by {self._saved.header.learner}>"

    def _repr_html_(self) -> str:
        return code_html(self._saved.text)


class KnowledgeBase:
    """Facts, rules and tables to ask and learn from. Made by `load`."""

    def __init__(self, knowledge: Knowledge, options: TableOptions, remote: "Remote | None" = None) -> None:
        self._knowledge, self._options, self._remote = knowledge, options, remote

    def add(self, program: str | Model) -> None:
        """Adds all of some text or of a model, or after an error none of it."""
        receiver = self._remote or self._knowledge
        if isinstance(program, Model):
            receiver.add_text(program._saved.text, program._saved.source)
        else:
            receiver.add_text(_expect(program, str, "add"))

    def retract(self, clauses: str) -> None:
        """Takes away facts and rules. One that is not there is an error, and then none is taken."""
        self._knowledge.retract(parse_program(_expect(clauses, str, "retract")))

    def query(self, goal: str) -> Answers:
        """The values of the goal's named variables.

        >>> kb = load()
        >>> kb.add("parent(ann, bob). parent(bob, cy).")
        >>> list(kb.query("parent(ann, X), parent(X, Y)"))
        [('bob', 'cy')]
        """
        return (self._remote or self._knowledge).query(_expect(goal, str, "query"))

    def probability(self, goal: str, given: str | None = None) -> dict[tuple[Value, ...], float]:
        """The probability of each answer, given the program's evidence and `given`. A ground goal has the key ()."""
        from rulelearn.knowledge.inference import probabilities

        knowledge, query = self._embedded("probability"), parse_goal(_expect(goal, str, "probability"))
        condition = None if given is None else parse_goal(_expect(given, str, "probability's given"))
        return _in_text(probabilities(knowledge, query, condition), self)

    def why(self, goal: str, depth: int | None = None) -> "Explanation":
        """A shortest or most probable proof of the goal, or why there is none. `depth` opens more of a large one."""
        from rulelearn.explanation import explain

        return explain(self._embedded("why"), _expect(goal, str, "why"), depth)

    def close(self) -> None:
        """Drops the temporary tables of the engine that `load` was given, if any, and disconnects from it."""
        if self._remote:
            self._remote.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _embedded(self, work: str) -> Knowledge:
        if self._remote:
            raise SettingError(f"{work} runs only on the embedded engine", hint="load the sources without engine=")
        return self._knowledge

    def __repr__(self) -> str:
        return f"<KnowledgeBase of {len(self._knowledge.predicates())} predicates>"


def load(
    *sources: Source,
    engine: str | None = None,
    max_memory: int | None = None,
    max_rounds: int | None = None,
    max_work: int | None = None,
    **options: object,
) -> KnowledgeBase:
    """A knowledge base of programs, models, tables, data frames and graphs. `options` say how tables are read.

    A rule is stopped once the process would hold `max_memory` bytes, or it has invented numbers for `max_rounds`.
    One that goes in circles and bounds none of its numbers is stopped after `max_work` as well.
    With an `engine`, such as "duckdb:shop.db" or "local[*]", tables stay where they are and the work is done there.
    """
    for name, limit in (("max_memory", max_memory), ("max_rounds", max_rounds), ("max_work", max_work)):
        if limit is not None and not (isinstance(limit, int) and limit > 0):
            raise SettingError(f"{name} takes a positive integer, not {limit!r}")
    reading = TableOptions.parse(options)
    limits = Limits(max_memory, max_rounds or Limits.rounds, max_work or Limits.work)
    if engine is not None:
        from rulelearn.backends.remote import Remote

        remote = Remote(_expect(engine, str, "load's engine"), sources, reading, resolve_model, limits)
        return KnowledgeBase(remote.knowledge, reading, remote)
    knowledge = open_knowledge(sources, reading)
    knowledge.limits = limits
    return KnowledgeBase(knowledge, reading)


def learn(
    kb: KnowledgeBase,
    *,
    target: str | None = None,
    learner: str = "rules",
    bias: str | os.PathLike[str] | None = None,
    pin: str | os.PathLike[str] | None = None,
    use: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
    as_of: "str | datetime.date | None" = None,
    outcome: str | Iterable[str] = (),
    seed: int = 0,
    timeout: float | None = None,
    sample: int | None = None,
    **settings: object,
) -> Model:
    """A model of a column or a predicate. `settings` are the learner's own. An engine draws `sample` examples."""
    from rulelearn.learning import driver

    remote = _expect(kb, KnowledgeBase, "learn")._remote
    if sample is not None and not remote:
        raise SettingError("only an engine draws a sample", hint="load the sources with engine=")
    fit = partial(remote.learn, sample) if remote else partial(driver.learn, kb._knowledge)
    saved = fit(
        target=target,
        learner=learner,
        settings=settings,
        bias=None if bias is None else Path(bias),
        pin=None if pin is None else Path(pin),
        use=_names(use),
        ignore=_names(ignore),
        as_of=None if as_of is None else str(as_of),
        outcome=_names(outcome),
        seed=seed,
        timeout=timeout,
    )
    return Model(saved)


def learn_probabilities(
    kb: KnowledgeBase | Source, examples: Source, *, seed: int = 0, timeout: float | None = None
) -> str:
    """The text of the program file that has `t(_)` for some probabilities, with the likeliest numbers in their place.

    `examples` is a file of evidence with a line of `---` between examples, or a table with a column for each atom.
    """
    from rulelearn.learning import driver, interpretations, parameters

    knowledge = _loaded(kb)._embedded("learn_probabilities")
    found = interpretations.read_examples(examples, TableOptions())
    return parameters.learn_probabilities(knowledge, found, driver.run_of(seed, timeout))


def evaluate(
    kb: KnowledgeBase,
    *,
    target: str | None = None,
    learners: str | Iterable[str] = (),
    model: Model | None = None,
    against: Model | None = None,
    folds: int | None = None,
    holdout: float | None = None,
    test: "Source | list[Source] | tuple[Source, ...]" = (),
    group: str | None = None,
    split: str | None = None,
    curve: Mapping[str, Iterable[object]] | None = None,
    bias: str | os.PathLike[str] | None = None,
    use: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
    as_of: "str | datetime.date | None" = None,
    outcome: str | Iterable[str] = (),
    seed: int = 0,
    timeout: float | None = None,
    **settings: object,
) -> "Evaluation":
    """How well learners, or a model, predict unseen cases. `test` gives sources, which are read as `kb`'s were."""
    from rulelearn.evaluation import dispatch
    from rulelearn.evaluation.request import Request

    if curve is not None and not (isinstance(curve, Mapping) and len(curve) == 1):
        raise SettingError(
            f"curve takes one setting with its values, such as {{'max_depth': [1, 2, 3]}}, not {curve!r}"
        )
    if isinstance(test, KnowledgeBase):
        raise TypeError("test takes files or data frames, not a KnowledgeBase")
    request = Request(
        target=target,
        learners=_names(learners),
        model=None if model is None else _expect(model, Model, "evaluate's model")._saved,
        against=None if against is None else _expect(against, Model, "evaluate's against")._saved,
        folds=folds,
        holdout=holdout,
        test=list(test) if isinstance(test, list | tuple) else [test],
        group=group,
        split=split,
        curve=next(((key, list(values)) for key, values in (curve or {}).items()), None),
        settings=settings,
        bias=None if bias is None else Path(bias),
        use=_names(use),
        ignore=_names(ignore),
        as_of=None if as_of is None else str(as_of),
        outcome=_names(outcome),
        seed=seed,
        timeout=timeout,
    )
    remote = _expect(kb, KnowledgeBase, "evaluate")._remote
    return remote.evaluate(request) if remote else dispatch.evaluate(kb._knowledge, request, kb._options)


def load_model(path: str | os.PathLike[str]) -> Model:
    from rulelearn.models.model import SavedModel

    return Model(SavedModel.read(Path(path)))


def load_network(path: str | os.PathLike[str]) -> "Network":
    """The Bayesian network in a BIF file, a program or a model."""
    from rulelearn.probability import loading
    from rulelearn.sources.opening import is_table

    if is_table(Path(path)):
        raise SourceError("this is a table, not a network", Origin(str(path)), "learn one with --learner bayes_net")
    return load_model(path).network if is_model_file(Path(path)) else loading.load_network(Path(path))


def check_free_for_model(path: Path) -> None:
    check_not_named_as_data(path)
    is_program = path.suffix.lower() in PROGRAM_ENDINGS and os.path.isfile(path)  # noqa: PTH113
    if is_program and read_bytes(path).strip() and not is_model_file(path):
        raise SourceError(f"will not overwrite {path}, which is not a model", hint="give another name, or delete it")


def is_model_file(path: Path) -> bool:
    return os.path.isfile(path) and re.search(rb"(?m)^[^%\n]*:-\s*model\(", read_bytes(path)) is not None  # noqa: PTH113


def open_knowledge(sources: Iterable[object], options: TableOptions) -> Knowledge:
    knowledge = Knowledge(resolve_model)
    knowledge.load(*sources, options=options)
    return knowledge


def resolve_model(statements: Sequence[Statement]) -> LoadedModel:
    from rulelearn.models.header import Header
    from rulelearn.models.inputs import conform_beside
    from rulelearn.models.migration import migrated

    statements = migrated(statements)
    header = Header.of(statements)
    read_tables = partial(conform_beside, header, statements)
    if not header.reading:
        return LoadedModel(statements, read_tables)  # without the wait for the learners' imports
    from rulelearn.learning.computed_models import resolve

    return LoadedModel(statements, read_tables, resolve(statements))


def _in_text(results: Kind, kb: KnowledgeBase) -> Kind:
    """In Python a term is its text."""

    def converted(part: Any) -> Any:
        if isinstance(part, dict):
            return {converted(key): converted(value) for key, value in part.items()}
        return tuple(map(as_text, part)) if isinstance(part, tuple) else as_text(part)

    return cast(Kind, converted(results)) if kb._knowledge.dictionary.has_cells else results


def _loaded(kb: KnowledgeBase | Source, triples: str | None = None) -> KnowledgeBase:
    return kb if isinstance(kb, KnowledgeBase) else load(kb, triples=triples)


def _names(names: str | Iterable[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else list(names)


def _expect(value: object, kind: type[Kind], function: str) -> Kind:
    if not isinstance(value, kind):
        hint = ": call rulelearn.load on it first" if kind is KnowledgeBase else ""
        raise TypeError(f"{function} takes a {kind.__name__}, not a {type(value).__name__}{hint}")
    return value
