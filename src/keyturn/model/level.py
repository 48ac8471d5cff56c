"""A level: a grid of tiles, its starts, and the settings that hold for all of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from importlib import import_module
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from keyturn.model.grid import OFFSETS, Direction, Position
from keyturn.model.settings import Settings
from keyturn.support.deadline import within
from keyturn.support.scan import census, indices_of

if TYPE_CHECKING:
    from keyturn.mechanics.tile import Tile
    from keyturn.model.assumptions import Assumption, Refusal

MAX_CELLS = 25_000_000
MAX_WALKERS = 9  # a route names a walker by one digit
MAX_PLAIN_NAMES = 64  # key names that the keys-and-doors kernel holds in one machine word

Fact = TypeVar("Fact")

_PLAIN_TYPES = frozenset(["wall", "floor", "exit", "key", "door"])
_ROOM_TYPES = frozenset(["wall", "room"])
_NOTES = ("assumptions", "is_strict", "refusal", "declared_keys", "breakable")  # what a reader adds to a level
_basic_type = attrgetter("basic_type")


def _from_above(module: str) -> Any:
    """The readers and the pictures import `Level`, so its public methods find them by name."""
    return import_module(f"keyturn.{module}")


class Level:
    """An immutable level, made by `keyturn.load` and its kin, or by `Level.from_rows`.

    Levels that have the same tiles and settings are equal.

    `cells` has one character for each cell, row after row, and `legend` gives the tile of each character that occurs.
    A string keeps that at one byte a cell for up to 256 kinds of tile, and widens by itself past that.
    """

    has_own_rules: ClassVar[bool] = False  # a user's Python, in place of tiles

    height: int
    width: int
    cells: str
    legend: dict[str, Tile]
    starts: tuple[Position, ...]
    settings: Settings
    name: str
    assumptions: tuple[Assumption, ...] = ()
    is_strict: bool = False  # its mapping makes a fault of each assumption
    refusal: Refusal | None = None  # set if it holds something that has no meaning: it then gets no answer
    declared_keys: frozenset[str] = frozenset()  # the names that its legend or mapping gives, on the map or not
    breakable: frozenset[Tile] = frozenset()  # the tiles that pictures show as walls that can be broken
    known_puzzle: str | None = None  # "keys" or "rooms", if its reader knows that `is_plain` or `is_rooms` holds
    reading_time: float = 0  # seconds of its time limit that a command spent on reading it

    def __init__(
        self,
        width: int,
        cells: str,
        legend: dict[str, Tile],
        starts: tuple[Position, ...],
        goal: str = "exit",
        name: str = "-",
        par: int | None = None,
    ) -> None:
        checked = _from_above("formats.assembly").from_parts(width, cells, legend, starts, goal, name, par)
        vars(self).update(vars(checked))

    @staticmethod
    def from_rows(
        rows: Iterable[str], legend: Mapping[str, Mapping[str, object]] | None = None, **fields: object
    ) -> Level:
        """Build a level from Python. It is checked as a level file is, and a fault raises `LevelError`.

        Args:
            rows: The map, a string for each row.
            legend: For a character, its tile's fields. It adds to the characters that a level file knows.
            fields: Any other fields of a level file, such as `goal`, `slide` or `variables`.

        >>> import keyturn
        >>> keyturn.solve(keyturn.Level.from_rows(["0~~1"], {"~": {"type": "ice"}})).route
        'R'
        """
        level: Level = _from_above("formats.levelfile").from_rows(rows, legend or {}, fields)
        return level

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Level cannot be changed")

    def __reduce__(self) -> tuple[object, ...]:
        parts = self.width, self.cells, self.legend, self.starts, self.settings, self.name
        return unchecked, parts, self._notes() or None

    def __repr__(self) -> str:
        return f"<Level {self.name!r}: {self.height}x{self.width}, goal {self.goal}>"

    def _repr_svg_(self) -> str:
        """How a notebook draws the level."""
        return str(_from_above("render").to_svg(self))

    def __hash__(self) -> int:
        return hash((self.height, self.width, self.starts, self.settings))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Level):
            return NotImplemented
        numbers: dict[Tile, int] = {}

        def essence(level: Level) -> object:
            table = {ord(char): numbers.setdefault(tile, len(numbers)) for char, tile in level.legend.items()}
            return level.width, level.starts, level.settings, level.cells.translate(table)

        return essence(self) == essence(other)

    @property
    def goal(self) -> str:
        return self.settings.goal

    @property
    def par(self) -> int | None:
        return self.settings.par

    @property
    def input_size(self) -> int:
        """About how many characters it takes to pass to another process."""
        return len(self.cells)

    def require_meaning(self) -> None:
        """Raise `LevelError` if an answer would rest on a guess about what something in the level is."""
        if self.refusal is not None:
            raise self.refusal.error(self.name)

    def index(self, position: Position) -> int:
        """A cell's place in reading order."""
        return position[0] * self.width + position[1]

    def tile(self, position: Position) -> Tile:
        return self.legend[self.cells[position[0] * self.width + position[1]]]

    def beside(self, position: Position, direction: Direction) -> Position | None:
        """The next cell in a direction, or None at an edge that does not wrap."""
        row, column = position[0] + OFFSETS[direction][0], position[1] + OFFSETS[direction][1]
        if 0 <= row < self.height and 0 <= column < self.width:
            return row, column
        return (row % self.height, column % self.width) if self.settings.wrap else None

    def positions(self, char: str) -> Iterator[Position]:
        """Where a character of the legend stands, in reading order."""
        index = -1
        while (index := self.cells.find(char, index + 1)) >= 0:
            yield divmod(index, self.width)

    def find(self, wanted: Callable[[Tile], object]) -> list[Position]:
        """The cells whose tiles are wanted, in reading order."""
        chars = "".join(char for char, tile in self.legend.items() if wanted(tile))
        return [divmod(index, self.width) for index in indices_of(self.cells, chars)]

    @cached_property
    def counts(self) -> dict[str, int]:
        """The number of cells of each character."""
        return census(self.cells)

    def derived(self, derive: Callable[[Level], Fact]) -> Fact:
        """`derive(self)`, worked out once. A mechanic keeps its index of a level this way."""
        facts: dict[object, Any] = vars(self).setdefault("_derived", {})
        if derive not in facts:
            facts[derive] = derive(self)
        fact: Fact = facts[derive]
        return fact

    def is_plain(self) -> bool:
        """Whether it is the keys-and-doors puzzle: walls, floor, exits, kept keys of few enough names, and doors."""
        tiles = self.legend.values()
        if not (self.settings.is_basic and _PLAIN_TYPES.issuperset(map(_basic_type, tiles))):
            return False
        return len(tiles) <= MAX_PLAIN_NAMES or len({t.names for t in tiles if t.type == "key"}) <= MAX_PLAIN_NAMES

    def is_rooms(self) -> bool:
        """Whether it is the turning-rooms puzzle: rooms and walls alone."""
        return self.settings.is_basic and _ROOM_TYPES.issuperset(map(_basic_type, self.legend.values()))

    def noting(self, **notes: object) -> Level:
        """The same level with other `assumptions`, `is_strict`, `refusal`, `declared_keys` or `breakable`."""
        level = unchecked(self.width, self.cells, self.legend, self.starts, self.settings, self.name)
        vars(level).update(self._notes(), **notes)
        if "_derived" in vars(self):  # so that it is not compiled again. Assumptions are noted before any drawing.
            vars(level)["_derived"] = dict(vars(self)["_derived"])
        return level

    def _notes(self) -> dict[str, object]:
        return {name: vars(self)[name] for name in _NOTES if name in vars(self)}

    def unmarked(self) -> Level:
        """The same level without its `required` marks, which are not part of its rules."""
        return self.derived(_without_marks) if any(tile.required for tile in self.legend.values()) else self

    def with_tiles(self, tiles: Mapping[Position, Tile], starts: tuple[Position, ...] | None = None) -> Level:
        """The same level with some cells replaced. It is not checked again."""
        chars = {tile: char for char, tile in self.legend.items()}
        spare = (char for code in range(len(self.legend) + len(tiles)) if (char := chr(code)) not in self.legend)
        parts, done = [], 0
        for position in within(sorted(tiles)):
            if tiles[position] not in chars:
                chars[tiles[position]] = next(spare)
            parts += [self.cells[done : self.index(position)], chars[tiles[position]]]
            done = self.index(position) + 1
        cells = "".join([*parts, self.cells[done:]])
        legend = self.legend | {char: tile for tile, char in chars.items()}
        used = {char: legend[char] for char in census(cells)}
        return unchecked(self.width, cells, used, starts or self.starts, self.settings, self.name)


def _without_marks(level: Level) -> Level:
    chars: dict[Tile, str] = {}
    table = {
        ord(char): chars.setdefault(tile.replace(required=False, required_group=None), char)
        for char, tile in within(level.legend.items())
    }
    legend = {char: tile for tile, char in chars.items()}
    return unchecked(level.width, level.cells.translate(table), legend, level.starts, level.settings, level.name)


def unchecked(
    width: int, cells: str, legend: dict[str, Tile], starts: tuple[Position, ...], settings: Settings, name: str
) -> Level:
    """A level from parts that the caller has already checked."""
    level = object.__new__(Level)
    fields = level.__dict__
    fields["height"], fields["width"], fields["cells"], fields["legend"] = len(cells) // width, width, cells, legend
    fields["starts"], fields["settings"], fields["name"] = starts, settings, name
    return level
