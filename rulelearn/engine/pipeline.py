"""A body compiled to steps, through which bindings flow depth first, so that no join is ever held whole."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import islice

from rulelearn.core.relation import Relation
from rulelearn.core.rows import Rows, one_row
from rulelearn.core.tuple_set import TupleSet
from rulelearn.engine import arithmetic, parallel
from rulelearn.engine.faults import Reporter
from rulelearn.engine.goals import Condition, Goal, Lookup, determined
from rulelearn.engine.intersection import Intersection, rivals
from rulelearn.engine.planner import independent_groups, plan
from rulelearn.engine.steps import Layout, Merge, Selection, Step, compare, flow, look_up
from rulelearn.language.syntax import Term, Variable, variables


class Pipeline:
    """Gives `output` under each way to satisfy the goals, perhaps more than once unless it `is_distinct`."""

    def __init__(
        self,
        goals: Sequence[Goal],
        output: Sequence[Term],
        reporter: Reporter,
        given: Layout = (),
        beside: Sequence[Goal] = (),
    ) -> None:
        """`beside` are the rule's other goals, which share no variable with these but may excuse a fault."""
        wanted = tuple(dict.fromkeys(variable.name for variable in variables(*output)))
        ordered = _arrange(goals, given, wanted, reporter)
        self._has_one_answer, self.is_distinct = not wanted, True
        dictionary = reporter.dictionary
        steps: list[Step] = []
        layout, bound, in_turn = given, set(given), 1
        later = list(ordered)
        while later:
            goal = later.pop(0)
            stage = [goal, *(others := rivals(goal, later, bound, wanted))]
            later = [each for each in later if each not in others]
            needed = dict.fromkeys([*wanted, *(name for each in later for name in sorted(each.names))])
            bound.update(*(each.names for each in stage))
            after = tuple(name for name in needed if name in bound)
            if isinstance(goal, Lookup) and others:
                steps.append(Intersection([goal, *others], layout, after, dictionary))
            elif isinstance(goal, Lookup):
                steps.append(look_up(goal, layout, after, dictionary, grouped_by=wanted[0] if wanted else ""))
            else:
                review = _FaultReview(goal, [*later, *beside], layout, reporter)
                steps.append(compare(goal, layout, after, dictionary, review))
            joins = sum(isinstance(each, Lookup) and not each.names <= bound for each in later)
            if _loses_columns(stage, [each for each in ordered if each not in later], layout, after):
                self.is_distinct = False
                steps += [Merge(len(after), may_give_up=joins == 1)] if joins else []
            if isinstance(steps[-1], Merge) or not _only_reads(goal):
                in_turn = len(steps)
            layout = after
        self._in_turn, self._in_parallel = steps[:in_turn], steps[in_turn:]
        self._merges = [step for step in steps if isinstance(step, Merge)]
        self._shared = [goal.source for goal in ordered if isinstance(goal, Lookup)]
        self._output = Selection(output, layout, dictionary)

    def run(self, given: Rows | None = None) -> Iterator[Rows]:
        for merge in self._merges:
            merge.reset()
        for source in self._shared:
            source.stored()  # settles a growing relation's runs before threads read them
        results = flow(self._in_turn, one_row() if given is None else given)
        if self._in_parallel:
            results = parallel.flat_map(partial(flow, self._in_parallel), results)
        rows = (self._output(bindings) for bindings in results if bindings.shape[1])
        return islice(rows, 1) if self._has_one_answer else rows


def _arrange(goals: Sequence[Goal], given: Layout, wanted: Layout, reporter: Reporter) -> list[Goal]:
    """The goals in order. A group that shares no variable with the rest is solved apart, and only then crossed."""
    main, *others = independent_groups(goals, given, wanted)
    tests: list[Goal] = []
    crossed: list[Goal] = []
    for group in others:
        output = tuple(Variable(name) for name in wanted if any(name in goal.names for goal in group))
        pipeline = Pipeline(group, output, reporter, beside=[goal for goal in goals if goal not in group])
        (crossed if output else tests).append(Lookup(output, _Subquery(pipeline, group, len(output))))
    return [*tests, *plan(main, set(given), wanted), *crossed]


class _Subquery:
    """The answers of a pipeline, worked out again only once a relation that it reads has grown."""

    def __init__(self, pipeline: Pipeline, goals: Sequence[Goal], arity: int) -> None:
        self._pipeline, self._answers = pipeline, Relation.empty(arity)
        self._sources = [goal.source for goal in goals if isinstance(goal, Lookup)]
        self._read: list[Sequence[Relation] | None] | None = None

    def stored(self) -> None:
        return None

    def supply(self, key_columns: tuple[int, ...], keys: Rows) -> Sequence[Relation]:
        if self._read != (now := [source.stored() for source in self._sources]):
            answers = TupleSet(self._answers.arity)
            for rows in self._pipeline.run():
                answers.add(rows)
            self._answers, self._read = Relation(answers.finish()), now
        return [self._answers]


def _only_reads(goal: Goal) -> bool:
    """Whether the goal evaluates, interns and reports nothing, so that threads may share it."""
    if isinstance(goal, Lookup):
        return goal.source.stored() is not None
    sides = goal.comparison.left, goal.comparison.right
    return goal.comparison.operator in ("=", "!=") and all(isinstance(side, Variable) for side in sides)


def _loses_columns(stage: Sequence[Goal], so_far: Sequence[Goal], before: Layout, after: Layout) -> bool:
    """Whether two distinct bindings can be equal after the goals of one step."""
    joins = [goal for goal in stage if isinstance(goal, Lookup) and not goal.names <= set(before)]
    skips = any(isinstance(term, Variable) and term.is_anonymous for goal in joins for term in goal.terms)
    lost = set(before).union(*(goal.names for goal in stage)).difference(after)
    return skips or bool(lost and not lost <= determined(after, so_far))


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
