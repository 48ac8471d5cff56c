"""The grid that placed tiles are put into, and what happens where one lies on a wall."""

import math
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from keyturn.formats.editors.building.placed_tile import PlacedTile, can_share, combined
from keyturn.formats.editors.mapping.mapping_file import Endpoints
from keyturn.formats.editors.mapping.reading_log import ReadingLog
from keyturn.formats.editors.raw.shapes import Span, Step, cells_of
from keyturn.mechanics.keys import Door
from keyturn.mechanics.terrain import FLOOR, WALL
from keyturn.mechanics.tile import Tile
from keyturn.model.grid import WORDS, Position, describe

_REPLACES_WALL = ("door", "gate", "exit")
_STEPS_OFF_WALL = ("key", "switch")
_LONGEST_WALK = 250_000  # cells


class Rasterizer:
    def __init__(self, height: int, width: int) -> None:
        self.height = height
        self.width = width
        self.walls = bytearray(height * width)
        self.placed_tiles: dict[Position, list[PlacedTile]] = {}
        self.closed_steps: set[Step] = set()  # by thin walls
        self.ties: dict[PlacedTile, list[Position]] = {}  # equally near cells off its wall; it is on the first

    def clip(self, spans: Iterable[Span]) -> list[Span]:
        cut = ((row, max(first, 0), min(end, self.width)) for row, first, end in spans if 0 <= row < self.height)
        return [span for span in cut if span[1] < span[2]]

    def fill(self, spans: Iterable[Span], wall: bool) -> None:
        for row, first, end in self.clip(spans):
            self.walls[row * self.width + first : row * self.width + end] = bytes([wall]) * (end - first)

    def open_parts(self, spans: Iterable[Span]) -> Iterator[Span]:
        for row, first, end in spans:
            line = self.walls[row * self.width + first : row * self.width + end]
            yield from ((row, first + run.start(), first + run.end()) for run in re.finditer(b"\0+", line))

    def stamp(self, mask: bytes, width: int, corner: Position) -> int:
        """Adds the walls of a rectangle that has a byte for each cell. Returns how many fell off the map."""
        top, left = corner
        lost = mask.count(1)
        for row, first, end in self.clip((top + row, left, left + width) for row in range(len(mask) // width)):
            begin = (row - top) * width + first - left
            new, cells = mask[begin : begin + end - first], slice(row * self.width + first, row * self.width + end)
            self.walls[cells] = (int.from_bytes(self.walls[cells]) | int.from_bytes(new)).to_bytes(len(new))
            lost -= new.count(1)
        return lost

    def lay(self, placed_tiles: list[PlacedTile], ends: Endpoints, wrap: bool, log: ReadingLog) -> None:
        """Puts the tiles into their cells. All walls must be in place already."""
        stranded = []
        for placed in placed_tiles:
            cells = sorted(set(cells_of(placed.spans)))
            tile = placed.tile
            if isinstance(tile, Door) and tile.spends and tile.group is None and len(cells) > 1:
                placed.tile = tile.replace(group="door {},{}".format(*cells[0]))
            if tile.required and placed.tile.usage_group is None and len(cells) > 1:
                placed.tile = placed.tile.replace(required_group="{} {},{}".format(placed.type, *cells[0]))
            if placed.is_replaced:
                cells = [cell for cell in cells if not self.is_wall(cell)]
            walled = next(filter(self.is_wall, cells), None)
            if walled and placed.type in _STEPS_OFF_WALL:
                stranded.append(placed)
                continue
            if walled and placed.type not in _REPLACES_WALL:
                raise placed.error(f"{placed.label()} shares {describe(walled)} with a wall")
            if walled:
                message = f"{placed.label()} replaces the wall at {describe(walled)}"
                log.about(placed.thing.node, f"{placed.label()} replaces a wall", filter(self.is_wall, cells), message)
            for cell in cells:
                self._put(placed, cell)
        if stranded:
            reserved = {stated[0] for stated in (ends.start, *ends.exits) if stated}
            order = self._walking_order([ends.start[0]] if ends.start else [cell for cell, _ in self.marked("start")])
            for placed in stranded:
                self._step_off(placed, reserved, order, log)
            if self.ties and not wrap:
                self._drop_ties_outside(order, reserved)

    def _walking_order(self, starts: list[Position]) -> dict[Position, int]:
        """Numbers the cells in breadth-first order from the starts, with every door open."""
        queue = list(starts)
        order = dict.fromkeys(queue, 0)
        for here in islice(queue, _LONGEST_WALK):  # appended to below
            for cell in self._neighbours(*here):
                if cell not in order and (cell in self.placed_tiles or not self.is_wall(cell)):
                    order[cell] = len(queue)
                    queue.append(cell)
        return order

    def is_wall(self, cell: Position) -> bool:
        return bool(self.walls[cell[0] * self.width + cell[1]])

    def _put(self, placed: PlacedTile, cell: Position) -> None:
        others = self.placed_tiles.setdefault(cell, [])
        for other in others:
            if not can_share(placed.tile, other.tile):
                raise placed.error(f"{placed.label()} shares {describe(cell)} with {other.label()}, and only one can")
        if all(placed.tile != other.tile for other in others):
            others.append(placed)

    def _step_off(
        self, placed: PlacedTile, reserved: set[Position], order: dict[Position, int], log: ReadingLog
    ) -> None:
        """Moves a tile off a wall to the nearest free neighbour. A tie is recorded, and broken by `order`."""
        row, column, _ = placed.spans[0]
        if (row, column) in self.placed_tiles:
            self._put(placed, (row, column))  # a door, gate or exit has taken the wall's place: this is refused
        free = [
            cell
            for cell in self._neighbours(row, column)
            if not self.is_wall(cell) and cell not in self.placed_tiles and cell not in reserved
        ]
        if not free:
            raise placed.error(f"{placed} is in a wall, and has no open neighbour to move to")
        distances = {cell: round(math.dist(placed.centre, (cell[1] + 0.5, cell[0] + 0.5)), 6) for cell in free}
        nearest, *others = sorted(free, key=lambda cell: (distances[cell], order.get(cell, math.inf)))
        if tied := [cell for cell in others if distances[cell] == distances[nearest]]:
            self.ties[placed] = [nearest, *tied]
        words, message = f"{placed.label()} is on a wall, and moves off it", f"{placed} is on a wall, and moves to"
        log.about(placed.thing.node, words, [nearest], f"{message} {describe(nearest)}")
        self._put(placed, nearest)

    def _drop_ties_outside(self, inside: Collection[Position], ends: set[Position]) -> None:
        """Drops tied cells outside the level's walls, so that a button on an outer wall faces inwards.

        An area is outside if it holds nothing, is unreachable with every door open, and has more cells on the map's
        edge than the reachable area has.
        """

        def edge_length(cells: Iterable[Position]) -> int:
            return sum(row in (0, self.height - 1) or column in (0, self.width - 1) for row, column in cells)

        is_outside = dict.fromkeys(inside, False)
        inner_edge = edge_length(inside)
        for placed, (taken, *others) in list(self.ties.items()):
            for cell in others:
                if cell not in is_outside:
                    area = self._walking_order([cell]).keys()
                    is_empty = all(area.isdisjoint(each) for each in (self.placed_tiles.keys(), ends, inside))
                    is_outside |= dict.fromkeys(area, is_empty and edge_length(area) > inner_edge)
            self.ties[placed] = [taken, *(cell for cell in others if not is_outside[cell])]
            if len(self.ties[placed]) == 1:
                del self.ties[placed]

    def move_tied(self, cells: Iterable[Position]) -> bool:
        """Moves each tile of `ties` to the corresponding cell. Returns False if two then share a cell."""
        self.placed_tiles = {at: sharers for at, sharers in self.placed_tiles.items() if sharers[0] not in self.ties}
        for placed, cell in zip(self.ties, cells, strict=True):
            if cell in self.placed_tiles:
                return False
            self.placed_tiles[cell] = [placed]
        return True

    def _neighbours(self, row: int, column: int) -> Iterator[Position]:
        for cell in (row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column):
            step = min(cell, (row, column)), max(cell, (row, column))
            if 0 <= cell[0] < self.height and 0 <= cell[1] < self.width and step not in self.closed_steps:
                yield cell

    def lay_where_free(self, placed: PlacedTile, reserved: set[Position]) -> bool:
        """Puts it on those of its cells that hold nothing else, and returns whether there are any."""
        cells = set(cells_of(placed.spans)) - reserved
        free = [cell for cell in cells if not self.is_wall(cell) and cell not in self.placed_tiles]
        self.placed_tiles |= {cell: [placed] for cell in free}
        return bool(free)

    def _closed_sides(self, wrap: bool) -> dict[Position, frozenset[str]]:
        """Each thin wall is a side of the cell above it or to its left. Beside a wall it is not needed."""
        sides: dict[Position, frozenset[str]] = {}
        for step in self.closed_steps:
            here, there = cells = [(row % self.height, column % self.width) for row, column in step]
            is_open = all(not self.is_wall(cell) or cell in self.placed_tiles for cell in cells)
            if is_open and (wrap or (here, there) == step):
                sides[here] = sides.get(here, frozenset()) | {"right" if step[0][0] == step[1][0] else "down"}
        return sides

    def marked(self, type: str) -> list[tuple[Position, PlacedTile]]:
        cells = sorted(self.placed_tiles.items())
        return [(cell, placed) for cell, sharers in cells for placed in sharers if placed.type == type]

    def drawing(self, wrap: bool) -> tuple[str, dict[str, Tile]]:
        """The cells and their legend, without the start."""
        chars: dict[Tile, str] = {FLOOR: "\0", WALL: "\1"}
        char_of: dict[tuple[object, ...], str] = {}  # by the identity of a cell's tiles, since tiles are slow to hash
        walls = self.walls.decode("latin-1")
        parts, done = [], 0
        closed = self._closed_sides(wrap)
        for cell in sorted(self.placed_tiles.keys() | closed.keys()):
            sharers, sides = self.placed_tiles.get(cell, []), closed.get(cell)
            if (key := (sides, *[id(placed.tile) for placed in sharers])) not in char_of:
                tile = combined(sharers, cell) if sharers else FLOOR
                if sides and tile != WALL:
                    tile = tile.replace(closed=tuple(side for side in WORDS if side in sides or side in tile.closed))
                char_of[key] = chars.setdefault(tile, chr(len(chars)))
            index = cell[0] * self.width + cell[1]
            parts += [walls[done:index], char_of[key]]
            done = index + 1
        return "".join([*parts, walls[done:]]), {char: tile for tile, char in chars.items()}
