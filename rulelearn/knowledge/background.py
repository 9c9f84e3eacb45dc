"""The background of a Popper task is written for Prolog. What has no meaning here is an error only if it is needed."""

from collections.abc import Collection, Iterator

from rulelearn.errors import Origin, RulelearnError, warn
from rulelearn.language import foreign
from rulelearn.language.recovery import parse_past_faults
from rulelearn.language.safety import check_callable
from rulelearn.language.syntax import Atom, Directive, Predicate, Rule, Statement, Variable

UNREADABLE = "unreadable"
"""Labels the one literal of a clause that could not be read. Its name says why, and nothing defines it."""


def background_statements(text: str, source: str, directives: Collection[str]) -> Iterator[Statement]:
    statements, faults = parse_past_faults(text, source)
    for statement in statements:
        if isinstance(statement, Directive) and statement.name not in directives:
            _pass_over(statement.origin)
            continue
        try:
            if isinstance(statement, Rule):
                check_callable(statement)
        except RulelearnError as error:
            assert isinstance(statement, Rule)
            yield _stand_in(statement.head.predicate, error)
        else:
            yield statement
    for error, lost in faults:
        for clause in foreign.clauses(lost, source):
            if clause.is_directive:
                if clause.name not in directives or clause.name in ("dynamic", "include", "load"):
                    _pass_over(error.origin)
            elif predicate := _defined_by(clause):
                yield _stand_in(predicate, error)
            else:
                raise error


def _pass_over(origin: Origin | None) -> None:
    warn("this directive is for Prolog, and is passed over", origin, "state any facts that it would add")


def _defined_by(clause: foreign.Clause) -> Predicate | None:
    """None for a fact or for no clause at all: there a fault is a slip, and no matter of dialect."""
    match clause.parse():
        case (foreign.Nest(name, arguments), str(neck), *_) if name[0].islower() and neck.startswith(":-"):
            return Predicate(name, len(arguments))
        case (str(name), str(neck), *_) if name[0].islower() and neck.startswith(":-"):
            return Predicate(name, 0)
    return None


def _stand_in(predicate: Predicate, error: RulelearnError) -> Rule:
    terms = (Variable("_"),) * predicate.arity
    fault = Atom(f"{error.message}\n{error.hint}", (), UNREADABLE, error.origin)
    return Rule(Atom(predicate.name, terms, predicate.label, error.origin), (fault,), error.origin)
