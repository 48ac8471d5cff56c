"""A thing that has a tile and cells, and what results where several share a cell."""

from keyturn.formats.editors.mapping.reading_log import Doubt, ReadingLog, named
from keyturn.formats.editors.mapping.tile_spec import TileSpec
from keyturn.formats.editors.raw.raw_level import Thing
from keyturn.formats.editors.raw.shapes import Point, Span, cells_of
from keyturn.mechanics.keys import Door
from keyturn.mechanics.switches import Gate, Switch
from keyturn.mechanics.terrain import WALL, Floor
from keyturn.mechanics.tile import Tile
from keyturn.model.grid import WORDS, Position, describe
from keyturn.support.errors import LevelError

_LAYERS = {"exit": 1, "start": 2, "block": 2}  # these lie on other tiles, in this order


class PlacedTile:
    __slots__ = ("centre", "groups", "is_replaced", "spans", "spec", "thing", "tile", "type")

    def __init__(self, thing: Thing, spec: TileSpec, spans: list[Span], centre: Point, level_number: int) -> None:
        self.thing = thing
        self.spec = spec
        self.tile = spec.tile
        self.type = spec.tile.type
        self.spans = spans  # all on the map
        self.centre = centre
        self.groups = (level_number, *thing.groups)
        self.is_replaced = False  # a start or exit that a stated position replaces: only its common fields count

    def label(self) -> str:
        return f"the {self.type} ({named(self.thing.descriptor)})"

    def __str__(self) -> str:
        return f"{self.label()} at {describe(min(self.spans)[:2])}"

    def warn(self, log: ReadingLog, predicate: str) -> None:
        log.about(self.thing.node, f"{self.label()} {predicate}", cells_of(self.spans), f"{self} {predicate}")

    def doubt(self, log: ReadingLog, doubt: Doubt) -> None:
        log.assume(log.doubt(doubt, self.groups[0], self.thing.node), cells_of(self.spans))

    def error(self, cause: str) -> LevelError:
        return self.thing.node.error(cause)

    def in_level(self) -> Tile:
        """A gate or a switch that is wired to nothing never changes."""
        tile = self.tile
        if isinstance(tile, Gate) and not tile.switch:
            floor = Floor(**tile.common_fields())
            return floor if tile.open else floor.replace(closed=WORDS) if tile.required else WALL  # a wall has no marks
        if isinstance(tile, Switch) and not tile.name:
            return Floor(block=tile.block, **tile.common_fields())
        return tile.in_level()


def can_share(one: Tile, other: Tile) -> bool:
    if one.type == other.type:
        is_counted = one.is_point or one.block or (isinstance(one, Door) and one.spends and one.group is None)
        return one.type == "start" or (one == other and not is_counted)
    below, above = sorted((one, other), key=_layer)
    if below.block:
        return False
    if above.type == "exit":
        return below.as_exit() is not None
    return below.holds_start if above.type == "start" else above.type == "block" and "block" in below.TYPES


def combined(sharers: list[PlacedTile], cell: Position) -> Tile:
    """The tile of a cell whose things can all share it. It has the fields of each."""
    ground, *others = sorted(sharers, key=lambda placed: _layer(placed.tile))
    tile = ground.in_level()
    for placed in others:
        if placed.tile.type == "exit":
            tile = tile.as_exit() or tile
        above, stated = placed.in_level(), tile.table()
        changes = {field: getattr(above, field) for field in above.table()}
        if "closed" in changes:
            changes["closed"] = _all_sides(tile, above)
        for field in sorted(changes.keys() - {"closed"}):
            is_other_use = field == "required" and isinstance(tile, Switch) and (tile.on == "press" or tile.once)
            if field not in tile.TYPES or (getattr(tile, field) != changes[field] if field in stated else is_other_use):
                cause = f"shares {describe(cell)} with {ground.label()}, so its {field!r} cannot hold"
                raise placed.error(f"{placed.label()} {cause}")
        tile = tile.replace(**changes)
    return tile


def _layer(tile: Tile) -> int:
    return _LAYERS.get(tile.type, 0)


def _all_sides(*tiles: Tile) -> tuple[str, ...]:
    return tuple(side for side in WORDS if any(side in tile.closed for tile in tiles))
