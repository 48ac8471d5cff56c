"""A Tiled `.world` -> its maps, each with its place."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial

from keyturn.formats.editors.raw.document import DocumentNode
from keyturn.formats.editors.raw.raw_level import LevelEntry, RawLevel
from keyturn.formats.editors.raw.shapes import Box, Point
from keyturn.support.errors import LevelError
from keyturn.support.paths import files_in, relative_path


def is_world(root: DocumentNode) -> bool:
    return not root.has("layers") and (root.has("maps") or root.has("patterns"))


def world_maps(root: DocumentNode, source: str) -> Iterator[tuple[str, Point, DocumentNode]]:
    """Each map's path, the place of its origin, and the node that lists it."""
    folder = os.path.dirname(source)
    for node in root.children("maps"):
        yield node.linked_file("fileName", "map", folder), (node.number("x", 0), node.number("y", 0)), node
    for node in root.children("patterns"):
        try:
            pattern = re.compile(node.text("regexp"))
        except (re.error, OverflowError, RecursionError):
            raise node.wrong("regexp", "a regular expression") from None
        if pattern.groups != 2:
            raise node.wrong("regexp", "a regular expression with two groups, for x and y")
        for name in files_in(folder, pattern.pattern):
            if found := pattern.search(name):
                x, y = (
                    _whole(digits) * node.whole(f"multiplier{axis}", 1) + node.whole(f"offset{axis}", 0)
                    for digits, axis in zip(found.groups(""), "XY", strict=True)
                )
                yield os.path.join(folder, name), (x, y), node


def _whole(digits: str) -> int:
    """As in Tiled, anything else is 0."""
    return int(digits) if re.fullmatch(r"[-+]?[0-9]{1,9}", digits) else 0


def world_entries(root: DocumentNode, source: str, read: Callable[[str], RawLevel]) -> list[LevelEntry]:
    maps = list(world_maps(root, source))
    if not maps:
        raise root.error("this world has no maps")
    stems = [os.path.splitext(os.path.basename(path))[0] for path, _, _ in maps]
    copies, entries = Counter(stems), []
    for number, (stem, (path, (x, y), node)) in enumerate(zip(stems, maps, strict=True)):
        file = relative_path(path, os.path.dirname(source))
        entry = LevelEntry(stem if copies[stem] == 1 else file, (file, stem), cache(partial(read, path)), node)
        try:  # the size that the world states may be out of date
            raw_level = entry.read()
        except LevelError:  # raised again when the map is read
            entries.append(entry._replace(site=Box(x, y, x + node.number("width", 0), y + node.number("height", 0))))
            continue
        left, top, right, bottom = raw_level.bounds
        if raw_level.node.text("orientation", "") == "isometric":  # a world places the picture, and not the cells
            entry = entry._replace(plane=(number,))
        entries.append(entry._replace(site=Box(x + left, y + top, x + right, y + bottom)))
    return entries
