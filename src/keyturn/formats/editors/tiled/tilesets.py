"""A Tiled map's tilesets and templates, and the properties that objects inherit from them."""

import os
import struct
from bisect import bisect_right
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from keyturn.formats import text
from keyturn.formats.editors.raw.document import DocumentNode, node_at
from keyturn.formats.editors.raw.raw_level import Collider, Descriptor
from keyturn.formats.editors.raw.shapes import Box, Point
from keyturn.formats.editors.raw.turns import Turn
from keyturn.formats.editors.tiled import tmx
from keyturn.formats.editors.tiled.objects import outline_of, rotation_of
from keyturn.formats.editors.tiled.project import Project, Properties, class_of
from keyturn.support.paths import is_file

_ID_BITS = 0x0FFFFFFF  # the four bits above them flip and turn the picture
_MAX_TEMPLATE_CHAIN = 16
_ALIGNMENTS: dict[str, Point] = {
    "topleft": (0, 0),
    "top": (0.5, 0),
    "topright": (1, 0),
    "left": (0, 0.5),
    "center": (0.5, 0.5),
    "right": (1, 0.5),
    "bottomleft": (0, 1),
    "bottom": (0.5, 1),
    "bottomright": (1, 1),
}


def flips_of(gid: int) -> Turn:
    return Turn.flip(*(bool(gid >> bit & 1) for bit in (31, 30, 29)))


class Tileset:
    def __init__(self, node: DocumentNode, folder: str, files: "FileCache") -> None:
        self.node = node
        self.folder = folder
        self.files = files
        self.name = node.text("name", "")
        if isinstance(node.data.get("tiles"), dict):  # JSON before Tiled 1.2
            self.tiles = {id: node.child("tiles").child(id) for id in node.child("tiles").data}
        else:
            self.tiles = {str(tile.whole("id")): tile for tile in node.children("tiles")}

    def descriptor(self, id: int, layer: Descriptor) -> Descriptor:
        """Without its properties. Tiles do not inherit their tileset's."""
        if (tile := self.tiles.get(str(id))) is None:
            is_stray = 0 < self.node.whole("tilecount", 0) <= id and self._tiles_in_image <= id
            return layer._replace(tileset=self.name, value=id, stray=is_stray)
        groups = [tile.child("objectgroup"), *tile.children("layers")]  # JSON's, and XML's
        colliders = (self._collider(id, node, group) for group in groups for node in group.children("objects"))
        return layer._replace(tileset=self.name, class_=class_of(tile) or None, value=id, colliders=tuple(colliders))

    def properties(self, id: int) -> Properties:
        tile = self.tiles.get(str(id))
        return self.node.child("tileproperties").child(str(id)).data | (self.files.project.stated(tile) if tile else {})

    def _collider(self, id: int, node: DocumentNode, group: DocumentNode) -> Collider:
        width, height = (max(side, 1) for side in self.size(id))
        corner = node.number("x", 0) - width / 2, node.number("y", 0) - height / 2
        nodes = [source.node for source in self.files.ancestry(ObjectSource(node, GidTable({}), self.folder))]
        shape = outline_of(nodes).turned(rotation_of(nodes)).moved(corner, (width, height))
        return Collider(next(filter(None, map(class_of, nodes)), group.text("class", "")), shape)

    @cached_property
    def _tiles_in_image(self) -> int:
        """Tiled cuts up the image as it is now, so `tilecount` can be out of date, and the stated size too."""
        node = self.node
        margin, spacing = node.whole("margin", 0), node.whole("spacing", 0)

        def count(width: float, height: float) -> int:
            columns, rows = (
                max(pixels - margin + spacing, 0) // max(node.number(side, 0) + spacing, 1)
                for pixels, side in ((width, "tilewidth"), (height, "tileheight"))
            )
            return int(columns * rows)

        image = os.path.join(self.folder, node.text("image", "").replace("\\", "/"))
        return max(count(node.number("imagewidth", 0), node.number("imageheight", 0)), count(*_png_size(image)))

    def size(self, id: int) -> Point:
        size = self.node.number("tilewidth", 0), self.node.number("tileheight", 0)
        if (tile := self.tiles.get(str(id))) is None:
            return size
        width, height = tile.number("imagewidth", size[0]), tile.number("imageheight", size[1])
        return tile.number("width", width), tile.number("height", height)

    def picture(self, id: int, frame: Point, gid: int) -> Box:
        """Where Tiled draws a tile in a frame of this size, from the frame's bottom left corner."""
        (width, height), offset = frame, self.node.child("tileoffset")
        size = [side or stated or 1 for side, stated in zip(self.size(id), frame, strict=True)]
        scale = width / size[0], height / size[1]
        if self.node.text("fillmode", "stretch") == "preserve-aspect-fit":
            scale = min(scale), min(scale)
        across, down = size[0] * scale[0] / 2, size[1] * scale[1] / 2
        if flips_of(gid).xy:  # flipped diagonally: the frame keeps its bottom left corner, and the offset does not turn
            width, height, across, down = height, width, down, across
        x, y = offset.number("x", 0) * scale[0] + width / 2, offset.number("y", 0) * scale[1] - height / 2
        return Box(x - across, y - down, x + across, y + down)

    def frame(self, id: int, cell: Point) -> Point:
        """The size at which a tile layer draws a tile."""
        size = self.size(id)
        return cell if self.node.text("tilerendersize", "tile") == "grid" or min(size) <= 0 else size

    def anchor(self, default: str) -> Point:
        """Which point of a tile object its position gives, as shares of its width and height."""
        stated = self.node.text("objectalignment", "unspecified")
        if (anchor := _ALIGNMENTS.get(default if stated == "unspecified" else stated)) is None:
            raise self.node.wrong("objectalignment", "one of unspecified, " + ", ".join(_ALIGNMENTS))
        return anchor


