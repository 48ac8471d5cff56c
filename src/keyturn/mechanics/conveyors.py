"""Conveyors, which send the walker on in their own direction."""

from __future__ import annotations

from typing import TYPE_CHECKING

from keyturn.mechanics.tile import Tile
from keyturn.model.figures import Badge, Look, Outline, square
from keyturn.model.grid import BY_WORD, WORDS, Direction
from keyturn.support.fields import choice, field

if TYPE_CHECKING:
    from keyturn.model.level import Level
    from keyturn.task.builder import TileCode

_ARROWS = (  # for each direction
    "M20 30V10m-7 7l7 -7l7 7",
    "M20 10V30m-7 -7l7 7l7 -7",
    "M30 20H10m7 -7l-7 7l7 7",
    "M10 20H30m-7 -7l7 7l-7 7",
)


class Conveyor(Tile):
    type = "conveyor"
    is_ground = True
    direction: str = field(choice(*WORDS))

    def suggested_characters(self) -> str:
        return ("^A", "vV", "<{", ">}")[BY_WORD[self.direction]]

    def onward(self, level: Level, direction: Direction) -> Direction | None:
        return BY_WORD[self.direction]

    def compile(self, code: TileCode) -> None:
        code.onward = [BY_WORD[self.direction]] * 4

    def look(self, badge: Badge, changed: bool) -> Look:
        way = BY_WORD[self.direction]
        figure = (Outline(square(2, 5), "edge"), Outline(_ARROWS[way], stroke="faint", width=3))
        signs = ("⇑⇓⇐⇒"[way], "=" + "^v<>"[way])
        return Look(f"conveyor {self.direction}", figure, signs, overview="edge", is_terrain=True)


SAMPLES = [
    [{"type": "conveyor", "direction": "right"}, {"type": "conveyor", "direction": "down"}],
    [{"type": "conveyor", "direction": direction} for direction in WORDS],
]
