"""Rooms that turn: the move T turns every room in the walker's row, then in its column, by 90 degrees."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from keyturn.mechanics.tile import Tile
from keyturn.model.figures import Badge, Look, Outline, square
from keyturn.model.grid import DIRECTIONS, Direction, Position, describe
from keyturn.model.moves import Event, Happening
from keyturn.support.fields import choice, field

if TYPE_CHECKING:
    from keyturn.model.level import Level
    from keyturn.rules.game import Game
    from keyturn.task.builder import TileCode

_TURNED = {"both": "both", "none": "none", "vertical": "horizontal", "horizontal": "vertical"}
_SIDES = {"both": "on all sides", "none": "on no side", "vertical": "up and down", "horizontal": "left and right"}
_SIGNS = {"both": ("╬", "+"), "none": ("□", "><"), "vertical": ("║", "|"), "horizontal": ("═", "-")}
_DOORWAYS = {"vertical": "M13 0h14v40h-14z", "horizontal": "M0 13h40v14h-40z"}


def _axis(direction: Direction) -> str:
    return "vertical" if direction.is_vertical else "horizontal"


def _turnable_lines(level: Level) -> tuple[list[int], list[int]]:
    """The rows and the columns that hold a room which turning changes."""
    rooms = {char for char, tile in level.legend.items() if isinstance(tile, Room) and tile.open in _DOORWAYS}
    marks = level.cells.translate({ord(char): "+" if char in rooms else " " for char in level.legend})
    return (
        [row for row in range(level.height) if marks.find("+", row * level.width, (row + 1) * level.width) >= 0],
        [column for column in range(level.width) if "+" in marks[column :: level.width]],
    )


class Room(Tile):
    type = "room"
    is_ground = True
    holds_start = True
    open: str = field(choice(*_TURNED))
    exit: bool = field(None, default=False)

    @property
    def is_exit(self) -> bool:
        return self.exit

    def as_exit(self) -> Tile | None:
        return self.replace(exit=True)

    def suggested_characters(self) -> str:
        return "x" if self.open == "none" else _SIGNS[self.open][1]

    def turned(self) -> Room:
        return self.replace(open=_TURNED[self.open])

    def is_changed(self, game: Game, at: Position) -> bool:
        """A room is turned when exactly one of its row and its column is."""
        return game["row", at[0]] != game["column", at[1]]

    def bars_entering(self, game: Game, at: Position, direction: Direction) -> str | None:
        opening = _TURNED[self.open] if self.is_changed(game, at) else self.open
        if opening in ("both", _axis(direction)):
            return None
        return f"the room at {describe(at)} is not open {_SIDES[_axis(direction)]}"

    bars_leaving = bars_entering

    def act(self, game: Game, at: Position, letter: str) -> bool:
        if letter == "T":
            game["row", at[0]] ^= 1
            game["column", at[1]] ^= 1
        return letter == "T"

    def wins(self, game: Game, at: Position) -> bool:
        return self.exit

    def compile(self, code: TileCode) -> None:
        row, column = code.task.line_flags(lambda: _turnable_lines(code.task.level))
        code.changed = ~row.read().equals(column.read())
        for axis in _DOORWAYS:
            turnable = ~code.changed if self.open == axis else code.changed
            is_open = turnable if self.open in _DOORWAYS else self.open == "both"
            directions = [direction for direction in DIRECTIONS if _axis(direction) == axis]
            code.leave_if(is_open, f"this room is not open {_SIDES[axis]}", directions)
            code.enter_if(is_open, f"that room is not open {_SIDES[axis]}", directions)
        code.allow("T", [(row, ~row.read()), (column, ~column.read())])
        code.win_if(self.exit)

    def look(self, badge: Badge, changed: bool) -> Look:
        opening = _TURNED[self.open] if changed else self.open
        paths = [square(9, 6), *(path for axis, path in _DOORWAYS.items() if opening in ("both", axis))]
        figure = tuple(Outline(path, "floor") for path in paths)
        overview = "wall" if opening == "none" else "floor"
        title = f"room open {_SIDES[opening]}"
        return Look(title, figure, _SIGNS[opening], ground="room", overview=overview, is_terrain=True, turns=True)

    def describe_loss(self, game: Game, event: Event) -> str | None:
        if event.what is not Happening.TURNED:
            return None
        return f"turning row {event.at[0]} and column {event.at[1]} closes the route permanently"

    def describe_obstacle(self, level: Level, reached: Callable[[Position], bool]) -> str | None:
        return "never opens towards the walker"


SAMPLES = [
    [{"type": "room", "open": "both"}, {"type": "room", "open": "vertical"}],
    [{"type": "room", "open": opening} for opening in ("both", "none", "vertical", "horizontal")],
]
