"""Walls, floor and starts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from keyturn.mechanics.tile import BLOCK, Tile
from keyturn.model.figures import Badge, Look
from keyturn.model.grid import Direction, Position, describe
from keyturn.support.fields import field

if TYPE_CHECKING:
    from keyturn.rules.game import Game
    from keyturn.task.builder import TileCode


class Wall(Tile):
    type = "wall"

    def bars_entering(self, game: Game, at: Position, direction: Direction) -> str | None:
        return f"there is a wall at {describe(at)}"

    def is_slippery(self, level: object) -> bool:
        return False

    def compile(self, code: TileCode) -> None:
        code.enter_if(False, "there is a wall")

    def look(self, badge: Badge, changed: bool) -> Look:
        return Look(signs=("█", "#"), ground="wall", overview="wall", is_terrain=True, is_solid=True)


Wall.TYPES = {}  # a wall takes none of the common fields


class Floor(Tile):
    type = "floor"
    is_ground = True
    holds_start = True
    block: bool | str = field(BLOCK, default=False)

    def as_exit(self) -> Tile | None:
        from keyturn.mechanics.exits import Exit

        return None if self.block else Exit(**self.common_fields())

    def suggested_characters(self) -> str:
        return "$" if self.block else ""

    def takes_block(self, game: Game, at: Position) -> bool:
        return True

    def compile(self, code: TileCode) -> None:
        code.take_block_if(True)

    def look(self, badge: Badge, changed: bool) -> Look:
        return Look(overview="floor", is_terrain=True)


class Start(Tile):
    """Only in files: a level has floor here, and the position among its `starts`."""

    type = "start"
    is_point = True

    def in_level(self) -> Tile:
        return Floor(**self.common_fields())


WALL = Wall()
FLOOR = Floor()
START = Start()

SAMPLES = [
    [{"type": "floor", "closed": ["left"]}, {"type": "floor", "closed": ["up", "right"]}],
    [{"type": "floor", "enter_if": "not visited"}, {"type": "floor", "rest_if": False, "slide": True}],
]
