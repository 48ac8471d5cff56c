"""What a cell can hold."""

from typing import Literal, NamedTuple

TileType = Literal["wall", "floor", "key", "door", "switch", "gate", "one-way", "portal", "landing", "room"]


class Tile(NamedTuple):
    """One kind of cell. Fields that its type does not use keep their defaults."""

    type: TileType
    name: str = ""  # of a key, a door's key, a gate's channel, or a pair of portals
    needs: int = 1  # keys that a door asks for
    spends: bool = False  # a door uses its keys up
    group: str | None = None  # spending doors that open together
    channels: tuple[str, ...] = ()  # what a switch flips
    on_enter: bool = False  # a switch is worked by stepping on it, not by P
    once: bool = False  # a switch only turns on
    starts_open: bool = False  # a gate's position while its channel is off
    direction: str = ""  # of a one-way: up, down, left or right
    opening: str = ""  # of an unturned room: both, none, vertical or horizontal
    exit: bool = False  # floor and rooms can be exits


WALL = Tile("wall")
FLOOR = Tile("floor")
EXIT = Tile("floor", exit=True)

_ALPHABET = "abcdefghijklmnopqrstuvwxyz"

KEY_LETTERS = {
    "#": WALL,
    ".": FLOOR,
    "0": FLOOR,
    "@": FLOOR,
    "1": EXIT,
    **{letter: Tile("key", letter) for letter in _ALPHABET},
    **{letter.upper(): Tile("door", letter) for letter in _ALPHABET},
}
ROOM_LETTERS = {
    "A": Tile("room", opening="both"),
    "B": Tile("room", opening="none"),
    "C": Tile("room", opening="vertical"),
    "D": Tile("room", opening="horizontal"),
}
