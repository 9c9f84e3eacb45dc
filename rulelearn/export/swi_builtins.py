"""A clause for each built-in that a program calls. Where SWI-Prolog's own raises an error, it fails."""

from collections.abc import Iterator

from rulelearn.export.prolog import PREFIX, compound
from rulelearn.language.builtins import BUILTINS
from rulelearn.language.syntax import Atom, Predicate, Variable

_TRY = """
% The goal runs in the module lists, which does not see a predicate of this program with the same name.
:- use_module(library(lists), []).
rl_try(Goal) :- catch(lists:Goal, error(Fault, Place), ( rl_misuse(Fault) -> fail ; throw(error(Fault, Place)) )).
rl_misuse(type_error(_, _)).
rl_misuse(domain_error(_, _)).
rl_misuse(existence_error(argument, _, _)).
rl_misuse(representation_error(_)).
rl_misuse(syntax_error(illegal_number)).
"""


class Builtins:
    def __init__(self) -> None:
        self._called: set[Predicate] = set()

    @property
    def use_arithmetic(self) -> bool:
        return any(PREFIX in BUILTINS[each].prolog for each in self._called)

    def call(self, atom: Atom) -> str:
        name = BUILTINS[atom.predicate].meaning
        if not atom.terms:
            return name
        self._called.add(atom.predicate._replace(name=name))
        return compound(f"{PREFIX}call_{name}", atom.terms)

    def clauses(self) -> Iterator[str]:
        yield _TRY if self._called else ""
        for builtin in map(BUILTINS.__getitem__, sorted(self._called)):
            parameters = list(map(Variable, builtin.parameters))
            goal = builtin.prolog.replace(PREFIX, f"user:{PREFIX}") or compound(builtin.name, parameters)
            yield f"{compound(f'{PREFIX}call_{builtin.name}', parameters)} :- rl_try(({goal})).\n"
