"""A test for a value that its column or random variable never has fails in silence, so it is pointed out."""

from collections.abc import Sequence

from rulelearn.errors import ProgramError, did_you_mean, warn
from rulelearn.knowledge.program import Program
from rulelearn.language.printer import show
from rulelearn.language.syntax import Atom, Comparison, Literal, Predicate, Variable
from rulelearn.moments import canonical_moment
from rulelearn.plurals import listed
from rulelearn.sources.catalog import TablePredicate
from rulelearn.sources.categories import FEW_CATEGORIES, normal_form
from rulelearn.values import Value

_VALUES_COMPARED = 5000
_ROWS_A_VALUE = 30


class AbsentValues:
    """Warns once of each."""

    def __init__(self) -> None:
        self._checked: set[tuple[str, str, Value]] = set()

    def check(self, atom: Atom, program: Program, in_model: bool) -> None:
        if len(atom.terms) == 1 and program.choices(atom.predicate):
            self._check_state(atom, program)
        if len(atom.terms) != 2 or isinstance(value := atom.terms[1], Variable):
            return
        claim = program.claim(atom.predicate)
        if claim and claim.column and atom.predicate not in program.definitions:
            test = claim.table.source, claim.column.name, value
            if test not in self._checked and (hint := _hint(claim, value, in_model)):
                message = f"{show(value)} never occurs in column {claim.column.header} of {claim.table.source}"
                warn(message, atom.origin, hint)
            self._checked.add(test)

    def _check_state(self, atom: Atom, program: Program) -> None:
        state = atom.terms[0]
        if isinstance(state, Variable) or (test := ("", atom.name, state)) in self._checked:
            return
        self._checked.add(test)
        if (states := _states(atom.predicate, program)) and state not in states:
            hint = _likely(state, states, "states")
            warn(f"{atom.name} has no state {show(state)}", atom.origin, hint)


def refuse_equated_states(body: Sequence[Literal], program: Program) -> None:
    """Other tools write `lung = yes`, which here would compare two symbols, and never look at the variable."""
    for literal in body:
        match literal:
            case Comparison(str() as name, "=" | "!=" as operator, str() | int() | float() as state):
                if program.choices(Predicate(name, 1)):
                    hint = f"write {'not ' if operator == '!=' else ''}{show(Atom(name, (state,)))}"
                elif program.defines(Predicate(name, 0)) and state in ("true", "false", "yes", "no"):
                    hint = f"write {show(name)}, or not {show(name)}"
                else:
                    continue
                raise ProgramError(f"this compares two constants, and says nothing of {name}", literal.origin, hint)


def _states(predicate: Predicate, program: Program) -> list[Value]:
    """Of a predicate whose every clause draws one of several constants, as a network's variable does."""
    choices = program.choices(predicate)
    is_stated = program.plain_rules(predicate) or len(program.facts(predicate))
    if is_stated or any(len(each.outcomes) < 2 for each in choices):
        return []
    terms = [each.atom.terms[0] for choice in choices for each in choice.outcomes if each.atom.predicate == predicate]
    states = [each for each in terms if not isinstance(each, Variable)]
    return list(dict.fromkeys(states)) if len(states) == len(terms) else []


def _hint(claim: TablePredicate, value: Value, in_model: bool) -> str:
    """What to say, or nothing where the value occurs or its absence is no surprise."""
    assert claim.column
    cells = claim.table.cells(claim.column)
    trained = claim.column.trained.values if claim.column.trained else ()
    if value in trained:
        return ""
    if cells.kind == "numeric":
        is_stray = isinstance(value, str) and value not in cells.words
        return "the column holds numbers" if is_stray and cells.filled.any() else ""
    if value in cells.values:
        return ""
    if in_model and not trained and len(cells) < _ROWS_A_VALUE * max(len(cells.values), FEW_CATEGORIES):
        return ""  # new rows need not have every value that the training rows had
    known = list(dict.fromkeys([*cells.values[:_VALUES_COMPARED], *trained]))
    alike = [each for each in known if normal_form(each) == normal_form(canonical_moment(str(value)) or value)]
    if alike:
        return f"did you mean {show(alike[0])}?"
    return _likely(value, known, "values") if known else ""


def _likely(absent: Value, known: Sequence[Value], noun: str) -> str:
    shown = list(map(show, known))
    return did_you_mean(show(absent), shown) or f"its {noun} are {listed(shown)}"
