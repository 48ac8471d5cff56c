"""A JSON or XML document with type-checked accessors, whose errors give a line and a column."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any

from keyturn.formats import text
from keyturn.support.errors import LevelError, Place
from keyturn.support.paths import is_file

MAX_DEPTH = 100
_LARGEST = 2**40  # far past any map, and small enough for exact arithmetic on pixels
_GAP = re.compile(r"[\s,:]*")


class XmlElement(dict[str, object]):
    """An XML element in the shape of a JSON object. Its numbers are still text."""

    place: Place


class DocumentNode:
    """A JSON object. A field that is null counts as absent."""

    __slots__ = ("data", "parent", "steps")

    def __init__(self, data: dict[str, object], parent: "DocumentNode | None" = None, *steps: str | int) -> None:
        self.data = data
        self.parent = parent
        self.steps = steps

    def place(self, *steps: str | int) -> Place:
        if isinstance(self.data, XmlElement):
            return self.data.place
        assert self.parent is not None
        return self.parent.place(*self.steps, *steps)

    def error(self, cause: str) -> LevelError:
        return self.place().error(cause)

    def wrong(self, field: str, wanted: str) -> LevelError:
        if not self.has(field):
            return self.error(f"{field!r} is missing here")
        return self.place(field).error(f"{field!r} must be {wanted}, not {repr(self.data[field])[:60]}")

    def has(self, field: str) -> bool:
        return self.data.get(field) is not None

    def _get(self, field: str, default: object) -> object:
        return default if (value := self.data.get(field)) is None else value

    def text(self, field: str, default: str | None = None) -> str:
        if not isinstance(value := self._get(field, default), str):
            raise self.wrong(field, "text")
        return value

    def number(self, field: str, default: float | None = None) -> float:
        value = self._get(field, default)
        if isinstance(value, str) and isinstance(self.data, XmlElement):
            try:
                value = float(value)
            except ValueError:
                raise self.wrong(field, "a number") from None
        if (number := _number(value)) is None:
            raise self.wrong(field, "a number of a sensible size" if isinstance(value, int | float) else "a number")
        return number

    def whole(self, field: str, default: int | None = None, least: int | None = None) -> int:
        number = self.number(field, default)
        if number != int(number) or (least is not None and number < least):
            raise self.wrong(field, "a whole number" + ("" if least is None else f" from {least} up"))
        return int(number)

    def flag(self, field: str) -> bool:
        value = self._get(field, False)
        if value not in (True, False, "1", "0", "true", "false"):
            raise self.wrong(field, "true or false")
        return value in (True, "1", "true")

    def pair(self, field: str, default: list[float] | None = None) -> tuple[float, float]:
        value = self._get(field, default)
        match [_number(item) for item in value] if isinstance(value, list) else None:
            case [float() as x, float() as y]:
                return x, y
        raise self.wrong(field, "two numbers, [x, y]")

    def items(self, field: str) -> list[object]:
        if not isinstance(value := self._get(field, []), list):
            raise self.wrong(field, "a list")
        return value

    def wholes(self, field: str) -> list[int] | None:
        """A long list of whole numbers, or None if it holds anything else. JSON does not tell 1.0 from 1."""
        items: list[Any] = self.items(field)
        types = set(map(type, items))
        if types <= {int}:
            return items
        return list(map(int, items)) if types <= {int, float} and all(item % 1 == 0 for item in items) else None

    def child(self, field: str) -> "DocumentNode":
        """The object in a field, or an empty one if the field is absent."""
        if not isinstance(value := self._get(field, {}), dict):
            raise self.wrong(field, "an object")
        return DocumentNode(value, self, field)

    def children(self, field: str) -> Iterator["DocumentNode"]:
        for index, item in enumerate(self.items(field)):
            if not isinstance(item, dict):
                raise self.place(field, index).error(f"each of {field!r} must be an object, not {repr(item)[:60]}")
            yield DocumentNode(item, self, field, index)

    def linked_file(self, field: str, what: str, folder: str) -> str:
        """The path of a file that this one names. It must be a plain file: a device or a pipe may never end."""
        path = os.path.normpath(os.path.join(folder, self.text(field).replace("\\", "/")))
        if not is_file(path):
            raise self.place(field).error(f"the {what} {self.text(field)!r} is missing: there is no file {path}")
        return path


def node_at(place: Place) -> DocumentNode:
    """An empty node that has only a place."""
    element = XmlElement()
    element.place = place
    return DocumentNode(element)


def _number(value: object) -> float | None:
    is_sensible = isinstance(value, int | float) and not isinstance(value, bool) and abs(value) <= _LARGEST
    return float(value) if is_sensible else None  # type: ignore[arg-type]


class _JsonRoot(DocumentNode):
    """Finds places by reading the text again, and only when a message needs one."""

    def __init__(self, data: dict[str, object], content: str, source: str) -> None:
        super().__init__(data)
        self.content = content
        self.source = source
        self.members: dict[int, dict[str | int, int]] = {}

    def place(self, *steps: str | int) -> Place:
        offset = self.content.index("{")
        for step in steps:
            if offset not in self.members:
                self.members[offset] = dict(self._members(offset))
            if step not in self.members[offset]:
                break
            offset = self.members[offset][step]
        return Place.at_offset(self.source, self.content, offset)

    def _members(self, start: int) -> Iterator[tuple[str | int, int]]:
        """The key or index of each member of the object or array that starts here, and where its value starts."""
        content, read = self.content, json.JSONDecoder().raw_decode

        def past_gap(at: int) -> int:
            gap = _GAP.match(content, at)
            return gap.end() if gap else at

        at, index = past_gap(start + 1), 0
        while content[start] in "{[" and content[at] not in "}]":
            key, at = read(content, at) if content[start] == "{" else (index, at)
            yield key, past_gap(at)
            at, index = past_gap(read(content, past_gap(at))[1]), index + 1


def parse_json(content: str, source: str) -> DocumentNode:
    too_much = LevelError(f"this JSON nests more than {MAX_DEPTH} deep, or has a number that is too long", source, 1, 1)
    try:
        data = json.loads(content)
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON: {error.msg.removesuffix(' at')}"
        raise LevelError(cause, source, error.lineno, error.colno) from None
    except (RecursionError, ValueError):
        raise too_much from None
    if not isinstance(data, dict):
        raise LevelError("an editor's file is one JSON object, and this is not", source, 1, 1)
    if _is_too_deep(data):
        raise too_much
    return _JsonRoot(data, content, source)


def _is_too_deep(data: object) -> bool:
    """Checked once, so that no later recursion can overflow the stack."""
    level: list[Any] = [data]
    for _ in range(MAX_DEPTH):
        members = (each.values() if type(each) is dict else each for each in level)
        level = [item for some in members for item in some if type(item) is dict or type(item) is list]
    return bool(level)


def read_json(path: str) -> DocumentNode:
    return parse_json(text.read_file(path), path)
