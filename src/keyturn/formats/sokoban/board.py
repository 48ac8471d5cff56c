"""A board's rows -> a level. All that lies outside the walls becomes wall."""

import re
from functools import cache
from itertools import islice

from keyturn.mechanics.blocks import Target
from keyturn.mechanics.terrain import FLOOR, WALL, Floor
from keyturn.mechanics.tile import Tile
from keyturn.model.grid import OFFSETS, Position, describe
from keyturn.model.level import MAX_CELLS, Level, unchecked
from keyturn.model.settings import Settings
from keyturn.support.scan import alphabet_of
from keyturn.task import BITS_OF_A_BLOCK, MAX_STATE_BITS

MAX_BLOCKS = MAX_STATE_BITS // BITS_OF_A_BLOCK

_SETTINGS = Settings(goal="all-targets", allow_soft_locks=True)
_TILES: dict[str, Tile] = {
    "#": WALL,
    **dict.fromkeys(" -_@", FLOOR),
    "$": Floor(block=True),
    **dict.fromkeys(".+", Target()),
    "*": Target(block=True),
}
CELLS = "".join(_TILES)
_IS_OPEN = bytes(code != ord("#") for code in range(256))
_IS_OPEN_WITHOUT_BLOCK = bytes(code not in b"#*" for code in range(256))
_LONGEST_WALK = 250_000  # cells searched for a gap in the walls
FOREIGN = re.compile(r"[^#@$.*+ _-]")


class BoardError(Exception):
    """What is wrong with a board, at a row and column of its text once runs are expanded."""

    def __init__(self, cause: str, at: Position = (0, 0)) -> None:
        super().__init__(cause)
        self.at = at


def level_of(rows: list[str], name: str) -> Level:
    width = max(map(len, rows))
    if len(rows) * width > MAX_CELLS:
        raise BoardError(f"{len(rows)} rows of {width} cells are over the limit of {MAX_CELLS:,} cells")
    drawn = "".join([row.ljust(width) for row in rows])
    if foreign := FOREIGN.search(drawn):
        what = "this byte is not UTF-8" if foreign[0] == "\ufffd" else f"unknown character {foreign[0]!r}"
        cause = f"{what}: a sokoban level has # @ $ . * +, and a blank, - or _ for floor"
        raise BoardError(cause, divmod(foreign.start(), width))
    start = _start(drawn, width)
    is_framed = not (drawn[:width] + drawn[-width:] + drawn[::width] + drawn[width - 1 :: width]).strip("#")
    cells = drawn if is_framed else _with_outside_walled(drawn, width)
    if cells[start] == "#":
        cells = _closed_by_blocks(drawn, width) or cells
    if cells[start] == "#":
        gap = _gap(drawn, width, divmod(start, width))
        raise BoardError(f"the walls have a gap: the walker can leave the level at {describe(gap)}", gap)
    if (blocks := cells.count("$") + cells.count("*")) > MAX_BLOCKS:
        raise BoardError(f"there are {blocks:,} blocks, over the limit of {MAX_BLOCKS:,}")
    legend = {char: _TILES[char] for char in alphabet_of(cells)}
    return unchecked(width, cells, legend, (divmod(start, width),), _SETTINGS, name)


def _start(cells: str, width: int) -> int:
    starts = cells.replace("+", "@")
    if (first := starts.find("@")) < 0:
        raise BoardError("there is no start: mark it with @, or with + on a target")
    if (second := starts.find("@", first + 1)) >= 0:
        cause = f"this is a second start, after the one at {describe(divmod(first, width))}"
        raise BoardError(cause, divmod(second, width))
    return first


def _closed_by_blocks(drawn: str, width: int) -> str | None:
    """The cells, with each frozen block on a target as a part of the outer wall.

    None if that leaves a block or a target outside: the walls then have a real gap, beyond a block in a passage.
    """
    if not 0 < drawn.count("*") <= MAX_BLOCKS:
        return None
    frozen = _frozen(_with_outside_walled(drawn, width, _IS_OPEN_WITHOUT_BLOCK), width)

    def with_frozen_as(char: str, cells: str) -> str:
        changed = bytearray(cells, "ascii")
        for row, column in frozen:
            changed[row * width + column] = ord(char)
        return changed.decode("ascii")

    cells = with_frozen_as("*", _with_outside_walled(with_frozen_as("#", drawn), width))
    return cells if all(cells.count(char) == drawn.count(char) for char in "$.") else None


def _frozen(cells: str, width: int) -> set[Position]:
    """The blocks on targets that walls, the map's edge and each other hold on both axes."""
    frozen = {divmod(block.start(), width) for block in re.finditer(r"\*", cells)}

    def is_solid(row: int, column: int) -> bool:
        is_on_map = 0 <= column < width and 0 <= row * width < len(cells)
        return not is_on_map or cells[row * width + column] == "#" or (row, column) in frozen

    queue = list(frozen)
    for row, column in queue:  # appended to below
        is_held = all(
            is_solid(row - down, column - right) or is_solid(row + down, column + right) for down, right in OFFSETS
        )
        if (row, column) in frozen and not is_held:
            frozen.remove((row, column))
            queue += frozen.intersection((row + down, column + right) for down, right in OFFSETS)
    return frozen


def _with_outside_walled(cells: str, width: int, is_open: bytes = _IS_OPEN) -> str:
    """A scanline flood fill from a margin of floor around the board. Adjacent rows share one column of margin."""
    stride = width + 1
    rows = [cells[at : at + width] for at in range(0, len(cells), width)]
    margin = " " * stride
    padded = bytearray(f"#{margin}{' '.join(rows)} {margin}#", "ascii")
    unfilled = padded.translate(is_open)
    runs = [(1, 2)]
    for begin, end in runs:  # appended to below
        while (at := unfilled.find(1, max(begin, 0), max(end, 0))) >= 0:
            left, begin = unfilled.rfind(0, 0, at) + 1, unfilled.find(0, at)
            unfilled[left:begin], padded[left:begin] = bytes(begin - left), b"#" * (begin - left)
            runs += (left - stride, begin - stride), (left + stride, begin + stride)
    body = padded[1 + stride : -1 - stride]
    del body[width::stride]
    return body.decode("ascii")


def _gap(cells: str, width: int, start: Position) -> Position:
    """By breadth-first search: the nearest cell from which a step leads outside the walls of its row and column."""
    height = len(cells) // width

    def is_beyond(row: int, column: int) -> bool:
        if not (0 <= row < height and 0 <= column < width):
            return True
        across, down = spans(row * width, (row + 1) * width, 1), spans(column, len(cells), width)
        return cells[row * width + column] != "#" and column not in across and row not in down

    @cache
    def spans(begin: int, end: int, step: int) -> range:
        line = cells[begin:end:step]
        return range(line.find("#"), line.rfind("#"))

    queue, seen = [start], {start}
    for row, column in islice(queue, _LONGEST_WALK):  # appended to below
        for down, right in OFFSETS:
            if is_beyond(*(cell := (row + down, column + right))):
                return row, column
            if cell not in seen and cells[cell[0] * width + cell[1]] != "#":
                seen.add(cell)
                queue.append(cell)
    return start
