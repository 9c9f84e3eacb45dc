"""Just what was proved about a program, and in what space."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rulelearn.language.syntax import Rule, atoms
from rulelearn.learners.optimal.plain_rules import is_plain
from rulelearn.learners.optimal.recursive_search import is_recursive
from rulelearn.learners.optimal.search import Ending, Outcome
from rulelearn.learners.optimal.selection import Candidate
from rulelearn.search.rewriting import is_within
from rulelearn.search.skeletons import MOST_COMPLETE_BINDINGS
from rulelearn.tasks.relational import RelationalTask

_MOST_NAMED = 6


@dataclass(frozen=True)
class Answer:
    program: tuple[Candidate, ...]
    consistent_search: Outcome | None
    noisy_search: Outcome | None
    """None for a search that was not needed."""


def claim(answer: Answer, task: RelationalTask, negation: bool) -> Iterator[str]:
    yield from _verdict(answer, task)
    if way := way_outside([each.rule for each in answer.program], task):
        yield f"the rules learner found this program, which is outside the bounds: it {way}"
    if answer.consistent_search and answer.noisy_search:
        ending, recursive_size = answer.consistent_search
        if ending is not Ending.COMPLETE:
            yield "no consistent program was found, nor ruled out; if the labels are noisy, set noise=true"
        else:
            unless = f", unless it is recursive and of size over {recursive_size}" if recursive_size else ""
            yield f"no program within the bounds is consistent{unless}, so the labels were taken to be noisy"
    bias = task.bias
    recursion = "recursion only with atoms of variables" if bias.recursion else "no recursion"
    yield (
        f"bounds: variables={bias.most_variables}, literals={bias.most_literals}, rules={bias.most_rules},"
        f" no invention,{'' if negation else ' no negation,'} {recursion}"
    )
    yield f"searched: rules over {', '.join(str(mode.predicate) for mode in bias.body[:_MOST_NAMED])}" + (
        f"{' and others' if len(bias.body) > _MOST_NAMED else ''}, with the types and constants that --types shows"
    )


def way_outside(rules: Sequence[Rule], task: RelationalTask) -> str | None:
    """What puts a program outside the space that is searched completely, if anything does."""
    bias = task.bias
    if any(atom.predicate not in bias.slots for rule in rules for atom in atoms(rule.head, *rule.body)):
        return "invents a predicate"
    if any(map(is_recursive, rules)) and not all(map(is_plain, rules)):
        return "has recursion beside a constant, a comparison or a negation"
    if not all(each.body for each in rules):
        return "has a rule with no body"
    if len(rules) > (bias.most_rules or 0) or not all(is_within(each, bias, counts_blanks=True) for each in rules):
        return "has too many rules, literals or variables"
    return None


def _verdict(answer: Answer, task: RelationalTask) -> Iterator[str]:
    size = sum(each.size for each in answer.program)
    outcomes = [each for each in (answer.consistent_search, answer.noisy_search) if each]
    endings = [each.ending for each in outcomes]
    recursive_size = min((each.recursive_size for each in outcomes if each.recursive_size), default=None)
    aim = "the smallest consistent program" if answer.noisy_search is None else "the fewest literals plus mistakes"
    if way_outside([each.rule for each in answer.program], task):
        aim = "no program within the bounds is better"
    if Ending.OUT_OF_WORK in endings:
        yield f"size {size}, not proved best: the search was cut short; raise effort, or lower literals or variables"
    elif Ending.SKIPPED in endings:
        limit = f"{MOST_COMPLETE_BINDINGS:,}"
        yield f"size {size}, not proved best: joins of over {limit} bindings were skipped; lower variables"
    elif task.examples.is_sample:
        yield f"size {size}, not proved best: the search was complete, but on a sample of the negatives; state them"
    elif recursive_size:
        yield f"size {size}, proved best only among programs with no recursion or of size up to {recursive_size}"
        yield "a larger recursive program may be better; raise effort to try more of them"
    else:
        yield f"size {size}, proved best: {aim}"
