"""The directives `key`, `link` and `unlink`, with which a user corrects what was found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from rulelearn.errors import Origin, ProgramError, did_you_mean
from rulelearn.language.syntax import Directive
from rulelearn.language.words import snake_case
from rulelearn.sources.table import Column, Table

EXAMPLES = {"key": ("products", "sku"), "link": ("orders", "buyer", "customers"), "unlink": ("orders", "store_id")}


@dataclass(frozen=True)
class Correction:
    action: str
    table: str
    column: str
    parent: str | None = None
    origin: Origin | None = field(default=None, compare=False)

    @classmethod
    def of(cls, directive: Directive) -> "Correction":
        action, example = directive.name, EXAMPLES[directive.name]
        names = [each for each in directive.arguments if isinstance(each, str)]
        if directive.options or not len(names) == len(directive.arguments) == len(example):
            wanted = "a table, its column and the table it points at" if action == "link" else "a table and its column"
            raise ProgramError(f"{action} takes {wanted}", hint=f"as in  :- {action}({', '.join(example)}).")
        parent = snake_case(names[2]) if action == "link" else None
        return cls(action, snake_case(names[0]), names[1], parent, directive.origin)

    def column_of(self, table: Table) -> Column | None:
        return table.column(self.column) if table.name == self.table else None

    def faults(self, tables: Sequence[Table]) -> Iterator[ProgramError]:
        named = {table.name: table for table in tables if table.has_header}
        for name in filter(None, (self.table, self.parent)):
            if name not in named:
                hint = did_you_mean(name, named) or "load the tables together with this file, or before it"
                yield ProgramError(f"there is no table {name}", self.origin, hint)
                return
        if not self.column_of(named[self.table]):
            hint = did_you_mean(self.column, [each.name for each in named[self.table].columns])
            yield ProgramError(f"the table {self.table} has no column {self.column}", self.origin, hint)
        elif self.parent and not named[self.parent].key:
            message = f"the table {self.parent} has no key for a link to point at"
            yield ProgramError(message, self.origin, f"name one with  :- key({self.parent}, COLUMN).")


def with_key(table: Table, corrections: Sequence[Correction]) -> Table:
    """The table under the last key that was given for it."""
    keys = [column for each in corrections if each.action == "key" and (column := each.column_of(table))]
    if not keys or keys[-1] == table.declared_key:
        return table
    keyed = replace(table, declared_key=keys[-1])
    len(keyed.keys)  # a key that repeats is refused now
    return keyed
