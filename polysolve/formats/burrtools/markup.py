"""XML from strangers: parsed within limits, and read with errors that name the attribute."""

import re
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from polysolve.base.errors import InputError, quoted
from polysolve.base.limits import MAX_XML_ELEMENTS, MAX_XML_NESTING

# BurrTools writes whatever was pasted into a comment, though XML has no control characters.
_CONTROL = re.compile(
    r"[\x01-\x08\x0b\x0c\x0e-\x1f]|&#0*(?:[1-8]|1[124-9]|2[0-9]|3[01]);"
    r"|&#x0*(?i:[1-8bcef]|1[0-9a-f]);"
)


class _BoundedBuilder(TreeBuilder):
    _depth = _elements = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self._depth += 1
        self._elements += 1
        if self._depth > MAX_XML_NESTING:
            raise InputError(f"the XML is nested past the limit of {MAX_XML_NESTING:,} levels")
        if self._elements > MAX_XML_ELEMENTS:
            raise InputError(f"the XML is past the limit of {MAX_XML_ELEMENTS:,} elements")
        return super().start(tag, attributes)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag)


def parse_xml(text: str) -> Element:
    parser = DefusedXMLParser(target=_BoundedBuilder())
    try:
        # The text is decoded already, and a declaration is an error after an empty line.
        parser.feed(re.sub(r"\A(\s*)<\?xml [^>]*>", r"\1", _CONTROL.sub(" ", text)))
        root: Element = parser.close()
    except ParseError as error:
        raise InputError(f"not valid XML: {error}") from None
    except DefusedXmlException:
        raise InputError("the XML declares entities, which no BurrTools file does") from None
    return root


def xml_text(root: Element) -> str:
    return f'<?xml version="1.0"?>\n{tostring(root, encoding="unicode")}\n'


def number(element: Element, name: str, default: int | None = None, least: int = 0) -> int:
    """Read an attribute that holds a whole number. Without a default it is required."""
    text = element.get(name, "").strip()
    if not text and default is not None:
        return default
    if not text:
        raise InputError(f"<{element.tag}> lacks its attribute {name!r}")
    if not re.fullmatch("-?[0-9]{1,20}", text) or int(text) < least:
        raise InputError(
            f"<{element.tag}> needs a whole number from {least:,} for {name!r}, not {quoted(text)}"
        )
    return int(text)


def checked_name(name: str) -> str:
    """Return a name, unless XML has no way to write it."""
    if strange := re.search("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", name):
        raise InputError(f"XML cannot hold the character {strange[0]!r} of the name {quoted(name)}")
    return name
