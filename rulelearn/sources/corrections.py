"""The directives `key`, `link`, `unlink` and `dated`, with which a user corrects what was found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from rulelearn.errors import Origin, ProgramError, SourceError, did_you_mean
from rulelearn.language.syntax import Directive
from rulelearn.language.words import snake_case
from rulelearn.plurals import counted
from rulelearn.sources.table import Column, Table

EXAMPLES = {
    "key": ("products", "sku"),
    "link": ("orders", "buyer", "customers"),
    "unlink": ("orders", "store_id"),
    "dated": ("orders", "placed"),
}


@dataclass(frozen=True)
class Correction:
    action: str
    table: str
    columns: tuple[str, ...]
    parent: str | None = None
    origin: Origin | None = field(default=None, compare=False)

    @classmethod
    def of(cls, directive: Directive) -> "Correction":
        action, example, given = directive.name, EXAMPLES[directive.name], directive.arguments
        listed = given[1] if len(given) > 1 and isinstance(given[1], list) else given[1:2]
        parts = [*given[:1], *given[2:], *listed]
        names = [each for each in parts if isinstance(each, str)]
        if directive.options or len(given) != len(example) or not listed or len(names) < len(parts):
            wanted = "a table, its column and the table it points at" if action == "link" else "a table and its column"
            hint = f"as in  :- {action}({', '.join(example)}).  Write several columns as a list: [city, day]"
            raise ProgramError(f"{action} takes {wanted}", hint=hint)
        parent = snake_case(names[1]) if action == "link" else None
        return cls(action, snake_case(names[0]), tuple(dict.fromkeys(names[-len(listed) :])), parent, directive.origin)

    def columns_of(self, table: Table) -> tuple[Column, ...]:
        """None unless it is the table meant, and has them all."""
        found = tuple(column for each in self.columns if table.name == self.table and (column := table.column(each)))
        return found if len(found) == len(self.columns) else ()

    def pointed_at(self, parent: Table) -> tuple[Column, ...]:
        """A link's columns in the parent: its key of that many columns, or else the columns of the same names."""
        alike = tuple(column for each in self.columns if (column := parent.column(each)))
        alike = alike if len(alike) == len(self.columns) else ()
        if len(self.columns) == 1 and parent.key:
            return (parent.key,)
        if len(parent.compound_key) == len(self.columns):
            key = tuple(parent.columns[each] for each in parent.compound_key)
            return alike if set(alike) == set(key) else key
        whole = parent.whole or parent
        return alike if alike and whole.is_unique([whole.columns[each.position] for each in alike]) else ()

    def faults(self, tables: Sequence[Table]) -> Iterator[ProgramError]:
        named = {table.name: table for table in tables if table.has_header}
        for name in filter(None, (self.table, self.parent)):
            if name not in named:
                hint = did_you_mean(name, named) or "load the tables together with this file, or before it"
                yield ProgramError(f"there is no table {name}", self.origin, hint)
                return
        if absent := [each for each in self.columns if not named[self.table].column(each)]:
            hint = did_you_mean(absent[0], [each.name for each in named[self.table].columns])
            yield ProgramError(f"the table {self.table} has no column {absent[0]}", self.origin, hint)
        elif self.parent and not self.pointed_at(named[self.parent]):
            size = len(self.columns)
            of, key = (f" of {counted(size, 'column')}", f"[{', '.join(['COLUMN'] * size)}]") if size > 1 else ("", "")
            message = f"the table {self.parent} has no key{of} for a link to point at"
            yield ProgramError(message, self.origin, f"name one with  :- key({self.parent}, {key or 'COLUMN'}).")


def with_key(table: Table, corrections: Sequence[Correction]) -> Table:
    """The table under the last key of one column, and the last of several, that were given for it."""
    keys = [columns for each in corrections if each.action == "key" and (columns := each.columns_of(table))]
    if single := [each[0] for each in keys if len(each) == 1]:
        table = table if single[-1] == table.declared_key else replace(table, declared_key=single[-1])
        len(table.keys)  # a key that repeats is refused now
    several = [each for each in keys if len(each) > 1]
    return with_compound_key(table, several[-1]) if several else table


def with_compound_key(table: Table, columns: Sequence[Column]) -> Table:
    if not table.is_unique(columns):
        headers = ", ".join(each.header for each in columns)
        row = table.first_repeat(columns)
        where, origin = ("some rows", Origin(table.source)) if row is None else ("this row", table.origin(row))
        raise SourceError(f"the key ({headers}) repeats, or has an empty cell, in {where}", origin)
    return replace(table, compound_key=tuple(each.position for each in columns))
