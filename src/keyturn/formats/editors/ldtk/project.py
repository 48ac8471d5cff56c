"""An LDtk project -> its raw levels."""

import os
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NoReturn

from keyturn.formats.editors.raw import shapes
from keyturn.formats.editors.raw.document import DocumentNode, parse_json, read_json
from keyturn.formats.editors.raw.raw_level import Descriptor, LevelEntry, RawLevel, Thing, TileLayer, count_values
from keyturn.formats.editors.raw.shapes import Box, Point
from keyturn.formats.editors.raw.turns import Turn
from keyturn.formats.editors.raw.values import GridPoint, Reference, flattened
from keyturn.support.errors import LevelError, counted

# In order of precedence for the size of a cell.
_LAYER_TYPES = {
    "IntGrid": "IntGrid",
    "Tiles": "tiles",
    "Entities": "entities",
    "AutoLayer": "tiles made by rules, not read",
}


def entries(content: str, source: str) -> list[LevelEntry]:
    root = parse_json(content, source)
    if "layerInstances" in root.data:
        raise root.error("this is one level of an LDtk project: give the project's .ldtk file, and --level")
    project = _Project(root, os.path.dirname(source))
    worlds = [world for world in (root, *root.children("worlds")) if world.items("levels")]
    if not worlds:
        raise root.error("this is not an LDtk project, or it has no levels")
    found = [entry for number, world in enumerate(worlds) for entry in _entries_of(world, number, project)]
    names = Counter(entry.name for entry in found)
    return [entry if names[entry.name] == 1 else entry._replace(name=entry.aliases[0]) for entry in found]


def _entries_of(world: DocumentNode, world_number: int, project: "_Project") -> Iterator[LevelEntry]:
    world_name, is_linear = world.text("identifier", "World"), world.text("worldLayout", "").startswith("Linear")
    for number, level in enumerate(world.children("levels"), 1):
        name = str(level.data.get("identifier") or number)
        entry = LevelEntry(name, (f"{world_name}/{name}", name), partial(project.raw_level, level), level)
        try:
            x, y = level.whole("worldX", 0), level.whole("worldY", 0)
            site = Box(x, y, x + level.whole("pxWid", 0), y + level.whole("pxHei", 0))
            # A linear layout is a list, in which no level is another's neighbour.
            entry = entry._replace(
                site=site, plane=(world_number, number if is_linear else level.whole("worldDepth", 0))
            )
        except LevelError as error:
            entry = entry._replace(read=partial(_refuse, error))
        yield entry


def _refuse(error: LevelError) -> NoReturn:
    raise error


class _Project:
    def __init__(self, root: DocumentNode, folder: str) -> None:
        self.root = root
        self.folder = folder
        definitions = root.child("defs")
        self.layers_by_uid = {layer.whole("uid", -1): layer for layer in definitions.children("layers")}
        self.layers_by_name = {layer.text("identifier", ""): layer for layer in definitions.children("layers")}
        self.tilesets = {tileset.whole("uid", -1): tileset for tileset in definitions.children("tilesets")}

    def raw_level(self, level: DocumentNode) -> RawLevel:
        if not level.has("layerInstances") and level.has("externalRelPath"):
            level = read_json(level.linked_file("externalRelPath", "level file", self.folder))
        if not level.has("layerInstances"):
            raise level.wrong("layerInstances", "a list")
        layers = list(level.children("layerInstances"))
        bounds = Box(0, 0, level.whole("pxWid", least=1), level.whole("pxHei", least=1))
        for layer in layers:
            if layer.text("__type") not in _LAYER_TYPES:
                raise layer.wrong("__type", "one of " + ", ".join(_LAYER_TYPES))
        grids = [(list(_LAYER_TYPES).index(layer.text("__type")), _grid(layer)) for layer in layers]
        grid = min(grids)[1] if grids else self.root.whole("defaultGridSize", 16, least=1)
        tile_layers = [self._tile_layer(layer) for layer in layers if layer.text("__type") == "IntGrid"]
        things = [thing for layer in layers for thing in (*_entities(layer, level), *self._tiles(layer))]
        layer_types = {layer.text("__identifier"): _LAYER_TYPES[layer.text("__type")] for layer in layers}
        properties = _fields(level, level, grid, (0, 0))
        return RawLevel(
            bounds, (grid, grid), tile_layers, things, layer_types, level, level.text("iid", ""), properties
        )

    def _tile_layer(self, layer: DocumentNode) -> TileLayer:
        width, height = layer.whole("__cWid", least=1), layer.whole("__cHei", least=1)
        if not layer.has("intGridCsv") and layer.has("intGrid"):
            raise layer.error("this layer is from before LDtk 0.8: open the project in a newer LDtk, and save it")
        values = layer.wholes("intGridCsv")
        if values is None or min(values, default=0) < 0:
            raise layer.wrong("intGridCsv", "a list of whole numbers from 0 up")
        if len(values) != width * height:
            cause = f"has {counted(len(values), 'cell')} for a size of {width * height:,}"
            raise layer.place("intGridCsv").error(f"layer {layer.text('__identifier')!r} {cause}")
        defined, counts = self._defined_values(layer), count_values(values, layer)
        descriptors = {v: defined.get(v) or _descriptor(layer)._replace(value=v) for v in sorted(counts) if v}
        return TileLayer(_offset(layer), (_grid(layer), _grid(layer)), width, values, counts, descriptors, layer)

    def _definition(self, layer: DocumentNode) -> DocumentNode | None:
        by_name = self.layers_by_name.get(layer.text("__identifier"))
        return by_name or self.layers_by_uid.get(layer.whole("layerDefUid", -2))

    def _defined_values(self, layer: DocumentNode) -> dict[int, Descriptor]:
        if (definition := self._definition(layer)) is None:
            return {}
        groups = {each.whole("uid"): each.text("identifier", "") for each in definition.children("intGridValuesGroups")}
        defined = {}
        for number, node in enumerate(definition.children("intGridValues"), 1):
            value, name = node.whole("value", number), node.text("identifier", "") or None
            group = groups.get(node.whole("groupUid", 0)) or None
            defined[value] = _descriptor(layer)._replace(class_=name, name=name, value=value, group=group)
        return defined

    def _tiles(self, layer: DocumentNode) -> Iterator[Thing]:
        """Tiles that were placed by hand. Those made by auto-layer rules only decorate the IntGrid values."""
        if not layer.items("gridTiles"):
            return
        tileset = self.tilesets.get(layer.whole("__tilesetDefUid", -2))
        name, tags = (tileset.text("identifier"), _tags(tileset)) if tileset else ("", {})
        descriptors: dict[tuple[int, int], Descriptor] = {}
        grid, definition = _grid(layer), self._definition(layer)
        size = max(grid, tileset.whole("tileGridSize", 0) if tileset else 0)  # a smaller tile takes its cell
        pivot = [definition.number(f"tilePivot{axis}", 0) if definition else 0 for axis in "XY"]
        for tile in layer.children("gridTiles"):
            id, flips = key = tile.whole("t"), tile.whole("f", 0)
            if key not in descriptors:
                properties = {"tags": tags[str(id)]} if str(id) in tags else {}
                turn = Turn.flip(bool(flips & 1), bool(flips & 2))
                descriptors[key] = _descriptor(layer)._replace(properties=properties, tileset=name, value=id, turn=turn)
            x, y = (
                at - (size - grid) * (1 - share if flips & bit else share)
                for at, share, bit in zip(tile.pair("px"), pivot, (1, 2), strict=True)
            )
            yield Thing(descriptors[key], shapes.box(x, y, size, size).moved(_offset(layer)), tile, grid=(grid, grid))


