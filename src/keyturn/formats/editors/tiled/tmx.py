"""Tiled's XML, turned into the shape of its JSON, so that one reader serves both."""

from typing import NamedTuple

from keyturn.formats.editors.raw.document import MAX_DEPTH, DocumentNode, XmlElement, parse_json
from keyturn.formats.xmltext import XmlReader
from keyturn.support.errors import Place

_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
_LISTS = {tag: f"{tag}s" for tag in ("tileset", "tile", "object", "chunk", "item", "objecttype")}


class _OpenElement(NamedTuple):
    tag: str
    element: XmlElement
    text: list[str]


def parse(content: str, source: str) -> DocumentNode:
    """A map, tileset, template or list of object types, in either of Tiled's notations."""
    if not content.lstrip().startswith("<"):
        return parse_json(content, source)
    reader = _TmxReader(source)
    reader.parse(content)
    return DocumentNode(reader.root)


class _TmxReader(XmlReader):
    def __init__(self, source: str) -> None:
        super().__init__(source)
        self.stack: list[_OpenElement] = []
        self.root = XmlElement()

    def text(self, text: str) -> None:
        self.stack[-1].text.append(text)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self.stack) >= MAX_DEPTH:
            raise self.here().error(f"this XML nests more than {MAX_DEPTH} deep")
        element = XmlElement(attributes)
        element.place = self.here()
        self.stack.append(_OpenElement(tag.rpartition(":")[2], element, []))

    def end(self, tag: str) -> None:
        tag, element, text = self.stack.pop()
        if tag in ("data", "chunk"):
            element.setdefault("data", "".join(text))
        elif tag in ("property", "item"):
            element.setdefault("value", element.get("default", "".join(text)))  # an object type has defaults
        if self.stack:
            _attach(tag, element, self.stack[-1])
        else:
            self.root = element
            element["type"] = tag


def _attach(tag: str, element: XmlElement, parent: _OpenElement) -> None:
    into = parent.element
    if tag in _LAYERS:
        element["type"] = _LAYERS[tag]
        _append(into, "layers", element)
    elif tag == "tile" and parent.tag in ("data", "chunk"):
        _append(into, "gids", element.get("gid", "0"))
    elif tag == "property":
        _append(into, "properties", element)
    elif tag in ("properties", "data"):  # JSON has these elements' contents in their parent
        into.update({field: element[field] for field in element.keys() - {"x", "y", "width", "height"}})
    elif tag in ("polygon", "polyline"):
        into[tag] = [_point(pair, element.place) for pair in str(element.get("points", "")).split()]
    elif tag in ("ellipse", "point", "capsule"):
        into[tag] = True
    elif tag == "image":
        into.update(image=element.get("source"), imagewidth=element.get("width"), imageheight=element.get("height"))
    elif tag in _LISTS and parent.tag != "template":
        _append(into, _LISTS[tag], element)
    elif tag in ("tileset", "object", "tileoffset"):
        into[tag] = element


def _append(element: XmlElement, field: str, item: object) -> None:
    items = element.setdefault(field, [])
    if not isinstance(items, list):
        raise element.place.error(f"{field!r} cannot be an attribute here")
    items.append(item)


def _point(pair: str, place: Place) -> XmlElement:
    x, _, y = pair.partition(",")
    point = XmlElement(x=x, y=y)
    point.place = place
    return point
