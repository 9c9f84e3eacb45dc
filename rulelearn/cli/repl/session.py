"""What each entry of the REPL does. A session knows no terminal: it takes text and returns text."""

import itertools
import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from rulelearn import progress
from rulelearn.cli.answering import answer
from rulelearn.cli.formats import Format, render
from rulelearn.cli.messages import keeping_the_best
from rulelearn.cli.repl import arguments, listing, manual
from rulelearn.cli.repl.constraints import ConstraintWatch
from rulelearn.cli.repl.entries import code_of, goal_and_condition, is_addition, is_command
from rulelearn.cli.repl.journal import Journal, Step, is_stream, loading
from rulelearn.cli.repl.saving import save
from rulelearn.errors import ParseError, SourceError, did_you_mean
from rulelearn.language.parser import parse_goal, parse_program
from rulelearn.language.syntax import Statement
from rulelearn.layout import aligned
from rulelearn.sources import is_table
from rulelearn.sources.options import TableOptions

if TYPE_CHECKING:
    from rulelearn.learning.links import Completion

Reply: TypeAlias = Iterable[str]

_SOURCE = "<repl>"
_DEPTH = re.compile(r"(.*?)\s+depth=([0-9]{1,9})", re.DOTALL)
_TOP = re.compile(r"(.*?)\s*\btop=([0-9]{1,9})", re.DOTALL)


class Session:
    """An entry that fails raises a RulelearnError and leaves the session as it was."""

    def __init__(self, journal: Journal, options: TableOptions, row_limit: int | None = None) -> None:
        self.is_over = False
        self._journal = journal
        self._watch = ConstraintWatch(journal)
        self._options = options
        self._row_limit = row_limit
        self._completion: Completion | None = None

    def enter(self, entry: str) -> Reply:
        if is_command(entry):
            return self._obey(*entry.strip().split(maxsplit=1))
        code = code_of(entry)
        if not code:
            return []
        return self._assert(entry) if is_addition(code) else self._ask(entry)

    def _obey(self, name: str, argument: str = "") -> Reply:
        command = _command(name)
        if not argument and command.arguments[:1].isalpha():
            raise ParseError(f"{name} needs more", hint=f"write {name} {command.arguments}")
        if code_of(argument) and not command.arguments:
            raise ParseError(f"{name} takes nothing after it")
        return command.run(self, argument)

    def _ask(self, entry: str) -> Reply:
        goal, condition = goal_and_condition(entry)
        if condition == "":
            raise ParseError("given needs a condition after it", hint="for example, rain given wet, not hose")
        given = None if condition is None else parse_goal(condition, _SOURCE)
        result = answer(self._journal.knowledge, parse_goal(goal, _SOURCE), given)
        table = result.text(Format.TABLE, self._row_limit)
        return itertools.chain(table, listing.cut_note(len(result.rows), self._row_limit, "answers"))

    def _take(self, step: Step) -> None:
        with self._watch.over_a_change():
            self._journal.take(step)

    def _load(self, text: str) -> Reply:
        words, given = arguments.split(text)
        paths = [arguments.source(each) for each in words]
        if not paths or any(map(is_stream, paths)):
            raise SourceError(":load takes the names of files or folders, or URLs")
        inherited = self._options if any(map(is_table, paths)) else TableOptions()
        self._take(loading(paths, TableOptions.parse(arguments.table_options(given)) if given else inherited))
        return []

    def _reload(self, _: str) -> Reply:
        with self._watch.over_a_change():
            self._journal.reload()
        return []

    def _assert(self, clauses: str) -> Reply:
        self._take(Step(_parsed(clauses)))
        return []

    def _retract(self, clauses: str) -> Reply:
        self._take(Step(_parsed(clauses), is_retraction=True))
        return []

    def _list(self, name: str) -> Reply:
        if name:
            return listing.definition(self._journal.knowledge, name.removesuffix("."), self._row_limit)
        return listing.overview(self._journal.knowledge, self._row_limit)

    def _why(self, text: str) -> Reply:
        from rulelearn.explanation import explain

        goal, depth = (found[1], int(found[2])) if (found := _DEPTH.fullmatch(text)) else (text, None)
        return [str(explain(self._journal.knowledge, goal, depth=depth)).rstrip("\n") + "\n"]

    def _rank(self, text: str) -> Reply:
        from rulelearn.learning.links import Completion

        goal, top = (found[1], int(found[2])) if (found := _TOP.fullmatch(text)) else (text, None)
        if self._completion is None or not self._completion.is_of(self._journal.knowledge):
            self._completion = Completion.within(self._journal.knowledge)
        return render(Format.TABLE, *self._completion.table(parse_goal(goal, _SOURCE) if code_of(goal) else None, top))

    def _learn(self, text: str) -> Reply:
        from rulelearn.learning.driver import learn
        from rulelearn.learning.uncovered import uncovered_advice

        with keeping_the_best() as stop:
            model = learn(self._journal.knowledge, **arguments.request(text, arguments.LEARN_OPTIONS), stop=stop)
        self._take(Step(parse_program(model.text, f"<model of {model.header.defines}>"), text=model.text))
        for advice in uncovered_advice(self._journal.knowledge, model):
            progress.notice.info("%s", advice)
        lines = model.text.splitlines(keepends=True)
        return listing.cut(lines, len(lines), self._row_limit, "lines")

    def _evaluate(self, text: str) -> Reply:
        from rulelearn.evaluation.dispatch import evaluate
        from rulelearn.evaluation.request import Request
        from rulelearn.models.model import SavedModel

        asked = arguments.request(text, arguments.EVALUATE_OPTIONS)
        asked["learners"] = asked.pop("learner").split(",") if "learner" in asked else []
        asked["test"] = [arguments.source(each) for each in asked.get("test", ())]
        asked["model"] = SavedModel.read(arguments.path(asked["model"])) if "model" in asked else None
        return [f"{evaluate(self._journal.knowledge, Request(**asked), self._options)}\n"]

    def _save(self, text: str) -> Reply:
        words, options = arguments.split(text)
        if len(words) != 1 or options:
            raise ParseError(":save takes the name of one file", hint="put a name with blanks in quotes")
        return [f"{line}\n" for line in save(self._journal, arguments.path(words[0]))]

    def _help(self, name: str) -> Reply:
        if name and not name.startswith(":") and not any(each.startswith(f":{name}") for each in COMMANDS):
            return manual.page(name, [each[1:] for each in COMMANDS])
        if name:
            name = ":" + name.removeprefix(":")
            command = _command(name)
            usage = f"{name} {command.arguments}".rstrip()
            return [f"{usage}\n  {command.summary}\n", *(f"  {name} {each}\n" for each in command.examples)]
        lines = [
            ("parent(ann, X)", "a goal is asked"),
            ("rain given wet, not hose", "a goal is asked on a condition"),
            ("p(X) :- q(X).", "a rule or a directive is added; it may take several lines"),
            ("0.3::rain.", "a choice is added, as is evidence(wet)."),
            *((f"{name} {command.arguments}", command.summary) for name, command in COMMANDS.items()),
        ]
        return [f"{line}\n" for line in aligned(lines, left=(0, 1))]

    def _quit(self, _: str) -> Reply:
        self.is_over = True
        return []


