"""`:list`: which predicates there are, and what is stated of one."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from rulelearn.errors import ProgramError, did_you_mean
from rulelearn.knowledge import Answers, Knowledge
from rulelearn.language.printer import show, show_program
from rulelearn.language.syntax import Atom, Directive, Predicate, Rule, Statement
from rulelearn.plurals import counted


def cut(lines: Iterable[str], count: int, limit: int | None, noun: str) -> Iterator[str]:
    yield from islice(lines, limit)
    yield from cut_note(count, limit, noun)


def cut_note(count: int, limit: int | None, noun: str) -> list[str]:
    return [f"... the first {limit} of {count:,} {noun}\n"] if limit is not None and count > limit else []


def overview(knowledge: Knowledge, limit: int | None) -> Iterable[str]:
    """A line for each predicate. Nothing is evaluated, and no table is read."""
    predicates = sorted(knowledge.predicates())
    if not predicates:
        return ["nothing is defined\n"]
    width = max(len(show(each)) for each in predicates[:limit])
    lines = (f"{show(each):{width}}  {_summary(knowledge, each)}\n" for each in predicates)
    observed = [f"evidence: {', '.join(show(each.literal) for each in knowledge.evidence)}\n"]
    return chain(cut(lines, len(predicates), limit, "predicates"), observed if knowledge.evidence else [])


def definition(knowledge: Knowledge, name: str, limit: int | None) -> Iterable[str]:
    """The rules and choices, then the stated facts, of each predicate that has this name or this name and arity."""
    known = sorted(knowledge.predicates())
    named = [each for each in known if name in (each.name, str(each), show(each), f"{each.name}/{each.arity}")]
    if not named and name == "evidence":
        lines = [f"{show(each)}\n" for each in knowledge.evidence]
        return cut(lines, len(lines), limit, "clauses") if lines else ["there is no evidence\n"]
    if not named and knowledge.defines(unary := Predicate(name.removesuffix("/1"), 1)):
        named = [unary]  # a table's column_value
    if not named:
        hint = did_you_mean(name, map(str, known)) or ":list alone names the predicates"
        raise ProgramError(f"nothing defines {name}", hint=hint)
    return chain.from_iterable([_clauses(knowledge, each, limit) for each in named])


def _clauses(knowledge: Knowledge, predicate: Predicate, limit: int | None) -> Iterable[str]:
    rules: list[Statement] = [*knowledge.rules(predicate), *knowledge.choices(predicate)]
    facts = knowledge.facts(predicate)
    name, arity, label = predicate
    rows = Answers(("",) * arity, facts, knowledge.dictionary)
    stated = chain(rules, (Rule(Atom(name, row, label)) for row in rows.rows()))
    count = len(rules) + len(facts)
    declared = "ordered" if knowledge.is_ordered(predicate) else "" if count else "dynamic"
    opening = [show(Directive(declared, (predicate,))) + "\n"] if declared else []
    if optimum := knowledge.optimum(predicate):
        opening = [show(optimum.directive) + "\n"]
    return chain(opening, cut((show_program([each]) for each in stated), count, limit, "clauses"))


def _summary(knowledge: Knowledge, predicate: Predicate) -> str:
    try:
        claim = knowledge.catalog.find(predicate)
    except ProgramError:
        return "ambiguous"
    facts = len(knowledge.facts(predicate)) if knowledge.has_facts(predicate) else 0
    counts = {"rule": len(knowledge.rules(predicate)), "choice": len(knowledge.choices(predicate)), "fact": facts}
    parts = [counted(count, noun) for noun, count in counts.items() if count]
    parts += [str(claim)] if claim else []
    parts += ["a model"] if predicate in knowledge.models else []
    return ", ".join(parts) or "no facts"
