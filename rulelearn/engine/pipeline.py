"""A body compiled to steps, through which bindings flow depth first, so that no join is ever held whole."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from rulelearn.core.rows import Rows, batches, one_row
from rulelearn.engine import arithmetic, steps
from rulelearn.engine.faults import Reporter
from rulelearn.engine.goals import Condition, Goal, Lookup
from rulelearn.engine.planner import plan
from rulelearn.engine.steps import Layout, Merge, Selection, Step
from rulelearn.language.syntax import Term, Variable, variables


class Pipeline:
    """Gives `output` under each way to satisfy the goals, perhaps more than once."""

    def __init__(self, goals: Sequence[Goal], output: Sequence[Term], reporter: Reporter, given: Layout = ()) -> None:
        wanted = tuple(dict.fromkeys(variable.name for variable in variables(*output)))
        ordered = plan(goals, set(given), set(wanted))
        self._steps: list[Step] = []
        layout, bound = given, set(given)
        for place, goal in enumerate(ordered):
            later = ordered[place + 1 :]
            needed = dict.fromkeys([*wanted, *(name for each in later for name in sorted(each.names))])
            bound |= goal.names
            after = tuple(name for name in needed if name in bound)
            if isinstance(goal, Lookup):
                self._steps.append(steps.look_up(goal, layout, after, reporter.dictionary))
            else:
                review = _FaultReview(goal, later, layout, reporter)
                self._steps.append(steps.compare(goal, layout, after, reporter.dictionary, review))
            joins = sum(isinstance(each, Lookup) and not each.names <= bound for each in later)
            if joins and _loses_columns(goal, layout, after):
                self._steps.append(Merge(len(after), may_give_up=joins == 1))
            layout = after
        self._output = Selection(output, layout, reporter.dictionary)
        self._merges = [step for step in self._steps if isinstance(step, Merge)]

    def run(self, given: Rows | None = None) -> Iterator[Rows]:
        for merge in self._merges:
            merge.reset()
        streams = [iter([one_row()]) if given is None else batches(given)]
        while streams:
            bindings = next(streams[-1], None)
            if bindings is None:
                streams.pop()
            elif not bindings.shape[1]:
                continue
            elif len(streams) > len(self._steps):
                yield self._output(bindings)
            else:
                streams.append(self._steps[len(streams) - 1](bindings))


def _loses_columns(goal: Goal, before: Layout, after: Layout) -> bool:
    """Whether two distinct bindings can be equal after the goal."""
    binds = not goal.names <= set(before)
    skips = isinstance(goal, Lookup) and any(isinstance(term, Variable) and term.is_anonymous for term in goal.terms)
    return len({*before, *goal.names}) > len(after) or (binds and skips)


class _FaultReview:
    """Reports a binding without a result only if no later goal excludes it, so that join order changes nothing."""

    def __init__(self, goal: Condition, later: Sequence[Goal], layout: Layout, reporter: Reporter) -> None:
        self._goal, self._later, self._layout, self._reporter = goal, later, layout, reporter
        self._inputs = [name for name in layout if name in goal.names]

    @cached_property
    def _survivors(self) -> Pipeline:
        return Pipeline(self._later, [Variable(name) for name in self._inputs], self._reporter, self._layout)

    def __call__(self, faulty: Rows, is_overflow: bool) -> None:
        if self._reporter.has_warned and not is_overflow:
            return
        survivors = next(self._survivors.run(faulty), None)
        if survivors is None:
            return
        binding = dict(zip(self._inputs, self._reporter.dictionary.decode_all(survivors[:, 0]), strict=True))
        comparison, assignment = self._goal.comparison, self._goal.assignment(set(self._layout))
        with self._reporter.reporting(comparison.origin):
            if assignment:
                arithmetic.evaluate(assignment[1], binding)
            else:
                arithmetic.holds(comparison, binding)
