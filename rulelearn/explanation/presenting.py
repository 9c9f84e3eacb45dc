"""An explanation as an indented tree, as JSON, as DOT and in a notebook."""

import json
import sys
from collections.abc import Iterator
from functools import cached_property

from rulelearn.explanation.abridging import abridged
from rulelearn.explanation.steps import Kind, Step
from rulelearn.export.dot import quoted
from rulelearn.notebook import code_html
from rulelearn.spelling import printable

_DEPTH = 8
_WIDTH = 8
_BRIEF_WIDTH = 2
_LISTS = (Kind.AGGREGATE, Kind.DRAWS, Kind.FIRST, Kind.NEEDS, Kind.WEIGHTS)
"""The steps whose width the data or the number of rules sets. A rule's own literals are always all shown."""
_ASIDE_COLUMN = 60
_DEEPEST_INDENT = 40


class Explanation:
    """A proof, or why there is none. `str` gives it as a tree."""

    def __init__(self, root: Step, holds: bool, depth: int | None) -> None:
        self.holds = holds
        self._root = root
        self._depth = _DEPTH if depth is None else depth
        self._width = max(_WIDTH, self._depth)
        self._is_depth_given = depth is not None

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return self._text

    def to_json(self) -> str:
        """The steps in a list, the root first, each with the numbers of those below it. A proof comes whole."""
        is_whole = self.holds and not self._is_depth_given
        steps = [
            {
                "kind": step.kind,
                "text": step.text,
                **({"file": step.origin.source, "line": step.origin.line} if step.origin else {}),
                **({"remark": step.remark} if step.remark else {}),
                "below": below,
                **({"folded": step.count - len(below)} if step.count > len(below) else {}),
            }
            for step, below in self._graph(*((sys.maxsize,) * 2 if is_whole else (self._depth, self._width)))
        ]
        lines = ",\n".join(f"  {json.dumps(step, ensure_ascii=False)}" for step in steps)
        return f'{{"holds": {json.dumps(self.holds)}, "steps": [\n{lines}\n]}}'

    def to_dot(self) -> str:
        lines = ["digraph why {", "  node [shape=box];"]
        for number, (step, below) in enumerate(self._graph(self._depth, self._width)):
            folded = step.count - len(below)
            label = quoted(
                *filter(
                    None, (abridged(step.text), abridged(step.aside), f"({folded:,} folded)" if folded > 0 else "")
                ),
                ending="n",
            )
            lines.append(f"  n{number} [label={label}{', color=red' if step.kind is Kind.NEEDS else ''}];")
            lines += [f"  n{number} -> n{each};" for each in below]
        return "\n".join([*lines, "}"])

    def _repr_html_(self) -> str:
        return code_html(self._text)

    @cached_property
    def _text(self) -> str:
        rows = [(printable(abridged(text)), printable(abridged(aside))) for text, aside in self._rows()]
        column = max((len(text) for text, aside in rows if aside and len(text) <= _ASIDE_COLUMN), default=0)
        return "\n".join(f"{text:{column}}   % {aside}" if aside else text for text, aside in rows)

    def _rows(self) -> Iterator[tuple[str, str]]:
        """Depth first and without recursion, as a proof may be thousands deep. A step is opened only once."""
        opened: set[Step] = set()
        pending = [(self._root, "", "", 0)]
        while pending:
            step, joint, indent, depth = pending.pop()
            if step.count and step in opened:
                yield joint + step.text, "see above"
                continue
            yield joint + step.text, step.aside
            below = _shown(step, self._width) if depth < self._depth else []
            if below:
                opened.add(step)
            if folded := step.count - len(below):
                below = [*below, Step(Kind.NOTE, f"... {folded:,} more", remark="a larger depth opens this")]
            for place, each in reversed(list(enumerate(below, 1))):
                fork, stem = ("└─ ", "   ") if place == len(below) else ("├─ ", "│  ")
                pending.append((each, indent + fork, indent + stem if depth < _DEEPEST_INDENT else indent, depth + 1))

    def _graph(self, deepest: int, width: int) -> Iterator[tuple[Step, list[int]]]:
        queue, numbers = [(self._root, 0)], {self._root: 0}
        for step, depth in queue:
            below = _shown(step, width) if depth < deepest else []
            for each in below:
                if each not in numbers:
                    numbers[each] = len(numbers)
                    queue.append((each, depth + 1))
            yield step, [numbers[each] for each in below]


def _shown(step: Step, width: int) -> list[Step]:
    width -= _WIDTH - _BRIEF_WIDTH if step.is_brief else 0
    return step.below(width if step.kind in _LISTS else step.count)
