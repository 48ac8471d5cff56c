"""Finding the rectangles of characters in a letter format's text, whatever their layout."""

import re
from collections.abc import Iterator

from keyturn.formats.text import MAX_BYTES, TOO_MANY_BYTES, check_size
from keyturn.model.level import MAX_CELLS
from keyturn.support.errors import LevelError, Place, counted

_HEADER = re.compile(r"\s*([0-9]+)\s+([0-9]+)\s*")
_BLANKS = " \t\v\f\xa0\u2007\u202f\u3000\u200b\x1a"  # the last is the end-of-file mark of Windows consoles
_DROP_BLANKS = dict.fromkeys(map(ord, _BLANKS))


class Grid:
    """A rectangle of characters that can say where in the file each one stood."""

    def __init__(self, place: Place, width: int) -> None:
        self.place = place  # of its header or first row
        self.width = width
        self.height = 0
        self.cells = ""
        # Each run of adjacent rows: its first row, that row's line, its text if it has blanks, and its indent.
        self._runs: list[tuple[int, int, str, int]] = []
        self._parts: list[str] = []

    def add_clean(self, rows: str, line: int) -> None:
        """Add whole rows, joined, that stood alone on adjacent lines."""
        self._runs.append((self.height, line, "", 0))
        self._parts.append(rows)
        self.height += len(rows) // self.width

    def add(self, row: str, line: int, spelled: str, indent: int = 0) -> None:
        """Add one row, which is `spelled` without its blanks."""
        self.width = self.width or len(row)
        self._runs.append((self.height, line, spelled, indent))
        if len(row) != self.width:
            place = self.locate(self.height * self.width, min(len(row), self.width))
            kind = "short" if len(row) < self.width else "long"
            hint = "; a blank is no cell: write floor as '.'" if kind == "short" and len(spelled.split()) > 1 else ""
            raise place.error(f"this row is too {kind}: it has {counted(len(row), 'cell')}, not {self.width}{hint}")
        self._parts.append(row)
        self.height += 1

    def close(self) -> "Grid":
        self.cells = "".join(self._parts)
        self._parts.clear()
        return self

    def locate(self, index: int, further: int = 0) -> Place:
        """The place of a cell, or of the one `further` along its row."""
        row, column = divmod(index, self.width)
        column += further
        first_row, line, spelled, indent = next(run for run in reversed(self._runs) if run[0] <= row)
        if spelled:
            columns = [at for at, char in enumerate(spelled) if char not in _BLANKS] or [len(spelled) - 1]
            column = columns[column] if column < len(columns) else columns[-1] + 1
        return Place(self.place.source, line + row - first_row, indent + column + 1)


class Lines:
    """A cursor over text that arrives in pieces of whole lines."""

    def __init__(self, first: str, rest: Iterator[str], source: str) -> None:
        self.source = source
        self.number = 1  # of the line under the cursor
        self.size = len(first)  # characters read for the current level
        self._rest = rest
        self._lines = self._split(first)
        self._at = 0

    @staticmethod
    def _split(text: str) -> list[str]:
        lines = text.split("\n")
        if not lines[-1]:
            lines.pop()
        return lines

    def peek(self) -> str | None:
        """The next line that is not blank."""
        while True:
            while self._at < len(self._lines):
                if is_row(line := self._lines[self._at]):
                    return line
                self.skip(1)
            text = next(self._rest, None)
            if text is None:
                return None
            self.size += len(text)
            if self.size > MAX_BYTES:
                self._rest = iter(())
                raise self.place().error(TOO_MANY_BYTES)
            self._lines, self._at = self._split(text), 0

    def ahead(self, count: int) -> list[str]:
        """Up to `count` lines from the cursor on, of those already read."""
        return self._lines[self._at : self._at + count]

    def skip(self, count: int) -> None:
        self._at += count
        self.number += count

    def place(self) -> Place:
        return Place(self.source, self.number, 1)


def is_row(line: str) -> bool:
    return line.strip(_BLANKS) != ""


def without_blanks(text: str) -> str:
    return text.translate(_DROP_BLANKS)


def header(line: str) -> tuple[int, int] | None:
    """The size that an `N M` line gives. `0 1` and `1 0` are no sizes, but rows of a start and an exit."""
    match = _HEADER.fullmatch(line)
    if match is None or match.groups() in (("0", "1"), ("1", "0")):
        return None
    height, width = (int(digits.lstrip("0")[:18] or 0) for digits in match.groups())
    return height, width


def grids(lines: Lines) -> Iterator[tuple[Grid | LevelError, bool]]:
    """Each grid of a text, or what is wrong with it, and whether another follows."""
    line = lines.peek()
    if line is None:
        raise LevelError("the input is empty", lines.source, 1, 1)
    if header(line) is None:
        yield _without_header(lines, line), False
        return
    while line is not None:
        height, width = header(line) or (0, 0)
        check_size(height, width, lines.place())  # ends the stream, so that the rest is not even read
        found: Grid | LevelError
        try:
            found = _with_header(lines, height, width)
        except LevelError as error:
            found = error
        while (line := lines.peek()) is not None and header(line) is None:
            lines.skip(1)
        lines.size = 0
        yield found, line is not None


def _with_header(lines: Lines, height: int, width: int) -> Grid:
    grid = Grid(lines.place(), width)
    lines.skip(1)
    if not height or not width:
        raise grid.place.error("a level has at least 1 row and 1 column")
    _read_rows(lines, grid, height)
    if grid.height < height:
        raise lines.place().error(f"a row is missing: the header gives {height}, and there are {grid.height}")
    following = lines.peek()
    if following is not None and header(following) is None:
        raise lines.place().error(f"this row is one too many: the header gives {counted(height, 'row')}")
    return grid.close()


def _without_header(lines: Lines, line: str) -> Grid:
    if re.search("[2-9]", line[:80]) and re.fullmatch(r"\s*-?\d+(\.\d)?([\s,x]+-?\d+(\.\d)?)*\s*", line[:80]):
        raise lines.place().error("the header must be two whole numbers, rows then columns, with a space between them")
    grid = Grid(lines.place(), len(without_blanks(line)))
    check_size(1, grid.width, grid.place)
    _read_rows(lines, grid, MAX_CELLS // grid.width + 1)
    check_size(grid.height, grid.width, grid.place)
    if lines.peek() is not None:
        raise lines.place().error("a header follows a level that has none; in a stream, each level needs its own")
    return grid.close()


def _read_rows(lines: Lines, grid: Grid, height: int) -> None:
    """Read until the grid has `height` rows, the text ends, or the next level's header comes."""
    while grid.height < height and lines.peek() is not None:
        batch = lines.ahead(height - grid.height)
        joined = "".join(batch)
        if len(joined) == grid.width * len(batch) and max(map(len, batch)) == grid.width and _is_bare(joined):
            grid.add_clean(joined, lines.number)
            lines.skip(len(batch))
            continue
        for _ in batch:
            line = lines.peek()
            if line is None or grid.height == height:
                return
            row = without_blanks(line)
            # `1 1` can be a header, or a row of two exits with a space between them.
            if header(line) and (len(row) != grid.width or row.strip("01")):
                return
            grid.add(row, lines.number, line)
            lines.skip(1)


def _is_bare(text: str) -> bool:
    """True only if the text holds no blank."""
    return text.isascii() and not any(map(text.__contains__, " \t\v\f\x1a"))
