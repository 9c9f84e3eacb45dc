"""Which sources are graphs, and the graphs that are Python objects. Each relation becomes a binary predicate."""

import os
import sys
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from numbers import Integral
from pathlib import Path
from typing import Any

from rulelearn.errors import Origin, SourceError
from rulelearn.language.syntax import Facts
from rulelearn.sources.content import PLAIN_TEXT, Content, format_of
from rulelearn.sources.frames import is_frame
from rulelearn.sources.options import TableOptions
from rulelearn.sources.rdf import Names, read_rdf
from rulelearn.sources.table import Table
from rulelearn.sources.triples import PARTS, facts_of, has_three_columns, places_in, read_triples
from rulelearn.values import Value, canonical

_RDF = (".nt", ".ttl")
_RELATION_ATTRIBUTES = ("relation", "predicate", "label", "type")


def read_graph(source: object, options: TableOptions, names: Names) -> list[Facts] | None:
    """None if the source is no graph, or is not to be read as one."""
    if isinstance(source, getattr(sys.modules.get("networkx"), "Graph", ())):
        return _of_networkx(source)
    if options.triples == "true" and is_frame(source):
        return _of_frame(source)
    if isinstance(source, Path) and os.path.isfile(source) and _may_be_graph(format_of(source), options):  # noqa: PTH113
        source = Content.of_file(source)
    if not isinstance(source, Content) or not _may_be_graph(source.format, options):
        return None
    if source.format in _RDF:
        return read_rdf(source, options.encoding, names)
    return read_triples(source, options) if options.triples == "true" or has_three_columns(source, options) else None


def _may_be_graph(ending: str, options: TableOptions) -> bool:
    if not options.seeks_triples:
        return ending in _RDF
    is_delimited = ending in (".csv", ".tsv") or (ending in PLAIN_TEXT and options.sep is not None)
    return ending in _RDF or is_delimited or (ending == ".facts" and options.triples == "true")


def triples_of(table: Table) -> list[Facts]:
    if table.as_triples is None:
        raise SourceError("this table cannot be read as triples", Origin(table.source), "save three columns as .tsv")
    return table.as_triples()


def _of_frame(frame: Any) -> list[Facts]:
    """Cells are text, as they are in a file."""
    headers, source = [str(each) for each in frame.columns], "<frame>"
    if len(headers) != len(PARTS):
        raise SourceError(f"a frame of triples has 3 columns, not {len(headers)}", Origin(source))
    columns = []
    for part, place in zip(PARTS, places_in(headers) or range(len(PARTS)), strict=True):
        series = frame[frame.columns[place]]
        is_empty = (series.isna() if hasattr(series, "isna") else series.is_null()).to_numpy()
        if is_empty.any():
            raise SourceError(f"this row has no {part}", Origin(source, int(is_empty.argmax()) + 1))
        columns.append([str(each) for each in series.to_list()])
    return facts_of(columns[0], columns[1], columns[2], source, range(1, len(frame) + 1))


def _of_networkx(graph: Any) -> list[Facts]:
    source, values = "<graph>", {node: _constant(node) for node in graph}
    for value, times in Counter(values.values()).most_common(1):
        if times > 1:
            raise SourceError(f"{times} nodes would be the same constant, {value}", Origin(source), "relabel them")
    edges = graph.edges(keys=True, data=True) if graph.is_multigraph() else graph.edges(data=True)
    rows = [
        (values[start], _relation(attributes, *key), values[end], number)
        for number, (one, other, *key, attributes) in enumerate(edges, 1)
        for start, end in ([(one, other)] if graph.is_directed() else [(one, other), (other, one)])
    ]
    subjects, relations, objects, numbers = zip(*rows, strict=True) if rows else ((), (), (), ())
    return facts_of(subjects, relations, objects, source, numbers)


def _relation(attributes: Mapping[str, object], key: object = None) -> str:
    """The keys that networkx gives to parallel edges are numbers, and name nothing."""
    named = (attributes.get(each) for each in _RELATION_ATTRIBUTES)
    return str(next((each for each in named if each not in (None, "")), key if isinstance(key, str) else "edge"))


def _constant(node: object) -> Value:
    if isinstance(node, Integral | float) and not isinstance(node, bool):
        with suppress(OverflowError):
            return canonical(float(node) if isinstance(node, float) else int(node))
    return str(node)
