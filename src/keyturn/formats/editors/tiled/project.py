"""Tiled's properties, and the classes and enums that a `.tiled-project` defines for them."""

import os
from collections.abc import Iterable

from keyturn.formats import text
from keyturn.formats.editors.raw.document import DocumentNode, XmlElement, read_json
from keyturn.formats.editors.raw.values import EnumFlags, EnumName, Reference, UntypedNumber, flattened, items_of
from keyturn.formats.editors.tiled import tmx
from keyturn.support.paths import files_in, relative_path

Properties = dict[str, object]

_MAX_MEMBERS = 10_000  # of one class value, with those of the classes in it
_MAX_NESTING = 32
_OBJECT_TYPE_USES = ("object", "tile")


def class_of(node: DocumentNode) -> str:
    """Tiled 1.9 alone wrote `class`."""
    return node.text("class", "") or node.text("type", "")


class Project:
    """Without a project file, values are as the map stores them."""

    def __init__(
        self, name: str = "", types: Iterable[DocumentNode] = (), object_types: Iterable[DocumentNode] = ()
    ) -> None:
        self.name = name
        self.types = {(node.text("type", "enum"), node.text("name")): node for node in types}
        self._defaults: dict[str, Properties] = {}
        self._opened: list[str] = []  # the classes whose defaults are being worked out
        self._object_types = {node.text("name"): self.stated(node) for node in object_types}

    def properties(self, class_: str | None, use: str, *owners: Properties) -> Properties:
        """A class's defaults, if it applies to `use`, overridden by each owner in turn. Members are not merged."""
        type = self.types.get(("class", class_ or ""))
        found = dict(self._defaults_of(class_ or "")) if type and use in type.items("useAs") else {}
        if use in _OBJECT_TYPE_USES and class_ in self._object_types:  # as in Tiled, it replaces a class of its name
            found = dict(self._object_types[class_])
        for owner in owners:
            found |= owner
        return flattened(found)

    def stated(self, node: DocumentNode) -> Properties:
        """The properties that a node itself has."""
        if isinstance(node.data.get("properties"), dict):  # JSON before Tiled 1.2
            return node.child("properties").data
        return {each.text("name"): self._value(each) for each in node.children("properties")}

    def _value(self, node: DocumentNode) -> object:
        """Of a property, a list's item or a class's member."""
        sort, value = node.text("type", "string"), node.data.get("value")
        custom = node.text("propertytype", "") or node.text("propertyType", "")
        is_xml = isinstance(node.data, XmlElement)
        if sort == "object":
            return Reference(id) if value != "" and (id := node.whole("value", 0)) else None
        if sort == "list":
            return list(map(self._value, node.children("items"))) if is_xml else self._items(node, "value")
        if sort == "class":
            return self._xml_class(custom, node) if is_xml else self._json_class(custom, node.child("value"))
        return self._enum(custom, _xml_scalar(node, sort) if is_xml else value)

    def _xml_class(self, name: str, node: DocumentNode, base: object = None) -> Properties:
        found = dict(base if isinstance(base, dict) else self._defaults_of(name))
        for each in node.children("properties"):
            member = each.text("name")
            if each.text("type", "") == "class":
                found[member] = self._xml_class(each.text("propertytype", ""), each, found.get(member))
            else:
                found[member] = self._value(each)
        return found

    def _json_class(self, name: str, node: DocumentNode, base: object = None) -> Properties:
        """JSON has the members' bare values, and the project has their types."""
        type = self.types.get(("class", name))
        members = {member.text("name"): member for member in type.children("members")} if type else {}
        found = dict(base if isinstance(base, dict) else self._defaults_of(name))
        for field, value in node.data.items():
            member = members.get(field)
            sort, custom = (member.text("type", ""), member.text("propertyType", "")) if member else ("", "")
            if isinstance(value, dict):
                found[field] = self._json_class(custom, node.child(field), found.get(field))
            elif isinstance(value, list):
                found[field] = self._items(node, field)
            elif sort == "object":
                found[field] = Reference(id) if (id := node.whole(field, 0)) else None
            else:
                found[field] = self._enum(custom, value) if member else _untyped(value)
        return found

    def _items(self, node: DocumentNode, field: str) -> list[object]:
        """Each item of a list in JSON states its type, unless another tool wrote it."""
        return [
            self._value(DocumentNode(item, node, field, index))
            if isinstance(item, dict) and "value" in item
            else _untyped(item)
            for index, item in enumerate(node.items(field))
        ]

    def _defaults_of(self, name: str) -> Properties:
        """As in Tiled, a class that holds itself has no defaults there."""
        if (type := self.types.get(("class", name))) is None or name in self._opened:
            return {}
        if name not in self._defaults:
            if len(self._opened) == _MAX_NESTING:
                raise type.error(f"classes hold each other more than {_MAX_NESTING} deep")
            self._opened.append(name)
            try:
                defaults = {member.text("name"): self._value(member) for member in type.children("members")}
            finally:
                self._opened.pop()
            if sum(len(items_of(value)) or 1 for value in flattened(defaults).values()) > _MAX_MEMBERS:
                raise type.error(f"the members of the class {name!r} are over the limit of {_MAX_MEMBERS:,}")
            self._defaults[name] = defaults
        return self._defaults[name]

    def _enum(self, name: str, stored: object) -> object:
        """The names that a number or a text stands for. A value that the enum lacks is unchanged."""
        if (type := self.types.get(("enum", name))) is None or not isinstance(stored, int | str):
            return stored
        known, are_flags = list(map(str, type.items("values"))), type.flag("valuesAsFlags")
        if isinstance(stored, str):
            names = list(filter(None, stored.split(","))) if are_flags else [stored]
        elif not 0 <= stored < (1 << len(known) if are_flags else len(known)):
            return stored
        else:
            names = [each for bit, each in enumerate(known) if stored >> bit & 1] if are_flags else [known[stored]]
        value = EnumFlags(names) if len(names) > 1 else EnumName("".join(names))
        value.stored = stored
        return value


