"""The three letter formats, boj1194, boj1473 and collect: what is wrong with a grid that `letter_levels` refuses."""

from keyturn.formats.grids import Grid
from keyturn.formats.letter_levels import level_of
from keyturn.model.level import MAX_WALKERS, Level
from keyturn.support.errors import LevelError, counted
from keyturn.support.scan import alphabet_of

_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_ALLOWED = {"boj1194": "#.01" + _LETTERS, "boj1473": "ABCDabcd", "collect": "#.@" + _LETTERS}
_SPELLED = {
    "boj1194": "# . 0 1, a to z and A to Z",
    "boj1473": "A, B, C and D",
    "collect": "# . @, a to z and A to Z",
}


def is_complete(alphabet: str) -> bool:
    """Whether these characters all belong to one format, and include the start and exit that it needs."""
    needs = {"boj1194": "01", "boj1473": "", "collect": "@"}
    return any(set(needs[format]) <= set(alphabet) <= set(_ALLOWED[format]) for format in needs if alphabet)


def read(grid: Grid, name: str, format: str | None = None, split_start: bool = False) -> Level:
    if (level := level_of(grid.cells, grid.width, name, format, split_start)) is not None:
        return level
    alphabet = alphabet_of(grid.cells)
    format = format or _recognise(grid.cells, alphabet)
    if unknown := [grid.cells.index(char) for char in alphabet if char not in _ALLOWED[format]]:
        cause = f"unknown character {grid.cells[min(unknown)]!r}: a {format} level has {_SPELLED[format]}"
        raise grid.locate(min(unknown)).error(cause)
    if format == "collect":
        raise _fault_of_walkers(grid)
    if split_start:
        raise grid.place.error(f"only the start of a collect level can be split, and this is {format}")
    raise _fault_of_ends(grid)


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


def _fault_of_ends(grid: Grid) -> LevelError:
    if (start := grid.cells.find("0")) < 0:
        return grid.place.error("there is no start: mark it with 0, or with @ if the goal is to collect every key")
    if (second := grid.cells.find("0", start + 1)) >= 0:
        return grid.locate(second).error(f"this is a second start; the first is on line {grid.locate(start).line}")
    return grid.place.error("there is no exit: mark at least one with 1")


def _fault_of_walkers(grid: Grid) -> LevelError:
    cells = grid.cells
    if (centre := cells.find("@")) < 0:
        return grid.place.error("there is no start: mark it with @")
    if (extra := cells.replace("@", ".", MAX_WALKERS).find("@")) >= 0:
        return grid.locate(extra).error(f"this start is over the limit of {counted(MAX_WALKERS, 'walker')}")
    row, column = divmod(centre, grid.width)
    if not (0 < row < grid.height - 1 and 0 < column < grid.width - 1):
        return grid.locate(centre).error("this start cannot be split: it is on the edge of the map")
    square = (centre + down * grid.width + across for down in (-1, 0, 1) for across in (-1, 0, 1))
    index = next(index for index in square if cells[index].isalpha())
    return grid.locate(index).error(f"the start cannot be split: that would overwrite this {cells[index]!r}")
