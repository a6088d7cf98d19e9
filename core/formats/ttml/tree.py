"""XML with its prefixes left as they are, since lyric files bind them carelessly."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

MAX_DEPTH = 64


class XmlError(ValueError):
    """Its message continues a sentence that opens with the file's name."""


def parse(text: str) -> tuple[Element, dict[Element, int]]:
    """The root, and each element's line."""
    parser, builder = expat.ParserCreate(), TreeBuilder()
    lines: dict[Element, int] = {}
    skipped_rows = text[: len(text) - len(text.lstrip())].count("\n")
    depth = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_DEPTH:
            raise XmlError(f"nests elements deeper than the limit of {MAX_DEPTH}")
        lines[builder.start(tag, attributes)] = parser.CurrentLineNumber + skipped_rows

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def refuse_doctype(*_: object) -> None:
        raise XmlError("has a DOCTYPE, and XML entities are not accepted")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = builder.data, refuse_doctype
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        cause = f"{expat.ErrorString(error.code)} on line {error.lineno + skipped_rows}"
        raise XmlError(f"is not well-formed XML: {cause}") from error
    return builder.close(), lines


def local(name: str) -> str:
    return name.rpartition(":")[2].lower()


def attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if local(key) == name), "")


def named(element: Element, name: str) -> Iterator[Element]:
    """It and its descendants, where they have this local name."""
    return (found for found in element.iter() if local(found.tag) == name)


def text_of(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())
