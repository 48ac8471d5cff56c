"""A level as the judge's letters: the form in which it is made, shrunk and handed to a program."""

from typing import TYPE_CHECKING, NamedTuple

from keyturn.formats.grids import Grid
from keyturn.model.level import Level
from keyturn.model.result import Limits, Watcher
from keyturn.solver.jobs import solve_batch
from keyturn.solver.single import solve
from keyturn.support.errors import LevelError, Place

if TYPE_CHECKING:
    from keyturn.generator.judges import Judge

_SOLVE_SECONDS = 20  # for one answer


class UnprovedError(ValueError):
    """A limit came before a level's answer."""


class Sketch(NamedTuple):
    judge: "Judge"
    width: int
    cells: str
    numbers: tuple[int, ...] = ()  # the header's, other than the size

    @property
    def height(self) -> int:
        return len(self.cells) // self.width

    @property
    def area(self) -> int:
        return len(self.cells)

    def rows(self) -> list[str]:
        return [self.cells[first : first + self.width] for first in range(0, len(self.cells), self.width)]

    def border(self) -> str:
        """The cells of the four edges."""
        cells, width = self.cells, self.width
        return cells[:width] + cells[-width:] + cells[::width] + cells[width - 1 :: width]

    def case_text(self) -> str:
        return self.judge.case_text(self)

    def text(self) -> str:
        """A whole input, with this as its only case."""
        return self.judge.input_text([self])

    def transposed(self) -> "Sketch":
        """With rows and columns exchanged, and the letters unchanged."""
        return self._replace(width=self.height, cells="".join(self.cells[at :: self.width] for at in range(self.width)))

    def is_legal(self) -> bool:
        try:
            return self.judge.violation(self) is None
        except (LevelError, UnprovedError):
            return False

    def level(self) -> Level:
        grid = Grid(Place(self.judge.format), self.width)
        grid.add_clean(self.cells, 1)
        return self.judge.level(grid.close(), self.numbers)

    def levels(self) -> list[Level]:
        return [self.level()]

    def is_solvable(self) -> bool:
        return is_solvable(self.level())

    def moves(self) -> int | None:
        return optimum(self.level())

    def answer(self) -> int:
        """The least number of moves, or -1."""
        moves = self.moves()
        return -1 if moves is None else moves


def is_solvable(level: Level) -> bool:
    if not level.has_own_rules and (level.is_plain() or level.is_rooms()):
        return solve(level, time_limit=0).status != "unsolvable"  # their kernels decide this before any limit
    return optimum(level) is not None


def optimum(level: Level, watcher: Watcher | None = None, seconds: float = _SOLVE_SECONDS) -> int | None:
    """The least cost, or None if there is no route. Raises `UnprovedError`."""
    result = solve_batch([level], Limits(seconds), watcher, explains=False)[0].accepted().result
    if result.status == "limit":
        raise UnprovedError(f"the answer for a {level.height}x{level.width} level is not proved, as {result.reason}")
    return result.cost
