"""A board as its file spells it: indented, run-length encoded, or in the letters `p P b B`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from keyturn.formats.sokoban.board import FOREIGN, BoardError, level_of
from keyturn.formats.sokoban.runs import RunError, TooLongError, expanded
from keyturn.model.grid import Position
from keyturn.model.level import MAX_CELLS, Level
from keyturn.support.errors import Place

ENCODED = re.compile(r"[#@$.*+ _|()0-9-]*[#@$.*+_|)-]")
_SIGNS = str.maketrans("pPbB", "@+$*")


class BoardText(NamedTuple):
    line: int  # where it starts
    lines: list[str]
    starts: Sequence[tuple[int, int]] = ()  # each line's line and column in the file, unless they are whole lines there

    def level(self, name: str) -> Level:
        """Blanks before a board on one line are indentation or, if that leaves a fault, the floor of its first row."""
        if not any(self.lines):
            raise BoardError("the board has no rows")
        margin = _margin(self.lines)
        try:
            return level_of(self._rows(margin), name)
        except BoardError:
            if margin and len(self.lines) == 1:
                with suppress(BoardError):
                    return level_of(self._rows(0), name)
            raise

    def _rows(self, margin: int) -> list[str]:
        lines = [with_signs(line[margin:]) for line in self.lines]
        if not is_encoded(lines):
            return lines
        rows: list[str] = []
        room = MAX_CELLS
        for line in lines:
            try:
                cells = expanded(line, room)
            except TooLongError:
                cause = f"the run-length rows are over the limit of {MAX_CELLS:,} cells"
                raise BoardError(cause, (len(rows), 0)) from None
            except RunError as error:
                raise BoardError(str(error), (len(rows), 0)) from None
            room -= len(cells)
            rows += cells.removesuffix("|").split("|")
        return rows

    def place(self, at: Position, source: str) -> Place:
        """Of a cell. In run-length rows it is the start of the cell's line."""
        if not any(self.lines):
            return Place(source, self.line, 1)
        number, column = at
        if is_encoded(self.lines):
            ends = accumulate(line.removesuffix("|").count("|") + 1 for line in self.lines[:-1])
            number, column = sum(end <= at[0] for end in ends), 0
        line, first_column = self.starts[number] if self.starts else (self.line + number, 1)
        return Place(source, line, first_column + _margin(self.lines) + column)


def with_signs(line: str) -> str:
    """With `@ + $ *` in place of the letters that stand for them."""
    return line.translate(_SIGNS)


def is_encoded(lines: list[str]) -> bool:
    """Run-length encoding shows in the top wall. A digit in only a lower row is a typo."""
    top = with_signs(lines[0].strip())
    return ENCODED.fullmatch(top) is not None and (
        FOREIGN.search(top) is not None or sum(bool(re.search("[2-9|]", line)) for line in lines) > 1
    )


def _margin(lines: list[str]) -> int:
    """The common indentation, which may have tabs."""
    margins = [line[: len(line) - len(line.lstrip())] for line in lines if line]
    first, last = min(margins), max(margins)
    return next((at for at, char in enumerate(first) if char != last[at]), len(first))
