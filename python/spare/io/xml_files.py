"""XML without entities, and the lines of its elements."""

import functools
import itertools
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from .files import File

LONGEST_DEFAULT = 100
TRUTH = {"true": True, "1": True, "false": False, "0": False}

_UNBOUND_PREFIX = expat.errors.codes[expat.errors.XML_ERROR_UNBOUND_PREFIX]


def _require_no_expansion(file: File, data: bytes) -> None:
    plain = data.replace(b"\0", b"")  # finds the words in UTF-16 too
    if b"<!ENTITY" in plain or b"<!ATTLIST" in plain:
        parser = expat.ParserCreate()

        def entity(name: str, *_: object) -> None:
            cause = f"declares the entity {name!r}; XML entities are not expanded"
            raise file.error(parser.CurrentLineNumber, cause)

        def attribute(_: str, name: str, __: object, default: str | None, ___: int) -> None:
            if len(default or "") > LONGEST_DEFAULT:
                cause = f"the default of {name!r} is over {LONGEST_DEFAULT} characters long"
                raise file.error(parser.CurrentLineNumber, cause)

        parser.EntityDeclHandler, parser.AttlistDeclHandler = entity, attribute
        try:
            parser.Parse(data, True)
        except (expat.ExpatError, LookupError) as error:
            raise _malformed(file, error) from None


def _malformed(file: File, error: Exception) -> ValueError:
    if not isinstance(error, ElementTree.ParseError | expat.ExpatError):
        return file.error(1, f"not readable XML ({error})")
    line = error.position[0] if isinstance(error, ElementTree.ParseError) else error.lineno
    cause = expat.ErrorString(error.code)
    if cause in (expat.errors.XML_ERROR_NO_ELEMENTS, expat.errors.XML_ERROR_UNCLOSED_TOKEN):
        cause = "the file is empty or cut short"
    elif cause == expat.errors.XML_ERROR_INVALID_TOKEN:
        cause = "a stray character, such as a bare & or <, or one outside the declared encoding"
    return file.error(line, f"not well-formed XML: {cause}")


def parse_xml(file: File) -> Element:
    """Return the root element of a file."""
    data = file.bytes()
    _require_no_expansion(file, data)
    try:
        try:
            return ElementTree.fromstring(data)
        except ElementTree.ParseError as error:
            if error.code != _UNBOUND_PREFIX:
                raise
        # GXL leaves it to its DTD to declare xlink, and DTDs are never fetched.
        builder, parser = ElementTree.TreeBuilder(), expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
        parser.CharacterDataHandler = builder.data
        parser.Parse(data, True)
        return builder.close()
    except (ElementTree.ParseError, expat.ExpatError, LookupError, ValueError) as error:
        raise _malformed(file, error) from None


def tag_of(element: Element) -> str:
    """Return the tag in lower case and without its namespace."""
    return _local_name(element.tag)


@functools.lru_cache(maxsize=256)
def _local_name(tag: str) -> str:
    return tag.rpartition("}")[2].rpartition(":")[2].lower()


def graphs_in(root: Element) -> list[Element]:
    """Return the graphs of a GXL or GraphML document."""
    if tag_of(root) not in ("gxl", "graphml"):
        return [root] if tag_of(root) == "graph" else []
    return [child for child in root if tag_of(child) == "graph"]


def place_in_graph(file: File, graph: int, kind: str, position: int) -> str:
    """Name the line of a "vertex" or an "edge" of one of a file's graphs."""
    root = parse_xml(file)
    tag = "node" if kind == "vertex" else "edge"
    elements = [child for child in graphs_in(root)[graph] if tag_of(child) == tag]
    if position >= len(elements):  # the added reverse of an undirected edge
        return file.path
    return file.place(line_of(file, root, elements[position]))


def line_of(file: File, root: Element, element: Element) -> int:
    """Find an element's line. This parses the file again, so that reading need not count."""
    number = next(i for i, other in enumerate(root.iter()) if other is element)
    parser, counter, found = expat.ParserCreate(), itertools.count(), []

    def start(*_: object) -> None:
        if next(counter) == number:
            found.append(parser.CurrentLineNumber)

    parser.StartElementHandler = start
    parser.Parse(file.bytes(), True)
    return found[0]
