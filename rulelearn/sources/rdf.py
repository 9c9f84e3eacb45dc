"""N-Triples and Turtle, parsed by pyoxigraph from bytes, so that nothing is fetched."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, TypeAlias
from urllib.parse import unquote

from rulelearn.errors import Origin, SourceError
from rulelearn.language.syntax import Facts
from rulelearn.sources.content import Content
from rulelearn.sources.delimited import EmptyFileError, read_utf8
from rulelearn.sources.triples import facts_of
from rulelearn.values import Value, canonical

Names: TypeAlias = dict[tuple[str, str], str]
"""What each term is called, by its role and its full spelling. A name is kept for all the files that follow."""

_BASE = "file:///"
_XSD = "http://www.w3.org/2001/XMLSchema#"
_WHOLE = re.compile(r"integer|(?:non)?(?:[pP]ositive|[nN]egative)Integer|(?:unsigned)?(?i:long|int|short|byte)")
_FRACTIONS = ("decimal", "double", "float")


def read_rdf(file: Content, encoding: str, names: Names) -> list[Facts]:
    """Adds to `names` the terms that are new."""
    data = read_utf8(file, encoding)
    if not (triples := _parsed(data, file)):
        raise EmptyFileError("this file has no triples", Origin(file.source))
    subjects, predicates, objects = ([each[place] for each in triples] for place in range(3))
    relations = _named(dict.fromkeys(predicates), "relation", names)
    entities = _entities(dict.fromkeys(term for each in triples for term in (each[0], each[2])), file.source, names)
    lines = [0] * len(triples)  # the parser tells no lines, but N-Triples has one for each triple
    if file.format == ".nt":
        lines = [number for number, line in enumerate(data.splitlines(), 1) if line.strip()[:1] not in (b"", b"#")]
    starts, ends = ([entities[each] for each in terms] for terms in (subjects, objects))
    return facts_of(starts, [relations[each] for each in predicates], ends, file.source, lines)


def _parsed(data: bytes, file: Content) -> list[tuple[Any, Any, Any]]:
    try:
        from pyoxigraph import RdfFormat, parse
    except ImportError:
        hint = "install the extra rdf: in rulelearn's folder, pip install '.[rdf]'"
        raise SourceError("reading RDF needs pyoxigraph", Origin(file.source), hint) from None
    form = RdfFormat.N_TRIPLES if file.format == ".nt" else RdfFormat.TURTLE
    try:
        return [(each.subject, each.predicate, each.object) for each in parse(data, form, base_iri=_BASE)]
    except SyntaxError as error:
        line = error.lineno or 0
        text = b"".join(data.splitlines()[line - 1 : line]).decode()
        reason = re.sub(r"^Parser error [^:]*: ", "", error.msg)
        origin = Origin(file.source, line, error.offset or 0, text=text)
        raise SourceError(f"this is not {form.name}: {reason}", origin) from None
    except MemoryError:
        raise SourceError("a term in this file is too long for the parser", Origin(file.source)) from None


def _entities(terms: Iterable[Any], source: str, names: Names) -> dict[Any, Value]:
    """IRIs choose their names before literals do. A blank node belongs to its file, and is numbered."""
    from pyoxigraph import BlankNode, Literal, NamedNode

    found: dict[Any, Value] = {}
    iris, texts = [], []
    blanks = sum(role == "blank" for role, _ in names)
    for term in terms:
        if isinstance(term, NamedNode):
            iris.append(term)
        elif isinstance(term, BlankNode):
            blanks += (key := ("blank", f"{source} {term}")) not in names
            found[term] = names.setdefault(key, f"_:b{blanks}")
        elif not isinstance(term, Literal):
            raise SourceError(f"a triple inside a triple cannot be read: {term}", Origin(source))
        elif (number := _number(term)) is None:
            texts.append(term)
        else:
            found[term] = number
    return {**found, **_named(iris, "entity", names), **_named(texts, "entity", names)}


def _number(literal: Any) -> Value | None:
    """None also for one that no constant can hold, which stays text."""
    kind = literal.datatype.value.removeprefix(_XSD)
    with suppress(ValueError, OverflowError):
        if kind in _FRACTIONS or _WHOLE.fullmatch(kind):
            return canonical(float(literal.value) if kind in _FRACTIONS else int(literal.value))
    return None


def _named(terms: Iterable[Any], role: str, names: Names) -> dict[Any, str]:
    """The short name, unless another term has it or wants it too."""
    keys = {term: (role, str(term)) for term in terms}
    wanted = {key: _short(term) for term, key in keys.items() if key not in names}
    claims = Counter([*wanted.values(), *(name for (its, _), name in names.items() if its == role)])
    for key, short in wanted.items():
        names[key] = short if short and claims[short] == 1 and "\0" not in short else key[1]
    return {term: names[key] for term, key in keys.items()}


def _short(term: Any) -> str:
    """A literal's text, or the last part of an IRI."""
    text: str = term.value
    if hasattr(term, "datatype"):
        return text
    return unquote(re.split("[/#]" if "/" in text else "[:#]", text.rstrip("/#"))[-1])