def _untyped(value: object) -> object:
    return UntypedNumber(value) if type(value) is int else value


def _xml_scalar(node: DocumentNode, sort: str) -> object:
    value = node.data.get("value")
    if sort == "bool":
        return value != "" and node.flag("value")
    if sort in ("int", "float"):
        try:
            return (int if sort == "int" else float)(node.text("value") or "0")
        except ValueError:
            raise node.wrong("value", "a whole number" if sort == "int" else "a number") from None
    return value


def projects_of(map_path: str) -> list[Project]:
    """The nearest, beside a map or in a folder above it. Of several there, those whose folders hold the map."""
    path = os.path.abspath(map_path)
    folder = os.path.dirname(path)
    while not (names := files_in(folder, r"^[^.].*\.tiled-project$")):
        if folder == (folder := os.path.dirname(folder)):
            return [Project()]
    shown = folder if os.path.isabs(map_path) else relative_path(folder)
    roots = {name: read_json(os.path.normpath(os.path.join(shown, name))) for name in names}

    def holds_map(name: str) -> bool:
        folders = (os.path.normpath(os.path.join(folder, str(each))) for each in roots[name].items("folders"))
        return any(path.startswith(os.path.join(each, "")) for each in folders)

    return [
        Project(name, roots[name].children("propertyTypes"), _object_types(roots[name], shown))
        for name in list(filter(holds_map, names)) or names
    ]


def _object_types(project: DocumentNode, folder: str) -> Iterable[DocumentNode]:
    """Before Tiled 1.9, a project kept its classes in a file of their own."""
    if not project.text("objectTypesFile", ""):
        return ()
    content = text.read_file(path := project.linked_file("objectTypesFile", "object types file", folder))
    is_list = content.lstrip().startswith("[")  # in JSON, with no object around it
    root = tmx.parse(f'{{"objecttypes":{content},"type":"objecttypes"}}' if is_list else content, path)
    if root.text("type", "") != "objecttypes":
        raise root.error("the project names this as its objectTypesFile, and it holds no object types")
    return root.children("objecttypes")
