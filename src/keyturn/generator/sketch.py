"""A level as the judge's letters: the form in which it is made, shrunk and handed to a program."""

from typing import NamedTuple

from keyturn.errors import Place
from keyturn.formats import letters
from keyturn.formats.grids import Grid
from keyturn.generator.judges import Judge
from keyturn.level import Level
from keyturn.solver import solve


class Sketch(NamedTuple):
    judge: Judge
    width: int
    cells: str

    @property
    def height(self) -> int:
        return len(self.cells) // self.width

    def rows(self) -> list[str]:
        return [self.cells[first : first + self.width] for first in range(0, len(self.cells), self.width)]

    def text(self) -> str:
        return f"{self.height} {self.width}\n" + "\n".join(self.rows()) + "\n"

    def transposed(self) -> "Sketch":
        """Mirrored in the diagonal, letter for letter."""
        return Sketch(self.judge, self.height, "".join(self.cells[at :: self.width] for at in range(self.width)))

    def is_legal(self) -> bool:
        return self.judge.accepts(self.width, self.cells)

    def level(self) -> Level:
        grid = Grid(Place(self.judge.format), self.width)
        grid.add_clean(self.cells, 1)
        return letters.read(grid.close(), self.judge.format, self.judge.format)

    def is_solvable(self) -> bool:
        """Takes linear time: these puzzles are never at a limit without knowing whether there is a route."""
        return solve(self.level(), time_limit=0).status != "unsolvable"

    def answer(self) -> int:
        """What the judge expects, for a level that is small enough to need no limit."""
        moves = solve(self.level(), memory_limit=None).moves
        return -1 if moves is None else moves
