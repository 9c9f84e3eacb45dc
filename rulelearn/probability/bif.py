"""Networks from and to the Bayesian Interchange Format."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from typing import TypeVar

import numpy as np

from rulelearn.errors import Origin, SourceError
from rulelearn.probability.bif_syntax import Entry, PlainRows, ProbabilityBlock, VariableBlock, parse_blocks
from rulelearn.probability.factors import Table
from rulelearn.probability.nodes import (
    ROW_TOLERANCE,
    Node,
    Nodes,
    check_distinct,
    check_table_sizes,
    describe_row,
    find,
    rows,
)
from rulelearn.spelling import printable, quote

_Block = TypeVar("_Block", VariableBlock, ProbabilityBlock)
_BARE = re.compile(r'(?:[^\s,;(){}|"/]|/(?![/*]))+')
_SPACES = "a name with a space needs double quotes"
_NO_TABLE = np.empty(0)


def parse_bif(text: str, source: str) -> list[Node]:
    blocks = parse_blocks(text, source)
    variables = {name: _declared(block, source) for name, block in _by_name(blocks, VariableBlock, source).items()}
    if not variables:
        raise SourceError("this BIF file declares no variable", Origin(source))
    tables = _by_name(blocks, ProbabilityBlock, source)
    for name, block in tables.items():
        origin = Origin(source, block.line)
        check_distinct(block.parents, f"the parents of {name}", origin)
        variables[name] = Node(name, find(variables, name, origin).states, tuple(block.parents), _NO_TABLE, origin)
    for name, node in variables.items():
        if name not in tables:
            raise SourceError(f"{printable(name)} has no probability block", node.origin)
    check_table_sizes(variables)
    return [node.with_cpt(_cpt(variables, node, tables[name], source)) for name, node in variables.items()]


def _by_name(blocks: Iterable[object], kind: type[_Block], source: str) -> dict[str, _Block]:
    found: dict[str, _Block] = {}
    for block in blocks:
        if isinstance(block, kind) and (first := found.setdefault(block.name, block)) is not block:
            message = f"{printable(block.name)} already has such a block, at line {first.line}"
            raise SourceError(message, Origin(source, block.line))
    return found


def _declared(block: VariableBlock, source: str) -> Node:
    origin = Origin(source, block.line)
    if block.count != len(block.states):
        message = f"{printable(block.name)} is declared with {block.count} states, but lists {len(block.states)}"
        raise SourceError(message, origin, _SPACES if block.count < len(block.states) else "")
    check_distinct(block.states, f"the states of {block.name}", origin)
    return Node(block.name, tuple(block.states), (), _NO_TABLE, origin)


def _cpt(variables: Nodes, node: Node, block: ProbabilityBlock, source: str) -> Table:
    parents = [variables[name] for name in node.parents]
    match block.parts:
        case [PlainRows() as plain] if (cpt := _at_once(parents, node, plain)) is not None:
            return cpt
    return _entry_by_entry(parents, node, block.entries(source), source)


def _at_once(parents: Sequence[Node], node: Node, plain: PlainRows) -> Table | None:
    """The usual table, which has each row once. Any other gives None, and is left to the reader that names faults."""
    try:
        labels, columns = plain.columns(len(parents), len(node.states))
        given = dict(zip(zip(*labels, strict=True), zip(*columns, strict=True), strict=True))
        ordered = list(map(given.__getitem__, product(*[parent.states for parent in parents])))
    except (ValueError, KeyError):
        return None
    totals = list(map(sum, ordered))
    if len(ordered) != len(columns[0]) or max(max(totals) - 1, 1 - min(totals)) > ROW_TOLERANCE:
        return None
    return np.fromiter(chain.from_iterable(ordered), np.float64).reshape(
        [len(each.states) for each in (*parents, node)]
    )


def _entry_by_entry(parents: Sequence[Node], node: Node, entries: Iterable[Entry], source: str) -> Table:
    """Rows go by their labels. In a `table`, the variable's own state changes slowest and the last parent's fastest."""
    shape, width = [len(parent.states) for parent in parents], len(node.states)
    cpt, is_given = np.empty((*shape, width)), np.zeros(shape, bool)
    default = None
    for entry in entries:
        origin = Origin(source, entry.line)
        _check_numbers(entry, cpt.size if entry.kind == "table" else width, node, origin)
        places = _places(parents, entry, origin) if entry.kind == "row" else ()
        if default if entry.kind == "default" else np.count_nonzero(is_given[places]):
            raise SourceError(f"these probabilities of {printable(node.name)} are given a second time", origin)
        if entry.kind == "default":
            default = entry.numbers
        else:
            is_whole = entry.kind == "table"
            cpt[places] = np.reshape(entry.numbers, (width, -1)).T.reshape(cpt.shape) if is_whole else entry.numbers
            is_given[places] = True
    if default:
        cpt[~is_given] = default
    elif not is_given.all():
        given = describe_row(parents, map(int, np.unravel_index(is_given.argmin(), shape)))
        raise SourceError(f"{printable(node.name)} has no probabilities{given}", node.origin)
    return cpt


def _places(parents: Sequence[Node], entry: Entry, origin: Origin) -> tuple[int, ...]:
    if len(entry.labels) != len(parents):
        message = f"a row needs one state for each parent: {len(parents)}, not {len(entry.labels)}"
        raise SourceError(message, origin, _SPACES if len(entry.labels) > len(parents) else "")
    return tuple([parent.place(label, origin) for parent, label in zip(parents, entry.labels, strict=True)])


def _check_numbers(entry: Entry, needed: int, node: Node, origin: Origin) -> None:
    if len(entry.numbers) != needed:
        message = f"{printable(node.name)} needs {needed} numbers here, not {len(entry.numbers)}"
        hint = "write a decimal point, not a comma" if len(entry.numbers) == 2 * needed else ""
        raise SourceError(message, origin, hint)
    if entry.kind != "table" and abs(sum(entry.numbers) - 1) > ROW_TOLERANCE:
        raise SourceError(f"this row of {printable(node.name)} sums to {sum(entry.numbers):g}, not 1", origin)


def bif_text(nodes: Nodes) -> str:
    lines = ["network unknown {", "}"]
    for node in nodes.values():
        kind = f"type discrete [ {len(node.states)} ] {{ {_listed(node.states)} }};"
        lines += [f"variable {_listed([node.name])} {{", f"  {kind}", "}"]
    for node in nodes.values():
        lines += _probability_block(nodes, node)
    return "\n".join(lines) + "\n"


def _probability_block(nodes: Nodes, node: Node) -> Iterator[str]:
    given = f" | {_listed(node.parents)}" if node.parents else ""
    yield f"probability ( {_listed([node.name])}{given} ) {{"
    for labels, numbers in rows(nodes, node):
        start = f"({_listed(labels)})" if labels else "table"
        yield f"  {start} {', '.join(map(repr, numbers))};"
    yield "}"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(name if _BARE.fullmatch(name) and name.isprintable() else quote(name) for name in names)