def _png_size(path: str) -> Point:
    """(0, 0) for any other file, or none."""
    with suppress(OSError, struct.error):
        if is_file(path):
            with open(path, "rb") as file:
                signature, width, height = struct.unpack(">4s12xII", file.read(24))
            if signature == b"\x89PNG":
                return width, height
    return 0, 0


class GidTable:
    """The tilesets of one map or template, which numbers their tiles in its own way."""

    def __init__(self, tilesets: dict[int, Tileset]) -> None:
        self.tilesets = tilesets
        self.firsts = sorted(tilesets)

    def find(self, gid: int, user: DocumentNode) -> tuple[Tileset, int] | None:
        if not (gid := gid & _ID_BITS):
            return None
        if not (index := bisect_right(self.firsts, gid)):
            raise user.error(f"tile {gid} is in no tileset: a tileset is missing")
        return self.tilesets[self.firsts[index - 1]], gid - self.firsts[index - 1]


class ObjectSource(NamedTuple):
    """An object as one file states it: the map, or a template."""

    node: DocumentNode
    gid_table: GidTable
    folder: str


class FileCache:
    """Reads each file that a map names, once."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.tilesets: dict[str, Tileset] = {}
        self.templates: dict[str, ObjectSource] = {}

    def gid_table(self, entries: list[DocumentNode], folder: str) -> GidTable:
        return GidTable({entry.whole("firstgid", 1, least=1): self._tileset(entry, folder) for entry in entries})

    def _tileset(self, entry: DocumentNode, folder: str) -> Tileset:
        if not entry.has("source"):
            return Tileset(entry, folder, self)
        if entry.text("source").startswith((":/", "qrc:/")):  # built into Tiled
            built_in = node_at(entry.place())
            built_in.data["name"] = entry.text("source")
            return Tileset(built_in, folder, self)
        path = os.path.realpath(shown := entry.linked_file("source", "tileset", folder))
        if path not in self.tilesets:
            node = _read(shown, "tileset")
            if node.has("source"):
                raise node.error("this tileset refers to itself or to another, and holds no tiles of its own")
            self.tilesets[path] = Tileset(node, os.path.dirname(shown), self)
        return self.tilesets[path]

    def ancestry(self, source: ObjectSource) -> list[ObjectSource]:
        """An object, then its template, and so on."""
        chain = [source]
        seen: set[str] = set()
        while (last := chain[-1]).node.has("template"):
            path = os.path.realpath(shown := last.node.linked_file("template", "template", last.folder))
            if path in seen:
                raise last.node.error(f"the template {shown} refers to itself")
            if len(seen) == _MAX_TEMPLATE_CHAIN:
                raise last.node.error(f"templates refer to each other more than {_MAX_TEMPLATE_CHAIN} deep")
            seen.add(path)
            if path not in self.templates:
                self.templates[path] = self._template(shown)
            chain.append(self.templates[path])
        return chain

    def _template(self, path: str) -> ObjectSource:
        node, folder = _read(path, "template"), os.path.dirname(path)
        if not node.has("object"):
            raise node.error("this template holds no object")
        gid_table = self.gid_table([node.child("tileset")] if node.has("tileset") else [], folder)
        return ObjectSource(node.child("object"), gid_table, folder)


def _read(path: str, sort: str) -> DocumentNode:
    node = tmx.parse(text.read_file(path), path)
    if (found := node.text("type", sort)) != sort:
        raise node.error(f"a {sort} is wanted, and this is a {found}")
    return node
