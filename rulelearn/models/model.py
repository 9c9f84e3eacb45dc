"""A model is its text. This reads the text, saves it, and evaluates it on a knowledge base."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import numpy as np

from rulelearn import progress
from rulelearn.core.relation import Relation
from rulelearn.errors import Origin, TaskError
from rulelearn.files import read_text, replacing
from rulelearn.knowledge import Knowledge
from rulelearn.knowledge.versions import check_version
from rulelearn.language.parser import parse_program
from rulelearn.language.printer import show, show_program
from rulelearn.language.syntax import Atom, Choice, Directive, Facts, Query, Statement
from rulelearn.models.header import Header
from rulelearn.models.history import require_history
from rulelearn.models.inputs import conform, inputs, value_tests
from rulelearn.models.migration import migrated
from rulelearn.sources.opening import is_table
from rulelearn.sources.table import Table
from rulelearn.values import Value

Predictions: TypeAlias = dict[Value, Value] | dict[tuple[Value, ...], bool]

_VERSION = re.compile(r"(?:\s|%[^\n]*\n)*:-\s*model\(\s*version\s*=\s*([0-9]{1,9})\b")
_HEADER = re.compile(r"\bmodel\b")
_NOT_A_MODEL = "this file is not a model"


class SavedModel:
    def __init__(self, text: str, source: str = "<model>", header: Header | None = None) -> None:
        """Whoever has just written the text gives its header, and so spares parsing it until it is used."""
        self._text, self.source = text, source
        self.header = header or self._read_header()

    @property
    def text(self) -> str:
        return self._text

    @cached_property
    def statements(self) -> list[Statement]:
        return migrated(self._written)

    @cached_property
    def _written(self) -> list[Statement]:
        return parse_program(self.text, self.source)

    @property
    def is_distribution(self) -> bool:
        """Whether it is a probabilistic program, as a network learned with no target is."""
        return not self.header.is_of_table and any(isinstance(each, Choice) for each in self.statements)

    def _read_header(self) -> Header:
        if opening := _VERSION.match(self.text):  # a later format may not even parse
            check_version(int(opening[1]), Origin(self.source, self.text.count("\n", 0, opening.end()) + 1))
        first = self._written[0] if _HEADER.search(self.text) and self._written else None
        if not isinstance(first, Directive) or first.name != "model":
            hint = "a model begins with :- model(version=2, ...), as `rulelearn learn -o` writes it"
            raise TaskError(_NOT_A_MODEL, Origin(self.source), hint)
        return Header.of(self.statements)

    @classmethod
    def read(cls, path: Path) -> "SavedModel":
        if is_table(path):
            hint = "it holds data: name the model, which `rulelearn learn -o` writes, and then its data"
            raise TaskError(_NOT_A_MODEL, Origin(str(path)), hint)
        return cls(read_text(path), str(path))

    def save(self, path: Path) -> None:
        with replacing(path) as file:
            file.write(self.text)

    def predict(self, knowledge: Knowledge, as_written: bool = False) -> Predictions:
        """Each row's value, in the table's order; or each fact that a relational model derives, sorted.

        A relation that needs an argument bound has no list of facts, so those among the stated examples are given.
        With `as_written`, a key such as `31.03.2025` keeps its spelling, so that the result joins to the file.
        """
        if self.is_distribution:
            hint = "load it and ask with `query --given`, or learn it with --target to classify rows"
            raise TaskError("this model is a distribution with no target, so it predicts nothing", hint=hint)
        view = self.applied_to(knowledge)
        require_history(self.header, view.catalog)
        if table := view.catalog.focus:
            keys, values = self.row_values(view, table)
            return dict(zip(table.written_keys(keys) if as_written else keys, values, strict=True))
        goal = self.header.defines.open_atom
        if view.can_solve([goal], goal.terms):
            return dict.fromkeys(view.query(Query((goal,))).rows(), True)
        return dict.fromkeys(_derived_examples(view, goal), True)

    def applied_to(self, knowledge: Knowledge) -> Knowledge:
        """A view in which the model alone defines its predicate, and tables are read by its record."""
        used = inputs(self.statements, self.header.reading)
        view = knowledge.view(
            hide=[self.header.defines], catalog=conform(knowledge.catalog, self.header, self.statements)
        )
        unseen = [Directive("dynamic", (each,)) for each in value_tests(self.header, used) if not view.defines(each)]
        view.add([*self.statements, *unseen])
        return view

    def refuse_links(self, work: str) -> None:
        """For work that would drop the weights, and so present every guess as a prediction."""
        if self.header.is_of_links:
            hint = "ask it with `predict` and `why`, and measure it with `evaluate`"
            raise TaskError(f"{work} does not take a model of links", Origin(self.source), hint)

    def row_values(self, view: Knowledge, table: Table) -> tuple[list[Value], list[Value]]:
        keys, values = view.relation(self.header.defines).columns
        rows = table.row_codes(view.dictionary)
        order = np.argsort(keys, kind="stable")
        first, last = (np.searchsorted(keys[order], rows, side) for side in ("left", "right"))
        if (last - first > 1).any():
            row = int(np.argmax(last - first > 1))
            several = sorted(map(show, view.dictionary.decode_all(values[order[first[row] : last[row]]])))
            message = f"the model gives this row more than one value: {', '.join(several[:5])}"
            hint = f"with :- ordered({self.header.defines}). only the first rule that fires gives a value"
            raise TaskError(message, table.origin(row), hint)
        chosen = order[first[last > first]]
        decode = view.dictionary.decode_all
        return decode(keys[chosen]), decode(values[chosen])


def _derived_examples(view: Knowledge, goal: Atom) -> Iterable[tuple[Value, ...]]:
    stated = [replace(goal, label=label) for label in ("pos", "neg")]
    columns = [view.solve([each, goal], goal.terms).columns for each in stated if view.defines(each.predicate)]
    if not columns:
        message = f"{goal.predicate} needs an argument bound, so its facts cannot be listed"
        hint = f"ask it a goal with `query`, or load cases to test as pos({goal.name}(...)). and neg({goal.name}(...))."
        raise TaskError(message, hint=hint)
    progress.notice.info("%s needs an argument bound, so these are the stated examples that it derives", goal.predicate)
    return view.tuples(Relation.distinct(np.hstack(columns))).rows()


class ModelOfChoices(SavedModel):
    """A distribution just learned, whose network can be made without parsing the text."""

    def __init__(self, text: str, choices: Sequence[Statement], source: str, header: Header) -> None:
        super().__init__(text, source, header)
        self.choices = choices


class ModelOfFacts(SavedModel):
    """A model just learned, whose facts may be too many to print and parse again before it predicts."""

    def __init__(self, before: str, facts: Sequence[Facts], after: str, source: str, header: Header) -> None:
        super().__init__(before, source, header)
        self._facts, self._after = facts, after

    @cached_property
    def text(self) -> str:
        return self._text + show_program(self._facts) + self._after

    @cached_property
    def statements(self) -> list[Statement]:
        """As if the text were parsed: each fact knows its line."""
        statements, line = parse_program(self._text, self.source), self._text.count("\n") + 1
        for facts in self._facts:
            statements.append(replace(facts, source=self.source, lines=range(line, line + len(facts.lines))))
            line += len(facts.lines)
        return statements + (parse_program("\n" * (line - 1) + self._after, self.source) if self._after else [])
