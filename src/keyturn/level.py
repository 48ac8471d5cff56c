"""A level: a grid of tiles, its starts and its goal."""

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Literal

from keyturn.tiles import Tile

Position = tuple[int, int]
Goal = Literal["exit", "all-keys"]

MAX_CELLS = 25_000_000
MAX_WALKERS = 9  # a route names a walker by one digit
MAX_PLAIN_NAMES = 64  # key names that the keys-and-doors kernel holds in one machine word
MAX_THINGS = 256  # each of keys, spending doors, channels and turnable lines, in a mixed level

_PLAIN_TYPES = frozenset(["wall", "floor", "key", "door"])
_ROOM_TYPES = frozenset(["wall", "room"])
_type_of = attrgetter("type")


def describe(position: Position) -> str:
    return f"row {position[0]}, column {position[1]}"


class Level:
    """An immutable level, made by `keyturn.load` and its kin. Levels that have the same tiles and goal are equal.

    `cells` has one character for each cell, row after row, and `legend` gives the tile of each character that occurs.
    A string keeps that at one byte a cell for up to 256 kinds of tile, and widens by itself past that.
    """

    height: int
    width: int
    cells: str
    legend: dict[str, Tile]
    starts: tuple[Position, ...]
    goal: Goal
    name: str
    par: int | None

    def __init__(
        self,
        width: int,
        cells: str,
        legend: dict[str, Tile],
        starts: tuple[Position, ...],
        goal: Goal = "exit",
        name: str = "-",
        par: int | None = None,
    ) -> None:
        height = len(cells) // width
        fields = self.__dict__
        fields["height"], fields["width"], fields["cells"], fields["legend"] = height, width, cells, legend
        fields["starts"], fields["goal"], fields["name"], fields["par"] = starts, goal, name, par

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Level cannot be changed")

    def __repr__(self) -> str:
        return f"<Level {self.name!r}: {self.height}x{self.width}, goal {self.goal}>"

    def _repr_svg_(self) -> str:
        """How a notebook draws the level."""
        from keyturn.render import to_svg

        return to_svg(self)

    def __hash__(self) -> int:
        return hash((self.height, self.width, self.starts, self.goal, self.par))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Level):
            return NotImplemented
        numbers: dict[Tile, int] = {}

        def essence(level: Level) -> object:
            table = {ord(char): numbers.setdefault(tile, len(numbers)) for char, tile in level.legend.items()}
            return level.width, level.starts, level.goal, level.par, level.cells.translate(table)

        return essence(self) == essence(other)

    def tile(self, position: Position) -> Tile:
        return self.legend[self.cells[position[0] * self.width + position[1]]]

    def positions(self, char: str) -> Iterator[Position]:
        """Where a character of the legend stands, in reading order."""
        index = -1
        while (index := self.cells.find(char, index + 1)) >= 0:
            yield divmod(index, self.width)

    def find(self, wanted: Callable[[Tile], bool]) -> list[Position]:
        """The cells whose tiles are wanted, in reading order."""
        return sorted(at for char, tile in self.legend.items() if wanted(tile) for at in self.positions(char))

    def key_names(self) -> set[str]:
        return {tile.name for tile in self.legend.values() if tile.type == "key"}

    def is_plain(self) -> bool:
        """Whether it is the keys-and-doors puzzle: walls, floor, keys of few enough names, and doors that only look."""
        for tile in self.legend.values():
            if tile.type not in _PLAIN_TYPES or tile.spends or tile.needs > 1:
                return False
        return len(self.legend) <= MAX_PLAIN_NAMES or len(self.key_names()) <= MAX_PLAIN_NAMES

    def is_rooms(self) -> bool:
        """Whether it is the turning-rooms puzzle: rooms and walls alone."""
        return _ROOM_TYPES.issuperset(map(_type_of, self.legend.values()))

    def turnable_lines(self) -> tuple[list[int], list[int]]:
        """The rows and the columns that hold a room which turning changes."""
        rooms = [char for char, tile in self.legend.items() if tile.opening in ("vertical", "horizontal")]
        if not rooms:
            return [], []
        rows = (self.cells[row * self.width : (row + 1) * self.width] for row in range(self.height))
        columns = (self.cells[column :: self.width] for column in range(self.width))
        return (
            [row for row, cells in enumerate(rows) if any(map(cells.__contains__, rooms))],
            [column for column, cells in enumerate(columns) if any(map(cells.__contains__, rooms))],
        )

    def with_tile(self, position: Position, tile: Tile) -> "Level":
        """The same level with one cell replaced."""
        index = position[0] * self.width + position[1]
        char = next(chr(code) for code in range(len(self.legend) + 1) if chr(code) not in self.legend)
        cells = self.cells[:index] + char + self.cells[index + 1 :]
        legend = {**self.legend, char: tile}
        if self.cells[index] not in cells:
            del legend[self.cells[index]]
        return Level(self.width, cells, legend, self.starts, self.goal, self.name, self.par)
