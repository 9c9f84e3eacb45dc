"""Where one entry ends and the next begins, at a keyboard or in a pipe."""

import re
from collections.abc import Iterable, Iterator

_QUOTE_OR_COMMENT = re.compile(r"""(["'])(?:\\.|[^\\\n])*?\1|%.*|/\*[\s\S]*?\*/""")
_GREETING = "Type a goal to ask it, or a rule to add it. :help lists the commands, and :quit leaves."


def code_of(entry: str) -> str:
    """The entry without its comments and the text in its quotes.

    >>> code_of('says(X, "a :- b").  % or :- c')
    'says(X, "").'
    """
    return _QUOTE_OR_COMMENT.sub(lambda found: '""' if found[1] else " ", entry).strip()


def is_command(entry: str) -> bool:
    return entry.lstrip().startswith(":") and not entry.lstrip().startswith(":-")


def is_complete(entry: str) -> bool:
    """A rule goes on to its full stop, and a goal past a final comma. An empty line ends either."""
    code = code_of(entry)
    if "/*" in code and not is_command(entry):
        return False
    if not entry.rpartition("\n")[2].strip() or code.endswith("."):
        return True
    return ":-" not in code and not code.endswith(",")


def piped_entries(lines: Iterable[str]) -> Iterator[str]:
    entry = ""
    for line in lines:
        line = line.removeprefix("\ufeff").rstrip("\r\n")
        if entry and is_command(line):
            yield entry
            entry = ""
        entry = f"{entry}\n{line}" if entry else line
        if is_complete(entry):
            yield entry
            entry = ""
    if entry:
        yield entry


def typed_entries() -> Iterator[str]:
    """Ctrl-C drops what is being typed, and Ctrl-D ends the entries."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

    keys = KeyBindings()

    @keys.add("enter")
    def finish_or_continue(event: KeyPressEvent) -> None:
        if is_complete(event.current_buffer.text):
            event.current_buffer.validate_and_handle()
        else:
            event.current_buffer.cursor_position = len(event.current_buffer.text)
            event.current_buffer.insert_text("\n")

    prompt: PromptSession[str] = PromptSession("?- ", multiline=True, prompt_continuation="|  ", key_bindings=keys)
    print(_GREETING)
    while True:
        try:
            yield prompt.prompt()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
