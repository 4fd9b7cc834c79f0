"""XML without entities, and the lines of its elements."""

import itertools
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from .files import File

LONGEST_DEFAULT = 100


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


def parse_xml(file: File, data: bytes | None = None) -> Element:
    """Return the root element of a file, whose content may be given."""
    data = file.bytes() if data is None else data
    _require_no_expansion(file, data)
    try:
        return ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise _malformed(file, error) from None


def tag_of(element: Element) -> str:
    """Return the tag in lower case and without its namespace."""
    return element.tag.rpartition("}")[2].lower()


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
