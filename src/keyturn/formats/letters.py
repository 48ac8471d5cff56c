"""What the characters of a grid mean in the three letter formats: boj1194, boj1473 and collect."""

from keyturn.formats.grids import Grid
from keyturn.mechanics.exits import EXIT
from keyturn.mechanics.keys import Door, Key
from keyturn.mechanics.rooms import Room
from keyturn.mechanics.terrain import FLOOR, WALL
from keyturn.mechanics.tile import Tile
from keyturn.model.grid import Position
from keyturn.model.level import MAX_WALKERS, Level, unchecked
from keyturn.model.settings import COLLECT, REACH_EXIT
from keyturn.support.errors import counted
from keyturn.support.scan import alphabet_of, legend_of

_ALPHABET = "abcdefghijklmnopqrstuvwxyz"
KEY_LETTERS: dict[str, Tile] = {
    "#": WALL,
    ".": FLOOR,
    "0": FLOOR,
    "@": FLOOR,
    "1": EXIT,
    **{letter: Key(name=letter) for letter in _ALPHABET},
    **{letter.upper(): Door(key=letter) for letter in _ALPHABET},
}
KEY_LETTERS = dict(sorted(KEY_LETTERS.items()))  # as an alphabet is, so that every legend is in that order
ROOM_LETTERS: dict[str, Tile] = {
    "A": Room(open="both"),
    "B": Room(open="none"),
    "C": Room(open="vertical"),
    "D": Room(open="horizontal"),
}

_LETTERS = _ALPHABET + _ALPHABET.upper()
_ALLOWED = {"boj1194": "#.01" + _LETTERS, "boj1473": "ABCDabcd", "collect": "#.@" + _LETTERS}
_SPELLED = {
    "boj1194": "# . 0 1, a to z and A to Z",
    "boj1473": "A, B, C and D",
    "collect": "# . @, a to z and A to Z",
}
_EXIT_ROOMS = {char: tile.replace(exit=True) for char, tile in ROOM_LETTERS.items()}


def is_complete(alphabet: str) -> bool:
    """Whether these characters all belong to one format, and include the start and exit that it needs."""
    needs = {"boj1194": "01", "boj1473": "", "collect": "@"}
    return any(set(needs[format]) <= set(alphabet) <= set(_ALLOWED[format]) for format in needs if alphabet)


def read(grid: Grid, name: str, format: str | None = None, split_start: bool = False) -> Level:
    if (level := read_if_known(grid, name, format, split_start)) is not None:
        return level
    alphabet = alphabet_of(grid.cells)
    format = format or _recognise(grid.cells, alphabet)
    index = min(grid.cells.index(char) for char in alphabet if char not in _ALLOWED[format])
    raise grid.locate(index).error(f"unknown character {grid.cells[index]!r}: a {format} level has {_SPELLED[format]}")


def read_if_known(grid: Grid, name: str, format: str | None, split_start: bool) -> Level | None:
    """None if the grid has a character that its format does not allow."""
    alphabet = alphabet_of(grid.cells)
    format = format or _recognise(grid.cells, alphabet)
    if alphabet.strip(_ALLOWED[format]):
        return None
    if format == "collect":
        return _collect(grid, alphabet, name, split_start)
    if split_start:
        raise grid.place.error(f"only the start of a collect level can be split, and this is {format}")
    return _keys(grid, alphabet, name) if format == "boj1194" else _rooms(grid, name)


def _recognise(cells: str, alphabet: str) -> str:
    """The likeliest format, even of a grid with a typo, so that the error is about the typo."""
    if "0" in alphabet and ("1" in alphabet or "@" not in alphabet):
        return "boj1194"
    if "@" in alphabet:
        return "collect"
    if not alphabet.strip(_ALLOWED["boj1473"]):
        return "boj1473"
    mostly_rooms = 2 * sum(map(cells.count, "ABCDabcd")) > len(cells)
    return "boj1473" if mostly_rooms and "1" not in alphabet else "boj1194"


def _keys(grid: Grid, alphabet: str, name: str) -> Level:
    start = grid.cells.find("0")
    if start < 0:
        raise grid.place.error("there is no start: mark it with 0, or with @ if the goal is to collect every key")
    if (second := grid.cells.find("0", start + 1)) >= 0:
        raise grid.locate(second).error(f"this is a second start; the first is on line {grid.locate(start).line}")
    if "1" not in alphabet:
        raise grid.place.error("there is no exit: mark at least one with 1")
    legend = legend_of(alphabet, KEY_LETTERS)
    return unchecked(grid.width, grid.cells, legend, (divmod(start, grid.width),), REACH_EXIT, name)


def _rooms(grid: Grid, name: str) -> Level:
    rooms = grid.cells.upper()
    others = rooms[:-1]
    legend = legend_of(alphabet_of(others), ROOM_LETTERS)
    legend["1"] = _EXIT_ROOMS[rooms[-1]]
    return unchecked(grid.width, others + "1", legend, ((0, 0),), REACH_EXIT, name)


def _collect(grid: Grid, alphabet: str, name: str, split_start: bool) -> Level:
    cells, starts = grid.cells, _walkers(grid)
    if split_start and len(starts) == 1:
        row, column = starts[0]
        cells = _split(grid, row, column)
        starts = ((row - 1, column - 1), (row - 1, column + 1), (row + 1, column - 1), (row + 1, column + 1))
        alphabet = alphabet_of(cells)
    return unchecked(grid.width, cells, legend_of(alphabet, KEY_LETTERS), starts, COLLECT, name)


def _walkers(grid: Grid) -> tuple[Position, ...]:
    starts: list[Position] = []
    index = -1
    while (index := grid.cells.find("@", index + 1)) >= 0:
        if len(starts) == MAX_WALKERS:
            raise grid.locate(index).error(f"this start is over the limit of {counted(MAX_WALKERS, 'walker')}")
        starts.append(divmod(index, grid.width))
    if not starts:
        raise grid.place.error("there is no start: mark it with @")
    return tuple(starts)


def _split(grid: Grid, row: int, column: int) -> str:
    cells, centre = grid.cells, row * grid.width + column
    if not (0 < row < grid.height - 1 and 0 < column < grid.width - 1):
        raise grid.locate(centre).error("this start cannot be split: it is on the edge of the map")
    for down, block in ((-1, "@#@"), (0, "###"), (1, "@#@")):
        first = centre + down * grid.width - 1
        for index in range(first, first + 3):
            if cells[index].isalpha():
                raise grid.locate(index).error(f"the start cannot be split: that would overwrite this {cells[index]!r}")
        cells = cells[:first] + block + cells[first + 3 :]
    return cells