class Command(NamedTuple):
    run: Callable[[Session, str], Reply]
    arguments: str
    summary: str
    examples: tuple[str, ...] = ()


_TASK = "[TARGET] [KEY=VALUE]..."
COMMANDS = {
    ":load": Command(
        Session._load, "FILE... [KEY=VALUE]...", "add programs, models or tables", ('"my data.csv" key=id skip=2',)
    ),
    ":reload": Command(Session._reload, "", "read the files again, and keep what was entered"),
    ":assert": Command(
        Session._assert, "CLAUSES", "add facts, rules, choices or evidence", ("parent(zoe, ann). female(zoe).",)
    ),
    ":retract": Command(Session._retract, "CLAUSES", "take any of those away", ("parent(zoe, ann).",)),
    ":list": Command(Session._list, "[PREDICATE]", "show the predicates, or the clauses of one", ("parent/2",)),
    ":why": Command(Session._why, "GOAL [depth=N]", "show a proof, or why there is none", ("parent(ann, bob)",)),
    ":rank": Command(
        Session._rank, "[GOAL] [top=N]", "list what a model of links finds missing", ("born_in(ada, X) top=3",)
    ),
    ":learn": Command(
        Session._learn, _TASK, "learn a model, show it and add it", ("play learner=tree ignore=wind,humidity",)
    ),
    ":evaluate": Command(
        Session._evaluate, _TASK, "measure learners on unseen cases", ("play learner=rules,tree folds=5",)
    ),
    ":save": Command(Session._save, "FILE", "write what was entered as a program", ("session.dl",)),
    ":help": Command(
        Session._help,
        "[NAME]",
        "show this list, a command, a built-in, or all `builtins`",
        ("learn", "append", "builtins"),
    ),
    ":quit": Command(Session._quit, "", "leave, as Ctrl-D does"),
}


def _command(name: str) -> Command:
    if name not in COMMANDS:
        begun = [each for each in COMMANDS if each.startswith(name)]
        hint = f"did you mean {' or '.join(begun)}?" if 0 < len(begun) < 4 else did_you_mean(name, COMMANDS)
        raise ParseError(f"there is no command {name}", hint=hint or ":help lists them")
    return COMMANDS[name]


def _parsed(clauses: str) -> list[Statement]:
    return parse_program(clauses if code_of(clauses).endswith(".") else clauses + "\n.", _SOURCE)
