"""Finding the cases in a problem's input: each is a header of numbers and rows, or only rows, or JSON."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from keyturn.formats.grids import Grid, Lines
from keyturn.formats.options import Found, Origins
from keyturn.formats.problems.statement import Statement
from keyturn.formats.text import check_size
from keyturn.support.errors import LevelError, Place, counted

_NUMBER = re.compile(r"[0-9]{1,18}")
_OPENING = re.compile(r"\s*(?:Input:\s*)?(?:\w+\s*=\s*)?\[")
_ROW = re.compile(r"\s*\[([^][]*)\]\s*,?")
_CELL = re.compile(r"""\s*(?:["'\u201c](.)["'\u201d]|([0-9]))\s*(?:,|$)""")
_CLOSING = re.compile(r"\s*\]")
_ARGUMENT = re.compile(r"[\s,]*(?:\w+\s*=\s*)?([0-9]{1,18})\b")


class Case(NamedTuple):
    grid: Grid
    numbers: tuple[int, ...]  # the header's, other than the size
    more: bool  # another case follows


def levels(problem: Statement, lines: Lines, origins: Origins | None) -> Iterator[Found]:
    for number, (grid, numbers, more) in enumerate(read_cases(problem, lines), 1):
        name = f"{lines.source}#{number}" if more or number > 1 else lines.source
        try:
            found: Found = problem.level(grid, numbers, name)
        except LevelError as error:
            found = error
        if origins is not None:
            origins.note(found, name, grid.place)
        yield found


def read_cases(problem: Statement, lines: Lines) -> Iterator[Case]:
    if not _has_case(problem, lines):
        raise LevelError("the input is empty" if lines.peek() is None else "the input has no case", lines.source, 1, 1)
    read = _json_cases if problem.method else _headed_cases if problem.header else _bare_case
    return read(problem, lines)


def _bare_case(_: Statement, lines: Lines) -> Iterator[Case]:
    grid = Grid(lines.place(), 0)
    while (line := lines.peek()) is not None:
        if lines.number != (grid.place.line or 0) + grid.height:
            raise lines.place().error("this row follows an empty line, and an input is one map")
        grid.add("".join(line.split()), lines.number, line)
        check_size(grid.height, grid.width, grid.place)
        lines.skip(1)
    yield Case(grid.close(), (), False)


def _json_cases(problem: Statement, lines: Lines) -> Iterator[Case]:
    """As in LeetCode's box for test cases, or as in its examples: `grid = [[0,1],[0,0]], k = 1`."""
    pieces, number = [], 1
    while (line := lines.peek()) is not None:
        pieces.append("\n" * (lines.number - number) + line)
        number = lines.number
        lines.skip(1)
    text, at = "".join(pieces).rstrip(), 0

    def take(pattern: re.Pattern[str], wanted: str, end: int = len(text)) -> re.Match[str]:
        if (match := pattern.match(text, at, end)) is None:
            place = Place.at_offset(lines.source, text, len(text) - len(text[at:].lstrip()))
            raise place.error(f"expected {wanted}, in an input of {problem.name}")
        return match

    while at < len(text):
        at = take(_OPENING, "a list of rows, in brackets").end()
        grid = Grid(Place.at_offset(lines.source, text, at - 1), 0)
        while not grid.height or not _CLOSING.match(text, at):
            row = take(_ROW, "a row in brackets, or the end of the list" if grid.height else "a row in brackets")
            cells: list[tuple[int, str]] = []
            at = row.start(1)
            while not cells or text[at : row.end(1)].strip():
                cell = take(_CELL, "a digit, or one character in quotes", row.end(1))
                cells.append((cell.start(1), cell[1]) if cell[1] else (cell.start(2), cell[2]))
                at = cell.end()
            _add_row(grid, cells, text)
            at = row.end()
        at, numbers = take(_CLOSING, "]").end(), []
        for name in problem.numbers:
            argument = take(_ARGUMENT, f"the whole number {name}")
            numbers.append(int(argument[1]))
            at = argument.end()
        yield Case(grid.close(), tuple(numbers), at < len(text))


def _add_row(grid: Grid, cells: list[tuple[int, str]], text: str) -> None:
    """`cells` are characters with their offsets in the text."""
    first = cells[0][0]
    place, spelled = Place.at_offset(grid.place.source, text, first), [" "] * (cells[-1][0] - first + 1)
    for offset, char in cells:
        spelled[offset - first] = char
    grid.add("".join(char for _, char in cells), place.line or 1, "".join(spelled), (place.column or 1) - 1)


def _headed_cases(problem: Statement, lines: Lines) -> Iterator[Case]:
    """A fault in the layout ends the reading, since a row of digits cannot be told from the next header."""
    more, rows_before = True, 0
    while more:
        header = _header(problem, problem.header[0], lines, rows_before)
        for names in problem.header[1:]:
            lines.skip(1)
            header |= _header(problem, names, lines, 0)
        grid = _grid(lines, header["rows"], header["columns"])
        lines.size, rows_before = 0, grid.height
        if more := _has_case(problem, lines):
            _header(problem, problem.header[0], lines, rows_before)  # so that a case with an extra row is an error
        yield Case(grid, tuple(header[name] for name in problem.numbers), more)
    if lines.peek() is not None:
        lines.skip(1)
        if lines.peek() is not None:
            raise lines.place().error(f"this follows the line {problem.end!r}, which ends the input")


def _has_case(problem: Statement, lines: Lines) -> bool:
    line = lines.peek()
    return line is not None and line.split() != problem.end.split()


def _header(problem: Statement, names: tuple[str, ...], lines: Lines, rows_before: int) -> dict[str, int]:
    """One line of a header."""
    words = (lines.peek() or "").split(maxsplit=len(names))
    if len(words) == len(names) and all(map(_NUMBER.fullmatch, words)):
        return dict(zip(names, map(int, words), strict=True))
    wanted = f"{counted(len(names), 'whole number')}: {' '.join(names)}"
    if rows_before:
        cause = f"the header above gives {counted(rows_before, 'row')}, so this must be the next header, of {wanted}"
        raise lines.place().error(cause)
    which = "the header" if len(problem.header) == 1 else "this line of the header"
    raise lines.place().error(f"{which} of {problem.name} is {wanted}")


def _grid(lines: Lines, height: int, width: int) -> Grid:
    grid = Grid(lines.place(), width)
    if not height or not width:
        raise grid.place.error("a level has at least 1 row and 1 column")
    check_size(height, width, grid.place)
    lines.skip(1)
    while grid.height < height:
        if (line := lines.peek()) is None:
            raise lines.place().error(f"a row is missing: the header gives {height}, and there are {grid.height}")
        grid.add("".join(line.split()), lines.number, line)
        lines.skip(1)
    return grid.close()
