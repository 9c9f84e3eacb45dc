"""Entries from a keyboard, with history, colours and completion."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from rulelearn.cli.repl.completion import EntryCompleter
from rulelearn.cli.repl.entries import is_complete, piped_entries
from rulelearn.cli.repl.highlighting import STYLE, EntryLexer
from rulelearn.cli.repl.journal import Journal
from rulelearn.sources.address import may_hold_password

_GREETING = "Type a goal to ask it, or a rule to add it. Tab completes, :help lists the commands, and :quit leaves."


def typed_entries(journal: Journal) -> Iterator[str]:
    """Ctrl-C drops what is being typed, and Ctrl-D ends the entries."""
    prompt: PromptSession[str] = PromptSession(
        "?- ",
        multiline=True,
        prompt_continuation="|  ",
        key_bindings=_keys(),
        history=history(),
        lexer=EntryLexer(),
        style=STYLE,
        completer=EntryCompleter(journal),
        complete_while_typing=False,
    )
    print(_GREETING)
    while True:
        try:
            yield from piped_entries(prompt.prompt().split("\n"))  # pasted text may hold several
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def history() -> History:
    state = os.environ.get("XDG_STATE_HOME", "")
    try:
        folder = (Path(state) if Path(state).is_absolute() else Path.home() / ".local" / "state") / "rulelearn"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return InMemoryHistory()
    return _ForgivingHistory(folder / "history")


class _ForgivingHistory(FileHistory):
    """If the file cannot be used, the history lasts as long as the session."""

    def load_history_strings(self) -> Iterable[str]:
        try:
            return list(super().load_history_strings())
        except OSError:
            return []

    def store_string(self, string: str) -> None:
        if not may_hold_password(string):
            with suppress(OSError, UnicodeError):
                super().store_string(string)


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter")
    def finish_or_continue(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None  # takes the choice from the menu
        elif is_complete(_last_entry(buffer.text)):
            buffer.validate_and_handle()
        else:
            buffer.cursor_position = len(buffer.text)
            buffer.insert_text("\n")

    return keys


def _last_entry(text: str) -> str:
    return [*piped_entries(text.split("\n"))][-1]
