"""Reduced, ordered decision diagrams over variables of many values. No operation recurses, so depth is no limit."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

FALSE, TRUE = 0, 1


class OutOfStepsError(Exception):
    """The diagrams took more work than they were allowed."""


class Diagrams:
    """A formula is a number, and equal formulas have equal numbers. Variable 0 is tested first."""

    def __init__(self, chances: Sequence[Sequence[Decimal]], steps: int) -> None:
        self.chances, self._steps = chances, steps
        self._tested = [len(chances), len(chances)]
        self._children: list[tuple[int, ...]] = [(), ()]
        self._numbers: dict[tuple[int, tuple[int, ...]], int] = {}
        self._chosen: dict[tuple[int, int, int], int] = {}
        self._weights = [Decimal(0), Decimal(1)]

    def equals(self, variable: int, value: int) -> int:
        return self._node(variable, tuple(int(each == value) for each in range(len(self.chances[variable]))))

    def negation(self, formula: int) -> int:
        return self._if(formula, FALSE, TRUE)

    def conjunction(self, formulas: Iterable[int]) -> int:
        result = TRUE
        for formula in self._deepest_first(formulas):
            result = self._if(formula, result, FALSE)
        return result

    def disjunction(self, formulas: Iterable[int]) -> int:
        result = FALSE
        for formula in self._deepest_first(formulas):
            result = self._if(formula, TRUE, result)
        return result

    def probability(self, formula: int) -> Decimal:
        """A formula's number is greater than its children's, so one pass upward weighs them all."""
        weights = self._weights
        for node in range(len(weights), formula + 1):
            pairs = zip(self.chances[self._tested[node]], self._children[node], strict=True)
            weights.append(sum((chance * weights[child] for chance, child in pairs if child), Decimal(0)))
        return weights[formula]

    def first_variable(self, *formulas: int) -> int:
        return min(map(self._tested.__getitem__, formulas))

    def cases(self, formula: int, variable: int) -> Sequence[int]:
        """What is left of a formula for each value of a variable, above which it tests none."""
        return self._children[formula] if self._tested[formula] == variable else [formula] * len(self.chances[variable])

    def spend(self) -> None:
        self._steps -= 1
        if self._steps < 0:
            raise OutOfStepsError

    def _deepest_first(self, formulas: Iterable[int]) -> list[int]:
        """Each is then joined on above the result so far, which need not be walked."""
        return sorted(formulas, key=self._tested.__getitem__, reverse=True)

    def _if(self, condition: int, then: int, otherwise: int) -> int:
        wanted = (condition, then, otherwise)
        pending = [wanted] if self._known(wanted) is None else []
        while pending:
            task = pending[-1]
            variable = self.first_variable(*task)
            below = list(zip(*(self.cases(each, variable) for each in task), strict=True))
            children = [self._known(each) for each in below]
            if None in children:
                pending += {each: None for each, child in zip(below, children, strict=True) if child is None}
            else:
                self.spend()
                self._chosen[pending.pop()] = self._node(variable, tuple(children))  # type: ignore[arg-type]
        return self._known(wanted) or FALSE

    def _known(self, task: tuple[int, ...]) -> int | None:
        condition, then, otherwise = task
        if condition == TRUE or then == otherwise:
            return then
        if condition == FALSE:
            return otherwise
        if then in (TRUE, condition) and otherwise in (FALSE, condition):
            return condition
        return self._chosen.get((condition, then, otherwise))

    def _node(self, variable: int, children: tuple[int, ...]) -> int:
        if children.count(children[0]) == len(children):
            return children[0]
        number = self._numbers.setdefault((variable, children), len(self._tested))
        if number == len(self._tested):
            self._tested.append(variable)
            self._children.append(children)
        return number