def _tags(tileset: DocumentNode) -> dict[str, list[str]]:
    tags: dict[str, list[str]] = {}
    for tag in tileset.children("enumTags"):
        for id in tag.items("tileIds"):
            tags.setdefault(str(id), []).append(tag.text("enumValueId"))
    return tags


def _entities(layer: DocumentNode, level: DocumentNode) -> Iterator[Thing]:
    for entity in layer.children("entityInstances"):
        (x, y), pivot = entity.pair("px"), entity.pair("__pivot", [0, 0])
        width, height = entity.number("width", _grid(layer)), entity.number("height", _grid(layer))
        shape = shapes.box(x - pivot[0] * width, y - pivot[1] * height, width, height).moved(_offset(layer))
        fields: dict[str, object] = {"tags": entity.items("__tags")} if entity.items("__tags") else {}
        fields |= _fields(entity, level, _grid(layer), _offset(layer))
        descriptor = _descriptor(layer)._replace(properties=fields, class_=entity.text("__identifier"))
        yield Thing(descriptor, shape, entity, entity.text("iid", "") or None)


def _fields(owner: DocumentNode, level: DocumentNode, grid: int, offset: Point) -> dict[str, object]:
    """A Point counts in the cells of its owner's layer. It is a value itself, and has the members `cx` and `cy`."""
    fields: dict[str, object] = {}
    for field in owner.children("fieldInstances"):
        name, value = field.text("__identifier"), field.data.get("__value")
        fields |= flattened({name: _value(value)})
        if isinstance(value, dict) and value.keys() == {"cx", "cy"}:
            column, row = (field.child("__value").whole(axis) for axis in ("cx", "cy"))
            fields[name] = point = GridPoint(f"{level.data.get('identifier')} {row},{column}")
            point.position = row, column
            point.centre = offset[0] + (column + 0.5) * grid, offset[1] + (row + 0.5) * grid
    return fields


def _value(value: object) -> object:
    if isinstance(value, list):
        return [_value(item) for item in value]
    if isinstance(value, dict) and isinstance(value.get("entityIid"), str):
        reference = Reference(value["entityIid"])
        reference.level = str(value.get("levelIid") or "")
        return reference
    return value


def _descriptor(layer: DocumentNode) -> Descriptor:
    return Descriptor(layer.text("__identifier"), layer.text("__identifier"), {})


def _grid(layer: DocumentNode) -> int:
    return layer.whole("__gridSize", least=1)


def _offset(layer: DocumentNode) -> Point:
    return layer.number("__pxTotalOffsetX", 0), layer.number("__pxTotalOffsetY", 0)
