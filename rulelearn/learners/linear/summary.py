"""The comments above an equation: how well it fits, and how sure each coefficient is."""

from collections.abc import Iterator

from rulelearn.features.encoding import MOST_VALUES
from rulelearn.language.printer import show
from rulelearn.learners.linear.fitting import Equation, Estimate
from rulelearn.learners.linear.terms import Slope, Steps
from rulelearn.spelling import printable
from rulelearn.tasks.attributes import Condition


def summary(equation: Equation, rows: int, ridge: float) -> Iterator[str]:
    method = f"Ridge regression (ridge={ridge:g})" if ridge else "Least squares"
    fit = "The target never varies" if equation.r_squared is None else f"R squared {equation.r_squared:.6f}"
    yield f"{method} on {rows} {'row' if rows == 1 else 'rows'}. {fit}."
    if equation.deviation is not None:
        yield f"Residual standard deviation {equation.deviation:.7g}, degrees of freedom {equation.freedom}."
    elif ridge:
        yield "Shrunken coefficients are biased, so they have no standard errors."
    else:
        yield "There are as many coefficients as rows, so there are no standard errors."
    yield ""
    table = [("", "coefficient", "" if equation.deviation is None else "standard error"), *_rows(equation)]
    names, values, errors = (max(map(len, column)) for column in zip(*table, strict=True))
    yield from (f"{name:<{names}}  {value:>{values}}  {error:>{errors}}" for name, value, error in table)
    if any(each.is_collinear for _, estimates in equation.terms for each in estimates):
        yield "A collinear input is left out, as those above it determine it."


def _rows(equation: Equation) -> Iterator[tuple[str, str, str]]:
    yield "intercept", *_figures(equation.intercept)
    for term, estimates in equation.terms:
        if isinstance(term, Slope):
            yield printable(term.label), *_figures(estimates[0])
        else:
            figures = [("baseline", "")] * term.first + [_figures(each) for each in estimates]
            for level, (value, error) in zip(term.levels, figures, strict=True):
                yield printable(_name(term, level)), value, error


def _name(term: Steps, level: Condition | None) -> str:
    if level is None:
        return f"{term.label}, beyond the {MOST_VALUES} commonest"
    forms = {"=": f"{term.label} = {show(level.value)}", "missing": f"{term.label} is missing", "holds": term.label}
    return forms.get(level.operator, f"not {term.label}")


def _figures(estimate: Estimate) -> tuple[str, str]:
    value = "collinear" if estimate.is_collinear else f"{estimate.value:.7g}"
    return value, "" if estimate.error is None else f"{estimate.error:.7g}"
